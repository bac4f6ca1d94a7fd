"""The agent `mcts`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.builtin import TIME_LIMITS
from plyground.agents.chance_mcts import LEAST_VISITS_IN_A_LINE, ChanceTreeAgent, Sampling
from plyground.agents.search_agent import verdict_text
from plyground.agents.user_value import user_measure
from plyground.agents.value_option import TakesValue
from plyground.core.clock import Timer
from plyground.core.options import option
from plyground.core.plain import plain
from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.two_player import check_unfinished
from plyground.rules.units import RESULT
from plyground.search import mcts
from plyground.search.runner import Runner

MAX_SIMULATIONS = 10**9
_USUAL_SIMULATIONS, _USUAL_PLAIN_SIMULATIONS = 10_000, 500


@dataclass(frozen=True)
class TreeSearch(TakesValue):
    """Monte Carlo tree search with random playouts. Without luck or a value, it proves wins and
    losses where it can."""

    simulations: int | None = option(
        None, "Playouts a move. Default: 10,000, or 500 in plain Python.", (1, MAX_SIMULATIONS)
    )
    time: float | None = option(None, "Seconds a move.", TIME_LIMITS)
    exploration: float = option(1.4, "UCT's constant, for results from -1 to 1.", (0, 100))
    value: str | Callable[..., float] | None = option(
        None, "Your own function in place of playouts, as in my.py:worth."
    )

    def build(self, game: SequentialGame, stop: StopFlag) -> Agent:
        if self.value is None and game.is_pure_duel:
            return TreeAgent(self, game, stop)
        own = self.value is not None
        measure, is_plain = user_measure(self.user_value(), game) if own else (None, False)
        runner = Runner(game, has_plain_value=is_plain)
        settings = Sampling(self.budget(runner.is_compiled), self.time, float(self.exploration))
        return ChanceTreeAgent(game, runner, measure, settings, stop)

    def budget(self, is_compiled: bool) -> int:
        usual = _USUAL_SIMULATIONS if is_compiled else _USUAL_PLAIN_SIMULATIONS
        return self.simulations or (MAX_SIMULATIONS if self.time else usual)


class TreeAgent(Agent):
    draws_lots = True
    value_unit = RESULT

    def __init__(self, recipe: TreeSearch, game: SequentialGame, stop: StopFlag) -> None:
        self._simulations = recipe.budget(game.has_kernel_board)
        self._game, self._seconds, self._timeout = game, recipe.time, Timer()
        self.tree = mcts.new_tree(stop.array, self._timeout.array, float(recipe.exploration))
        if game.has_kernel_board:
            self._grow(game.start(), 0)  # So that no clock counts compiling.

    def reset(self, seed: int) -> None:
        self.tree.streams[0] = seed % 2**64

    def choose(self, state: SequentialState) -> str:
        check_unfinished(state, self._game)
        if len(state.legal_moves) == 1:
            return str(state.legal_moves[0])
        return self._name(state, self._search(state)[0])

    def analyse(self, state: SequentialState) -> list[MoveValue]:
        if state.over:
            return []
        values = []
        for child in self._search(state):
            move, mean = self._name(state, child), _mean(child, self.tree.nodes[mcts.ROOT])
            if child["plies"] != mcts.UNPROVEN:
                reason = verdict_text(mean or 0, int(child["plies"]) + 1)
            else:
                reason = f"mean result of {child['visits']:,} playouts, from -1 to 1"
                if capped := self.tree.counts[mcts.CAPPED]:
                    reason += f" ({capped:,} in all were cut short, and count as draws)"
            values.append(MoveValue(move, mean, reason, line=self._line(state, child)))
        return values

    def _search(self, state: SequentialState) -> list[Any]:
        check_unfinished(state, self._game)
        with self._timeout.running(self._seconds):
            self._grow(state, self._simulations)
        return self._ranked(self.tree.nodes[mcts.ROOT])

    def _grow(self, state: SequentialState, simulations: int) -> None:
        if self._game.has_kernel_board:
            with state.kernel_board() as board:
                mcts.grow(self.tree, board, simulations)
        else:
            plain(mcts).grow(self.tree, state.plain_board(), simulations)

    def _ranked(self, parent: Any) -> list[Any]:
        """Fast wins, then the most visited, then slow losses."""

        def merit(child: Any) -> tuple[float, float, float]:
            mean, plies = _mean(child, parent) or 0.0, int(child["plies"])
            if plies != mcts.UNPROVEN and mean:
                return mean, -mean * plies, 0
            return 0, int(child["visits"]), mean

        first = int(parent["first_child"])
        return sorted(self.tree.nodes[first : first + int(parent["children"])], key=merit)[::-1]

    def _name(self, state: SequentialState, child: Any) -> str:
        code = int(child["move"])
        return str(
            state.game.move_name(code) if state.game.has_move_codes else state.legal_moves[code]
        )

    def _line(self, state: SequentialState, node: Any) -> tuple[str, ...]:
        line = [self._name(state, node)]
        while node["children"]:
            node = self._ranked(node)[0]
            if node["plies"] == mcts.UNPROVEN and node["visits"] < LEAST_VISITS_IN_A_LINE:
                break
            state = state.play(line[-1])
            line.append(self._name(state, node))
        return tuple(line)


def _mean(child: Any, parent: Any) -> float | None:
    """For the parent's mover. None if nothing is known."""
    mover, visits = int(parent["mover"]), int(child["visits"])
    if child["plies"] != mcts.UNPROVEN:
        return float(mover * int(child["result"]))
    return mover * int(child["total"]) / visits if visits else None

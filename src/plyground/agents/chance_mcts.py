"""The agent `mcts` in a game with chance or for one player, or with a value."""

from typing import Any, NamedTuple

from plyground.agents.agent import Agent, MoveValue
from plyground.core.clock import Timer
from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.two_player import check_unfinished
from plyground.rules.units import POINTS_TO_COME, RESULT
from plyground.rules.values import Measure
from plyground.search import chance_mcts
from plyground.search.board_value import Indifferent
from plyground.search.expansion import CHANCE
from plyground.search.mcts import CAPPED, ROOT
from plyground.search.runner import Runner

LEAST_VISITS_IN_A_LINE = 10


class Sampling(NamedTuple):
    simulations: int
    seconds: float | None
    exploration: float


class ChanceTreeAgent(Agent):
    draws_lots = True

    def __init__(
        self,
        game: SequentialGame,
        runner: Runner,
        measure: Measure | None,
        settings: Sampling,
        stop: StopFlag,
    ) -> None:
        """Without a `measure` it plays out."""
        self._game, self._runner, self._timeout = game, runner, Timer()
        self._simulations, self._seconds, exploration = settings
        self._value = measure.value if measure else Indifferent()
        own_unit = measure.meaning.unit if measure else RESULT
        self.value_unit = self._unit = POINTS_TO_COME if game.is_solo else own_unit
        self.tree = chance_mcts.new_tree(
            stop.array, self._timeout.array, exploration, game.is_solo, measure is None
        )
        if self._runner.is_compiled:
            self._grow(game.start(), 0)  # So that no clock counts compiling.

    def reset(self, seed: int) -> None:
        self.tree.streams[0] = seed % 2**64

    def choose(self, state: SequentialState) -> str:
        check_unfinished(state, self._game)
        moves = state.legal_moves
        return moves[0] if len(moves) == 1 else moves[int(self._search(state)[0]["step"])]

    def analyse(self, state: SequentialState) -> list[MoveValue]:
        if state.over:
            return []
        check_unfinished(state, self._game)
        values, so_far = [], state.plain_board().points()
        for child in self._search(state):
            line, visits = self._line(state, child), int(child["visits"])
            mean = self._mean(child, self.tree.nodes[ROOT]) - so_far if visits else None
            reason = f"{self._unit.name}: the mean of {visits:,} simulations"
            if capped := self.tree.counts[CAPPED]:
                reason += f" ({capped:,} in all were cut short)"
            values.append(MoveValue(line[0], mean, reason, line=line))
        return values

    def _search(self, state: SequentialState) -> list[Any]:
        with self._timeout.running(self._seconds):
            self._grow(state, self._simulations)
        return self._ranked(self.tree.nodes[ROOT])

    def _grow(self, state: SequentialState, simulations: int) -> None:
        with self._runner.board_of(state) as board:
            self._runner.module(chance_mcts).grow(self.tree, self._value, board, simulations)

    def _mean(self, child: Any, parent: Any) -> float:
        """For the parent's mover."""
        return int(parent["mover"]) * chance_mcts.mean_of(self.tree, child) + 0.0

    def _ranked(self, parent: Any) -> list[Any]:
        first = int(parent["first_child"])
        return sorted(
            self.tree.nodes[first : first + int(parent["children"])],
            key=lambda child: (child["visits"], child["visits"] and self._mean(child, parent)),
            reverse=True,
        )

    def _line(self, state: SequentialState, node: Any) -> tuple[str, ...]:
        """The most visited moves, up to the first chance."""
        line = [state.legal_moves[int(node["step"])]]
        while node["children"] and node["mover"] != CHANCE:
            node = self._ranked(node)[0]
            if node["visits"] < LEAST_VISITS_IN_A_LINE:
                break
            state = state.play(line[-1])
            line.append(state.legal_moves[int(node["step"])])
        return tuple(line)

"""Exact play: the agent `perfect`, `best` in a small game, and the solvers behind `solve`."""

import contextlib
from dataclasses import dataclass
from typing import Any

from plyground.agents.agent import Agent, MoveValue, Preparing
from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.agents.levels import SMALL_GAME_SLIPS, Slipping, level_option
from plyground.agents.mcts import TreeSearch
from plyground.agents.search_agent import verdict_text
from plyground.core.options import option
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.rules.two_player import check_unfinished
from plyground.rules.units import RESULT
from plyground.search.retrograde import TooLargeError, Verdict, solve_from

_QUICKLY_SOLVED = 10_000  # Positions.
_LONGEST_LINE = 120
_Result = tuple[str, float, int]  # A move, its result for the mover, and the plies to that.


@dataclass(frozen=True)
class PerfectPlay(BuiltinRecipe):
    """Never a mistake: the fastest win, or a draw, or the slowest loss. Small games only."""

    def build(self, game: Any, stop: StopFlag) -> Agent:
        return _PerfectAgent(game, stop, {})


@dataclass(frozen=True)
class BestOfSmallGame(BuiltinRecipe):
    """perfect if the game has at most 10,000 positions, and otherwise mcts."""

    time: float | None = option(None, "Seconds a move, for mcts.", TIME_LIMITS)
    level: int | None = level_option()

    def build(self, game: Any, stop: StopFlag) -> Agent:
        agent = self._at_full_strength(game, stop)
        return Slipping(game, agent, SMALL_GAME_SLIPS[self.level - 1]) if self.level else agent

    def _at_full_strength(self, game: Any, stop: StopFlag) -> Agent:
        with contextlib.suppress(TooLargeError):
            return _PerfectAgent(game, stop, solve_from(game.start(), stop, _QUICKLY_SOLVED))
        return TreeSearch(time=self.time).build(game, stop)


class _PerfectAgent(Preparing):
    """It solves from each position that is new to it, and draws lots among equal moves."""

    draws_lots = True
    value_unit = RESULT

    def __init__(self, game: Any, stop: StopFlag, verdicts: dict[str, Verdict]) -> None:
        self._game, self._stop, self._verdicts, self._stream = game, stop, verdicts, Stream(0)

    def reset(self, seed: int) -> None:
        self._stream = Stream(seed)

    def prepare(self, state: Any) -> None:
        if str(state) not in self._verdicts:
            self._verdicts |= solve_from(state, self._stop)

    def choose(self, state: Any) -> str:
        check_unfinished(state, self._game)
        return self._ranked(state)[0][0]

    def analyse(self, state: Any) -> list[MoveValue]:
        return [
            MoveValue(move, result, verdict_text(result, plies), line=self._line(state, move))
            for move, result, plies in self._ranked(state)
        ]

    def _line(self, state: Any, move: str) -> tuple[str, ...]:
        """Best play to the end or, in a draw that has none, until a position comes again."""
        line, seen = [move], {state}
        while (state := state.play(line[-1])).legal_moves and state not in seen:
            if len(line) == _LONGEST_LINE:
                break
            seen.add(state)
            line.append(min(self._results(state), key=_demerit)[0])
        return tuple(line)

    def _ranked(self, state: Any) -> list[_Result]:
        self.prepare(state)
        return sorted(self._results(state), key=lambda m: (*_demerit(m), self._stream.draw()))

    def _results(self, state: Any) -> list[_Result]:
        moves = []
        for move in state.legal_moves:
            winner, plies = self._verdicts[str(state.play(move))]
            result = 0.0 if winner is None else 1.0 if winner == state.to_move else -1.0
            moves.append((move, result, plies + 1))
        return moves


def _demerit(move: _Result) -> tuple[float, float]:
    """Fast wins come first, and slow losses before quick ones."""
    _, result, plies = move
    return -result, result * plies


def solve_small_game(state: Any, stop: StopFlag) -> tuple[float, str | None]:
    """1, 0 or -1 for the side to move, and a best move."""
    if state.over:
        return float(state.final_result), None
    best = _PerfectAgent(state.game, stop, {}).analyse(state)[0]
    return best.value or 0.0, best.move

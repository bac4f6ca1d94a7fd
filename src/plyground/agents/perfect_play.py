"""Exact play: the agent `perfect`, and the solver behind `solve`."""

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from plyground.agents.agent import Agent, MoveValue, Preparing
from plyground.agents.builtin import BuiltinRecipe
from plyground.agents.search_agent import verdict_text
from plyground.core.errors import GameError, excerpt
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.two_player import TwoPlayerState, check_unfinished
from plyground.rules.units import POINTS_TO_COME, RESULT
from plyground.search.position_graph import TooLargeError
from plyground.search.solver import SolvedGame, Verdict

_QUICKLY_SOLVED = 10_000  # Positions.
_LONGEST_LINE = 120


@dataclass(frozen=True)
class PerfectPlay(BuiltinRecipe):
    """Never a mistake: the fastest win, or a draw, or the slowest loss. Small games only."""

    def build(self, game: SequentialGame, stop: StopFlag) -> Agent:
        return _PerfectAgent(game, stop, [])


def quickly_perfect(game: SequentialGame, stop: StopFlag) -> Agent | None:
    """A perfect player, if the game is small enough to solve at once."""
    try:
        return _PerfectAgent(game, stop, [SolvedGame(game.start(), stop, _QUICKLY_SOLVED)])
    except TooLargeError:
        return None


class _Result(NamedTuple):
    """A move, its value for the mover, and the plies to that."""

    move: str
    value: float
    plies: int


class _PerfectAgent(Preparing):
    """It solves from each position that is new to it, and draws lots among equal moves."""

    draws_lots = True

    def __init__(self, game: SequentialGame, stop: StopFlag, solved: list[SolvedGame]) -> None:
        self._game, self._stop, self._solved, self._stream = game, stop, solved, Stream(0)
        self.value_unit = self._unit = POINTS_TO_COME if game.is_solo else RESULT

    def reset(self, seed: int) -> None:
        self._stream = Stream(seed)

    def prepare(self, state: Any) -> None:
        self._solution(state)

    def choose(self, state: SequentialState) -> str:
        check_unfinished(state, self._game)
        return self._ranked(state, self._stream)[0].move

    def analyse(self, state: SequentialState) -> list[MoveValue]:
        return [
            MoveValue(each.move, each.value, self._reason(each), line=self._line(state, each.move))
            for each in self._ranked(state, self._stream)
        ]

    def value_of(self, state: SequentialState) -> float:
        """For the side to move, or for the side whose turn it is while chance is due."""
        return _seen_from(state, _verdict(self._solution(state), state).value)

    def _solution(self, state: SequentialState) -> SolvedGame:
        for solved in self._solved:
            if solved.verdict(state):
                return solved
        self._solved.append(SolvedGame(state, self._stop))
        return self._solved[-1]

    def _ranked(self, state: SequentialState, lots: Stream | None = None) -> list[_Result]:
        """Among equal values, fast gains come first, and slow losses before quick ones."""
        solved, results = self._solution(state), []
        for move in state.legal_moves:
            value, plies = _verdict(solved, state.play(move))
            results.append(_Result(move, _seen_from(state, value), plies + 1))
        best = max((result.value for result in results), default=0.0)

        def demerit(result: _Result) -> tuple[float, int, int]:
            value = best if best - result.value <= solved.tolerance else result.value
            haste = 1 if self._game.is_solo else (value > 0) - (value < 0)
            return -value, haste * result.plies, lots.draw() if lots else 0

        return sorted(results, key=demerit)

    def _reason(self, result: _Result) -> str:
        if self._game.is_pure_duel:
            return verdict_text(result.value, result.plies)
        return f"{self._unit.name}, with best play"

    def _line(self, state: SequentialState, move: str) -> tuple[str, ...]:
        """Best play to the end, to the next chance, or until a position comes again."""
        line, seen = [move], {state}
        while (state := state.play(line[-1])).legal_moves and state not in seen:
            if len(line) == _LONGEST_LINE:
                break
            seen.add(state)
            line.append(self._ranked(state)[0].move)
        return tuple(line)


def _verdict(solved: SolvedGame, state: SequentialState) -> Verdict:
    """Of a position that follows one in `solved`."""
    if verdict := solved.verdict(state):
        return verdict
    raise GameError(
        f"{excerpt(state, 200)} was reached in play, but not when the same position was solved. "
        "Keep all that matters in the position's own fields."
    )


def _seen_from(state: SequentialState, value: float) -> float:
    """The solver's value as the mover's result, or as the points still to come."""
    board = state.plain_board()
    return float(board.mover() * value - board.points()) + 0.0


def solve_small_game(state: SequentialState, stop: StopFlag) -> tuple[float, str | None]:
    """The expected result for the side to move, or the points still to come, and a best move."""
    if state.over:
        return 0.0 if state.game.is_solo else float(cast(TwoPlayerState, state).final_result), None
    agent = _PerfectAgent(state.game, stop, [])
    return agent.value_of(state), agent.choose(state) if state.legal_moves else None

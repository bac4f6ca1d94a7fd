"""The agents `expectimax` and `greedy`, for any game with chance or for one player."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.alphabeta import AlphaBeta
from plyground.agents.builtin import BuiltinRecipe
from plyground.core.clock import Timer
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.two_player import check_unfinished
from plyground.rules.units import POINTS_TO_COME, RESULT
from plyground.rules.values import Measure
from plyground.search import expectimax
from plyground.search.alphabeta import ABORTED, GUESSES, NO_MOVE, NODE_LIMIT, NODES
from plyground.search.board_value import Indifferent
from plyground.search.deepening import Limits
from plyground.search.expectimax import LARGEST_VALUE, WIN_WORTH, worth_of_a_win
from plyground.search.runner import Runner

_USUAL_NODES, _USUAL_PLAIN_NODES = 100_000, 20_000
_DECIMALS = 10  # Sums that differ past these differ by rounding alone.


@dataclass(frozen=True)
class GeneralExpectimax(AlphaBeta):
    """Look ahead, and average over luck. With no limit it looks at 100,000 positions, or 20,000 in
    plain Python.

    `value` gives a state's worth to the side to move, or in a game for one the points to come.
    """

    def build(self, game: Any, stop: StopFlag) -> Agent:
        measure, is_plain = self.measure(game) if self.has_user_value else (None, False)
        runner = Runner(game, has_plain_value=is_plain)
        limits = self.limits(_USUAL_NODES if runner.is_compiled else _USUAL_PLAIN_NODES)
        return ExpectimaxAgent(game, runner, measure, limits, stop)


@dataclass(frozen=True)
class Greedy(BuiltinRecipe):
    """The move that scores most at once, on average over the luck that follows it."""

    def build(self, game: Any, stop: StopFlag) -> Agent:
        return ExpectimaxAgent(game, Runner(game), None, Limits(depth=1), stop)


class _Findings(NamedTuple):
    """`order` has the places of the legal moves, best first. Scores are for the side to move."""

    order: NDArray[np.int64]
    scores: NDArray[np.float64]
    lines: NDArray[np.int32]
    depth: int
    exact: bool


class ExpectimaxAgent(Agent):
    draws_lots = True

    def __init__(
        self,
        game: SequentialGame,
        runner: Runner,
        measure: Measure | None,
        limits: Limits,
        stop: StopFlag,
    ) -> None:
        self._game, self._runner, self._limits, self._stream = game, runner, limits, Stream(0)
        self._value = measure.value if measure else Indifferent()
        self._score_moves, self._timeout = runner.module(expectimax).score_moves, Timer()
        self._search = expectimax.new_lookahead(stop.array, self._timeout.array, game.is_solo)
        own_unit = measure.meaning.unit if measure else RESULT
        self.value_unit = self._unit = POINTS_TO_COME if game.is_solo else own_unit
        if runner.is_compiled:
            self._score(game.start(), 1)  # So that no clock counts compiling.

    def reset(self, seed: int) -> None:
        self._stream = Stream(seed)

    def choose(self, state: SequentialState) -> str:
        check_unfinished(state, self._game)
        moves = state.legal_moves
        return moves[0] if len(moves) == 1 else str(moves[self._deepen(state).order[0]])

    def analyse(self, state: SequentialState) -> list[MoveValue]:
        if state.over:
            return []
        check_unfinished(state, self._game)
        found = self._deepen(state)
        reason = f"{self._unit.name}, {'to the end' if found.exact else f'at depth {found.depth}'}"
        return [
            MoveValue(
                state.legal_moves[place],
                float(found.scores[place]) + 0.0,
                reason,
                line=_spelled(state, [place, *found.lines[place].tolist()]),
            )
            for place in found.order.tolist()
        ]

    def _deepen(self, state: SequentialState) -> _Findings:
        """Equal moves keep their order from the depth before, so that the quicker way leads."""
        search, count = self._search, len(state.legal_moves)
        order = np.argsort([self._stream.draw() >> 1 for _ in range(count)])
        search.counts[NODES], search.counts[NODE_LIMIT] = 0, self._limits.nodes or 2**62
        search.scale[WIN_WORTH], search.scale[LARGEST_VALUE] = 1.0, 0.0
        sign, so_far = (-1 if state.to_move == 2 else 1), state.plain_board().points()
        with self._timeout.running(self._limits.seconds):
            for depth in range(1, self._limits.depth + 1):
                if not self._score(state, depth):
                    break
                scores = sign * search.scores[:count] - so_far
                order = order[np.argsort(-scores[order].round(_DECIMALS), kind="stable")]
                exact = not search.counts[GUESSES]
                found = _Findings(order, scores, search.lines[:count].copy(), depth, exact)
                if exact:
                    break
        return found

    def _score(self, state: SequentialState, depth: int) -> bool:
        """Whether the search came to its end. It is made again if a value outweighed a win."""
        scale = self._search.scale
        while True:
            scale[WIN_WORTH] = worth_of_a_win(scale[LARGEST_VALUE])
            with self._runner.board_of(state) as board:
                self._score_moves(self._search, self._value, board, depth)
            if self._search.counts[ABORTED]:
                return False
            if self._game.is_solo or scale[LARGEST_VALUE] <= scale[WIN_WORTH]:
                return True


def _spelled(state: SequentialState, places: list[int]) -> tuple[str, ...]:
    line = []
    for place in places[: places.index(NO_MOVE)]:
        line.append(state.legal_moves[place])
        state = state.play(line[-1])
    return tuple(line)

"""The two players that any other should beat."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.builtin import BuiltinRecipe
from plyground.core.compiling import with_methods
from plyground.core.kernel_random import below, draw
from plyground.core.threads import StopFlag
from plyground.games.g2048.rules.episodes import FIRST_POLICY_SLOT, NO_MOVE
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board, Rules
from plyground.games.g2048.search.kernel_agent import KernelAgent
from plyground.rules.units import Unit


@dataclass(frozen=True)
class Random(BuiltinRecipe):
    """Any legal move, each as likely as another."""

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        return _Baseline(game, stop, greedy=False)


@dataclass(frozen=True)
class Greedy2048(BuiltinRecipe):
    """The move that scores most now, with ties broken at random."""

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        return _Baseline(game, stop, greedy=True)


class _Baseline(KernelAgent):
    """Single moves are made in Python, which is quicker than a call into a kernel."""

    def __init__(self, game: Game2048, stop: StopFlag, greedy: bool) -> None:
        unit = Unit("the points that the move scores" if greedy else "all moves are equal")
        super().__init__(game, BaselinePolicy(greedy), FIRST_POLICY_SLOT + 1, stop, unit)
        self._greedy = greedy

    def choose(self, state: State2048) -> str:
        return self.analyse(state)[0].move

    def analyse(self, state: State2048) -> list[MoveValue]:
        values = {
            move: state.play(move).score - state.score if self._greedy else 0
            for move in state.legal_moves
        }
        tied = [move for move, value in values.items() if value == max(values.values())]
        chosen = tied[(self.stream.draw() >> 32) * len(tied) >> 32]
        reason = self.value_unit.name
        ranked = sorted(values, key=lambda move: (move != chosen, -values[move]))
        return [MoveValue(move, float(values[move]), reason) for move in ranked]


@with_methods
class BaselinePolicy(NamedTuple):
    greedy: bool

    def choose(self, rules: Rules, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        best, tied, count = 0, 0, 0  # `tied` holds the best directions, two bits each.
        for direction in range(DIRECTIONS):
            reward = rules.slide(board, direction, FIRST_POLICY_SLOT)[1]
            value = reward if self.greedy or reward == ILLEGAL else 0
            if value > best:
                best, tied, count = value, 0, 0
            if value == best:
                tied |= direction << 2 * count
                count += 1
        return tied >> 2 * below(draw(streams, game), count) & 3 if count else NO_MOVE

"""Looking one move ahead, and picking the best of four worths."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.games.g2048.rules.episodes import FIRST_POLICY_SLOT, NO_MOVE
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board
from plyground.games.g2048.search.value import Value

SLOTS = FIRST_POLICY_SLOT + 1


@with_methods
class OneMove(NamedTuple):
    """A policy: the move with the best reward and afterstate."""

    value: Value
    worths: NDArray[np.float64]

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        for direction in range(DIRECTIONS):
            after, reward = rules.slide(board, direction, FIRST_POLICY_SLOT)
            self.worths[direction] = -np.inf
            if reward != ILLEGAL:
                self.value.prepare(rules, after, 0)
                self.worths[direction] = self.value.reward_weight * reward + self.value.worth(0)
        return best_direction(self.worths)


def one_move(value: Value) -> OneMove:
    return OneMove(value, np.zeros(DIRECTIONS))


@inlined
def best_direction(worths: NDArray[np.float64]) -> int:
    """The first of the best, where -inf marks an illegal move. `NO_MOVE` if all are."""
    choice, best = NO_MOVE, -np.inf
    for direction in range(DIRECTIONS):
        if worths[direction] > best:
            choice, best = direction, worths[direction]
    return choice

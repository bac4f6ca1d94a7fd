"""A value for any board size that needs no training: how orderly the tiles lie.

Each tile has a height that grows with its rank. A board loses worth for every change of height
along its rows and columns, more for the changes that go against a line's main slope, and for its
total height, which merging lowers.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.games.g2048.boards import Size
from plyground.games.g2048.rules import Board, Rules
from plyground.values.value import PENDING

_RANKS = 64
_POWER = 3.0
_AGAINST_SLOPE = 2.0
_BULK = 1.0


@with_methods
class Order(NamedTuple):
    rows: int
    columns: int
    heights: NDArray[np.float64]
    against_slope: float
    bulk: float
    worths: NDArray[np.float64]
    dead: float
    reward_weight: float

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        disorder = 0.0
        for row in range(self.rows):
            disorder += _line_disorder(self, rules, after, row * self.columns, 1, self.columns)
        for column in range(self.columns):
            disorder += _line_disorder(self, rules, after, column, self.columns, self.rows)
        self.worths[pending] = -disorder

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


def order_for(size: Size) -> Order:
    heights = np.arange(_RANKS, dtype=np.float64) ** _POWER
    worse_than_any_board = -2 * size.cells * heights[-1] * (1 + _AGAINST_SLOPE + _BULK)
    return Order(
        *size, heights, _AGAINST_SLOPE, _BULK, np.zeros(PENDING), float(worse_than_any_board), 0.0
    )


@inlined
def _line_disorder(
    order: Order, rules: Rules, board: Board, first: int, stride: int, length: int
) -> float:
    total = previous = order.heights[np.uint64(rules.rank_at(board, first))]
    rises = falls = 0.0
    for place in range(1, length):
        height = order.heights[np.uint64(rules.rank_at(board, first + place * stride))]
        rises += max(height - previous, 0.0)
        falls += max(previous - height, 0.0)
        total += height
        previous = height
    return float(rises + falls + order.against_slope * min(rises, falls) + order.bulk * total)

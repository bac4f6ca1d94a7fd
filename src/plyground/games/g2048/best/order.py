"""A value for any board size that needs no training: how orderly the tiles lie.

A board loses worth for every change of rank along its rows and columns, more for the changes that
go against a line's main slope, and for the sum of its ranks, which merging lowers. The weights
were chosen by play on 3x3, 3x4 and 5x5.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.games.g2048.rules.boards import MAX_RANK, Size
from plyground.games.g2048.rules.kernel_rules import Board, Rules
from plyground.games.g2048.search.value import PENDING

_AGAINST_SLOPE = 3
_BULK = 2


@with_methods
class Order(NamedTuple):
    rows: int
    columns: int
    worths: NDArray[np.float64]
    dead: float
    reward_weight: float

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        disorder = 0
        for row in range(self.rows):
            disorder += _line_disorder(rules, after, row * self.columns, 1, self.columns)
        for column in range(self.columns):
            disorder += _line_disorder(rules, after, column, self.columns, self.rows)
        self.worths[pending] = -disorder

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


def order_for(size: Size) -> Order:
    worse_than_any_board = -2.0 * size.cells * MAX_RANK * (1 + _AGAINST_SLOPE + _BULK)
    return Order(*size, np.zeros(PENDING), dead=worse_than_any_board, reward_weight=0.0)


@inlined
def _line_disorder(rules: Rules, board: Board, first: int, stride: int, length: int) -> int:
    total = previous = rules.rank_at(board, first)
    rises = falls = 0
    for place in range(1, length):
        rank = rules.rank_at(board, first + place * stride)
        rises += max(rank - previous, 0)
        falls += max(previous - rank, 0)
        total += rank
        previous = rank
    return rises + falls + _AGAINST_SLOPE * min(rises, falls) + _BULK * total

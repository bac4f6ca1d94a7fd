"""A board of up to 3x3 in 54 bits, for the exact solver. It holds tiles of any size.

Cell k of a 3x3 frame is bits 6k to 6k+5. A smaller board lies in a corner of the frame, with walls
in the other cells, so that one set of masks turns and mirrors every size:

     0  6 12        2 4 0
    18 24 30        0 8 2     a 2x3 board
    36 42 48        # # #
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.grid import slide_ranks
from plyground.games.g2048.rules.kernel_rules import ILLEGAL, LEFT, Board, Ranks, Rules, tile_of

SIDE, CELLS, BITS = 3, 9, 6
WALL = (1 << BITS) - 1
_ROW_BITS = SIDE * BITS


def _mask(*cells: int) -> int:
    return sum(WALL << BITS * cell for cell in cells)


_TOP, _MIDDLE, _LEFT, _CENTRE = _mask(0, 1, 2), _mask(3, 4, 5), _mask(0, 3, 6), _mask(1, 4, 7)
_DIAGONAL, _BESIDE_DIAGONAL, _FAR_CORNER = _mask(0, 4, 8), _mask(1, 5), _mask(2)


class Rows(NamedTuple):
    """Every row of the frame, slid left."""

    slid: NDArray[np.int32]
    points: NDArray[np.int64]


@functools.cache
def rows() -> Rows:
    table = Rows(np.zeros(2**_ROW_BITS, np.int32), np.zeros(2**_ROW_BITS, np.int64))
    _fill_rows(table, np.zeros(SIDE, np.uint8), np.zeros(SIDE, np.uint8))
    return table


@kernel
def _fill_rows(table: Rows, before: Ranks, after: Ranks) -> None:
    for row in range(len(table.slid)):
        length = 0
        for place in range(SIDE):
            before[length] = rank_at(row, place)
            length += before[length] != WALL
        table.points[row] = max(slide_ranks(before, after, 1, length, int(np.int64(LEFT))), 0)
        slid = length = 0
        for place in range(SIDE):
            wall = rank_at(row, place) == WALL
            slid |= (WALL if wall else int(np.int64(after[length]))) << BITS * place
            length += not wall
        table.slid[row] = slid


def pack(size: Size, ranks: bytes) -> int:
    """The form of a board that `framed` gives."""
    cells = itertools.product(range(SIDE), repeat=2)
    return canonical(
        sum(
            (
                ranks[row * size.columns + column]
                if row < size.rows and column < size.columns
                else WALL
            )
            << BITS * (row * SIDE + column)
            for row, column in cells
        )
    )


@inlined
def framed(size: Size, rules: Rules, board: Board) -> int:
    frame = 0
    for row in range(SIDE):
        for column in range(SIDE):
            inside = row < size.rows and column < size.columns
            rank = rules.rank_at(board, row * size.columns + column) if inside else WALL
            frame |= rank << BITS * (row * SIDE + column)
    return canonical(frame)


@inlined
def rank_at(frame: int, cell: int) -> int:
    return frame >> BITS * cell & WALL


@inlined
def tile_sum(frame: int) -> int:
    total = 0
    for cell in range(CELLS):
        total += 0 if rank_at(frame, cell) == WALL else tile_of(rank_at(frame, cell))
    return total


@inlined
def slide(table: Rows, frame: int, turn: int) -> tuple[int, int]:
    """One of the four moves: the canonical afterstate, and the points or `ILLEGAL`."""
    frame = _transposed(frame) if turn & 2 else frame
    frame = _mirrored(frame) if turn & 1 else frame
    after = points = 0
    for shift in range(0, CELLS * BITS, _ROW_BITS):
        row = np.uint64(frame >> shift & _TOP)
        after |= int(np.int64(table.slid[row])) << shift
        points += table.points[row]
    return (0, ILLEGAL) if after == frame else (canonical(after), points)


@inlined
def canonical(frame: int) -> int:
    """The least of a frame's eight images."""
    return min(_least_unturned(frame), _least_unturned(_transposed(frame)))


@inlined
def _least_unturned(frame: int) -> int:
    mirrored = _mirrored(frame)
    return min(frame, mirrored, _flipped(frame), _flipped(mirrored))


@inlined
def _flipped(frame: int) -> int:
    return frame & _MIDDLE | (frame & _TOP) << 2 * _ROW_BITS | frame >> 2 * _ROW_BITS


@inlined
def _mirrored(frame: int) -> int:
    return frame & _CENTRE | (frame & _LEFT) << 2 * BITS | frame >> 2 * BITS & _LEFT


@inlined
def _transposed(frame: int) -> int:
    near = (frame & _BESIDE_DIAGONAL) << 2 * BITS | frame >> 2 * BITS & _BESIDE_DIAGONAL
    far = (frame & _FAR_CORNER) << 4 * BITS | frame >> 4 * BITS & _FAR_CORNER
    return frame & _DIAGONAL | near | far

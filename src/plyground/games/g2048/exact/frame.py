"""A board of up to nine cells in 54 bits, for the exact solver. It holds tiles of any size.

Cell k of a 3x3 frame is bits 6k to 6k+5. A smaller board lies in a corner of the frame, with walls
in the other cells, so that one set of masks turns and mirrors every size:

     0  6 12        2 4 0
    18 24 30        0 8 2     a 2x3 board
    36 42 48        # # #

A 2x4 board has the same bits, in the order of `strip`.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.games.g2048.exact.strip import BITS, LAST_WALL, LENGTH, WALL, least_image, slid_strip
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.grid import GridRules, slide_ranks
from plyground.games.g2048.rules.kernel_rules import ILLEGAL, LEFT, Board, Ranks, Rules, tile_of

SIDE, CELLS = 3, 9
_ROW_BITS = SIDE * BITS


def _mask(*cells: int) -> int:
    return sum(WALL << BITS * cell for cell in cells)


_TOP, _MIDDLE, _LEFT, _CENTRE = _mask(0, 1, 2), _mask(3, 4, 5), _mask(0, 3, 6), _mask(1, 4, 7)
_DIAGONAL, _BESIDE_DIAGONAL, _FAR_CORNER = _mask(0, 4, 8), _mask(1, 5), _mask(2)


class Rows(NamedTuple):
    """Every row of the frame, slid left."""

    slid: NDArray[np.int32]
    points: NDArray[np.int64]
    is_strip: bool  # A strip's rows are too long for a table.


@functools.cache
def rows(is_strip: bool) -> Rows:
    count = 0 if is_strip else 2**_ROW_BITS
    table = Rows(np.zeros(count, np.int32), np.zeros(count, np.int64), is_strip)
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


def fits(size: Size) -> bool:
    return max(size) <= SIDE or sorted(size) == [2, LENGTH]


def pack(size: Size, ranks: bytes) -> int:
    """The form of a board that `framed` gives."""
    slots = np.frombuffer(bytearray(ranks), np.uint8).reshape(1, -1)
    return _framed_row(size, GridRules(size.cells, 0.0, 0, *size, slots))


@kernel
def _framed_row(size: Size, rules: Rules) -> int:
    return framed(size, rules, np.uint64(0))


@inlined
def framed(size: Size, rules: Rules, board: Board) -> int:
    if max(size.rows, size.columns) == LENGTH:
        frame = LAST_WALL
        for cell in range(2 * LENGTH):
            upright = 2 * (cell % LENGTH) + cell // LENGTH
            frame |= rules.rank_at(board, cell if size.rows == 2 else upright) << BITS * cell
        return least_image(frame)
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
    if table.is_strip:
        after, points = slid_strip(frame, turn)
        return (0, ILLEGAL) if after == frame else (least_image(after), points)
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

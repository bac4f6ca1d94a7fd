"""A 4x4 board in 64 bits, moved by table look-up.

Cell k is bits 4k to 4k+3, so a row is 16 bits with its left cell lowest:

     0  4  8 12
    16 20 24 28
    32 36 40 44
    48 52 56 60

Four bits stop at 32768, the ceiling: two such tiles merge into one more 32768. A real game leaves
the bitboard before that can happen, and a search downgrades such tiles away.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits, trailing_zeros
from plyground.games.g2048.rules.kernel_rules import DOWN, ILLEGAL, RIGHT, UP, Board, Ranks

SIDE = 4
CELLS = 16
CEILING_RANK = 15
SYMMETRIES = 8
_CELL_MASK = np.uint64(0xF)
_ROW_MASK = np.uint64(0xFFFF)
_LOW_BITS = np.uint64(0x1111_1111_1111_1111)
_BYTES = np.uint64(0x0101_0101_0101_0101)
_SWAP_CELLS = np.uint64(0x0000_F0F0_0000_F0F0)
_SWAP_BLOCKS = np.uint64(0x0000_0000_FF00_FF00)


def every_row() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The ranks in each 16-bit row, and the same with the tiles pushed left but not merged."""
    rows = (np.arange(2**16)[:, None] >> 4 * np.arange(SIDE)) & 0xF
    return rows, np.take_along_axis(rows, np.argsort(rows == 0, axis=1, kind="stable"), axis=1)


def _row_table() -> NDArray[np.uint32]:
    """Every row slid left, then every row slid right: the new row, and points / 4 above it."""
    shifts = 4 * np.arange(SIDE)
    _, rows = every_row()
    points = np.zeros(2**16, np.int64)
    for cell in range(SIDE - 1):
        merges = (rows[:, cell] > 0) & (rows[:, cell] == rows[:, cell + 1])
        points[merges] += 2 << rows[merges, cell]
        rows[merges, cell] = np.minimum(rows[merges, cell] + 1, CEILING_RANK)
        rows[merges, cell + 1 : -1] = rows[merges, cell + 2 :]
        rows[merges, -1] = 0
    left = (rows @ (1 << shifts)) | (points // 4) << 16
    mirrored = (rows @ (1 << shifts[::-1])) | (points // 4) << 16
    right = mirrored.reshape(16, 16, 16, 16).transpose().ravel()
    return np.concatenate([left, right]).astype(np.uint32)


_ROWS = _row_table()  # Half a megabyte: a global array of one megabyte would turn caching off.


@inlined
def transpose(board: Board) -> Board:
    swapped = (board ^ board >> np.uint64(12)) & _SWAP_CELLS
    board ^= swapped | swapped << np.uint64(12)
    swapped = (board ^ board >> np.uint64(24)) & _SWAP_BLOCKS
    return board ^ (swapped | swapped << np.uint64(24))


@inlined
def turned(board: Board, symmetry: int) -> Board:
    """One of the board's images. The bits of `symmetry` mirror it, upend it and transpose it."""
    if symmetry & 1:
        board = _exchange(board, np.uint64(0x0F0F_0F0F_0F0F_0F0F), np.uint64(4))
        board = _exchange(board, np.uint64(0x00FF_00FF_00FF_00FF), np.uint64(8))
    if symmetry & 2:
        board = _exchange(board, np.uint64(0x0000_FFFF_0000_FFFF), np.uint64(16))
        board = _exchange(board, np.uint64(0x0000_0000_FFFF_FFFF), np.uint64(32))
    return transpose(board) if symmetry & 4 else board


@inlined
def _exchange(board: Board, lower: np.uint64, distance: np.uint64) -> Board:
    return (board & lower) << distance | board >> distance & lower


@inlined
def _empty_cells(board: Board) -> np.uint64:
    """The lowest bit of each empty cell."""
    board |= board >> np.uint64(2)
    return ~(board | board >> np.uint64(1)) & _LOW_BITS


@with_methods
class BitboardRules(NamedTuple):
    """See `Rules`. Slots are not needed, and are ignored."""

    cells: int
    four: float
    target: int

    def load(self, ranks: Ranks, slot: int) -> Board:
        board = np.uint64(0)
        for cell in range(CELLS):
            board |= np.uint64(ranks[cell]) << np.uint64(4 * cell)
        return board

    def rank_at(self, board: Board, cell: int) -> int:
        return int(np.int64(board >> np.uint64(4 * cell) & _CELL_MASK))

    def with_rank(self, board: Board, cell: int, rank: int, slot: int) -> Board:
        shift = np.uint64(4 * cell)
        return board & ~(_CELL_MASK << shift) | np.uint64(rank) << shift

    def keep(self, board: Board, slot: int) -> Board:
        return board

    def slide(self, board: Board, direction: int, slot: int) -> tuple[Board, int]:
        vertical = direction in (UP, DOWN)
        half = np.uint64(2**16 if direction in (RIGHT, DOWN) else 0)
        lines = transpose(board) if vertical else board
        after, points = np.uint64(0), 0
        for line in range(SIDE):
            shift = np.uint64(16 * line)
            entry = np.uint64(_ROWS[half + (lines >> shift & _ROW_MASK)])
            after |= (entry & _ROW_MASK) << shift
            points += int(np.int64(entry >> np.uint64(16)))
        return transpose(after) if vertical else after, ILLEGAL if after == lines else 4 * points

    def empty_count(self, board: Board) -> int:
        return int(count_bits(_empty_cells(board)))

    def next_empty(self, board: Board, cell: int) -> int:
        return cell + int(trailing_zeros(_empty_cells(board) >> np.uint64(4 * cell)) >> 2)

    def nth_empty(self, board: Board, count: int) -> int:
        empty = _empty_cells(board)
        before = (empty << np.uint64(4)) * _LOW_BITS  # Each cell holds the empty ones before it.
        return int(trailing_zeros(_empty_cells(before ^ np.uint64(count) * _LOW_BITS) & empty) >> 2)

    def reaches(self, board: Board, rank: int) -> bool:
        """Each cell is given a byte, and so much is added that such a rank carries."""
        cells, lift = _BYTES * _CELL_MASK, _BYTES * np.uint64(max(16 - rank, 0))
        return bool(((board & cells) + lift | (board >> np.uint64(4) & cells) + lift) & ~cells)

    def key(self, board: Board) -> np.uint64:
        return board

    def ceiling_tiles(self, board: Board) -> int:
        return int(count_bits(_empty_cells(~board)))

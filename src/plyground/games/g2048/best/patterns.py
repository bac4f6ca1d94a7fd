"""What a pattern network is shown of a 4x4 afterstate. Its output is the log-odds of the *risk*.

The risk is the chance of losing, in which each further move counts `DISCOUNT` times the last. It
spans many powers of ten, so its logarithm tells moves apart on a safe board as on a crowded one.

One danger lies too far ahead for that. Three large tiles a row look safest in the short run, but
32768 is made more often from a snake: the four largest in a row, and the fifth beside the fourth.
So on the way there, and to 65536, each move without that adds a *toll* to the risk.

The board is first turned so that its weight lies toward the top left, and more along the top than
down the side. *Large* tiles, from 256, are then shown only by their order, so that what is learned
beside a 1024 holds beside a 16384:

    4096 1024  512    8        f e d 3
       2   64  256    4   ->   1 6 c 2

Each row, column, 2x2 square and half row is a pattern. So are the four 2x3 blocks in the lower
corners, where small tiles are built, and in which all tiles from 128 look alike. Three more say
which large tiles there really are, what the small ones add up to, and both of those roughly.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.core.intrinsics import count_bits
from plyground.games.g2048.rules.bitboard import SIDE, every_row, transpose, turned
from plyground.games.g2048.rules.kernel_rules import Board
from plyground.search.pattern_network import Patterns, PatternShape

DISCOUNT = 0.996
LARGE_RANK, LARGE_TILE = 8, 256
# Stages are sums of tiles over 256. These lead to 32768, and to 65536.
TOLLED_STAGES, LATE_TOLLED_STAGES = range(113, 126), range(225, 254)
FIRST_LATE_STAGE = 222  # From here, so many tiles outlast a merge that their places matter.
_TOLL = 0.00015
_FOURS, _BLOCKS, _HALF_ROWS = 17, 4, 8
WIDE_PATTERNS = _FOURS + _BLOCKS  # These have too many rows to stay in a cache.
SECOND = 16
_MOST_SMALL = 511
_HALF_ROW_ROWS = _FOURS << 16
_LARGE_ROWS = _HALF_ROW_ROWS + (_HALF_ROWS << 8)
_SMALL_ROWS = _LARGE_ROWS + 256
_ROUGH_ROWS = _SMALL_ROWS + 128
_BLOCK_ROWS = _ROUGH_ROWS + 9 * 32
SHAPE = PatternShape(_BLOCK_ROWS + (_BLOCKS << 18), WIDE_PATTERNS + _HALF_ROWS + 3, 1, SECOND)
# The places of the fields in `_ROW_SUMS`, which leave room to add four rows.
_SMALL, _MASS, _LEAN = 10, 22, 42


def _row_sums() -> NDArray[np.int64]:
    """Of each row: its large ranks as bits, the sums of its small and all tiles, and their lean."""
    ranks = every_row()[0]
    tiles = (ranks > 0) << ranks
    large = np.bitwise_or.reduce(tiles // LARGE_TILE, axis=1)
    small, lean = (tiles % LARGE_TILE).sum(axis=1), tiles @ [-3, -1, 1, 3]
    return np.asarray(large + (small << _SMALL) + (tiles.sum(axis=1) << _MASS) + (lean << _LEAN))


def _bytes_by_order() -> NDArray[np.uint8]:
    """For each set of large ranks, each pair of cells as it is shown."""
    ranks = np.arange(16)
    above = np.bitwise_count(np.arange(256)[:, None] >> np.maximum(ranks + 1 - LARGE_RANK, 0))
    shown = np.where(ranks < LARGE_RANK, ranks, 15 - above)
    return np.asarray(shown[:, :, None] << 4 | shown[:, None, :], np.uint8).ravel()


def familiar(large: int) -> int:
    """Until the late stages, a 32768 and all above a missing tile play as if they were halved."""
    if not 128 <= large < FIRST_LATE_STAGE:
        return large
    missing = (~large & 255).bit_length() - 1
    return large >> missing + 1 << missing | large & (1 << missing) - 1


_ROW_SUMS, _BY_ORDER = _row_sums(), _bytes_by_order()
_THREE_CELLS = (np.minimum(every_row()[0][: 2**12, :3], 7) @ [1, 8, 64]).astype(np.uint16)
_FAMILIAR = np.array([*map(familiar, range(256))], np.uint8)
_TOLLED = np.isin(_FAMILIAR, [*TOLLED_STAGES, *LATE_TOLLED_STAGES])


class Census(NamedTuple):
    large: int  # Bit k is set if there is a tile of 256 << k.
    small: int  # The sum of the other tiles.
    total: int
    symmetry: int  # The one in which the network sees the board.


@inlined
def census(board: Board) -> Census:
    sums, large, down = 0, 0, 0
    for row in range(SIDE):
        entry = _ROW_SUMS[board >> np.uint64(16 * row) & np.uint64(0xFFFF)]
        sums, large = sums + entry, large | entry
        down += (2 * row - 3) * (entry >> _MASS & (1 << _LEAN - _MASS) - 1)
    right, small = sums >> _LEAN, sums >> _SMALL & (1 << _MASS - _SMALL) - 1
    symmetry = (right > 0) | (down > 0) << 1 | (abs(right) > abs(down)) << 2
    return Census(large & 255, small, sums >> _MASS & (1 << _LEAN - _MASS) - 1, symmetry)


@inlined
def toll(after: Board) -> float:
    large, _, total, symmetry = census(after)
    if not _TOLLED[min(total // LARGE_TILE, 255)]:
        return 0.0
    cells = np.int64(turned(after, symmetry))
    top, bend = _ROW_SUMS[cells & 0xFFFF] & 255, _ROW_SUMS[cells >> 28 & 15] & 255
    if count_bits(top) < SIDE or large ^ top > top & -top:
        return _TOLL
    return _TOLL / 2 if large ^ top >= max(2 * bend, 1) else 0.0


@inlined
def write_patterns(after: Board, patterns: Patterns) -> None:
    large, small, _, symmetry = census(after)
    after, shown = turned(after, symmetry), np.uint64(0)
    for half in range(_HALF_ROWS):
        pair = _BY_ORDER[np.uint64(large << 8) | after >> np.uint64(8 * half) & np.uint64(255)]
        shown |= np.uint64(pair) << np.uint64(8 * half)
        patterns[WIDE_PATTERNS + half] = _HALF_ROW_ROWS + (half << 8) + pair
    rows, columns = np.int64(shown), np.int64(transpose(shown))
    for line in range(SIDE):
        patterns[line] = line << 16 | rows >> 16 * line & 0xFFFF
        patterns[SIDE + line] = SIDE + line << 16 | columns >> 16 * line & 0xFFFF
    for row in range(SIDE - 1):
        for column in range(SIDE - 1):
            number, cells = 2 * SIDE + 3 * row + column, rows >> 16 * row + 4 * column
            patterns[number] = number << 16 | cells & 0xFF | cells >> 8 & 0xFF00
    for number, cells in enumerate((rows >> 32, rows >> 36, columns >> 4, columns >> 36)):
        block = _THREE_CELLS[cells & 0xFFF] | _THREE_CELLS[cells >> 16 & 0xFFF] << 9
        patterns[_FOURS + number] = _BLOCK_ROWS + (number << 18) + block
    last, small = WIDE_PATTERNS + _HALF_ROWS, min(small, _MOST_SMALL)
    patterns[last] = _LARGE_ROWS + _FAMILIAR[large]
    patterns[last + 1] = _SMALL_ROWS + (small >> 2)
    patterns[last + 2] = _ROUGH_ROWS + 32 * count_bits(large) + (small >> 4)

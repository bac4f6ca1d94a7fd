"""Groups of neighbouring cells that a network sees together, as an n-tuple network does.

A threat in most board games is a few cells in a line or a block. With a row of weights for each
way to fill such a group, a network knows a threat once it has met it, and need not piece it
together from single cells.
"""

import collections
import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

MAX_PATTERN_ROWS = 60_000
LEAST_SIDE = 3  # Of a square board that is kept in one row.
_LONGEST_LINE = 4
_MOST_ROWS_EACH = 4096  # A larger table fills too slowly.
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
Pattern = tuple[int, ...]  # Places among a position's numbers.
Places = NDArray[np.int64]


def find_patterns(fields: Sequence[Places], digits: Sequence[int]) -> list[Pattern]:
    """`fields` hold the places of their numbers, and `digits` the values that each one can take.

    Boards of one shape are planes of one board. It gets the longest lines that there is room for,
    and then blocks of four cells.
    """
    planes = collections.defaultdict[tuple[int, ...], list[Places]](list)
    for grid in map(_as_grid, fields):
        if grid is not None:
            planes[grid.shape[:2]].append(grid)
    chosen: list[Pattern] = []

    def take(patterns: list[Pattern]) -> bool:
        sizes = [math.prod(digits[place] for place in each) for each in [*chosen, *patterns]]
        fits = bool(patterns) and sum(sizes) <= MAX_PATTERN_ROWS and max(sizes) <= _MOST_ROWS_EACH
        chosen.extend(patterns if fits else [])
        return fits

    for board in (np.concatenate(alike, axis=2) for alike in planes.values()):
        any(take(list(_lines(board, length))) for length in range(_LONGEST_LINE, 1, -1))
        take(list(_blocks(board)))
    return chosen


def _as_grid(field: Places) -> Places | None:
    """Rows x columns x planes. Of three sides, the shortest at either end counts the planes."""
    side = math.isqrt(field.size)
    if field.shape == (side**2,) and side >= LEAST_SIDE:
        field = field.reshape(side, side)
    if field.ndim not in (2, 3) or not field.size:
        return None
    planes_first = field.ndim == 3 and field.shape[0] < field.shape[2]
    return np.moveaxis(field, 0, 2) if planes_first else np.atleast_3d(field)


def _lines(board: Places, length: int) -> Iterator[Pattern]:
    rows, columns = board.shape[:2]
    for (down, right), row, column in itertools.product(_DIRECTIONS, range(rows), range(columns)):
        cells = [(row + step * down, column + step * right) for step in range(length)]
        if cells[-1][0] < rows and 0 <= cells[-1][1] < columns:
            yield tuple(place for cell in cells for place in board[cell].tolist())


def _blocks(board: Places) -> Iterator[Pattern]:
    for row, column in np.ndindex(board.shape[0] - 1, board.shape[1] - 1):
        yield tuple(board[row : row + 2, column : column + 2].ravel().tolist())

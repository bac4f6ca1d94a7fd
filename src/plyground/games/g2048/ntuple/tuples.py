"""Which groups of cells an n-tuple network looks at, and where each group's table lies.

Cells are written as one character each, 0-9 then a-z, row by row. On 4x4:

    0 1 2 3
    4 5 6 7
    8 9 a b
    c d e f
"""

import itertools
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import SpecError, excerpt, unknown
from plyground.games.g2048.rules.boards import Size

MAX_CELLS = 36
MAX_LENGTH = 6
MAX_TUPLES = 32
MAX_WEIGHTS = 2**28
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"

_PUBLISHED = {
    "4x6": "012345 456789 012456 45689a",
    "6x6": "012456 456789 012345 234569 01259a 345678",
    "8x6": "012456 456789 012345 234569 01259a 345678 134567 01489a",
}
# Rectangles, as rows x columns, laid in every place on the board.
_SHAPES = {"lines": ((1, 4), (4, 1)), "squares": ((2, 2),), "blocks": ((2, 3), (3, 2))}
Cells = tuple[int, ...]


@dataclass(frozen=True)
class TupleSet:
    """Tuples on a board of one size. Each has one table, shared by its symmetric images."""

    size: Size
    tuples: tuple[Cells, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.tuples) <= MAX_TUPLES:
            raise SpecError(f"tuples must give 1 to {MAX_TUPLES} tuples, not {len(self.tuples)}.")
        for cells in self.tuples:
            if len(set(cells)) < len(cells) or max(cells) >= self.size.cells:
                raise SpecError(
                    f"The tuple '{_text(cells)}' repeats a cell or leaves the {self.size} board."
                )
        if self.weight_count > MAX_WEIGHTS:
            raise SpecError(
                f"These tuples need {self.weight_count:,} weights on {self.size}, and the limit "
                f"is {MAX_WEIGHTS:,}. Use fewer or shorter ones."
            )

    def __str__(self) -> str:
        return "+".join(map(_text, self.tuples))

    @classmethod
    def parse(cls, text: str, size: Size) -> "TupleSet":
        """Read names of sets and single tuples, joined by `+` or spaces."""
        if size.cells > MAX_CELLS:
            raise SpecError(f"An n-tuple network covers at most {MAX_CELLS} cells, not {size}.")
        parts = re.findall(r"[^+\s,]+", text.lower())
        tuples = itertools.chain.from_iterable(_expand(part, size) for part in parts)
        return cls(size, tuple(dict.fromkeys(tuples)))

    def transposed(self) -> "TupleSet":
        """The same tuples, on the board that has this one's columns for its rows."""
        rows, columns = self.size
        turned = (tuple(cell % columns * rows + cell // columns for cell in t) for t in self.tuples)
        return TupleSet(Size(columns, rows), tuple(turned))

    @property
    def levels(self) -> int:
        """How many ranks a cell can show: a multiple of 4, as the index needs.

        Saved models depend on this rule, so changing it means a new format version.
        """
        return 24 if self.size.cells > 16 else 16 if self.size.cells > 10 else 12

    @property
    def offsets(self) -> list[int]:
        """Where each table starts, and at the end the number of weights."""
        return [0, *itertools.accumulate(self.levels ** len(cells) for cells in self.tuples)]

    @property
    def weight_count(self) -> int:
        return self.offsets[-1]

    @property
    def feature_count(self) -> int:
        """How many weights are summed for one board."""
        return len(self.tuples) * len(symmetries(self.size))


def symmetries(size: Size) -> NDArray[np.int64]:
    """Where each cell goes: a row for each of a square's 8 symmetries or a rectangle's 4."""
    cells = np.arange(size.cells).reshape(size)
    images = [cells, cells[::-1], cells[:, ::-1], cells[::-1, ::-1]]
    if size.rows == size.columns:
        images += [image.T for image in images]
    return np.array([image.ravel() for image in images])


def _text(cells: Cells) -> str:
    return "".join(_DIGITS[cell] for cell in cells)


def _expand(part: str, size: Size) -> list[Cells]:
    if part in _PUBLISHED:
        if size != Size(4, 4):
            raise SpecError(
                f"The tuple set {part} is for 4x4. On {size} use: {', '.join(_SHAPES)}."
            )
        return [_cells(text) for text in _PUBLISHED[part].split()]
    if part in _SHAPES:
        return _placements(_SHAPES[part], size)
    if not set(part) <= set(_DIGITS[: size.cells]):
        raise unknown(f"tuple set, or cell on {size}, in", part, [*_PUBLISHED, *_SHAPES])
    if len(part) > MAX_LENGTH:
        raise SpecError(f"The tuple {excerpt(part)} has more than {MAX_LENGTH} cells.")
    return [_cells(part)]


def _cells(text: str) -> Cells:
    return tuple(map(_DIGITS.index, text))


def _placements(shapes: tuple[tuple[int, int], ...], size: Size) -> list[Cells]:
    """The shapes in every place, once for each group of symmetric places. They shrink to fit."""
    board, images = np.arange(size.cells).reshape(size), symmetries(size)
    found: dict[Cells, Cells] = {}
    for rows, columns in shapes:
        shape = min(rows, size.rows), min(columns, size.columns)
        for window in np.lib.stride_tricks.sliding_window_view(board, shape).reshape(-1, *shape):
            cells = window.ravel()
            found.setdefault(
                min(tuple(sorted(image[cells])) for image in images), tuple(cells.tolist())
            )
    return list(found.values())

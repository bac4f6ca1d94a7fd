"""What makes a table of numbers a board: its size, its tiles and their limits."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from plyground.core.errors import PositionError, SpecError, excerpt

MIN_SIDE, MAX_SIDE = 2, 100
MAX_TILE = 2**40  # Even 100x100 of these keeps every score within 64 bits.
MAX_RANK = 56  # More than merging all of those can make.
EMPTY_MARKS = ("0", ".", "_", "-", "\N{MIDDLE DOT}")

_SIZE = re.compile(r"\s*(\d{1,9})\s*(?:[xX*\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*)?")
_NUMBER = re.compile(r"\d{1,20}(\.\d{0,20})?([eE]\+?\d{1,2})?", re.ASCII)
_RANKS: dict[Decimal | int, int] = {0: 0}
_RANKS |= {1 << rank: rank for rank in range(1, MAX_TILE.bit_length())}
_SIZE_LIMITS = f"{MIN_SIDE}x{MIN_SIDE} to {MAX_SIDE}x{MAX_SIDE}"


class Size(NamedTuple):
    rows: int
    columns: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}"

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def allowed(self) -> bool:
        return min(self) >= MIN_SIDE and max(self) <= MAX_SIDE

    @classmethod
    def parse(cls, text: str) -> "Size":
        """Read `3x5`, or `4` for a square. Raises `SpecError`."""
        sides = _SIZE.fullmatch(text)
        size = cls(int(sides[1]), int(sides[2] or sides[1])) if sides else None
        if size is None or not size.allowed:
            raise SpecError(f"size must be rows x columns, {_SIZE_LIMITS}, not {excerpt(text)}.")
        return size


class TypedBoard(NamedTuple):
    size: Size
    ranks: bytes
    score: int = 0


def rank_of(cell: str) -> int | None:
    """The rank that a cell's text means, or None. `2.0` is a 2, as number libraries write it."""
    if not cell or cell in EMPTY_MARKS:
        return 0
    return _RANKS.get(Decimal(cell)) if _NUMBER.fullmatch(cell) else None


def board_of(rows: Sequence[Sequence[str]], expected: Size | None) -> TypedBoard:
    """Check a table of cell texts. A single row or column is a flat list of all the cells."""
    if sum(map(len, rows)) > MAX_SIDE**2:
        raise PositionError(f"The board has too many cells: sizes go from {_SIZE_LIMITS}.")
    ranks = bytearray()
    for number, row in enumerate(rows, 1):
        for cell in row:
            rank = rank_of(cell)
            if rank is None:
                raise PositionError(
                    f"{excerpt(cell)} in row {number} is not a tile. Tiles are 2, 4, 8 and so on "
                    "up to 2^40, with no thousands separator. An empty cell is 0, ., _ or -."
                )
            ranks.append(rank)
    size = _size_of(rows, expected)
    if not any(ranks):
        raise PositionError(f"The {size} board has no tiles.")
    return TypedBoard(size, bytes(ranks))


def _size_of(rows: Sequence[Sequence[str]], expected: Size | None) -> Size:
    if not rows:
        raise PositionError("The position is empty. Write a board like '2 2 0/0 4 0/0 0 8'.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise PositionError(
                f"The rows differ in length: row 1 has {len(rows[0])} cells "
                f"and row {number} has {len(row)}."
            )
    size = Size(len(rows), len(rows[0]))
    if 1 in size:
        return _size_of_flat_list(size.cells, expected)
    if not size.allowed:
        raise PositionError(f"The board is {size}, but sizes go from {_SIZE_LIMITS}.")
    if expected and size != expected:
        raise PositionError(f"The board is {size}, but the game's size is {expected}.")
    return size


def _size_of_flat_list(cells: int, expected: Size | None) -> Size:
    size = expected or Size(math.isqrt(cells), math.isqrt(cells))
    if size.cells == cells and size.allowed:
        return size
    if expected:
        raise PositionError(f"The list has {cells} cells, but {size} needs {size.cells}.")
    raise PositionError(
        f"A flat list of {cells} cells does not make a square board. "
        "Put / between the rows, or give the size, as in 2048:size=2x3."
    )

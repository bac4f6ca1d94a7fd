"""How the numbers of a position become a network's inputs.

Each part of a position, such as its board, has *marks*: the values that a network tells apart.
The network has a row of weights for each mark of each number. A number between two marks takes a
share of both rows, and one beyond the last mark counts as that mark, so any value is safe.

Neighbouring cells of a board also form *patterns*, with a row for each way to fill one.

A layout is found from random games, and is saved in a model.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from plyground.core.errors import GameError
from plyground.core.lanes import Floats
from plyground.rules.inputs.flattening import array_of
from plyground.rules.inputs.patterns import MAX_PATTERN_ROWS, Pattern, find_patterns

MAX_ROWS = 20_000
_MOST_KINDS, _FEW_KINDS = 16, 3  # Of pieces.
_MOST_MARKS = 32  # Among the values that were met.
_LEAST_CELLS, _MANY_CELLS = 4, 32
# Good play reaches counts that random play does not, so marks go on past those, by so many steps.
_BEYOND = (1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 256)
_DOUBLINGS_BEYOND, _DOUBLINGS_IN_PATTERNS = 8, 4
_FEW_COUNTS = 6  # Such as the heights of towers.
_LARGEST = 1e30  # Leaves room for those steps in a float32.


class InputPart(BaseModel):
    """A field of a position, or its observation. `usual` is the commonest of the marks.

    Pieces are learned one apart from another. Of counts, what holds for one is the first guess for
    the next.
    """

    model_config = ConfigDict(frozen=True)

    name: str
    shape: tuple[Annotated[int, Field(ge=0, le=MAX_ROWS)], ...]
    kind: Literal["pieces", "counts", "tiles"]
    marks: tuple[FiniteFloat, ...] = Field(min_length=2)
    usual: int = Field(ge=0)
    met: tuple[FiniteFloat, FiniteFloat]  # The least and the greatest value in the random games.

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (np.diff(np.array(self.marks, np.float32)) > 0).all():
            raise ValueError("the marks of an input are not in order")
        return self

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def digits(self) -> int:
        """How many of its marks a pattern tells apart. Any later one counts as the last."""
        met = sum(mark <= self.met[1] for mark in self.marks)
        return min(max(met, 1) + _DOUBLINGS_IN_PATTERNS * (self.kind == "tiles"), len(self.marks))


class InputLayout(BaseModel):
    model_config = ConfigDict(frozen=True)

    parts: tuple[InputPart, ...]
    patterns: tuple[Pattern, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 0 < self.mark_rows <= MAX_ROWS:
            raise ValueError("the number of inputs is out of range")
        if not all(0 <= place < self.size for each in self.patterns for place in each):
            raise ValueError("a pattern lies off the board")
        if sum(self.pattern_sizes()) > MAX_PATTERN_ROWS:
            raise ValueError("the patterns are too large")
        return self

    @property
    def size(self) -> int:
        """How many numbers a position has."""
        return sum(part.size for part in self.parts)

    @property
    def mark_rows(self) -> int:
        return sum(part.size * len(part.marks) for part in self.parts)

    @property
    def rows(self) -> int:
        """Those of the marks come first, and then those of the patterns."""
        return self.mark_rows + sum(self.pattern_sizes())

    def bounds(self) -> NDArray[np.int64]:
        """Where each part's numbers begin, and where the last's end."""
        return np.cumsum([0, *(part.size for part in self.parts)], dtype=np.int64)

    def digits(self) -> list[int]:
        return [digits for part in self.parts for digits in [part.digits] * part.size]

    def pattern_sizes(self) -> list[int]:
        digits = self.digits()
        return [math.prod(digits[place] for place in each) for each in self.patterns]

    def by_number(self) -> Iterator[InputPart]:
        return (part for part in self.parts for _ in range(part.size))

    def marks(self) -> tuple[Floats, NDArray[np.int32]]:
        """The marks of all numbers in a row, and where each number's begin, and the last's end."""
        marks = [part.marks for part in self.by_number()]
        starts = [0, *itertools.accumulate(map(len, marks))]
        return np.fromiter(itertools.chain(*marks), np.float32), np.array(starts, np.int32)

    def fill(self, parts: Mapping[str, object], numbers: Floats) -> None:
        """Write a position's numbers. A list that grows and shrinks is cut or padded to fit."""
        start = 0
        for part in self.parts:
            value, end = parts.get(part.name, ()), start + part.size
            if type(value) is int and part.shape == (1,) and abs(value) < _LARGEST:
                numbers[start] = value
            else:
                found = array_of(value).ravel()[: end - start]
                numbers[start : start + len(found)], numbers[start + len(found) : end] = found, 0
            start = end


def layout_of(positions: Sequence[Mapping[str, object]]) -> InputLayout:
    """From the `parts` of some boards. Raises `GameError` if they have too many numbers."""
    names = dict.fromkeys(name for position in positions for name in position)
    parts = tuple(
        _part(name, [array_of(position.get(name, ())) for position in positions]) for name in names
    )
    bare = InputLayout.model_construct(parts=parts)
    if not 0 < bare.mark_rows <= MAX_ROWS:
        raise GameError(
            f"A position has {bare.size:,} numbers, which make {bare.mark_rows:,} inputs, and a "
            f"network takes from 1 to {MAX_ROWS:,}. Give the class a method observation(player) "
            "that returns the numbers that matter."
        )
    places = np.split(np.arange(bare.size), bare.bounds()[1:-1])
    boards = [
        own.reshape(part.shape)
        for own, part in zip(places, parts, strict=True)
        if part.digits > 1 and (part.kind != "counts" or part.digits <= _FEW_COUNTS)
    ]
    return InputLayout(parts=parts, patterns=tuple(find_patterns(boards, bare.digits())))


def _part(name: str, arrays: Sequence[Floats]) -> InputPart:
    shapes = {array.shape for array in arrays}
    shape = shapes.pop() if len(shapes) == 1 else (2 * max(array.size for array in arrays),)
    every = np.concatenate([*arrays, [] if math.prod(shape) == arrays[0].size else [0]], axis=None)
    every = np.nan_to_num(every if len(every) else np.zeros(1)).clip(-_LARGEST, _LARGEST)
    values, counts = np.unique(every, return_counts=True)
    kind, found = _marks(values, every, math.prod(shape))
    marks = np.unique(np.array(found, np.float32))
    usual = int(np.abs(marks - values[counts.argmax()]).argmin())
    met = float(values[0]), float(values[-1])
    return InputPart(name=name, shape=shape, kind=kind, marks=marks.tolist(), usual=usual, met=met)


def _marks(values: NDArray[Any], every: NDArray[Any], cells: int) -> tuple[Any, list[float]]:
    """`values` are the distinct ones of `every` number that was met in a part of `cells` cells."""
    whole, low, high = bool((values % 1 == 0).all()), float(values[0]), float(values[-1])
    tiles = values[values != 0]
    doubles = whole and low >= 0 and len(tiles) > _FEW_KINDS and (np.log2(tiles) % 1 == 0).all()
    if doubles and cells >= _LEAST_CELLS:
        beyond = high * 2.0 ** np.arange(1, _DOUBLINGS_BEYOND + 1)
        return "tiles", [*values, *beyond]
    step = max((high - low) / _MOST_MARKS, abs(high) / 2**20, 1.0 if whole else 1e-6)
    # Letters and signed pieces are no amounts of anything.
    unordered = len(values) <= _MOST_KINDS and (low < 0 or np.diff(values).max(initial=0) > 8)
    if len(values) == 1 or (
        whole and cells >= _LEAST_CELLS and (len(values) <= _FEW_KINDS or unordered)
    ):
        return "pieces", [*values, high + step]
    if len(values) > _MOST_MARKS:
        shares = np.linspace(0, 1, _MOST_MARKS // 2)
        even = values[np.rint(shares * (len(values) - 1)).astype(int)]
        values = np.concatenate([even, np.quantile(every, shares, method="nearest")])
    steps = step * np.array(_BEYOND[:: 1 if cells <= _MANY_CELLS else 2])
    return "counts", [*values, *(high + steps), *(low - steps if low < 0 else ())]

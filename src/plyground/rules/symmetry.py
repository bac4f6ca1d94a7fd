"""Turned and mirrored boards, on which a game is the same."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.rules.game import State, after_step

_WAYS = range(8)  # Four quarter turns, and the same after swapping rows with columns.
Names = Sequence[Sequence[str]]


class Symmetries(NamedTuple):
    """Of a game whose rules are the same however its board is turned or mirrored.

    `cells` gives all that is on a state's board, with rows and columns as the first two axes.
    `names` gives the words of its steps that turn with the board, laid out in grids as they lie.
    """

    cells: Callable[[Any], NDArray[Any]]
    names: Callable[[Any], Sequence[Names]]

    def key(self, state: State) -> tuple[tuple[int, ...], bytes]:
        """The same for all images of a board, and for no other."""
        cells = self.cells(state)
        return min((image.shape, image.tobytes()) for image in (_image(cells, w) for w in _WAYS))

    def carried(self, line: Sequence[str], source: State, target: State) -> list[str]:
        """The steps that `line` takes from `source`, as they go from its image `target`."""
        cells, wanted = self.cells(source), self.cells(target)
        way = next(way for way in _WAYS if np.array_equal(_image(cells, way), wanted))
        renamed: dict[str, str] = {}
        for grid in map(np.array, self.names(source)):
            renamed |= zip(_image(grid, way).ravel().tolist(), grid.ravel().tolist(), strict=True)
        words = re.compile("|".join(sorted(filter(None, renamed), key=len, reverse=True)))
        steps = []
        for step in line:
            steps.append(str(target.spell(words.sub(lambda word: renamed[word[0]], step))))
            target = after_step(target, steps[-1])
        return steps


def named_cells(rows: str, columns: str) -> Callable[[State], Sequence[Names]]:
    """`Symmetries.names` where a cell is named by its column and then its row."""
    return lambda state: [[[column + row for column in columns] for row in rows]]


def _image(grid: NDArray[Any], way: int) -> NDArray[Any]:
    return np.rot90(grid.swapaxes(0, 1) if way >= 4 else grid, way)

"""Nicola Pezzotti's snake score: the sum of tile x r**k along the best of some winding paths.

0 1 2 3      0 7 8 f
7 6 5 4      1 6 9 e      k along the two paths from the top left.
8 9 a b      2 5 a d      Each other corner has two more.
f e d c      3 4 b c
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import with_methods
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.kernel_rules import Board, Rules, tile_of
from plyground.games.g2048.search.value import PENDING

_NEGLIGIBLE = 1e-200  # Weights far below this are subnormal numbers, which are slow.


@with_methods
class SnakeValue(NamedTuple):
    paths: NDArray[np.int64]  # A row of cells for each.
    weights: NDArray[np.float64]  # By place on a path. On a large board the tail has none.
    tiles: NDArray[np.float64]
    worths: NDArray[np.float64]
    best_paths: NDArray[np.int64]
    dead: float
    reward_weight: float

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        for cell in range(rules.cells):
            self.tiles[np.uint64(cell)] = tile_of(rules.rank_at(after, cell))
        best, chosen = -1.0, 0
        for path in range(len(self.paths)):
            cells, total = self.paths[path], 0.0
            for place in range(len(self.weights)):
                total += self.weights[place] * self.tiles[np.uint64(cells[place])]
            if total > best:
                best, chosen = total, path
        self.worths[pending], self.best_paths[pending] = best, chosen

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


def snake_for(size: Size, ratio: float, path_count: int) -> SnakeValue:
    cells, paths = np.arange(size.cells, dtype=np.int64).reshape(size), []
    for corner in (cells, cells[:, ::-1], cells[::-1], cells[::-1, ::-1]):
        for lines in (corner.copy(), corner.T.copy()):
            lines[1::2] = lines[1::2, ::-1]
            paths.append(lines.ravel())
    weights = np.float_power(ratio, np.arange(size.cells), dtype=np.float64)
    scratch = np.zeros(size.cells), np.zeros(PENDING), np.zeros(PENDING, np.int64)
    return SnakeValue(
        np.array(paths[:path_count]), weights[weights > _NEGLIGIBLE], *scratch, 0.0, 0.0
    )

"""Exact worths of afterstates on a small board: the points that perfect play still expects."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.games.g2048.exact import frame
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.kernel_rules import Board, Rules
from plyground.games.g2048.search.value import PENDING


class Layer(NamedTuple):
    """Afterstates with one sum of tiles, as canonical frames in rising order."""

    frames: NDArray[np.int64]
    worths: NDArray[np.float64]


class SolutionTable(NamedTuple):
    """Layers end to end. Layer k has the sum `sums[k]`, and lies from `starts[k]` to the next."""

    sums: NDArray[np.int64]
    starts: NDArray[np.int64]
    frames: NDArray[np.int64]
    worths: NDArray[np.float64]

    def layer(self, tile_sum: int) -> Layer:
        place = int(np.searchsorted(self.sums, tile_sum))
        found = place < len(self.sums) and self.sums[place] == tile_sum
        span = slice(*self.starts[place : place + 2]) if found else slice(0)
        return Layer(self.frames[span], self.worths[span])


def empty_table() -> SolutionTable:
    return SolutionTable(
        np.zeros(0, np.int64), np.zeros(1, np.int64), np.zeros(0, np.int64), np.zeros(0)
    )


@with_methods
class Solved(NamedTuple):
    """`usual` covers every game from the start, and `extra` some boards that no game reaches."""

    size: Size
    usual: SolutionTable
    extra: SolutionTable
    worths: NDArray[np.float64]
    dead: float
    reward_weight: float

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        key = frame.framed(self.size, rules, after)
        worth = look_up(self.usual, key)
        self.worths[pending] = worth if worth >= 0 else look_up(self.extra, key)

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


def solved(size: Size, usual: SolutionTable, extra: SolutionTable) -> Solved:
    return Solved(size, usual, extra, np.zeros(PENDING), dead=0.0, reward_weight=1.0)


@inlined
def look_up(table: SolutionTable, key: int) -> float:
    """A canonical frame's worth, or -1 if the table lacks it."""
    layer = _find(table.sums, 0, len(table.sums), frame.tile_sum(key))
    place = (
        -1 if layer < 0 else _find(table.frames, table.starts[layer], table.starts[layer + 1], key)
    )
    return -1.0 if place < 0 else float(table.worths[place])


@inlined
def _find(rising: NDArray[np.int64], low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if rising[middle] == wanted:
            return middle
        low, high = (middle + 1, high) if rising[middle] < wanted else (low, middle)
    return -1

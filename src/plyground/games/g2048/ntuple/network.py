"""N-tuple networks: an afterstate is worth the sum of one weight for each tuple and symmetry.

The worth is the points that the player still expects to score. Looking it up is almost all
waiting for memory, and two choices here shorten the wait. Weights are 16-bit multiples of a
`unit`. And an index puts the two low bits of every cell's rank below all the high bits,

    offset + (high parts, as digits of base levels / 4) * 4**length + (low parts, base 4)

so that boards which differ only in their small tiles share cache lines.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import prefetch
from plyground.games.g2048.ntuple.indexes import bitboard_layout, write_bitboard_indexes
from plyground.games.g2048.ntuple.tuples import MAX_LENGTH, TupleSet, symmetries
from plyground.games.g2048.rules import bitboard
from plyground.games.g2048.rules.kernel_rules import Board, Rules
from plyground.games.g2048.search.downgrading import downgrade
from plyground.games.g2048.search.value import PENDING, Value

Weights = NDArray[np.int16]
MAX_WEIGHT = 2**15 - 1
_LENGTH, _OFFSET, _FIRST_CELL = range(3)
_FEWEST_SYMMETRIES = 4


class NetworkValue(Value, Protocol):
    """A network as kernels see it. `indexes` has a row for each pending afterstate."""

    @property
    def weights(self) -> Weights: ...

    @property
    def unit(self) -> float: ...

    @property
    def indexes(self) -> NDArray[np.uint32]: ...


@dataclass(frozen=True, eq=False)
class Network:
    """Weights, which any number of threads may share."""

    tuples: TupleSet
    weights: Weights
    unit: float
    lowered_ceiling: int | None = None  # On 4x4, a rank below what the tuples can show.

    def __post_init__(self) -> None:
        if self.weights.dtype != np.int16 or self.weights.shape != (self.tuples.weight_count,):
            raise ValueError("the weights do not fit the tuples")
        if not 0 < self.unit < 2**32:
            raise ValueError("the unit of the weights is out of range")
        if self.lowered_ceiling and not 8 < self.lowered_ceiling < self.tuples.levels:
            raise ValueError("the ceiling is out of range")

    @property
    def ceiling(self) -> int:
        """The lowest rank that the network has not learned, and must be spared by downgrading."""
        return self.lowered_ceiling or self.tuples.levels - 1

    def value(self) -> NetworkValue:
        """A value for one thread, to go with `Game2048.fastest_rules`."""
        indexes = np.zeros((PENDING, self.tuples.feature_count), np.uint32)
        shared = self.weights, float(self.unit), indexes, 0.0, 1.0
        if self.tuples.size == (bitboard.SIDE, bitboard.SIDE):
            return BitboardNetwork(*shared, bitboard_layout(self.tuples), self.ceiling)
        return GridNetwork(*shared, _grid_layout(self.tuples), self.tuples.levels)


def _grid_layout(tuples: TupleSet) -> NDArray[np.int64]:
    """A row for each tuple and symmetry: its length, its table's offset and its cells."""
    return np.array(
        [
            [len(cells), offset, *image[list(cells)], *[0] * (MAX_LENGTH - len(cells))]
            for cells, offset in zip(tuples.tuples, tuples.offsets, strict=False)
            for image in symmetries(tuples.size)
        ],
        np.int64,
    )


@inlined
def prefetch_all(table: NDArray[Any], indexes: NDArray[np.uint32]) -> None:
    # The inner loop has a fixed count so that it unrolls.
    for first in range(0, len(indexes), _FEWEST_SYMMETRIES):
        for image in range(_FEWEST_SYMMETRIES):
            prefetch(table, indexes[np.uint64(first + image)])


@inlined
def _sum_weights(network: NetworkValue, pending: int) -> float:
    indexes, total = network.indexes[pending], 0
    for first in range(0, len(indexes), _FEWEST_SYMMETRIES):
        for image in range(_FEWEST_SYMMETRIES):
            total += network.weights[indexes[np.uint64(first + image)]]
    return total * network.unit


@with_methods
class BitboardNetwork(NamedTuple):
    weights: Weights
    unit: float
    indexes: NDArray[np.uint32]
    dead: float
    reward_weight: float
    layout: NDArray[np.uint32]
    ceiling: int

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        if rules.reaches(after, self.ceiling):
            after = downgrade(rules, after, self.ceiling, 0)
        write_bitboard_indexes(after, self.layout, self.indexes[pending])
        prefetch_all(self.weights, self.indexes[pending])

    def worth(self, pending: int) -> float:
        return _sum_weights(self, pending)


@with_methods
class GridNetwork(NamedTuple):
    weights: Weights
    unit: float
    indexes: NDArray[np.uint32]
    dead: float
    reward_weight: float
    layout: NDArray[np.int64]
    levels: int

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        for feature in range(len(self.layout)):
            row, low, high = self.layout[feature], 0, 0
            for place in range(row[_LENGTH]):
                rank = min(
                    rules.rank_at(after, row[np.uint64(_FIRST_CELL + place)]), self.levels - 1
                )
                low = low * 4 + (rank & 3)
                high = high * (self.levels >> 2) + (rank >> 2)
            index = row[_OFFSET] + (high << 2 * row[_LENGTH]) + low
            self.indexes[pending, feature] = index
            prefetch(self.weights, np.uint64(index))

    def worth(self, pending: int) -> float:
        return _sum_weights(self, pending)

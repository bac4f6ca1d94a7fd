"""The value under `expectimax`: a table of every 4-cell line, summed over rows and columns.

The idea and most of the terms are nneonneo's. A line gains for empty cells and for pairs that would
merge. It loses for steps against its own slope and for the bulk of its tiles, both in powers of
the rank. The weights were chosen by play at full depth. Those that are best at depth 2 care a tenth
as much for the slope, and gain little from a deeper search.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import with_methods
from plyground.games.g2048.rules.bitboard import SIDE, every_row, transpose
from plyground.games.g2048.rules.kernel_rules import Board, Rules
from plyground.games.g2048.search.value import PENDING

_LINE_MASK = np.uint64(0xFFFF)
_SCALE_RANK = 8  # Powers are of rank / 8, so that a weight keeps its meaning when a power changes.


class RowWeights(NamedTuple):
    empty: float = 1.0
    pair: float = 3.0
    against_slope: float = 300.0
    slope_power: float = 3.0
    bulk: float = 50.0
    bulk_power: float = 3.0
    roughness: float = 0.3
    death: float = 5000.0


@with_methods
class RowTable(NamedTuple):
    """Only for the bitboard."""

    table: NDArray[np.float32]
    worths: NDArray[np.float64]
    dead: float
    reward_weight: float

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        columns, total = transpose(after), np.float32(0)
        for line in range(SIDE):
            shift = np.uint64(16 * line)
            total += (
                self.table[after >> shift & _LINE_MASK] + self.table[columns >> shift & _LINE_MASK]
            )
        self.worths[pending] = total

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


def row_table(weights: RowWeights = RowWeights()) -> RowTable:  # noqa: B008
    return RowTable(_table(weights), np.zeros(PENDING), -weights.death, reward_weight=0.0)


@functools.lru_cache(maxsize=1)
def _table(weights: RowWeights) -> NDArray[np.float32]:
    ranks, packed = every_row()
    gaps, both_tiles = np.abs(np.diff(packed)), packed[:, 1:] > 0
    steps = np.diff((ranks / _SCALE_RANK) ** weights.slope_power)
    rises, falls = steps.clip(min=0).sum(axis=1), -steps.clip(max=0).sum(axis=1)
    table = (
        weights.empty * (ranks == 0).sum(axis=1)
        + weights.pair * (both_tiles & (gaps == 0)).sum(axis=1)
        - weights.roughness * (both_tiles * gaps).sum(axis=1)
        - weights.against_slope * np.minimum(rises, falls)
        - weights.bulk * ((ranks / _SCALE_RANK) ** weights.bulk_power).sum(axis=1)
    )
    return np.asarray(table, np.float32)

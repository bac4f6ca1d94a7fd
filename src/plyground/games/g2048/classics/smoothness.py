"""The value under `minimax`: monotonicity, smoothness, empty cells and the top tile.

The four terms are ov3y's. Monotonicity is measured in a power of the ranks, and smoothness in ranks
between neighbouring tiles, with empty cells skipped. The weights are those that
`benchmarks/tune_minimax_2048.py` found.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.games.g2048.rules.boards import MAX_RANK, Size
from plyground.games.g2048.rules.kernel_rules import Board, Rules, top_rank
from plyground.games.g2048.search.value import PENDING

DEATH_PENALTY = 8.0  # For `search.minimax`, chosen by play at depth 4.
_RANKS = MAX_RANK + 16  # A search may merge its way past the largest tile of any state.
_SCALE_RANK = 8  # So that a weight keeps its meaning when its power changes.


class SmoothnessWeights(NamedTuple):
    against_slope: float = 5.0
    slope_power: float = 2.22
    roughness: float = 0.348
    empty: float = 2.39
    top: float = 1.1


@with_methods
class Smoothness(NamedTuple):
    rows: int
    columns: int
    weights: SmoothnessWeights
    heights: NDArray[np.float64]  # Of each rank, on the slope.
    room: NDArray[np.float64]  # The worth of each number of empty cells.
    worths: NDArray[np.float64]
    dead: float
    reward_weight: float

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        across = _steps(self.heights, rules, after, self.rows, self.columns, self.columns, 1)
        down = _steps(self.heights, rules, after, self.columns, self.rows, 1, self.columns)
        self.worths[pending] = (
            self.room[rules.empty_count(after)]
            + self.weights.top * top_rank(rules, after)
            - (across[0] + down[0])
            - self.weights.roughness * (across[1] + down[1])
        )

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


def smoothness_for(size: Size, weights: SmoothnessWeights = SmoothnessWeights()) -> Smoothness:  # noqa: B008
    room = weights.empty * np.log(np.maximum(np.arange(size.cells + 1), 1))
    heights = weights.against_slope * (np.arange(_RANKS) / _SCALE_RANK) ** weights.slope_power
    dead = -2.0 * size.cells * float(heights[-1] + _RANKS * weights.roughness)
    return Smoothness(*size, weights, heights, room, np.zeros(PENDING), dead, reward_weight=0.0)


@inlined
def _steps(
    heights: NDArray[np.float64],
    rules: Rules,
    board: Board,
    lines: int,
    length: int,
    across: int,
    along: int,
) -> tuple[float, int]:
    """Over all rows or all columns: the steps against their slope, and those between tiles."""
    steps, net_rise, between_tiles = 0.0, 0.0, 0
    for line in range(lines):
        tile = rules.rank_at(board, line * across)
        first = previous = heights[np.uint64(tile)]
        for place in range(1, length):
            rank = rules.rank_at(board, line * across + place * along)
            steps += abs(heights[np.uint64(rank)] - previous)
            between_tiles += abs(rank - tile) * (rank > 0) * (tile > 0)
            previous, tile = heights[np.uint64(rank)], rank if rank else tile
        net_rise += previous - first
    return (steps - abs(net_rise)) / 2, between_tiles

"""A user's function of the board as a search's value, whatever its scale.

Nobody tells the search what a lost game is worth on that scale. Where a loss is within its reach,
it first looks only to learn the range of the values. It then looks again, with a lost game well
below that range. So adding to the function, or multiplying it, changes no move.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board, Rules, tile_of
from plyground.games.g2048.search.effort import ROOT_SLOT
from plyground.games.g2048.search.leaves import Leaves
from plyground.games.g2048.search.value import PENDING

_LOW, _HIGH = range(2)
_RANGES_BELOW = 10.0  # How far a lost game lies below the worst live board. Chosen by play.
_LEAST_GAP = 1e-6  # As a share of the value, so that rounding cannot close it.
_LOWEST = -np.finfo(np.float64).max / 2


class CellsCall(Protocol):
    def worth_of_cells(self, cells: NDArray[np.int64]) -> float:
        """The user's function of these tiles, for a kernel."""


@with_methods
class OwnValue(NamedTuple):
    dead: float
    reward_weight: float
    call: CellsCall
    tiles: NDArray[np.int64]
    worths: NDArray[np.float64]
    seen: NDArray[np.float64]  # The lowest and the highest worth.

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        for cell in range(rules.cells):
            self.tiles[cell] = tile_of(rules.rank_at(after, cell))
        worth = self.worths[pending] = self.call.worth_of_cells(self.tiles)
        self.seen[_LOW] = min(self.seen[_LOW], worth)
        self.seen[_HIGH] = max(self.seen[_HIGH], worth)

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


def own_value(call: CellsCall, cells: int) -> OwnValue:
    return OwnValue(-np.inf, 0.0, call, np.zeros(cells, np.int64), np.zeros(PENDING), np.zeros(2))


@with_methods
class LossBelowAll(NamedTuple):
    """A policy around a search whose first field is an `OwnValue`. `leaves` is its cache."""

    search: Any
    leaves: Leaves
    worths: NDArray[np.float64]

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        search, value = self.search, self.search.value
        at_risk = rules.empty_count(board) < search.depth  # Else its new tiles cannot fill it.
        if at_risk:
            _begin_range(value, self.leaves, rules, board)
        dead = -np.inf
        while True:
            scaled = type(search)(OwnValue(dead, *value[1:]), *search[1:])
            direction: int = scaled.choose(rules, board, streams, game)
            # A search that prunes may have met new boards the second time.
            if not at_risk or (dead > -np.inf and (dead < value.seen[_LOW] or dead == _LOWEST)):
                return direction
            dead = _below(value.seen[_LOW], value.seen[_HIGH])


@inlined
def _begin_range(value: OwnValue, leaves: Leaves, rules: Rules, board: Board) -> None:
    for place in range(len(leaves.entries)):  # A board that is remembered would not be seen.
        leaves.entries[place].key = 0
    value.seen[_LOW], value.seen[_HIGH] = np.inf, -np.inf
    for direction in range(DIRECTIONS):
        after, reward = rules.slide(board, direction, ROOT_SLOT + 1)
        if reward != ILLEGAL:
            value.prepare(rules, after, 0)


@inlined
def _below(low: float, high: float) -> float:
    if low > high:  # The game is already over.
        return 0.0
    gap = max(_RANGES_BELOW * (high - low), _LEAST_GAP * abs(low))
    return float(max(low - (gap if gap else 1.0), _LOWEST))

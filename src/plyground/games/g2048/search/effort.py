"""How hard a 2048 search works, and where it keeps its boards."""

from dataclasses import dataclass

from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.episodes import FIRST_POLICY_SLOT

MAX_DEPTH = 12
SLOTS_A_LEVEL = 2  # A board, and the afterstate being looked at.
ROOT_SLOT = FIRST_POLICY_SLOT
SLOTS = ROOT_SLOT + SLOTS_A_LEVEL * (MAX_DEPTH + 1)
# The most cells, and the depth that keeps a move on such a board within about a millisecond.
_DEPTHS = ((9, 4), (16, 3), (49, 2))


@dataclass(frozen=True)
class Effort:
    """With `seconds` or `offset`, `depth` is only an upper limit.

    `offset` makes the depth the number of distinct tiles less this, but no less than `least`.
    With `takes_deeper`, a board that was already searched deeper than it now needs is not searched
    again. That saves a third of a deep search, but its values are no longer those of one depth.
    """

    depth: int
    seconds: float | None = None
    cutoff: float | None = None
    margin: float | None = None
    offset: int | None = None
    least: int = 1
    cutoff_base: float = 0.2
    largest_cutoff: float = 1.0
    takes_deeper: bool = False

    def cutoff_at(self, depth: int) -> float:
        """Unless it is given, the cut-off falls with depth, or it would be what ends every line."""
        usual = min(self.cutoff_base**depth, self.largest_cutoff)
        return float(usual if self.cutoff is None else self.cutoff)

    def depth_for(self, distinct_tiles: int) -> int:
        if self.offset is None:
            return self.depth
        return min(self.depth, max(self.least, distinct_tiles - self.offset))


def depth_limit(depth: int | None, seconds: float | None, usual: int) -> int:
    """The depth that was asked for. Without one, only its time limits a timed search."""
    return depth or (MAX_DEPTH if seconds else usual)


def depth_by_size(size: Size) -> int:
    """A depth to which every new tile can be tried."""
    return next((depth for cells, depth in _DEPTHS if size.cells <= cells), 1)

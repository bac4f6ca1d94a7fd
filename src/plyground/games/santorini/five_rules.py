"""Max Berner's five rules for Santorini, as a value.

The first two are to win if possible and to stop a win if possible. A position in which the mover
can win is worth more than any other, so the side that moved into it avoids it if it can.
"""

from typing import NamedTuple

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits, trailing_zeros
from plyground.games.santorini.board import CELLS, DISTANCES, Site
from plyground.rules.units import Unit
from plyground.rules.values import Meaning

CAN_WIN = 1e6
_CENTRE = CELLS // 2


@with_methods
class FiveRules(NamedTuple):
    """The weights of the other three: a level, and a step toward the centre or a rival."""

    level_weight: float = 100.0
    centre_weight: float = 15.0
    distance_weight: float = 10.0
    heeds_threats: bool = True

    def appraise(self, board: Site) -> float:
        if self.heeds_threats and board.can_win():
            return CAN_WIN
        own, other = board.own, board.other
        worth = self.level_weight * (_levels(board, own) - _levels(board, other))
        worth += self.centre_weight * (_from_centre(other) - _from_centre(own))
        if own and other:
            worth += self.distance_weight * (_unguarded(own, other) - _unguarded(other, own))
        return worth


@inlined
def _pair(workers: int) -> tuple[int, int]:
    return trailing_zeros(workers), trailing_zeros(workers & workers - 1)


@inlined
def _levels(board: Site, workers: int) -> int:
    lower = count_bits(workers & board.first) + count_bits(workers & board.second)
    return int(lower + count_bits(workers & board.third))


@inlined
def _from_centre(workers: int) -> int:
    if not workers:
        return 0
    one, two = _pair(workers)
    return int(DISTANCES[one, _CENTRE] + DISTANCES[two, _CENTRE])


@inlined
def _unguarded(workers: int, guards: int) -> int:
    """The steps from each of `workers` to the nearest of `guards`."""
    (one, two), (first, second) = _pair(workers), _pair(guards)
    nearest = min(DISTANCES[one, first], DISTANCES[one, second])
    return int(nearest + min(DISTANCES[two, first], DISTANCES[two, second]))


def _shown(score: float) -> tuple[float, str]:
    if abs(score) == CAN_WIN:
        return score, "leads to a win" if score > 0 else "lets the other side win"
    return score, UNIT.name + ", at depth {depth}"


UNIT = Unit("height, centrality and distance (100 a level)", mistake=100)
MEANING = Meaning(UNIT, _shown)

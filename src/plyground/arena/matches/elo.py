"""Elo and its tests, from pairs of games that share an opening.

The two games of a pair are not independent, so the sample is the pair: `counts` says how many
gave 0, 1/2, 1, 3/2 and 2 points. Both the interval and the sequential test ask which chances of
those five results fit the counts best if the true mean score were some other. This follows Michel
Van den Bergh's generalised SPRT, and needs no special case for a sweep or for all draws.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from plyground.arena.intervals import Interval

_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
_Z = 1.959964  # Leaves 2.5% of a normal distribution on each side.
_EDGE = 1e-12


def elo_of(score: float) -> float | None:
    """None if the score is 0 or 1, which no finite difference explains."""
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def mean_score(counts: Sequence[int]) -> float:
    return sum(count * score for count, score in zip(counts, _SCORES, strict=True)) / sum(counts)


def elo_interval(counts: Sequence[int]) -> Interval:
    """The 95% score interval, as Wilson's is for a proportion. None is an open end."""
    from scipy.optimize import brentq

    if not sum(counts):
        return None, None
    pairs, seen = sum(counts), mean_score(counts)

    def surprise(mean: float) -> float:
        return pairs * (seen - mean) ** 2 - _Z**2 * _variance(counts, mean)

    def end(edge: float, inward: float) -> float | None:
        if seen == edge:
            return None
        return elo_of(float(brentq(surprise, edge + inward, seen - inward, xtol=1e-14)))

    return end(0.0, _EDGE), end(1.0, -_EDGE)


@dataclass(frozen=True)
class Sprt:
    """A sequential test of whether an agent leads by `elo0` or by `elo1`.

    If either is true, the other is accepted in about `error_rate` of matches.
    """

    elo0: float
    elo1: float
    error_rate: float

    @property
    def bound(self) -> float:
        return math.log((1 - self.error_rate) / self.error_rate)

    def llr(self, counts: Sequence[int]) -> float:
        """The logarithm of how much likelier the counts are under `elo1`."""
        return _misfit(counts, score_of(self.elo0)) - _misfit(counts, score_of(self.elo1))

    def accepted(self, counts: Sequence[int]) -> Literal["elo0", "elo1"] | None:
        llr = self.llr(counts)
        return "elo1" if llr >= self.bound else "elo0" if llr <= -self.bound else None


def _gaps(counts: Sequence[int], mean: float) -> list[tuple[int, float]]:
    return [(count, score - mean) for count, score in zip(counts, _SCORES, strict=True) if count]


def _tilt(counts: Sequence[int], mean: float) -> float:
    """The best fit with this mean gives each result its observed share over 1 + tilt x gap.

    At either limit of the tilt, what is left over goes to a result of 0 or 1 that was not seen.
    """
    from scipy.optimize import brentq

    gaps = _gaps(counts, mean)

    def slope(tilt: float) -> float:
        return sum(count * gap / (1 + tilt * gap) for count, gap in gaps)

    low, high = -(1 - _EDGE) / (1 - mean), (1 - _EDGE) / mean
    if slope(low) <= 0:
        return low
    return high if slope(high) >= 0 else float(brentq(slope, low, high, maxiter=500))


def _misfit(counts: Sequence[int], mean: float) -> float:
    tilt = _tilt(counts, mean)
    return sum(count * math.log1p(tilt * gap) for count, gap in _gaps(counts, mean))


def _variance(counts: Sequence[int], mean: float) -> float:
    tilt, pairs = _tilt(counts, mean), sum(counts)
    fitted = [(count / pairs / (1 + tilt * gap), gap) for count, gap in _gaps(counts, mean)]
    unseen = max(0.0, 1 - sum(share for share, _ in fitted))
    return (
        sum(share * gap**2 for share, gap in fitted)
        + unseen * (mean if tilt > 0 else 1 - mean) ** 2
    )

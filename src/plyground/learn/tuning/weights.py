"""The numbers that are tuned, and the evolution strategy that proposes values for them."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from plyground.core.seeding import stream_seed

MAX_WEIGHTS = 100
LARGEST_WEIGHT = 1e15
Values = Mapping[str, float]  # By the weights' names.
Point = Sequence[float]  # The same in the search's own coordinates.
_DIGITS = 4
# More than CMA-ES usually takes. Where scores are noisy, more candidates beat more games for each.
_LEAST_POPULATION = 16
_AVERAGED_SHARE = 0.2  # Of the generations: the winner is the mean of their centres.


@dataclass(frozen=True)
class Weight:
    """A number to tune, from `low` to `high`, both included."""

    name: str
    start: float
    low: float = -LARGEST_WEIGHT
    high: float = LARGEST_WEIGHT
    whole: bool = False


def values_text(values: Values) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


class _Axis:
    """A weight as `scale * sinh(x)`.

    Nobody knows a weight's size or sign beforehand. On this axis a step multiplies a large weight,
    and carries a small one through 0.
    """

    def __init__(self, weight: Weight, usual_size: float) -> None:
        self.weight, self._scale = weight, (abs(weight.start) or usual_size) / 2
        ends = (weight.start, weight.low, weight.high)
        self._origin, low, high = (math.asinh(end / self._scale) for end in ends)
        self._step = min(1, (high - low) / 4)
        self.bounds = (low - self._origin) / self._step, (high - self._origin) / self._step

    def value(self, place: float) -> float:
        exact = self._scale * math.sinh(self._origin + self._step * place)
        rounded = round(exact) if self.weight.whole else float(f"{exact:.{_DIGITS}g}")
        within = min(max(rounded, self.weight.low), self.weight.high)
        return int(within) if self.weight.whole else float(within)


class WeightSearch:
    """CMA-ES. Its state follows from the generations that it was told, so a log restores it."""

    def __init__(self, weights: Sequence[Weight], seed: int) -> None:
        from cmaes import CMA

        usual = statistics.median([abs(each.start) for each in weights if each.start] or [1])
        self._axes, self._seed = [_Axis(weight, usual) for weight in weights], seed
        self.start: Values = {weight.name: weight.start for weight in weights}
        self.population = max(_LEAST_POPULATION, 2 * (4 + int(3 * math.log(len(weights)))))
        bounds = np.array([axis.bounds for axis in self._axes])
        self._strategy = CMA(np.zeros(len(weights)), 1.0, bounds, population_size=self.population)
        self._centres: list[Point] = []

    @property
    def generations(self) -> int:
        return len(self._centres)

    @property
    def centre(self) -> Values:
        """The values around which the next candidates are drawn."""
        return self.values(self._centres[-1]) if self._centres else self.start

    @property
    def winner(self) -> Values:
        """Not the candidate that scored most, which was as lucky as it was good."""
        last = self._centres[-math.ceil(_AVERAGED_SHARE * self.generations) :]
        return self.values(np.mean(last, axis=0).tolist()) if last else self.start

    @property
    def settled(self) -> bool:
        """Whether candidates have become too alike, or too far apart, to learn from."""
        return bool(self._strategy.should_stop())

    def values(self, point: Point) -> Values:
        pairs = zip(self._axes, point, strict=True)
        return {axis.weight.name: axis.value(place) for axis, place in pairs}

    def ask(self) -> list[Point]:
        self._strategy.reseed_rng(stream_seed(self._seed, self.generations, "candidates") % 2**32)
        return [self._strategy.ask().round(6).tolist() for _ in range(self.population)]

    def tell(self, points: Sequence[Point], scores: Sequence[float | None]) -> None:
        """More is better, and None, for a candidate that failed, is worst."""
        costs = [np.finfo(float).max if score is None else -score for score in scores]
        self._strategy.tell(list(zip(map(np.array, points), costs, strict=True)))
        self._centres.append(self._strategy.mean.tolist())

"""The 95% interval of a mean."""

import math
from typing import Any

from numpy.typing import NDArray

Interval = tuple[float | None, float | None]  # None is an open end.


def mean_interval(samples: NDArray[Any], scale: float) -> Interval:
    """Student's 95% interval for a mean.

    If all n samples are equal, that would claim certainty. Up to 3/n of all games could still
    differ (the rule of three), so the interval allows that many to be off by `scale`.
    """
    from scipy.special import stdtrit

    count, mean = len(samples), float(samples.mean())
    if count < 2:
        return None, None
    if samples.min() == samples.max():
        margin = 3 / count * max(scale, 1)
    else:
        margin = float(stdtrit(count - 1, 0.975) * samples.std(ddof=1)) / math.sqrt(count)
    return mean - margin, mean + margin

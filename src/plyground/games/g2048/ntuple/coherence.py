"""Temporal coherence (Beal and Smith; Jaskowski for 2048), in four bytes a weight.

Each weight keeps the sum of its errors and the sum of their sizes, and its step is scaled by
their ratio: near 1 while the errors agree, near 0 once they are only noise. The sums are the low
and high 16 bits of one word, counted in `error_unit`s, and both are halved when the larger would
overflow. Steps and errors are rounded up or down at random, so that small ones count on average.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.core.kernel_random import fraction
from plyground.games.g2048.ntuple.network import MAX_WEIGHT, NetworkValue

_MAX_SUM = 2**15 - 1
_MAX_ERROR = 2**13


class Coherence(NamedTuple):
    sums: NDArray[np.int32]  # Shared by all threads.
    rate: float  # Of one weight whose errors all agree.
    error_unit: float
    gathered_sums: NDArray[np.int32]
    gathered_weights: NDArray[np.int32]


def coherence_for(
    network: NetworkValue, sums: NDArray[np.int32], rate: float, error_unit: float
) -> Coherence:
    """The updater for one thread. `rate` is the share of an error that one update can remove."""
    features = network.indexes.shape[1]
    gathered = np.zeros(features, np.int32), np.zeros(features, np.int32)
    return Coherence(sums, rate / features, float(error_unit), *gathered)


@inlined
def learn_from(
    coherence: Coherence, network: NetworkValue, pending: int, target: float, bits: np.uint64
) -> float:
    """Move a prepared afterstate's worth toward `target`, and return its new worth.

    The three loops gather, compute and scatter, which lets the middle one use vectors.
    """
    indexes = network.indexes[pending]
    sums, weights = coherence.gathered_sums, coherence.gathered_weights
    before = np.int32(0)
    for feature in range(len(indexes)):
        weights[feature] = weight = network.weights[indexes[feature]]
        sums[feature] = coherence.sums[indexes[feature]]
        before = np.int32(before + weight)

    error = target - before * network.unit
    step = np.float32(coherence.rate * error / network.unit)
    rounding = np.float32(fraction(bits))
    in_units = min(max(error / coherence.error_unit, -_MAX_ERROR), _MAX_ERROR)
    counted = np.int32(np.floor(in_units + fraction(bits >> np.uint64(32))))
    size, after = np.int32(abs(counted)), np.int32(0)
    for feature in range(len(indexes)):
        errors, sizes = np.int32(np.int16(sums[feature])), np.int32(sums[feature] >> 16)
        ratio = (abs(np.float32(errors)) + np.float32(1)) / (np.float32(sizes) + np.float32(1))
        moved = np.float32(weights[feature]) + np.floor(step * ratio + rounding)
        weights[feature] = min(max(moved, np.float32(-MAX_WEIGHT)), np.float32(MAX_WEIGHT))
        after = np.int32(after + weights[feature])
        errors, sizes = np.int32(errors + counted), np.int32(sizes + size)
        if sizes > _MAX_SUM:
            errors, sizes = np.int32(errors >> 1), np.int32(sizes >> 1)
        sums[feature] = sizes << 16 | errors & 0xFFFF

    for feature in range(len(indexes)):
        network.weights[indexes[feature]] = weights[feature]
        coherence.sums[indexes[feature]] = sums[feature]
    return float(after * network.unit)

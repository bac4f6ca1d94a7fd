"""The kernel side of `seeding.Stream`: a stream is one element of a uint64 array."""

import numpy as np
from numpy.typing import NDArray

from plyground.core import seeding
from plyground.core.compiling import inlined

_INCREMENT = np.uint64(seeding.INCREMENT)
_FIRST_MULTIPLIER = np.uint64(seeding.FIRST_MULTIPLIER)
_SECOND_MULTIPLIER = np.uint64(seeding.SECOND_MULTIPLIER)


@inlined
def mix(bits: np.uint64) -> np.uint64:
    """Scramble 64 bits, one to one."""
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST_MULTIPLIER
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND_MULTIPLIER
    return bits ^ bits >> np.uint64(31)


@inlined
def draw(streams: NDArray[np.uint64], which: int) -> np.uint64:
    streams[which] += _INCREMENT
    return mix(streams[which])


@inlined
def below(bits: np.uint64, count: int) -> int:
    """A number in range(count), taken from the high half of `bits`."""
    return int(np.int64((bits >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)))


@inlined
def fraction(bits: np.uint64) -> float:
    """A number in [0, 1), taken from the low half of `bits`."""
    return float(np.uint32(bits)) * 2.0**-32


@inlined
def digest_of(first: int, second: int) -> int:
    """63 well-mixed bits that stand for two words."""
    bits = mix(mix(np.uint64(first) + _INCREMENT) ^ np.uint64(second))
    return int(np.int64(bits >> np.uint64(1)))

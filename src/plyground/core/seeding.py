"""Random streams that give the same numbers in Python and in kernels.

A stream is SplitMix64 (Steele, Lea and Flood): its whole state is one 64-bit number, so a game
can pass between a kernel and Python at any move.
"""

import hashlib
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

_Bits = TypeVar("_Bits", int, NDArray[np.uint64])
MASK = 2**64 - 1
INCREMENT = 0x9E3779B97F4A7C15
FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
SECOND_MULTIPLIER = 0x94D049BB133111EB


def stream_seed(run_seed: int, game: int, purpose: str) -> int:
    """The seed of one stream of one game of a run.

    The hash is one-way, so an agent cannot work out the chance stream from its own seed.
    """
    return text_digest(f"{run_seed}/{game}/{purpose}")


def text_digest(text: str) -> int:
    """64 bits that stand for a text in every process, as `hash()` does not."""
    data = text.encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little")


def mix(bits: _Bits) -> _Bits:
    """Scramble 64 bits, one to one: a number, or each of a uint64 array."""
    mixed: Any = ((bits ^ bits >> 30) * FIRST_MULTIPLIER) & MASK
    mixed = ((mixed ^ mixed >> 27) * SECOND_MULTIPLIER) & MASK
    return cast(_Bits, mixed ^ mixed >> 31)


class Stream:
    """Random 64-bit numbers. `Stream(other.state)` goes on where `other` is."""

    def __init__(self, state: int) -> None:
        self.state = state & MASK

    def draw(self) -> int:
        self.state = (self.state + INCREMENT) & MASK
        return mix(self.state)

    def below(self, count: int) -> int:
        """A number in range(count)."""
        return (self.draw() >> 32) * count >> 32

"""Random streams that give the same numbers in Python and in kernels.

A stream is SplitMix64 (Steele, Lea and Flood): its whole state is one 64-bit number, so a game
can pass between a kernel and Python at any move.
"""

import hashlib

MASK = 2**64 - 1
INCREMENT = 0x9E3779B97F4A7C15
FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
SECOND_MULTIPLIER = 0x94D049BB133111EB


def stream_seed(run_seed: int, game: int, purpose: str) -> int:
    """The seed of one stream of one game of a run.

    The hash is one-way, so an agent cannot work out the chance stream from its own seed.
    """
    digest = hashlib.blake2b(f"{run_seed}/{game}/{purpose}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


class Stream:
    """Random 64-bit numbers. `Stream(other.state)` goes on where `other` is."""

    def __init__(self, state: int) -> None:
        self.state = state & MASK

    def draw(self) -> int:
        self.state = bits = (self.state + INCREMENT) & MASK
        bits = ((bits ^ bits >> 30) * FIRST_MULTIPLIER) & MASK
        bits = ((bits ^ bits >> 27) * SECOND_MULTIPLIER) & MASK
        return bits ^ bits >> 31

"""64 bits that stand for a line of play, by which distinct games are counted."""

import functools
from collections.abc import Iterable

from plyground.core.seeding import mix, text_digest

move_digest = functools.lru_cache(maxsize=2**14)(text_digest)


def fingerprint(start: str, moves: Iterable[str]) -> int:
    bits = text_digest(start)
    for move in moves:
        bits = mix(bits ^ move_digest(move))
    return bits

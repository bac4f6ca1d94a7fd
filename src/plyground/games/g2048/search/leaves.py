"""Valuing the moves of a board with no search, through a cache of the afterstates seen lately.

Most afterstates were met before, since different new tiles slide to the same place. Their worths
are exact, so they last until replaced.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board, Rules
from plyground.games.g2048.search.value import Value

SCATTER = np.uint64(0x9E3779B97F4A7C15)
_LEAF = np.dtype([("key", np.uint64), ("worth", np.float64)])
_NOT_WAITING = np.uint64(0)


class Leaves(NamedTuple):
    entries: NDArray[Any]
    shift: np.uint64
    waiting: NDArray[np.uint64]  # The key of each leaf that is prepared.


def empty_leaves(bits: int) -> Leaves:
    return Leaves(np.zeros(2**bits, _LEAF), np.uint64(64 - bits), np.zeros(DIRECTIONS, np.uint64))


@inlined
def glance(
    value: Value, leaves: Leaves, rules: Rules, board: Board, slot: int, glances: NDArray[Any]
) -> float:
    """Fill `glances` with each move's worth, or -inf, and return the board's worth."""
    waiting = leaves.waiting
    for direction in range(DIRECTIONS):
        after, reward = rules.slide(board, direction, slot)
        glances[direction], waiting[direction] = -np.inf, _NOT_WAITING
        if reward != ILLEGAL:
            key = rules.key(after)
            leaf = leaves.entries[key * SCATTER >> leaves.shift]
            glances[direction] = value.reward_weight * reward
            if leaf.key == key:
                glances[direction] += leaf.worth
            else:
                value.prepare(rules, after, direction)
                waiting[direction] = key
    best = value.dead
    for direction in range(DIRECTIONS):
        if waiting[direction] != _NOT_WAITING:
            leaf = leaves.entries[waiting[direction] * SCATTER >> leaves.shift]
            leaf.key, leaf.worth = waiting[direction], value.worth(direction)
            glances[direction] += leaf.worth
        best = max(best, glances[direction])
    return best

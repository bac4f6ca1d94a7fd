"""Expectimax for 2048, over any rules and any value.

Depth counts the player's moves, so depth 1 takes the best reward plus afterstate value. A line
whose chance falls under the cut-off is given one more move and then valued as a leaf. The target
tile is ignored: the way to it is to play on well.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.intrinsics import is_set
from plyground.games.g2048.episodes import FIRST_POLICY_SLOT, NO_MOVE
from plyground.games.g2048.rules import ILLEGAL, MOVES, Board, Ranks, Rules
from plyground.values.downgrading import downgraded
from plyground.values.value import Value

MAX_DEPTH = 12
NEVER_DOWNGRADE = 64
_DIRECTIONS = len(MOVES)
_SLOTS_A_LEVEL = 2  # A board, and the afterstate being looked at.
_ROOT_SLOT = FIRST_POLICY_SLOT
SLOTS = _ROOT_SLOT + _SLOTS_A_LEVEL * (MAX_DEPTH + 1)

_ENTRY = np.dtype([("key", np.uint64), ("stamp", np.uint32), ("worth", np.float32)])
_DEPTH_STAMPS = 16
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Table(NamedTuple):
    """A transposition table. An entry counts only in the search that wrote it, so that a move
    never depends on what its thread did before."""

    entries: NDArray[Any]
    shift: np.uint64
    searches: NDArray[np.int64]


@with_methods
class Expectimax(NamedTuple):
    """A policy. Everything but the value's weights is scratch space for one thread."""

    value: Value
    depth: int
    cutoff: float
    ceiling: int  # The rank from which the root is downgraded.
    table: Table
    stop: NDArray[np.uint8]
    timeout: NDArray[np.uint8]
    worths: NDArray[np.float64]  # Of each direction at the root; -inf if illegal.
    leaf_rewards: NDArray[np.int64]

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        return _search(self, rules, board)


def expectimax(
    value: Value,
    depth: int,
    cutoff: float,
    ceiling: int,
    stop: NDArray[np.uint8],
    timeout: NDArray[np.uint8],
) -> Expectimax:
    # A table that outgrows the processor's cache costs more than its hits save.
    bits = min(20, 8 + 2 * depth)
    table = Table(np.zeros(2**bits, _ENTRY), np.uint64(64 - bits), np.ones(1, np.int64))
    scratch = np.zeros(_DIRECTIONS), np.zeros(_DIRECTIONS, np.int64)
    return Expectimax(value, int(depth), float(cutoff), ceiling, table, stop, timeout, *scratch)


@kernel
def analyse_ranks(search: Expectimax, rules: Rules, ranks: Ranks) -> None:
    """Fill `search.worths`. They mean nothing if either flag was set meanwhile."""
    _search(search, rules, rules.load(ranks, _ROOT_SLOT))


@inlined
def _search(search: Expectimax, rules: Rules, board: Board) -> int:
    value, worths = search.value, search.worths
    board = downgraded(rules, board, search.ceiling, _ROOT_SLOT)
    search.table.searches[0] += 1
    for direction in range(_DIRECTIONS):
        after, reward = rules.slide(board, direction, _ROOT_SLOT + 1)
        worths[direction] = -np.inf if reward == ILLEGAL else value.reward_weight * reward
        if reward != ILLEGAL and search.depth == 1:
            value.prepare(rules, after, direction)
        elif reward != ILLEGAL:
            worths[direction] += _expect(search, rules, after, search.depth - 1, np.float64(1))
    choice, best = NO_MOVE, -np.inf
    for direction in range(_DIRECTIONS):
        if search.depth == 1 and worths[direction] > -np.inf:
            worths[direction] += value.worth(direction)
        if worths[direction] > best:
            choice, best = direction, worths[direction]
    return choice


@kernel
def _expect(search: Expectimax, rules: Rules, after: Board, depth: int, chance: float) -> float:
    """The expected worth of an afterstate reached with this chance, looking `depth` moves on."""
    key = rules.key(after)
    entry = search.table.entries[key * _SCATTER >> search.table.shift]
    stamp = np.uint32(search.table.searches[0] * _DEPTH_STAMPS + depth)
    if entry.key == key and entry.stamp == stamp:
        return float(entry.worth)
    if is_set(search.stop) or is_set(search.timeout):
        return 0.0
    slot = _ROOT_SLOT + _SLOTS_A_LEVEL * depth
    empty, cell, total = rules.empty_count(after), -1, 0.0
    for _ in range(empty):
        cell = rules.next_empty(after, cell + 1)
        for rank in range(1, 3):
            share = (rules.four if rank == 2 else 1 - rules.four) / empty
            if share == 0:
                continue
            board = rules.with_rank(after, cell, rank, slot)
            if depth == 1 or chance * share < search.cutoff:
                total += share * _best_leaf(search, rules, board, slot + 1)
                continue
            best = search.value.dead
            for direction in range(_DIRECTIONS):
                child, reward = rules.slide(board, direction, slot + 1)
                if reward != ILLEGAL:
                    ahead = _expect(search, rules, child, depth - 1, chance * share)
                    best = max(best, search.value.reward_weight * reward + ahead)
            total += share * best
    entry.key, entry.stamp, entry.worth = key, stamp, total
    return float(entry.worth)


@inlined
def _best_leaf(search: Expectimax, rules: Rules, board: Board, slot: int) -> float:
    value, rewards = search.value, search.leaf_rewards
    for direction in range(_DIRECTIONS):
        after, rewards[direction] = rules.slide(board, direction, slot)
        if rewards[direction] != ILLEGAL:
            value.prepare(rules, after, direction)
    best = value.dead
    for direction in range(_DIRECTIONS):
        if rewards[direction] != ILLEGAL:
            best = max(best, value.reward_weight * rewards[direction] + value.worth(direction))
    return best

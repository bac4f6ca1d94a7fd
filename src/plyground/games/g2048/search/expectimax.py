"""Expectimax for 2048, over any rules and any value.

Depth counts the player's moves, so depth 1 takes the best reward plus afterstate value. A line
whose chance falls under the cut-off is given one more move and then valued as a leaf. Past the
first move, a move is searched only if the value puts it within a margin of the best. The target
tile is ignored: the way to it is to play on well.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, Timer, is_late
from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.intrinsics import count_bits, is_set
from plyground.core.threads import StopFlag
from plyground.games.g2048.rules.boards import MAX_RANK
from plyground.games.g2048.rules.kernel_rules import (
    DIRECTIONS,
    ILLEGAL,
    Board,
    Rules,
    ranks_present,
)
from plyground.games.g2048.search.downgrading import downgraded
from plyground.games.g2048.search.effort import MAX_DEPTH, ROOT_SLOT, SLOTS_A_LEVEL, Effort
from plyground.games.g2048.search.leaves import SCATTER, Leaves, empty_leaves, glance
from plyground.games.g2048.search.one_move import best_direction
from plyground.games.g2048.search.value import Value

NEVER_DOWNGRADE = 64

_LEAF_BITS = 13
_DEPTH_STAMPS = 16


class TranspositionTable(NamedTuple):
    """A transposition table. An entry counts only in the search that wrote it, so that a move
    never depends on what its thread did before."""

    entries: NDArray[Any]
    shift: np.uint64
    deeper_by: int  # An entry also counts if it was searched up to this much deeper.
    searches: NDArray[np.int64]


@with_methods
class Expectimax(NamedTuple):
    """A policy. Everything but the value's weights is scratch space for one thread."""

    value: Value
    depth: int  # The upper limit.
    depths: NDArray[np.int64]  # By the number of distinct tiles.
    cutoffs: NDArray[np.float64]  # By depth.
    margin: float  # 0 for none.
    ceiling: int  # The rank from which the root is downgraded.
    table: TranspositionTable
    leaves: Leaves
    stop: NDArray[np.uint8]
    timeout: Deadline
    worths: NDArray[np.float64]  # Of each direction at the root; -inf if illegal.
    glances: NDArray[np.float64]  # The same by the value alone, for each depth.

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        return _search(self, rules, board)


def expectimax(
    value: Value,
    effort: Effort,
    stop: StopFlag,
    ceiling: int = NEVER_DOWNGRADE,
    precision: type[np.floating] = np.float32,
) -> Expectimax:
    # A table that outgrows the processor's cache costs more than its hits save.
    bits = min(18, 6 + 2 * effort.depth)
    entry = np.dtype([("key", np.uint64), ("stamp", np.uint32), ("worth", precision)])
    entries, deeper_by = np.zeros(2**bits, entry), MAX_DEPTH * effort.takes_deeper
    return Expectimax(
        value,
        int(effort.depth),
        np.array([effort.depth_for(tiles) for tiles in range(MAX_RANK + 1)], np.int64),
        np.array([effort.cutoff_at(depth) for depth in range(MAX_DEPTH + 1)]),
        float(effort.margin or 0),
        ceiling,
        TranspositionTable(entries, np.uint64(64 - bits), deeper_by, np.ones(1, np.int64)),
        empty_leaves(_LEAF_BITS),
        stop.array,
        Timer().array,
        worths=np.zeros(DIRECTIONS),
        glances=np.zeros((MAX_DEPTH, DIRECTIONS)),
    )


@inlined
def _search(search: Expectimax, rules: Rules, board: Board) -> int:
    value, worths = search.value, search.worths
    board = downgraded(rules, board, search.ceiling, ROOT_SLOT)
    depth = search.depth
    if search.depths[0] < depth:
        distinct = count_bits(np.uint64(ranks_present(rules, board) >> 1))
        depth = min(depth, search.depths[distinct])
    cutoff = search.cutoffs[depth]
    search.table.searches[0] += 1
    for direction in range(DIRECTIONS):
        after, reward = rules.slide(board, direction, ROOT_SLOT + 1)
        worths[direction] = -np.inf if reward == ILLEGAL else value.reward_weight * reward
        if reward != ILLEGAL and depth == 1:
            value.prepare(rules, after, direction)
        elif reward != ILLEGAL:
            worths[direction] += _expect(search, rules, after, depth - 1, np.float64(1), cutoff)
    for direction in range(DIRECTIONS):
        if depth == 1 and worths[direction] > -np.inf:
            worths[direction] += value.worth(direction)
    return best_direction(worths)


@kernel
def _expect(
    search: Expectimax, rules: Rules, after: Board, depth: int, chance: float, cutoff: float
) -> float:
    """The expected worth of an afterstate reached with this chance, looking `depth` moves on."""
    key = rules.key(after)
    entry = search.table.entries[key * SCATTER >> search.table.shift]
    stamp = np.uint32(search.table.searches[0] * _DEPTH_STAMPS + depth)
    deeper_by = np.uint32(entry.stamp - stamp)  # Huge if it is shallower, or of an old search.
    if entry.key == key and deeper_by <= search.table.deeper_by:
        return float(entry.worth)
    slot, glances = ROOT_SLOT + SLOTS_A_LEVEL * depth, search.glances[depth]
    empty, cell, total = rules.empty_count(after), -1, 0.0
    for _ in range(empty):
        if is_set(search.stop) or is_late(search.timeout):
            return 0.0
        cell = rules.next_empty(after, cell + 1)
        for rank in range(1, 3):
            share = (rules.four if rank == 2 else 1 - rules.four) / empty
            if share == 0:
                continue
            board = rules.with_rank(after, cell, rank, slot)
            goes_on, best = depth > 1 and chance * share >= cutoff, 0.0
            if search.margin or not goes_on:
                best = glance(search.value, search.leaves, rules, board, slot + 1, glances)
            if goes_on:
                least, best = best - search.margin, search.value.dead
                for direction in range(DIRECTIONS):
                    if search.margin and glances[direction] < least:
                        continue
                    child, reward = rules.slide(board, direction, slot + 1)
                    if reward != ILLEGAL:
                        ahead = _expect(search, rules, child, depth - 1, chance * share, cutoff)
                        best = max(best, search.value.reward_weight * reward + ahead)
            total += share * best
    entry.key, entry.stamp, entry.worth = key, stamp, total
    return float(entry.worth)

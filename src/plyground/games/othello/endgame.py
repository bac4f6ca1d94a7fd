"""Othello's last moves, searched to the end.

Each search answers one question: is the final disc difference more than `alpha`? Its result is
then a lower bound, and otherwise an upper one. `Endgame` narrows the bounds until they meet, which
is MTD(f) (Plaat, Schaeffer, Pijls and de Bruin).

Far from the end, moves are ordered by a short search and by how few replies they leave, and results
are kept in a table. Near it that costs more than it saves, and only parity orders them: the last
move in a quarter of the board is usually an advantage.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, Timer, is_late
from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import count_bits, is_set, prefetch, trailing_zeros
from plyground.core.threads import StopFlag
from plyground.games.othello.board import (
    CELLS,
    CORNERS,
    PASS,
    OthelloBoard,
    final_margin,
    flipped,
    playable,
)
from plyground.games.othello.heuristic import CellsAndMobility, around, stable_discs
from plyground.rules.board import Moves, take_best
from plyground.rules.values import BoardValue

_NODES, _NODE_LIMIT, _ABORTED, _AGE, _BEST_MOVE = range(5)
_NO_MOVE, _WORST, _UNBOUNDED = -1, -CELLS - 1, 1e9
# Each technique pays from this many empty cells.
_ORDERED_FROM, _CHILDREN_PROBED_FROM, _SEARCHED_ORDER_FROM = 7, 10, 13
_QUARTERS = np.array(
    [0x0F0F_0F0F << 4 * (cell >> 2 & 1) + (cell & 32) for cell in range(CELLS)], np.uint64
).view(np.int64)
_ENTRY = np.dtype(
    [
        ("key", np.int64),
        ("age", np.int32),
        ("low", np.int8),
        ("high", np.int8),
        ("move", np.int8),
        ("empty", np.int8),
    ]
)


class _Work(NamedTuple):
    """`moves` and `ranks` have a row for each number of empty cells."""

    table: NDArray[Any]
    moves: Moves
    ranks: NDArray[np.float64]
    counts: NDArray[np.int64]
    stop: NDArray[np.uint8]
    timeout: Deadline


class Bounds(NamedTuple):
    """The final disc difference for the side to move. `move` earns at least `low`."""

    low: int
    high: int
    move: int | None


class Endgame:
    """A solver and its table, for one thread."""

    def __init__(self, table_bits: int, stop: StopFlag, timeout: Timer) -> None:
        table, by_empty = np.zeros(2**table_bits, _ENTRY), (CELLS, CELLS)
        arrays = np.zeros(by_empty, np.int32), np.zeros(by_empty), np.zeros(5, np.int64)
        self._work, self._value = (
            _Work(table, *arrays, stop.array, timeout.array),
            CellsAndMobility(),
        )
        self.begin(None)
        self.solve(OthelloBoard(1, 2, 1))  # So that no clock counts compiling.

    @property
    def nodes(self) -> int:
        return int(self._work.counts[_NODES])

    def begin(self, nodes: int | None) -> None:
        """Forget all, and allow this many positions until the next call."""
        self._work.counts[_AGE] += 1
        self.allow(nodes)

    def allow(self, nodes: int | None) -> None:
        """Allow this many positions from here on, and forget nothing."""
        self._work.counts[_NODES], self._work.counts[_NODE_LIMIT] = 0, nodes or 2**62

    def solve(self, board: OthelloBoard) -> Bounds:
        """Bounds that meet, unless the search was stopped. It settles who wins first."""
        counts = self._work.counts
        low, high, move, alpha = _WORST, CELLS, None, -1
        while low < high:
            counts[_ABORTED] = 0
            score = _exceeds(self._work, self._value, board, alpha, 0)
            if counts[_ABORTED]:
                break
            if score > alpha:
                low, move, alpha = score, int(counts[_BEST_MOVE]), score + 1
            else:
                high, alpha = score, score - 1
        return Bounds(low, high, move)


@kernel
def _exceeds(work: _Work, value: BoardValue, board: OthelloBoard, alpha: int, ply: int) -> int:
    counts, root = work.counts, ply == 0
    own, other = board.own, board.other
    empty = CELLS - count_bits(own | other)
    counts[_NODES] += 1
    if is_late(work.timeout) or is_set(work.stop) or counts[_NODES] > counts[_NODE_LIMIT]:
        counts[_ABORTED] = 1
        return 0
    cells = playable(own, other)
    if not cells:
        if not playable(other, own):
            return final_margin(own, other)
        score = -_exceeds(work, value, board.after(PASS), -alpha - 1, ply + 1)
        counts[_BEST_MOVE] = PASS
        return score

    key, first, low, high = board.digest(), _NO_MOVE, -CELLS, CELLS
    place = _find(work, key)
    if place >= 0:
        entry = work.table[place]
        first, low, high = int(entry["move"]), int(entry["low"]), int(entry["high"])
        if not root and (low > alpha or high <= alpha):
            return low if low > alpha else high
    most = _most_possible(own, other, alpha, empty)
    if most <= alpha and not root:
        return most

    moves, ranks, count = work.moves[empty], work.ranks[empty], 0
    while cells:
        move = trailing_zeros(cells)
        cells &= cells - 1
        child = board.after(move)
        if empty > _ORDERED_FROM:
            prefetch(work.table, np.uint64(_bucket(work, child.digest())))
        moves[count], ranks[count] = move, _UNBOUNDED if move == first else _quick_rank(child, move)
        count += 1
    if empty >= _CHILDREN_PROBED_FROM and not root:
        for number in range(count):
            place = _find(work, board.after(moves[number]).digest())
            if place >= 0 and -work.table[place]["high"] > alpha:
                return -int(work.table[place]["high"])
    if empty >= _SEARCHED_ORDER_FROM and count > 1:
        depth = (empty - _SEARCHED_ORDER_FROM) // 3 + 1
        for number in range(count):
            bound = float(np.float64(_UNBOUNDED))
            ranks[number] -= _look_ahead(value, board.after(moves[number]), depth, -bound, bound)

    best, best_move = _WORST, _NO_MOVE
    for number in range(count):
        move = take_best(moves, ranks, number, count)
        child = board.after(move)
        if empty > _ORDERED_FROM:
            score = -_exceeds(work, value, child, -alpha - 1, ply + 1)
        else:
            score = -_near_end(child.own, child.other, -alpha - 1, _odd_quarters(child), counts)
        if counts[_ABORTED]:
            return 0
        if score > best:
            best, best_move = score, move
            if best > alpha:
                break
    low, high = (best, high) if best > alpha else (low, best)
    _keep(work, key, empty, low, high, best_move if best > alpha or first < 0 else first)
    counts[_BEST_MOVE] = best_move
    return best


@kernel
def _near_end(own: int, other: int, alpha: int, odd: int, counts: NDArray[np.int64]) -> int:
    """`odd` holds the quarters that have an odd number of empty cells."""
    counts[_NODES] += 1
    empty = ~(own | other)
    left = count_bits(empty)
    # With few cells left, trying each is quicker than finding the legal ones.
    cells, best = playable(own, other) if left > 3 else empty & around(other), _WORST
    while cells:
        cell = trailing_zeros(cells & odd or cells)
        cells ^= 1 << cell
        flips = flipped(own, other, cell)
        if flips:
            mine, theirs = own | flips | 1 << cell, other ^ flips
            if left == 2:
                score = -_last_move(theirs, mine, trailing_zeros(empty ^ 1 << cell))
            else:
                score = -_near_end(theirs, mine, -alpha - 1, odd ^ _QUARTERS[cell], counts)
            if score > alpha:
                return score
            best = max(best, score)
    if best != _WORST:
        return best
    if not playable(other, own):
        return final_margin(own, other)
    return -_near_end(other, own, -alpha - 1, odd, counts)


@inlined
def _last_move(own: int, other: int, cell: int) -> int:
    flips = flipped(own, other, cell)
    if flips:
        return int(2 * (count_bits(own | flips) + 1) - CELLS)
    flips = flipped(other, own, cell)
    if flips:
        return int(2 * count_bits(own ^ flips) - CELLS)
    return final_margin(own, other)


@kernel
def _look_ahead(
    value: BoardValue, board: OthelloBoard, depth: int, alpha: float, beta: float
) -> float:
    """A plain short search, whose only use is to order moves."""
    cells = playable(board.own, board.other)
    if depth == 0 or not cells:
        return value.appraise(board)
    while cells and alpha < beta:
        cell = trailing_zeros(cells & CORNERS or cells)
        cells ^= 1 << cell
        alpha = max(alpha, -_look_ahead(value, board.after(cell), depth - 1, -beta, -alpha))
    return alpha


@inlined
def _quick_rank(child: OthelloBoard, move: int) -> float:
    """Fewest replies first, with a corner as two. Then fewest cells that may become replies."""
    replies = playable(child.own, child.other)
    frontier = count_bits(around(child.other) & ~(child.own | child.other))
    weighted = count_bits(replies) + count_bits(replies & CORNERS)
    return float(16 * (CORNERS >> move & 1) - 16 * weighted - 3 * frontier)


@inlined
def _odd_quarters(board: OthelloBoard) -> int:
    empty, odd = ~(board.own | board.other), 0
    for corner in (0, 7, 56, 63):
        odd |= _QUARTERS[corner] * (count_bits(empty & _QUARTERS[corner]) & 1)
    return odd


@inlined
def _most_possible(own: int, other: int, alpha: int, empty: int) -> int:
    """What the other side's stable discs leave. They are counted only where that may decide."""
    if alpha < empty or CELLS - 2 * count_bits(other) > alpha:
        return CELLS
    return int(CELLS - 2 * count_bits(stable_discs(other, own)))


@inlined
def _bucket(work: _Work, key: int) -> int:
    """The first of two entries. It keeps the larger search, and the second takes any other."""
    return key & len(work.table) - 2


@inlined
def _find(work: _Work, key: int) -> int:
    first = _bucket(work, key)
    for place in (first, first + 1):
        if work.table[place]["key"] == key and work.table[place]["age"] == work.counts[_AGE]:
            return place
    return -1


@inlined
def _keep(work: _Work, key: int, empty: int, low: int, high: int, move: int) -> None:
    place = _find(work, key)
    if place < 0:
        place = _bucket(work, key)
        if work.table[place]["age"] == work.counts[_AGE] and work.table[place]["empty"] > empty:
            place += 1
    entry = work.table[place]
    entry["key"], entry["age"], entry["empty"] = key, work.counts[_AGE], empty
    entry["low"], entry["high"], entry["move"] = low, high, move

"""Othello's last moves, searched to the end.

Each search answers one question: is the final disc difference more than `alpha`? Its result is
then a lower bound, and otherwise an upper one. `Endgame` narrows the bounds until they meet, which
is MTD(f) (Plaat, Schaeffer, Pijls and de Bruin).

A question is settled by any one move that is good enough. So the first to be tried is one that the
shipped network thinks good enough, and that leaves few replies. Results are kept in a table.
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
    empty_cells,
    final_margin,
)
from plyground.games.othello.heuristic import around, stable_discs
from plyground.games.othello.last_moves import NEAR_END, near_end, odd_quarters
from plyground.games.othello.lines import playable
from plyground.games.othello.patterns import shipped_weights
from plyground.games.othello.short_search import (
    MAX_DEPTH,
    ShortSearch,
    guess,
    lead_of,
    look_ahead,
    short_search,
)
from plyground.rules.board import Moves, take_best

_NODES, _NODE_LIMIT, _ABORTED, _AGE, _BEST_MOVE = range(5)
_NO_MOVE, _WORST, _UNBOUNDED = -1, -CELLS - 1, 1e9
# Each technique pays from this many empty cells.
_CHILDREN_PROBED_FROM, _NETWORK_FROM, _SEARCHED_ORDER_FROM = 10, 13, 16
# In discs: a move that seems so far past `alpha` is sure to do, and one so far short will not.
_SURE, _HOPELESS = 10, 10
_RANK_A_DISC = 8  # A reply costs 16.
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
        self._work = _Work(table, *arrays, stop.array, timeout.array)
        self._search = short_search(shipped_weights())
        self.begin(None)
        self.solve(OthelloBoard(1, 2, 1))  # So that no clock counts compiling.

    @property
    def nodes(self) -> int:
        """The positions seen, less those that follow the last `NEAR_END` empty cells."""
        return int(self._work.counts[_NODES])

    def begin(self, nodes: int | None) -> None:
        """Forget all, and allow this many positions until the next call."""
        self._work.counts[_AGE] += 1
        self.allow(nodes)

    def allow(self, nodes: int | None) -> None:
        """Allow this many positions from here on, and forget nothing."""
        self._work.counts[_NODES], self._work.counts[_NODE_LIMIT] = 0, nodes or 2**62

    def likely_margin(self, board: OthelloBoard) -> int:
        """A guess that costs little beside solving, and saves it most of its questions."""
        depth = min(max(empty_cells(board) - _NETWORK_FROM, 1), MAX_DEPTH)
        return 2 * round(lead_of(self._search, board, depth) / 2)

    def solve(self, board: OthelloBoard, likely: int = 0) -> Bounds:
        """Bounds that meet, unless the search was stopped. The first question is of `likely`."""
        counts = self._work.counts
        low, high, move, alpha = _WORST, CELLS, None, min(max(likely, -CELLS), CELLS) - 1
        while low < high:
            counts[_ABORTED] = 0
            score = _exceeds(self._work, self._search, board, alpha, 0)
            if counts[_ABORTED]:
                break
            if score > alpha:
                low, move, alpha = score, int(counts[_BEST_MOVE]), score + 1
            else:
                high, alpha = score, score - 1
        return Bounds(low, high, move)


@kernel
def _exceeds(work: _Work, search: ShortSearch, board: OthelloBoard, alpha: int, ply: int) -> int:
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
        score = -_exceeds(work, search, board.after(PASS), -alpha - 1, ply + 1)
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
        if empty > NEAR_END + 1:
            prefetch(work.table, np.uint64(_bucket(work, child.digest())))
        moves[count], ranks[count] = move, _UNBOUNDED if move == first else _quick_rank(child, move)
        count += 1
    if empty >= _CHILDREN_PROBED_FROM and not root:
        for number in range(count):
            place = _find(work, board.after(moves[number]).digest())
            if place >= 0 and -work.table[place]["high"] > alpha:
                return -int(work.table[place]["high"])

    best, best_move = _WORST, _NO_MOVE
    for number in range(count):
        # The table's move needs no rival, and often settles the question.
        if number == (first != _NO_MOVE) and empty >= _NETWORK_FROM and number + 1 < count:
            _weigh_by_network(search, board, alpha, moves[number:count], ranks[number:count])
        move = take_best(moves, ranks, number, count)
        child = board.after(move)
        if empty > NEAR_END + 1:
            score = -_exceeds(work, search, child, -alpha - 1, ply + 1)
        else:
            counts[_NODES] += 1
            score = -near_end(child.own, child.other, -alpha - 1, odd_quarters(child))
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


@inlined
def _weigh_by_network(
    search: ShortSearch, board: OthelloBoard, alpha: int, moves: Moves, ranks: NDArray[np.float64]
) -> None:
    """Add to each rank by how far the move seems to pass `alpha`, up to what makes that sure."""
    empty = CELLS - count_bits(board.own | board.other)
    depth = min((empty - _SEARCHED_ORDER_FROM) // 2 + 1, MAX_DEPTH)
    low, high = float(alpha - _HOPELESS), float(alpha + _SURE)
    hopeless = guess(search.value, board) < low  # Every move will be tried, in whatever order.
    for number in range(0 if hopeless and depth <= 0 else len(moves)):
        child = board.after(moves[number])
        lead = -guess(search.value, child)
        if depth > 0 and lead > low and not hopeless:
            lead = -look_ahead(search, child, depth, -high, -low)
        ranks[number] += _RANK_A_DISC * min(lead, high)


@inlined
def _quick_rank(child: OthelloBoard, move: int) -> float:
    """Fewest replies first, with a corner as two. Then fewest cells that may become replies."""
    replies = playable(child.own, child.other)
    frontier = count_bits(around(child.other) & ~(child.own | child.other))
    weighted = count_bits(replies) + count_bits(replies & CORNERS)
    return float(16 * (CORNERS >> move & 1) - 16 * weighted - 3 * frontier)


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

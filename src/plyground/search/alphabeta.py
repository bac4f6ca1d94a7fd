"""Alpha-beta with a transposition table, for any game of two players.

A score is for the side to move. It is a value's own number, or beyond `PROVEN` for a game whose
end was reached: `WIN` less the plies to it, so that the fastest win and the slowest loss lead.

This module is loaded a second time as plain Python, so it may use nothing that only kernels can.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, is_late
from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import is_set
from plyground.rules.board import MAX_LEGAL_MOVES, Board, Moves, take_best
from plyground.rules.values import BoardValue

MAX_DEPTH = 120
WIN, PROVEN, UNBOUNDED = 1e9, 9e8, 2e9
NO_MOVE = -1
# The places of `Search.counts`. A guess is a score that came from the value and not from an end.
# The horizon is the ply to which forced replies may lengthen a line.
NODES, NODE_LIMIT, GUESSES, ABORTED, AGE, HORIZON, GAME = range(7)
_TO_THE_END = MAX_DEPTH + 1  # The depth of an entry that rests on no guess.
EXACT, AT_LEAST, AT_MOST = range(3)
_LOOK_AHEAD_DEPTH = 4  # From here, it pays to order moves by the value of each child.
_Entry = tuple[int, float, int, int, int, int]
_ENTRY = np.dtype(
    [
        ("key", np.int64),
        ("score", np.float64),
        ("move", np.int32),
        ("age", np.uint16),
        ("depth", np.int8),
        ("bound", np.int8),
    ]
)


class Search(NamedTuple):
    """`moves` and `ranks` have a row for each ply. Row 0 holds the root's moves and scores.

    `lines` has the expected play after each of those, ended by `NO_MOVE`.
    """

    table: NDArray[Any]
    moves: Moves
    ranks: NDArray[np.float64]
    lines: Moves
    counts: NDArray[np.int64]
    stop: NDArray[np.uint8]
    timeout: Deadline


def new_search(
    table_bits: int,
    stop: NDArray[np.uint8],
    timeout: Deadline,
    most_moves: int = MAX_LEGAL_MOVES,
) -> Search:
    by_ply = MAX_DEPTH + 2, most_moves
    table, lines = np.zeros(2**table_bits, _ENTRY), np.zeros(by_ply[::-1], np.int32)
    moves, counts = np.zeros(by_ply, np.int32), np.zeros(GAME + 1, np.int64)
    return Search(table, moves, np.zeros(by_ply), lines, counts, stop, timeout)


@kernel
def search_root(
    search: Search, value: BoardValue, board: Board, count: int, depth: int, window: float
) -> int:
    """Score the first `count` moves of row 0, and return how many were done before a stop.

    A move that is `window` or more behind an earlier one gets only a bound. With a window, each
    move gets its line too.
    """
    alpha, ply = -UNBOUNDED, int(np.int64(1))
    for number in range(count):
        child = board.after(search.moves[0, number])
        same = child.mover() == board.mover()
        low, high = (alpha, UNBOUNDED) if same else (-UNBOUNDED, -alpha)
        score = _negamax(search, value, child, depth - 1, ply, low, high) * (1 if same else -1)
        if search.counts[ABORTED]:
            return number
        search.ranks[0, number] = score
        alpha = max(alpha, score - window)
        if window:
            write_line(search, child, depth - 1, search.lines[number])
    return count


@kernel
def _negamax(
    search: Search, value: BoardValue, board: Board, depth: int, ply: int, alpha: float, beta: float
) -> float:
    counts = search.counts
    counts[NODES] += 1
    if depth == 0:
        if board.is_over():
            return final_score(board, ply)
        counts[GUESSES] += 1
        return value.appraise(board)
    if must_stop(search):
        counts[ABORTED] = 1
        return 0.0

    place, key = look_up(search, board)
    known, known_score, known_move, _, known_depth, bound = read_entry(search.table, place)
    first = NO_MOVE
    if known == key:
        first, score = int(known_move), shifted(known_score, -ply)
        if known_depth >= depth and decides(bound, score, alpha, beta):
            counts[GUESSES] += known_depth != _TO_THE_END
            return score

    moves, ranks = search.moves[ply], search.ranks[ply]
    count = board.fill_moves(moves)
    if count == 0:
        return final_score(board, ply)
    for number in range(count):
        move = moves[number]
        if move == first:
            ranks[number] = UNBOUNDED
        elif depth < _LOOK_AHEAD_DEPTH:
            ranks[number] = board.promise(move)
        else:
            ranks[number] = _rank(value, board, move)

    best, best_move, floor, guesses = -UNBOUNDED, NO_MOVE, alpha, counts[GUESSES]
    side = board.mover()
    for number in range(count):
        move = take_best(moves, ranks, number, count)
        child = board.after(move)
        if child.mover() == side:
            score = _negamax(search, value, child, depth - 1, ply + 1, alpha, beta)
        else:
            score = -_negamax(search, value, child, depth - 1, ply + 1, -beta, -alpha)
        if counts[ABORTED]:
            return 0.0
        if score > best:
            best, best_move, alpha = score, move, max(alpha, score)
            if alpha >= beta or best == WIN - ply - 1:
                break

    depths = depth, depth if counts[GUESSES] > guesses else _TO_THE_END
    remember(search, place, key, best_move, depths, shifted(best, ply), bound_of(best, floor, beta))
    return best


@inlined
def must_stop(search: Search) -> bool:
    spent = search.counts[NODES] > search.counts[NODE_LIMIT]
    return bool(is_late(search.timeout) or is_set(search.stop) or spent)


@inlined
def decides(bound: int, score: float, alpha: float, beta: float) -> bool:
    """Whether an entry of the table says all that a search of this window would."""
    return bound == EXACT or (score >= beta if bound == AT_LEAST else score <= alpha)


@inlined
def remember(
    search: Search,
    place: int,
    key: int,
    move: int,
    depths: tuple[int, int],
    score: float,
    bound: int,
) -> None:
    """`depths` are the one that was searched, and the one to which the score holds."""
    known, _, _, known_age, known_depth, _ = read_entry(search.table, place)
    age = search.counts[AGE] & 0xFFFF
    if known_age != age or known == key or known_depth <= depths[0]:
        write_entry(search.table, place, (key, score, move, age, depths[1], bound))


@inlined
def read_entry(table: NDArray[Any], place: int) -> _Entry:
    entry = table[place]
    return entry["key"], entry["score"], entry["move"], entry["age"], entry["depth"], entry["bound"]


@inlined
def write_entry(table: NDArray[Any], place: int, fields: _Entry) -> None:
    entry = table[place]
    entry["key"], entry["score"], entry["move"] = fields[:3]
    entry["age"], entry["depth"], entry["bound"] = fields[3:]


@inlined
def bound_of(score: float, alpha: float, beta: float) -> int:
    return AT_LEAST if score >= beta else AT_MOST if score <= alpha else EXACT


@inlined
def look_up(search: Search, board: Board) -> tuple[int, int]:
    """A place in the table, and a key.

    The key holds the game's number, so that no game depends on those played before it.
    """
    digest = board.digest()
    return digest & len(search.table) - 1, digest ^ search.counts[GAME]


@inlined
def final_score(board: Board, ply: int) -> float:
    result = board.result() * board.mover()
    return WIN - ply if result > 0 else ply - WIN if result < 0 else 0.0


@inlined
def shifted(score: float, plies: int) -> float:
    """The table counts the plies to an end from its own position, and not from the root."""
    if abs(score) < PROVEN:
        return score
    return score + plies if score > 0 else score - plies


@inlined
def _rank(value: BoardValue, board: Board, move: int) -> float:
    child = board.after(move)
    if child.is_over():
        return WIN if child.result() * board.mover() > 0 else -WIN
    return value.appraise(child) * child.mover() * board.mover() + board.promise(move)


@inlined
def write_line(search: Search, board: Board, depth: int, line: Moves) -> None:
    """Follow the table's exact entries, as far as they go."""
    length = 0
    while length < MAX_DEPTH:
        place, key = look_up(search, board)
        entry = search.table[place]
        if entry["key"] != key or entry["bound"] != EXACT:
            break
        if length >= depth and entry["depth"] != _TO_THE_END:
            break
        line[length] = entry["move"]
        board = board.after(line[length])
        length += 1
    line[length] = NO_MOVE

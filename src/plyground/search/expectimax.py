"""Expectimax (Michie) for any game with chance or for one player.

Depth counts moves, and chance is free, so a value is asked only where a player is to move. A score
is for the first player. In a game for one it is the points so far plus the value.

This module is loaded a second time as plain Python, so it may use nothing that only kernels can.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, is_late
from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import is_set
from plyground.rules.board import MAX_LEGAL_MOVES, MAX_OUTCOMES, ChanceBoard, Moves
from plyground.rules.values import BoardValue
from plyground.search.alphabeta import ABORTED, AGE, GUESSES, MAX_DEPTH, NO_MOVE, NODE_LIMIT, NODES

MAX_PLIES = 2 * MAX_DEPTH  # Of moves and outcomes together.
# Past a run of outcomes this unlikely, one outcome stands for all. A deal of cards has too many.
LEAST_CHANCE = 1e-3
WIN_WORTH, LARGEST_VALUE = range(2)  # The places of `Lookahead.scale`.
_ENTRY = np.dtype(
    [
        ("digest", np.int64),
        ("score", np.float64),
        ("age", np.int32),
        ("move", np.int16),
        ("depth", np.int8),
        ("guessed", np.bool_),
    ]
)


class Lookahead(NamedTuple):
    """`outcomes` and `chances` have a row for each ply. `counts` is as in `alphabeta`.

    `scores` and `lines` are by the root's moves. A line holds places among the legal moves, up to
    the first chance, and is ended by `NO_MOVE`.
    """

    table: NDArray[Any]
    outcomes: Moves
    chances: NDArray[np.float64]
    scores: NDArray[np.float64]
    lines: Moves
    counts: NDArray[np.int64]
    scale: NDArray[np.float64]
    stop: NDArray[np.uint8]
    timeout: Deadline
    is_solo: bool


def new_lookahead(stop: NDArray[np.uint8], timeout: Deadline, is_solo: bool) -> Lookahead:
    by_ply = MAX_PLIES, MAX_OUTCOMES
    luck = np.zeros(by_ply, np.int32), np.zeros(by_ply)
    root = np.zeros(MAX_LEGAL_MOVES), np.zeros((MAX_LEGAL_MOVES, MAX_DEPTH + 1), np.int32)
    counts, scale = np.zeros(AGE + 1, np.int64), np.ones(2)
    return Lookahead(np.zeros(2**20, _ENTRY), *luck, *root, counts, scale, stop, timeout, is_solo)


@kernel
def score_moves(search: Lookahead, value: BoardValue, board: ChanceBoard, depth: int) -> None:
    """Score each move of a board, unless `ABORTED`. A depth of 1 is never cut short."""
    search.counts[AGE] += 1
    search.counts[ABORTED] = search.counts[GUESSES] = 0
    ply = int(np.int64(0))
    for number in range(board.move_count()):
        child = board.after(board.nth_move(number))
        search.scores[number] = _expect(search, value, child, depth - 1, ply, 1.0)
        if search.counts[ABORTED]:
            return
        _write_line(search, child, depth - 1, search.lines[number])


@kernel
def _expect(
    search: Lookahead, value: BoardValue, board: ChanceBoard, depth: int, ply: int, reach: float
) -> float:
    """`reach` is the probability of the outcomes since the last move."""
    counts = search.counts
    counts[NODES] += 1
    if board.is_over():
        return board.points() if search.is_solo else _won(search, board.result())
    if ply == MAX_PLIES or (depth == 0 and not board.awaits_chance()):
        counts[GUESSES] += 1
        guess = 0.0 if board.awaits_chance() else value.appraise(board)
        search.scale[LARGEST_VALUE] = max(search.scale[LARGEST_VALUE], abs(guess))
        return board.points() + board.mover() * guess

    if board.awaits_chance():
        outcomes, chances, total = search.outcomes[ply], search.chances[ply], 0.0
        count = board.fill_outcomes(outcomes, chances)
        if reach < LEAST_CHANCE:
            counts[GUESSES] += 1
            outcomes[0] = outcomes[place_drawn(chances, count, board.digest() * 2.0**-63)]
            chances[0], count = 1.0, 1
        for number in range(count):
            child, chance = board.resolved(outcomes[number]), float(chances[number])
            total += chance * _expect(search, value, child, depth, ply + 1, reach * chance)
        return total

    if is_late(search.timeout) or is_set(search.stop) or counts[NODES] > counts[NODE_LIMIT]:
        counts[ABORTED] = 1
        return 0.0
    digest = board.digest()
    entry = search.table[_place(search, digest, depth)]
    if _holds(search, entry, digest, depth):
        counts[GUESSES] += entry["guessed"]
        return float(entry["score"])
    mover, best, best_number, guesses = board.mover(), -np.inf, 0, counts[GUESSES]
    for number in range(board.move_count()):
        child = board.after(board.nth_move(number))
        score = mover * _expect(search, value, child, depth - 1, ply + 1, 1.0)
        if counts[ABORTED]:
            return 0.0
        if score > best:
            best, best_number = score, number
    entry["digest"], entry["age"], entry["depth"] = digest, counts[AGE], depth
    entry["score"], entry["move"] = mover * best, best_number
    entry["guessed"] = counts[GUESSES] > guesses
    return mover * best


@inlined
def place_drawn(chances: NDArray[np.float64], count: int, share: float) -> int:
    """The outcome that a number from 0 to 1 selects."""
    for place in range(count - 1):
        share -= chances[place]
        if share < 0:
            return place
    return count - 1


@inlined
def worth_of_a_win(largest_value: float) -> float:
    """Luck averages wins with values, so a win cannot be worth infinitely more than they are."""
    return 1.0 if largest_value <= 1 else 2.0 * largest_value


@inlined
def _won(search: Lookahead, result: int) -> float:
    return float(min(1, max(-1, result)) * search.scale[WIN_WORTH])


@inlined
def _place(search: Lookahead, digest: int, depth: int) -> int:
    return (digest ^ depth) & len(search.table) - 1


@inlined
def _holds(search: Lookahead, entry: Any, digest: int, depth: int) -> bool:
    same = entry["digest"] == digest and entry["depth"] == depth
    return bool(same and entry["age"] == search.counts[AGE])


@inlined
def _write_line(search: Lookahead, board: ChanceBoard, depth: int, line: Moves) -> None:
    length = 0
    while length < depth and board.move_count():
        digest = board.digest()
        entry = search.table[_place(search, digest, depth - length)]
        if not _holds(search, entry, digest, depth - length):
            break
        line[length] = entry["move"]
        board = board.after(board.nth_move(line[length]))
        length += 1
    line[length] = NO_MOVE

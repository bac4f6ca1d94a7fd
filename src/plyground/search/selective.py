"""Alpha-beta that spends its time on the likely lines, for values in log-odds.

Scores and the table are those of `alphabeta`. Unlike it, this search does not give the minimax
value at its depth. A proven win or loss is still true, since no move is passed over while all that
were tried lose, but it may not be the fastest.

It has no history heuristic, null move, razoring or ProbCut, since none gained clearly.

This module is loaded a second time as plain Python, so it may use nothing that only kernels can.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import prefetch
from plyground.rules.board import CALM, CAN_WIN, THREATENED, Moves, TacticalBoard, take_best
from plyground.rules.values import BoardValue, Pruning
from plyground.search.alphabeta import (
    ABORTED,
    AGE,
    AT_LEAST,
    AT_MOST,
    GUESSES,
    HORIZON,
    MAX_DEPTH,
    NO_MOVE,
    NODE_LIMIT,
    NODES,
    PROVEN,
    UNBOUNDED,
    WIN,
    Search,
    bound_of,
    decides,
    final_score,
    look_up,
    must_stop,
    remember,
    shifted,
    write_line,
)

_HAIR = 1e-4  # The width of a window that only asks "better or not?".
_LOGS = np.log(np.maximum(np.arange(512), 1))
_RANKING_DEPTH = 2  # From here, moves are tried in the order of their values.
_STANDING_DEPTH = 6  # Up to here, a position that is far too good is not searched.
_THREAT_BONUS = 1.2  # In the order of moves, since the value is not taught such positions.
_MOST_OVERSHOOT = 100  # Of a budget, by its last depth. Nothing is pruned in a lost game.
_ROOT_REDUCTION, _LONGEST_LAG = 0.7, 4.0


class Guide(NamedTuple):
    """What steers a search. `killers` holds the move that last ended a search at each ply."""

    value: Any
    pruning: Pruning
    killers: Moves


def new_guide(value: BoardValue, pruning: Pruning) -> Guide:
    return Guide(value, pruning, np.full(MAX_DEPTH + 1, NO_MOVE, np.int32))


@kernel
def search_root(
    search: Search, guide: Guide, board: TacticalBoard, count: int, depth: int, window: float
) -> int:
    """As `alphabeta.search_root`."""
    alpha, ply, below, side = -UNBOUNDED, int(np.int64(1)), depth - 1, int(board.mover())
    search.counts[HORIZON] = depth + guide.pruning.free_replies
    for number in range(count):
        child, score = board.after(search.moves[0, number]), UNBOUNDED
        if alpha > -UNBOUNDED:
            low = -alpha - _HAIR
            less = min(int(_ROOT_REDUCTION * _LOGS[depth] * _LOGS[number]), below - 1)
            if less > 0 and guide.pruning.reduction:
                score = -_search(search, guide, child, side, below - less, ply, low, -alpha)
            if score > alpha and guide.pruning.scouting:
                score = -_search(search, guide, child, side, below, ply, low, -alpha)
        if score > alpha:
            score = -_search(search, guide, child, side, below, ply, -UNBOUNDED, -alpha)
        if search.counts[ABORTED]:
            return number
        search.ranks[0, number] = score
        alpha = max(alpha, score - window)
        if window:
            write_line(search, child, below, search.lines[number])
    return count


@kernel
def choose_move(search: Search, guide: Guide, nodes: int, board: TacticalBoard) -> float:
    """Deepen until `nodes` are spent, and leave the best move first. Returns its score."""
    moves, scores, counts = search.moves[0], search.ranks[0], search.counts
    count = board.fill_moves(moves)
    counts[AGE] += 1
    counts[NODES], counts[NODE_LIMIT], counts[ABORTED] = 0, _MOST_OVERSHOOT * max(nodes, 100), 0
    best = 0.0
    for depth in range(1, MAX_DEPTH):  # The first is never cut short.
        search_root(search, guide, board, count, depth, float(np.float64(0)))
        if counts[ABORTED]:
            break
        for number in range(1, count):
            while number and scores[number] > scores[number - 1]:
                moves[number], moves[number - 1] = moves[number - 1], moves[number]
                scores[number], scores[number - 1] = scores[number - 1], scores[number]
                number -= 1
        best = float(scores[0])
        if counts[NODES] >= nodes or abs(best) >= PROVEN:
            break
    return best


@kernel
def _search(
    search: Search,
    guide: Guide,
    board: TacticalBoard,
    last: int,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    """The window and the score are for the rival of `last`, the side that moved to this board."""
    side = -last
    if board.mover() != side:  # A second turn in a row.
        return -_search(search, guide, board, side, depth, ply, -beta, -alpha)
    counts, value, pruning = search.counts, guide.value, guide.pruning
    counts[NODES] += 1
    urgency = board.urgency()
    if urgency == CAN_WIN:
        return WIN - ply - 1
    calm = urgency == CALM or not pruning.threats
    is_free = not calm and ply + depth < counts[HORIZON]
    if (depth == 0 and not is_free) or ply >= MAX_DEPTH:
        return _glance(counts, value, board, ply)
    if depth > 0 and must_stop(search):
        counts[ABORTED] = 1
        return 0.0

    place, key = look_up(search, board)
    prefetch(search.table, np.uint64(place))
    narrow = beta - alpha < 2 * _HAIR
    if calm and narrow and depth <= _STANDING_DEPTH:
        score = _glance(counts, value, board, ply)
        if abs(score) >= PROVEN or score - _margin(pruning.lead_margin, depth) >= beta > -PROVEN:
            return score
    entry, first = search.table[place], NO_MOVE
    if depth > 0 and entry["key"] == key:
        first, score, bound = int(entry["move"]), shifted(entry["score"], -ply), entry["bound"]
        proven = abs(score) >= PROVEN and bound != (AT_MOST if score > 0 else AT_LEAST)
        if (entry["depth"] >= depth or proven) and decides(bound, score, alpha, beta):
            counts[GUESSES] += 1
            return score

    moves, ranks = search.moves[ply], search.ranks[ply]
    count = board.fill_moves(moves) if calm else board.fill_defences(moves)
    if count == 0:
        return final_score(board, ply) if board.is_over() else ply + 2 - WIN
    ahead = _bring_forward(moves, first, 0, count)
    if pruning.killers:
        ahead = _bring_forward(moves, int(guide.killers[ply]), ahead, count)

    best, best_move, floor, below = -UNBOUNDED, NO_MOVE, alpha, depth - int(not is_free)
    for number in range(count):
        move, lag = moves[number], 0.0
        if number >= ahead and depth >= _RANKING_DEPTH:
            for later in range(number, count if number == ahead else 0):
                ranks[later] = _rank(counts, value, board.after(moves[later]), side, ply + 1)
            move = take_best(moves, ranks, number, count)
            lag = max(alpha - ranks[number], 0.0)
            hopeless = lag >= _margin(pruning.lag_margin, depth) and alpha < PROVEN
            if hopeless and calm and narrow and best > -PROVEN:
                break
        child, score = board.after(move), UNBOUNDED
        if below == 0 and child.urgency() == CALM:  # As a call would, but these are most nodes.
            counts[NODES] += 1
            score = side * child.mover() * _glance(counts, value, child, ply + 1)
        else:
            if number > 0 and below > 0:
                low = -alpha - _HAIR
                less = min(_reduction(pruning, depth, number, lag, narrow), below - 1)
                if less > 0 and calm and child.urgency() == CALM:
                    score = -_search(search, guide, child, side, below - less, ply + 1, low, -alpha)
                if score > alpha and not narrow and pruning.scouting:
                    score = -_search(search, guide, child, side, below, ply + 1, low, -alpha)
            if score > alpha:
                score = -_search(search, guide, child, side, below, ply + 1, -beta, -alpha)
            if counts[ABORTED]:
                return 0.0
        if score > best:
            best, best_move, alpha = score, move, max(alpha, score)
            if alpha >= beta:
                guide.killers[ply] = move if calm else guide.killers[ply]
                break

    if depth > 0:
        bound = bound_of(best, floor, beta)
        remember(search, place, key, best_move, (depth, depth), shifted(best, ply), bound)
    return best


@inlined
def _glance(counts: NDArray[np.int64], value: BoardValue, board: TacticalBoard, ply: int) -> float:
    if board.is_over():
        return final_score(board, ply)
    counts[GUESSES] += 1
    return value.appraise(board)


@inlined
def _rank(
    counts: NDArray[np.int64], value: BoardValue, child: TacticalBoard, side: int, ply: int
) -> float:
    """What the move that led to `child` seems to be worth to the `side` that made it."""
    counts[NODES] += 1
    urgency, view = child.urgency(), side * child.mover()
    if urgency == CAN_WIN:
        return view * WIN
    return view * (_glance(counts, value, child, ply) - _THREAT_BONUS * (urgency == THREATENED))


@inlined
def _bring_forward(moves: Moves, wanted: int, ahead: int, count: int) -> int:
    """If the move is there, put it after the `ahead` that go first. Returns how many now do."""
    for number in range(ahead, 0 if wanted == NO_MOVE else count):
        if moves[number] == wanted:
            moves[number], moves[ahead] = moves[ahead], wanted
            return ahead + 1
    return ahead


@inlined
def _margin(parts: tuple[float, float], depth: int) -> float:
    return parts[0] + parts[1] * depth


@inlined
def _reduction(pruning: Pruning, depth: int, number: int, lag: float, narrow: bool) -> int:
    """The plies that a move loses for coming late, and for a value that lags behind the best."""
    if not pruning.reduction:
        return 0
    late = pruning.reduction * _LOGS[depth] * _LOGS[number]
    return int(late + min(lag, _LONGEST_LAG) + (0.5 if narrow else -0.5))

"""A search of a few plies for the final lead, which labels positions and orders moves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.intrinsics import trailing_zeros
from plyground.games.othello.board import CELLS, PASS, OthelloBoard, final_margin
from plyground.games.othello.lines import playable
from plyground.games.othello.patterns import DISCS_A_UNIT, PatternValue, pattern_value
from plyground.rules.board import Moves, take_best
from plyground.search.pattern_network import PatternWeights

MAX_DEPTH = 12
UNBOUNDED = 1e9
_LAG, _LAG_A_PLY = 2.4, 1.2  # In discs. A move whose value is so far behind is passed over.


class ShortSearch(NamedTuple):
    """For one thread. `moves` and `ranks` have a row for each depth, and the best move is first."""

    value: PatternValue
    moves: Moves
    ranks: NDArray[np.float64]


def short_search(weights: PatternWeights) -> ShortSearch:
    by_depth = MAX_DEPTH + 1, CELLS
    return ShortSearch(pattern_value(weights), np.zeros(by_depth, np.int32), np.zeros(by_depth))


@kernel
def guess(value: PatternValue, board: OthelloBoard) -> float:
    """The network's word on the mover's final lead, in discs."""
    if board.is_over():
        return float(final_margin(board.own, board.other))
    return DISCS_A_UNIT * value.appraise(board)


@kernel
def look_ahead(
    search: ShortSearch, board: OthelloBoard, depth: int, alpha: float, beta: float
) -> float:
    """The mover's final lead in discs, or a bound if that is outside the window. `depth` > 0."""
    moves, ranks = search.moves[depth], search.ranks[depth]
    cells, count = playable(board.own, board.other), 0
    if not cells:
        best = float(final_margin(board.own, board.other))
        if playable(board.other, board.own):
            best = -look_ahead(search, board.after(PASS), depth, -beta, -alpha)
        moves[0] = PASS
        return best
    while cells:
        moves[count] = trailing_zeros(cells)
        ranks[count] = -guess(search.value, board.after(moves[count]))
        cells = cells & cells - 1 if depth > 1 or ranks[count] < beta else 0
        count += 1
    best_move = take_best(moves, ranks, 0, count)
    if depth == 1:
        return float(ranks[0])
    best = -UNBOUNDED
    for number in range(count):
        move, floor = take_best(moves, ranks, number, count), max(alpha, best)
        if best >= beta or (number and ranks[number] < floor - _LAG - _LAG_A_PLY * depth):
            break
        score = -look_ahead(search, board.after(move), depth - 1, -beta, -floor)
        if score > best:
            best, best_move = score, move
    moves[0] = best_move
    return best


@kernel
def lead_of(search: ShortSearch, board: OthelloBoard, depth: int) -> float:
    bound = float(np.float64(UNBOUNDED))
    return look_ahead(search, board, depth, -bound, bound)

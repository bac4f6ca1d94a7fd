"""Alpha-beta for 2048, where every new tile is the worst that could appear.

Depth counts the player's moves. Each first move is searched with a full window, so its worth is
exact, whatever the order in which the rest was tried.

A death that needs several unlucky tiles in a row hardly ever comes. A player that avoids it at any
price wrecks its board, and gains nothing from depth. So, given a `penalty`, a dead board keeps its
worth and only pays that, times the square of the moves that were still to be searched.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, Timer, is_late
from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.intrinsics import is_set
from plyground.core.threads import StopFlag
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board, Rules
from plyground.games.g2048.search.effort import MAX_DEPTH, ROOT_SLOT, SLOTS_A_LEVEL
from plyground.games.g2048.search.one_move import best_direction
from plyground.games.g2048.search.value import Value

_LEAST_STEP = 2.0**-40  # As a share of a huge worth, from which taking 1 would change nothing.


@with_methods
class Minimax(NamedTuple):
    """A policy. It leaves the points scored on the way out of a line's worth."""

    value: Value
    depth: int
    penalty: (
        float  # With 0, a dead board has the value's worth for a lost game, and less if sooner.
    )
    stop: NDArray[np.uint8]
    timeout: Deadline
    worths: NDArray[np.float64]
    # For each depth, the cell and the direction that last cut a search short. They go first.
    worst_cells: NDArray[np.int64]
    replies: NDArray[np.int64]

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        for direction in range(DIRECTIONS):
            after, reward = rules.slide(board, direction, ROOT_SLOT + 1)
            if reward == ILLEGAL:
                self.worths[direction] = -np.inf
            elif self.depth == 1:
                self.worths[direction] = _leaf(self, rules, after)
            else:
                window = np.float64(-np.inf), np.float64(np.inf)
                self.worths[direction] = _worst(self, rules, after, self.depth - 1, *window)
        return best_direction(self.worths)


def minimax(value: Value, depth: int, stop: StopFlag, penalty: float = 0) -> Minimax:
    killers = np.zeros(MAX_DEPTH, np.int64), np.zeros(MAX_DEPTH, np.int64)
    return Minimax(
        value,
        int(depth),
        float(penalty),
        stop.array,
        Timer().array,
        np.zeros(DIRECTIONS),
        *killers,
    )


@inlined
def _leaf(search: Minimax, rules: Rules, after: Board) -> float:
    search.value.prepare(rules, after, 0)
    return search.value.worth(0)


@inlined
def _death(search: Minimax, rules: Rules, board: Board, depth: int) -> float:
    if search.penalty:
        return _leaf(search, rules, board) - search.penalty * depth * depth
    dead = search.value.dead
    return dead - depth * max(1.0, abs(dead) * _LEAST_STEP)


@kernel
def _worst(
    search: Minimax, rules: Rules, after: Board, depth: int, alpha: float, beta: float
) -> float:
    """An afterstate's worth after its worst new tile. Outside the window it is only a bound."""
    slot, first = ROOT_SLOT + SLOTS_A_LEVEL * depth, search.worst_cells[depth]
    worst = beta
    for step in range(rules.cells):
        cell = first + step - (rules.cells if first + step >= rules.cells else 0)
        if rules.rank_at(after, cell):
            continue
        if is_set(search.stop) or is_late(search.timeout):
            return 0.0
        for rank in range(1 + (rules.four == 1), 3 - (rules.four == 0)):
            board = rules.with_rank(after, cell, rank, slot)
            best, reply = -np.inf, search.replies[depth]
            for turn in range(DIRECTIONS):
                direction = (reply + turn) % DIRECTIONS
                child, reward = rules.slide(board, direction, slot + 1)
                if reward == ILLEGAL:
                    continue
                if depth == 1:
                    best = max(best, _leaf(search, rules, child))
                else:
                    best = max(
                        best, _worst(search, rules, child, depth - 1, max(alpha, best), worst)
                    )
                if best >= worst:
                    search.replies[depth] = direction
                    break
            if best == -np.inf:
                best = _death(search, rules, board, depth)
            if best < worst:
                worst, search.worst_cells[depth] = best, cell
            if worst <= alpha:
                return worst
    return worst

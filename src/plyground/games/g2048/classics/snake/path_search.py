"""The look-ahead that was published with the snake score.

After each move the board is scored, and a 2 is put in the first empty cell of its best path, where
it is most in the way. A move is worth its own score plus a share of the best move's after it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, Timer, is_late
from plyground.core.compiling import kernel, with_methods
from plyground.core.intrinsics import is_set
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.snake.value import SnakeValue
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board, Rules
from plyground.games.g2048.search.effort import MAX_DEPTH, ROOT_SLOT
from plyground.games.g2048.search.one_move import best_direction

_SHARES = 0.9 ** np.arange(1, MAX_DEPTH + 1)  # By level, where the first move's is 0.


@with_methods
class PathSearch(NamedTuple):
    """A policy."""

    value: SnakeValue
    depth: int
    stop: NDArray[np.uint8]
    timeout: Deadline
    worths: NDArray[np.float64]

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        for direction in range(DIRECTIONS):
            self.worths[direction] = _move_worth(self, rules, board, direction, np.int64(0))
        return best_direction(self.worths)


def path_search(value: SnakeValue, depth: int, stop: StopFlag) -> PathSearch:
    return PathSearch(value, int(depth), stop.array, Timer().array, np.zeros(DIRECTIONS))


@kernel
def _move_worth(
    search: PathSearch, rules: Rules, board: Board, direction: int, level: Any
) -> float:
    """-inf if the move is illegal."""
    snake, slot = search.value, ROOT_SLOT + level
    after, reward = rules.slide(board, direction, slot)
    if reward == ILLEGAL:
        return -np.inf
    snake.prepare(rules, after, 0)
    score = snake.worth(0)
    if level + 1 == search.depth or is_set(search.stop) or is_late(search.timeout):
        return score
    path, place = snake.paths[snake.best_paths[0]], 0
    while rules.rank_at(after, path[place]):
        place += 1
    blocked, best = rules.with_rank(after, path[place], 1, slot), 0.0
    for reply in range(DIRECTIONS):
        best = max(best, _move_worth(search, rules, blocked, reply, level + 1))
    return float(score + _SHARES[level] * best)

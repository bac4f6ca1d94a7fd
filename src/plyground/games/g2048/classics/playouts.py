"""Flat Monte Carlo for 2048: a move is worth the mean points of random games played on from it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import is_set
from plyground.core.kernel_random import below, draw
from plyground.games.g2048.rules.episodes import FIRST_POLICY_SLOT
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board, Rules, spawn
from plyground.games.g2048.search.one_move import best_direction

_FIRST_SLOT, _BOARD_SLOT, _AFTER_SLOT, SLOTS = range(FIRST_POLICY_SLOT, FIRST_POLICY_SLOT + 4)
_IN_ORDER = 0b11_10_01_00  # The four directions, two bits each.


@with_methods
class Playouts(NamedTuple):
    """A policy. Its new tiles come from the agent's own stream, not from the game's."""

    games: int
    length: int
    stop: NDArray[np.uint8]
    worths: NDArray[np.float64]

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        for direction in range(DIRECTIONS):
            after, reward = rules.slide(board, direction, _FIRST_SLOT)
            self.worths[direction] = -np.inf
            if reward != ILLEGAL:
                total = 0.0
                for _ in range(self.games):
                    if is_set(self.stop):
                        break
                    total += _play_on(self, rules, after, streams, game)
                self.worths[direction] = reward + total / self.games
        return best_direction(self.worths)


@inlined
def _play_on(
    playouts: Playouts, rules: Rules, after: Board, streams: NDArray[np.uint64], game: int
) -> int:
    points = 0
    for _ in range(playouts.length):
        board = spawn(rules, after, draw(streams, game), _BOARD_SLOT)[0]
        untried, reward = _IN_ORDER, ILLEGAL
        for left in range(DIRECTIONS, 0, -1):  # Drawn without replacement until one is legal.
            place = 2 * below(draw(streams, game), left)
            after, reward = rules.slide(board, untried >> place & 3, _AFTER_SLOT)
            if reward != ILLEGAL:
                break
            untried = untried >> place + 2 << place | untried & (1 << place) - 1
        if reward == ILLEGAL or is_set(playouts.stop):
            break
        points += reward
    return points

"""Many games that each take one move at a time from outside, for reinforcement learning."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.kernel_random import draw
from plyground.games.g2048.rules.bitboard import CEILING_RANK
from plyground.games.g2048.rules.kernel_rules import (
    DIRECTIONS,
    ILLEGAL,
    Ranks,
    Rules,
    reaches_target,
    spawn,
)

SLOTS = 2
_BOARD_SLOT, _AFTER_SLOT = range(SLOTS)
_STARTING_TILES = 2


class Boards(NamedTuple):
    """A row for each game. `rewards` and `legal` tell of the last step and of the next."""

    ranks: Ranks
    streams: NDArray[np.uint64]
    scores: NDArray[np.int64]
    rewards: NDArray[np.float64]
    legal: NDArray[np.int8]
    over: NDArray[np.bool_]


def new_boards(count: int, cells: int) -> Boards:
    """All are over, so that the first step deals them."""
    return Boards(
        np.zeros((count, cells), np.uint8),
        np.zeros(count, np.uint64),
        np.zeros(count, np.int64),
        np.zeros(count, np.float64),
        np.zeros((count, DIRECTIONS), np.int8),
        np.ones(count, np.bool_),
    )


@kernel
def step_boards(
    fast: Rules, exact: Rules, boards: Boards, directions: NDArray[np.int64], strict: bool
) -> None:
    """Deal a new game where the last is over, and play a move in each of the others.

    An illegal move changes nothing, or with `strict` ends the game. `exact` takes the boards whose
    tiles are too large for `fast`.
    """
    for game in range(len(directions)):
        top = 0
        for cell in range(fast.cells):
            if boards.over[game]:
                boards.ranks[game, cell] = 0
            top = max(top, int(np.int64(boards.ranks[game, cell])))
        if top < CEILING_RANK:
            _step(fast, boards, game, directions[game], strict)
        else:
            _step(exact, boards, game, directions[game], strict)


@inlined
def _step(rules: Rules, boards: Boards, game: int, direction: int, strict: bool) -> None:
    board, reward, tiles, ended = rules.load(boards.ranks[game], _BOARD_SLOT), 0, 0, False
    if boards.over[game]:
        boards.scores[game], tiles = 0, _STARTING_TILES
    elif boards.legal[game, direction]:
        board, reward = rules.slide(board, direction, _AFTER_SLOT)
        tiles, ended = 1, reaches_target(rules, board, reward)
    else:
        ended = strict
    for _ in range(tiles):
        board = spawn(rules, board, draw(boards.streams, game), _BOARD_SLOT)[0]
    moves = 0
    for way in range(DIRECTIONS):
        legal = (rules.slide(board, way, _AFTER_SLOT)[1] != ILLEGAL) & (not ended)
        boards.legal[game, way] = legal
        moves += legal
    for cell in range(rules.cells):
        boards.ranks[game, cell] = rules.rank_at(board, cell)
    boards.scores[game] += reward
    boards.rewards[game], boards.over[game] = reward, moves == 0

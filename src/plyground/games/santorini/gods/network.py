"""What the network of `nnue` is shown of Santorini with gods.

One network plays every pairing. The gods are inputs, and they also choose the output weights, so
that each god puts its own price on what the hidden layer sees.
"""

import itertools
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from plyground.core.compiling import with_methods
from plyground.games.santorini.gods.board import UNCHOSEN, GodsBoard
from plyground.games.santorini.gods.powers import CLIMBED, POWERS
from plyground.games.santorini.network import (
    HALF,
    NETWORK,
    SantoriniBest,
    blocks_built,
    board_planes,
)

_GODS, _LATE_BLOCKS = len(POWERS), 24


@with_methods
class GodsInputs(NamedTuple):
    """The base game's words, with each side's steps by its own power. Then a word of the gods,
    which also tells whether Athena keeps the mover from stepping up."""

    words: int = 10
    cell_words: int = 7
    side: int = 5

    def planes_of(self, board: GodsBoard) -> tuple[int, ...]:
        own, other = board.own_god & ~CLIMBED, board.other_god & ~CLIMBED
        gods = 1 << own | 1 << other + HALF | (board.other_god & CLIMBED) << HALF - 8
        return board_planes(board) + (gods,)  # noqa: RUF005

    def stage_of(self, board: GodsBoard) -> int:
        """By both gods, and by whether the game is late."""
        own, other = (board.own_god & ~CLIMBED) % UNCHOSEN, (board.other_god & ~CLIMBED) % UNCHOSEN
        return 2 * (own * _GODS + other) + int(blocks_built(board) >= _LATE_BLOCKS)


_PARTS = itertools.product(np.eye(_GODS), np.eye(_GODS), np.eye(2))
GODS_NETWORK = NETWORK._replace(
    inputs=GodsInputs(),
    # Apollo and the Minotaur can meet each threat with another, for twenty turns and more.
    pruning=NETWORK.pruning._replace(free_replies=5),
    stage_parts=np.array([np.concatenate(parts) for parts in _PARTS]),
)


@dataclass(frozen=True)
class GodsBest(SantoriniBest):
    """The strongest player: a network's search, of a million positions unless a limit is given."""

    SHIPPED: ClassVar = SantoriniBest.SHIPPED.with_name("santorini-gods.safetensors")

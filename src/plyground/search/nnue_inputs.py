"""What the network of `nnue` is shown of each game: a few words of bits, for the side to move.

The order of the bits is part of the format of its models.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits, trailing_zeros
from plyground.games.othello.board import OthelloBoard, playable
from plyground.games.santorini.board import (
    CELLS,
    DISTANCES,
    NEIGHBOURS,
    SantoriniBoard,
    free_cells,
    steps_from,
)

WORD_BITS, STAGES = 64, 8
DISCS_A_UNIT = 12  # In Othello the network gives the final lead, and this many discs are 1.
_HALF = WORD_BITS // 2
_WITHIN_TWO = ((DISTANCES <= 2) << np.arange(CELLS)).sum(axis=1)


@inlined
def _outlook(board: SantoriniBoard, workers: int, foes: int) -> tuple[int, int, int]:
    """The cells that one side can step to, and two bits for the plight of each of its workers.

    Each bit is one of 27. The first tells the worker's height, its steps up (0, 1, more) and how
    far the nearest foe is (1, 2, more). The second tells its height, its level steps (0, 1, more)
    and how many of the heights 2 and 3 are free beside it.
    """
    reach = climbing = standing = 0
    while workers:
        cell = trailing_zeros(workers)
        workers &= workers - 1
        steps, beside = steps_from(board, cell), NEIGHBOURS[cell] & free_cells(board)
        on_first, on_second = board.first >> cell & 1, board.second >> cell & 1
        above = board.third if on_second else board.second if on_first else board.first
        level = board.second if on_second else board.first if on_first else -1
        rising, even = min(count_bits(steps & above), 2), min(count_bits(steps & level & ~above), 2)
        far = int(NEIGHBOURS[cell] & foes == 0) + int(_WITHIN_TWO[cell] & foes == 0)
        towers = int(beside & board.second & ~board.third != 0) + int(beside & board.third != 0)
        reach |= steps
        climbing |= 1 << 9 * (on_first + on_second) + 3 * rising + far
        standing |= 1 << 9 * (on_first + on_second) + 3 * even + towers
    return reach, climbing, standing


@with_methods
class SantoriniInputs(NamedTuple):
    """Two sets to a word: the four levels; then, for both sides, the workers by their height,
    the cells of level 1 and of level 2 or 3 within a step, and the workers' plights."""

    words: int = 9
    cell_words: int = 7
    side: int = 5

    def planes_of(self, board: SantoriniBoard) -> tuple[int, ...]:
        workers = board.own | board.other << _HALF
        first, second = board.first | board.first << _HALF, board.second | board.second << _HALF
        own = _outlook(board, board.own, board.other)
        other = _outlook(board, board.other, board.own)
        reach = own[0] | other[0] << _HALF
        return (
            board.first | board.second << _HALF,
            board.third | board.domes << _HALF,
            workers & ~first,
            workers & first & ~second,
            workers & second,
            reach & first & ~second,
            reach & second,
            own[1] | other[1] << _HALF,
            own[2] | other[2] << _HALF,
        )

    def stage_of(self, board: SantoriniBoard) -> int:
        """By the blocks built."""
        lower, upper = board.first | board.second << _HALF, board.third | board.domes << _HALF
        return min(int(count_bits(lower) + count_bits(upper)) >> 3, STAGES - 1)


@with_methods
class OthelloInputs(NamedTuple):
    """Both sides' discs, then the cells where each could play."""

    words: int = 4
    cell_words: int = 4
    side: int = 8

    def planes_of(self, board: OthelloBoard) -> tuple[int, ...]:
        own, other = board.own, board.other
        return own, other, playable(own, other), playable(other, own)

    def stage_of(self, board: OthelloBoard) -> int:
        """By the discs played."""
        return int(count_bits(board.own | board.other) - 1) >> 3


INPUTS: dict[str, Any] = {"santorini": SantoriniInputs(), "othello": OthelloInputs()}


def symmetries(inputs: Any) -> NDArray[np.int64]:
    """Where each input goes under each of the board's eight symmetries."""
    grid = np.arange(inputs.side**2).reshape(inputs.side, inputs.side)
    turned = np.array([np.rot90(g, turns).ravel() for g in (grid, grid.T) for turns in range(4)])
    places = np.tile(np.arange(inputs.words * WORD_BITS), (len(turned), 1))
    for start in range(0, inputs.cell_words * WORD_BITS, max(grid.size, _HALF)):
        places[:, start : start + grid.size] = start + turned
    return places

"""What the network of `nnue` is shown of Santorini, and how `best` searches with it."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from plyground.agents.network_search import BestSearch
from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits, trailing_zeros
from plyground.games.santorini.board import (
    CELLS,
    DISTANCES,
    NEIGHBOURS,
    Site,
    free_cells,
)
from plyground.rules.units import CHANCE_OF_WINNING
from plyground.rules.values import STAGES, WORD_BITS, Level, Meaning, NetworkDesign, Pruning

HALF = WORD_BITS // 2
_WITHIN_TWO = ((DISTANCES <= 2) << np.arange(CELLS)).sum(axis=1)


@inlined
def _outlook(board: Site) -> tuple[int, int, int]:
    """The cells that the mover can step to, and two bits for the plight of each of its workers.

    Each bit is one of 27. The first tells the worker's height, its steps up (0, 1, more) and how
    far the nearest foe is (1, 2, more). The second tells its height, its level steps (0, 1, more)
    and how many of the heights 2 and 3 are free beside it.
    """
    workers, foes = board.own, board.other
    reach = climbing = standing = 0
    while workers:
        cell = trailing_zeros(workers)
        workers &= workers - 1
        steps, beside = board.reach(cell), NEIGHBOURS[cell] & free_cells(board)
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


@inlined
def board_planes(board: Site) -> tuple[int, ...]:
    """Two sets to a word: the four levels; then, for both sides, the workers by their height,
    the cells of level 1 and of level 2 or 3 within reach, and the workers' plights."""
    workers = board.own | board.other << HALF
    first, second = board.first | board.first << HALF, board.second | board.second << HALF
    own, other = _outlook(board), _outlook(board.turned())
    reach = own[0] | other[0] << HALF
    return (
        board.first | board.second << HALF,
        board.third | board.domes << HALF,
        workers & ~first,
        workers & first & ~second,
        workers & second,
        reach & first & ~second,
        reach & second,
        own[1] | other[1] << HALF,
        own[2] | other[2] << HALF,
    )


@inlined
def blocks_built(board: Site) -> int:
    lower, upper = board.first | board.second << HALF, board.third | board.domes << HALF
    return int(count_bits(lower) + count_bits(upper))


@with_methods
class SantoriniInputs(NamedTuple):
    words: int = 9
    cell_words: int = 7
    side: int = 5

    def planes_of(self, board: Site) -> tuple[int, ...]:
        return board_planes(board)

    def stage_of(self, board: Site) -> int:
        return min(blocks_built(board) >> 3, STAGES - 1)


def _chance(score: float) -> tuple[float, str]:
    return 0.5 + 0.5 * math.tanh(0.5 * score), "the chance of winning, at depth {depth}"


NETWORK = NetworkDesign(
    SantoriniInputs(),
    Pruning((0.0, 0.4), (-0.2, 0.5), reduction=0.5),
    levels=(
        Level(0.92, 1.0, 1),
        Level(0.74, 1.0, 1),
        Level(0.5, 1.0, 1),
        Level(0.3, 0.8, 1),
        Level(0.11, 0.6, 1),
        Level(0.0, 0.35, 1),
        Level(0.0, 0.58, 2),
        Level(0.0, 0.2, 2),
    ),
    meaning=Meaning(CHANCE_OF_WINNING, _chance),
)


@dataclass(frozen=True)
class SantoriniBest(BestSearch):
    """The strongest player: a network's search, of a million positions unless a limit is given."""

    SHIPPED: ClassVar = Path(__file__).with_name("weights") / "santorini.safetensors"

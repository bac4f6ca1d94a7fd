"""The rules as kernels see them, whichever way the board is stored.

A `Board` is one uint64. For `BitboardRules` it is the board itself. For `GridRules` it is the
number of a row in a scratch array, which is why every method that makes a board is told the
`slot` to put it in. A board lasts until its slot is used again.
"""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.core.kernel_random import below, fraction

Board = np.uint64
Ranks = NDArray[np.uint8]

MOVES = ("up", "right", "down", "left")
UP, RIGHT, DOWN, LEFT = range(4)
DIRECTIONS = len(MOVES)
ILLEGAL = -1


class Rules(Protocol):
    @property
    def cells(self) -> int: ...

    @property
    def four(self) -> float:
        """The chance that a new tile is a 4."""

    @property
    def target(self) -> int:
        """The tile that ends the game, or one too large to make."""

    def load(self, ranks: Ranks, slot: int) -> Board: ...

    def rank_at(self, board: Board, cell: int) -> int: ...

    def with_rank(self, board: Board, cell: int, rank: int, slot: int) -> Board:
        """The board with one cell changed."""

    def keep(self, board: Board, slot: int) -> Board:
        """The same board, in another slot."""

    def slide(self, board: Board, direction: int, slot: int) -> tuple[Board, int]:
        """The afterstate and the points scored, which are `ILLEGAL` if nothing moves."""

    def empty_count(self, board: Board) -> int: ...

    def next_empty(self, board: Board, cell: int) -> int:
        """The first empty cell at or after `cell`. There must be one."""

    def nth_empty(self, board: Board, count: int) -> int:
        """The empty cell that has `count` others before it. There must be one."""

    def reaches(self, board: Board, rank: int) -> bool:
        """Whether a tile has this rank or a higher one."""

    def key(self, board: Board) -> np.uint64:
        """64 bits that tell boards apart."""

    def ceiling_tiles(self, board: Board) -> int:
        """How many tiles are too large for `slide` to merge correctly."""


@inlined
def spawn(rules: Rules, board: Board, bits: np.uint64, slot: int) -> tuple[Board, int, int]:
    """Add the tile that 64 random bits select. Returns the board, the cell and the rank."""
    cell = rules.nth_empty(board, below(bits, rules.empty_count(board)))
    rank = 2 if fraction(bits) < rules.four else 1
    return rules.with_rank(board, cell, rank, slot), cell, rank


@inlined
def top_rank(rules: Rules, board: Board) -> int:
    top = 0
    for cell in range(rules.cells):
        top = max(top, rules.rank_at(board, cell))
    return top


@inlined
def ranks_present(rules: Rules, board: Board) -> int:
    """Bit k is set if some cell has rank k."""
    present = 0
    for cell in range(rules.cells):
        present |= 1 << rules.rank_at(board, cell)
    return present


@inlined
def tile_of(rank: int) -> int:
    return 1 << rank & ~1


@inlined
def reaches_target(rules: Rules, after: Board, reward: int) -> bool:
    """Whether a move made the target tile. The reward rules most moves out cheaply."""
    return reward >= rules.target and 1 << top_rank(rules, after) >= rules.target

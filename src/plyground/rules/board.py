"""A position of a two-player game, as the general searches see it.

A built-in game's board is a NamedTuple of int64 with these methods, which only kernels may call.
A state's `plain_board()` has the same methods in Python, for the plain copy of a search.
"""

from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import trailing_zeros

MAX_LEGAL_MOVES = 4096
MAX_OUTCOMES = 8192  # Five dice have 7,776.
CALM, CAN_WIN, THREATENED = range(3)
Moves = NDArray[np.int32]


class Board(Protocol):
    """A move is a number that only its board can read. A game is over when it has no moves."""

    def mover(self) -> int:
        """1 when the first player is to move, and -1 for the second. Turns need not alternate."""

    def is_over(self) -> bool:
        """Whether there is no move, which is quicker to tell than how many there are."""

    def move_count(self) -> int: ...

    def nth_move(self, number: int) -> int: ...

    def fill_moves(self, moves: Moves) -> int:
        """Write every move, in the order of `nth_move`, and return how many there are."""

    def after(self, move: int) -> Self: ...

    def result(self) -> int:
        """How a finished game ended for the first player: 0 for a draw, or the margin of a win."""

    def digest(self) -> int:
        """63 well-mixed bits that stand for the position."""

    def promise(self, move: int) -> int:
        """A quick guess at which moves a search should try first. More is sooner."""


class TacticalBoard(Board, Protocol):
    """What the selective search also needs."""

    def urgency(self) -> int:
        """`CAN_WIN` in one move, `THREATENED` with such a win, or `CALM` if neither is known."""

    def fill_defences(self, moves: Moves) -> int:
        """Write the moves that meet every threat, and return how many there are."""


class ChanceBoard(Board, Protocol):
    """A board of a game that may have chance, or only one player, who is then always the mover.

    While it awaits chance it has no moves and is not over.
    """

    def awaits_chance(self) -> bool: ...

    def fill_outcomes(self, outcomes: Moves, chances: NDArray[np.float64]) -> int:
        """Write each outcome and its probability, which is above 0, and return their number.

        An outcome is its place in the state's `outcomes()`. There are at most `MAX_OUTCOMES`.
        """

    def resolved(self, outcome: int) -> Self: ...

    def points(self) -> float:
        """The score so far in a game for one, and 0 in a game for two."""

    def save(self, row: NDArray[Any]) -> None:
        """Write the position into a row, of `board_words` words or else of one object."""

    def restored(self, row: NDArray[Any]) -> Self:
        """The board that was saved in a row, as if it were this one's child."""


@inlined
def fill_bits(bits: int, base: int, moves: Moves, count: int) -> int:
    """After `count` moves, write `base` plus the place of each set bit. Returns the new count."""
    while bits:
        moves[count] = base + trailing_zeros(bits)
        bits &= bits - 1
        count += 1
    return count


@inlined
def take_best(moves: Moves, ranks: NDArray[np.float64], first: int, count: int) -> int:
    """Bring forward the best move from `first` on. Sorting would be wasted on an early cut-off."""
    best = first
    for number in range(first + 1, count):
        if ranks[number] > ranks[best]:
            best = number
    moves[best], moves[first] = moves[first], moves[best]
    ranks[best], ranks[first] = ranks[first], ranks[best]
    return int(moves[first])


@kernel
def survey(board: Board, moves: Moves) -> tuple[int, int, int]:
    """Write the moves. Returns their number, the mover and, if there are none, the result."""
    count = board.fill_moves(moves)
    return count, board.mover(), 0 if count else board.result()


@kernel
def step(board: Board, move: int) -> Any:
    return board.after(move)

"""Othello's rules on bitboards. Sets are int64, so h8 is the sign bit."""

from typing import NamedTuple

import numpy as np

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits, nth_bit
from plyground.core.kernel_random import digest_of
from plyground.games.othello.lines import flipped, playable
from plyground.rules.board import CALM, Moves, fill_bits

CELLS = 64
PASS = 64
CORNERS = 0x8100_0000_0000_0081 - 2**64
QUARTERS = (0x0F0F_0F0F, 0xF0F0_F0F0, 0x0F0F_0F0F << 32, (0xF0F0_F0F0 << 32) - 2**64)
_CORNER_PROMISE, _REPLY_PROMISE = 3, 2


@inlined
def lower(bits: int, places: int) -> int:
    """A shift that does not smear the sign bit."""
    return int(np.int64(np.uint64(bits) >> np.uint64(places)))


@inlined
def final_margin(own: int, other: int) -> int:
    """The disc difference, with the empty cells given to the winner."""
    mine, theirs = count_bits(own), count_bits(other)
    return int(CELLS - 2 * theirs if mine > theirs else 2 * mine - CELLS if mine < theirs else 0)


def empty_cells(board: "OthelloBoard") -> int:
    return (~(board.own | board.other) % (1 << CELLS)).bit_count()


@with_methods
class OthelloBoard(NamedTuple):
    own: int
    other: int
    side: int

    def mover(self) -> int:
        return self.side

    def is_over(self) -> bool:
        return playable(self.own, self.other) == 0 and playable(self.other, self.own) == 0

    def move_count(self) -> int:
        cells = playable(self.own, self.other)
        return int(count_bits(cells)) if cells else 1 if playable(self.other, self.own) else 0

    def nth_move(self, number: int) -> int:
        return nth_bit(playable(self.own, self.other), number)  # With no bit set, that is PASS.

    def fill_moves(self, moves: Moves) -> int:
        cells = playable(self.own, self.other)
        if cells:
            return fill_bits(cells, 0, moves, 0)
        moves[0] = PASS
        return 1 if playable(self.other, self.own) else 0

    def after(self, move: int) -> "OthelloBoard":
        if move == PASS:
            return OthelloBoard(self.other, self.own, -self.side)
        flips = flipped(self.own, self.other, move)
        return OthelloBoard(self.other ^ flips, self.own | flips | 1 << move, -self.side)

    def result(self) -> int:
        return self.side * final_margin(self.own, self.other)

    def digest(self) -> int:
        return digest_of(self.own, self.other)

    def promise(self, move: int) -> int:
        """Corners, and moves that leave few replies."""
        child = self.after(move)
        replies = playable(child.own, child.other)
        corners = count_bits(child.other & CORNERS) - count_bits(replies & CORNERS)
        return int(_CORNER_PROMISE * corners - _REPLY_PROMISE * count_bits(replies))

    def urgency(self) -> int:
        return CALM

    def fill_defences(self, moves: Moves) -> int:
        return self.fill_moves(moves)

"""Santorini with gods on bitboards. A dome has all four levels, whatever Atlas built it on."""

from typing import NamedTuple

from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.intrinsics import trailing_zeros
from plyground.core.kernel_random import digest_of
from plyground.games.santorini.board import (
    ALL,
    CELLS,
    PLACES,
    WINS,
    free_cells,
    height,
    pack_move,
    plain_promise,
)
from plyground.games.santorini.gods import turns
from plyground.games.santorini.gods.powers import (
    APOLLO,
    ATHENA,
    CLIMBED,
    HERMES,
    POWERS,
    find_turns,
    level_region,
    steps_of,
    within_climb,
)
from plyground.games.santorini.gods.turns import Found, Listing, Seeking, pack_turn, unpack_turn
from plyground.rules.board import CALM, CAN_WIN, THREATENED, Moves

UNCHOSEN = len(POWERS)  # In place of a god, until that side has named one.
_NO_TURN = 2**62


@with_methods
class GodsBoard(NamedTuple):
    """The fields of the base game's board, and then the numbers of the two gods."""

    own: int
    other: int
    first: int
    second: int
    third: int
    domes: int
    side: int
    won: int
    own_god: int
    other_god: int

    def mover(self) -> int:
        return self.side

    def is_over(self) -> bool:
        if self.won or not self.own:
            return self.won != 0
        near = within_climb(self, trailing_zeros(self.own))
        return not near & free_cells(self) and self.move_count() == 0

    def move_count(self) -> int:
        return _find(self, Seeking(_NO_TURN))

    def nth_move(self, number: int) -> int:
        return ~_find(self, Seeking(number))

    def fill_moves(self, moves: Moves) -> int:
        return _find(self, Listing(moves))

    def after(self, move: int) -> "GodsBoard":
        kind, origin, target, build, extra, further = unpack_turn(move)
        own, other, god = self.own, self.other, self.own_god
        block = 1 << build & ALL
        more = 0
        if kind == turns.CHOICE:
            god, block = build, 0
        elif origin == PLACES:
            own, block = 1 << target | block, 0
        elif kind == turns.BOTH_MOVE:
            own = 1 << target | 1 << further
        elif kind != turns.STAY:
            own ^= 1 << origin | 1 << target
            if other >> target & 1:
                other ^= 1 << target | 1 << (origin if god == APOLLO else 2 * target - origin)
            if god & ~CLIMBED == ATHENA and block:
                god = ATHENA + CLIMBED * (height(self, target) > height(self, origin))
            if kind == turns.TWO_BUILDS or kind == turns.BUILD_FIRST:
                more = 1 << extra
            elif kind == turns.TWO_BLOCKS:
                more = block
        dome = block if kind == turns.DOME else 0
        once, twice = block | more, block & more
        return GodsBoard(
            other,
            own,
            self.first | once,
            self.second | once & self.first | twice | dome,
            self.third | once & self.second | twice & self.first | dome,
            self.domes | once & self.third | twice & self.second | dome,
            -self.side,
            self.side if build == WINS else 0,
            self.other_god,
            god,
        )

    def result(self) -> int:
        return self.won or -self.side

    def digest(self) -> int:
        odd = self.first ^ self.second ^ self.third ^ self.domes
        workers = self.own | self.other << CELLS | (self.won & 3) << 2 * CELLS
        rest = self.domes | (self.own_god << 5 | self.other_god) << CELLS
        return digest_of(digest_of(workers, odd | self.second << CELLS), rest)

    def promise(self, move: int) -> int:
        _, origin, target, build, _, _ = unpack_turn(move)
        return plain_promise(self, pack_move(origin, target, build))

    def urgency(self) -> int:
        if self.won or not _has_heights_to_win(self):
            return CALM
        return CAN_WIN if self.can_win() else THREATENED if self.turned().can_win() else CALM

    def fill_defences(self, moves: Moves) -> int:
        return _defences(self, moves)

    def can_win(self) -> bool:
        workers = self.own & self.first
        while workers:
            if steps_of(self, trailing_zeros(workers))[1]:
                return True
            workers &= workers - 1
        return False

    def reach(self, cell: int) -> int:
        steps, wins = steps_of(self, cell)
        walks = level_region(self, cell) & ~self.own if self.own_god == HERMES else 0
        return steps | wins | walks

    def turned(self) -> "GodsBoard":
        own, other, first, second, third, domes, side, won, own_god, other_god = self
        return GodsBoard(
            other, own, first, second, third, domes, -side, won, other_god, own_god & ~CLIMBED
        )


@inlined
def _has_heights_to_win(board: GodsBoard) -> bool:
    """Every win steps onto level 3, or down from level 2 or more."""
    return bool(board.third & ~board.domes or (board.own | board.other) & board.second)


@kernel
def _find(board: GodsBoard, found: Found) -> int:
    if board.own:
        return 0 if board.won else find_turns(board, found)
    if board.own_god == UNCHOSEN:
        return found.add_turns(0, pack_turn(turns.CHOICE, 0, 0, 0, 0), (1 << UNCHOSEN) - 1)
    cells, count = free_cells(board), 0
    while cells:
        turn = pack_move(PLACES, trailing_zeros(cells), 0)
        cells &= cells - 1
        count = found.add_turns(count, turn, cells)
    return count


@kernel
def _defences(board: GodsBoard, moves: Moves) -> int:
    kept = 0
    for number in range(find_turns(board, Listing(moves))):
        if not board.after(moves[number]).can_win():
            moves[kept] = moves[number]
            kept += 1
    return kept

"""Santorini's rules on bitboards."""

from typing import NamedTuple, Protocol

import numpy as np

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits, nth_bit, trailing_zeros
from plyground.core.kernel_random import digest_of
from plyground.rules.board import CALM, CAN_WIN, THREATENED, Moves, fill_bits

CELLS = 25
ALL = (1 << CELLS) - 1
WINS, PLACES = 25, 26
CELL_NAMES = [f"{column}{row}" for row in "54321" for column in "ABCDE"]
DISTANCES = np.array(
    [[max(abs(a // 5 - b // 5), abs(a % 5 - b % 5)) for b in range(CELLS)] for a in range(CELLS)]
)
NEIGHBOURS = ((DISTANCES == 1) << np.arange(CELLS)).sum(axis=1)
_WINNING_PROMISE, _LEVEL_PROMISE = 1000, 8


class Site(Protocol):
    """What a board has with gods and without."""

    @property
    def own(self) -> int: ...

    @property
    def other(self) -> int: ...

    @property
    def first(self) -> int: ...

    @property
    def second(self) -> int: ...

    @property
    def third(self) -> int: ...

    @property
    def domes(self) -> int: ...

    def can_win(self) -> bool:
        """Whether the mover has a winning turn."""

    def reach(self, cell: int) -> int:
        """Where the mover's worker on this cell can get to in a turn."""

    def turned(self) -> "Site":
        """The board as the other side would find it, if the mover could pass."""


def cells_of(cells: int) -> list[int]:
    return [cell for cell in range(CELLS) if cells >> cell & 1]


@inlined
def pack_move(origin: int, target: int, build: int) -> int:
    return origin << 10 | target << 5 | build


@inlined
def unpack_move(move: int) -> tuple[int, int, int]:
    return move >> 10, move >> 5 & 31, move & 31


@inlined
def height(board: Site, cell: int) -> int:
    return (board.first >> cell & 1) + (board.second >> cell & 1) + (board.third >> cell & 1)


@inlined
def free_cells(board: Site) -> int:
    return ALL & ~(board.own | board.other | board.domes)


@inlined
def steps_from(board: Site, cell: int) -> int:
    """Where a worker on this cell may move."""
    on_first, on_second = board.first >> cell & 1, board.second >> cell & 1
    too_high = 0 if on_second else board.third if on_first else board.second
    return int(NEIGHBOURS[cell] & free_cells(board) & ~too_high)


@inlined
def winning_cells(board: Site, workers: int) -> int:
    """The free cells of level 3 beside those of `workers` that stand on level 2."""
    climbers, near = workers & board.second & ~board.third, 0
    while climbers:
        near |= NEIGHBOURS[trailing_zeros(climbers)]
        climbers &= climbers - 1
    return near & board.third & free_cells(board)


@inlined
def _builds(board: Site, origin: int, target: int) -> int:
    """What may follow a step, as a set: cells, or WINS alone. The cell just left is always one."""
    if (board.third >> target & ~board.third >> origin) & 1:
        return 1 << WINS
    return int(NEIGHBOURS[target] & (free_cells(board) | 1 << origin))


@inlined
def plain_promise(board: Site, move: int) -> int:
    """Wins, then domes that stop a win, then climbs."""
    origin, target, build = unpack_move(move)
    if build == WINS:
        return _WINNING_PROMISE
    if origin == PLACES:
        return int(-DISTANCES[target, CELLS // 2] - DISTANCES[build, CELLS // 2])
    stops = winning_cells(board, board.other) >> build & 1
    rise = height(board, target) - height(board, origin)
    return int(_LEVEL_PROMISE * (8 * stops + rise) - DISTANCES[target, CELLS // 2])


@with_methods
class SantoriniBoard(NamedTuple):
    """`won` is the `side` that has climbed to level 3, or 0."""

    own: int
    other: int
    first: int
    second: int
    third: int
    domes: int
    side: int
    won: int

    def mover(self) -> int:
        return self.side

    def is_over(self) -> bool:
        if self.won or not self.own:
            return self.won != 0
        one, two = trailing_zeros(self.own), trailing_zeros(self.own & self.own - 1)
        return steps_from(self, one) == 0 and steps_from(self, two) == 0

    def move_count(self) -> int:
        if not self.own:
            free = count_bits(free_cells(self))
            return int(free * (free - 1) >> 1)
        workers, count = 0 if self.won else self.own, 0
        while workers:
            origin = trailing_zeros(workers)
            workers &= workers - 1
            targets = steps_from(self, origin)
            while targets:
                count += count_bits(_builds(self, origin, trailing_zeros(targets)))
                targets &= targets - 1
        return count

    def nth_move(self, number: int) -> int:
        workers = self.own or 1 << PLACES
        while workers:
            origin = trailing_zeros(workers)
            workers &= workers - 1
            targets = steps_from(self, origin) if self.own else free_cells(self)
            while targets:
                target = trailing_zeros(targets)
                targets &= targets - 1
                builds = _builds(self, origin, target) if self.own else targets
                if number < count_bits(builds):
                    return pack_move(origin, target, nth_bit(builds, number))
                number -= count_bits(builds)
        return 0

    def fill_moves(self, moves: Moves) -> int:
        workers, count = 0 if self.won else self.own or 1 << PLACES, 0
        while workers:
            origin = trailing_zeros(workers)
            workers &= workers - 1
            targets = steps_from(self, origin) if self.own else free_cells(self)
            while targets:
                target = trailing_zeros(targets)
                targets &= targets - 1
                builds = _builds(self, origin, target) if self.own else targets
                count = fill_bits(builds, pack_move(origin, target, 0), moves, count)
        return count

    def after(self, move: int) -> "SantoriniBoard":
        origin, target, build = unpack_move(move)
        moved, block = self.own ^ 1 << origin ^ 1 << target, 1 << build & ALL
        if origin == PLACES:
            moved, block = 1 << target | block, 0
        return SantoriniBoard(
            self.other,
            moved,
            self.first | block,
            self.second | block & self.first,
            self.third | block & self.second,
            self.domes | block & self.third,
            -self.side,
            self.side if build == WINS else 0,
        )

    def result(self) -> int:
        return self.won or -self.side

    def digest(self) -> int:
        odd = self.first ^ self.second ^ self.third ^ self.domes
        workers = self.own | self.other << CELLS | (self.won & 3) << 2 * CELLS
        return digest_of(digest_of(workers, odd | self.second << CELLS), self.domes)

    def promise(self, move: int) -> int:
        return plain_promise(self, move)

    def urgency(self) -> int:
        if self.won or not (self.own | self.other) & self.second:
            return CALM
        if winning_cells(self, self.own):
            return CAN_WIN
        return THREATENED if winning_cells(self, self.other) else CALM

    def fill_defences(self, moves: Moves) -> int:
        """A dome meets a threat. So does a worker, but only one on level 3 can step there."""
        threats, workers, count = winning_cells(self, self.other), self.own, 0
        while workers:
            origin = trailing_zeros(workers)
            workers &= workers - 1
            targets = steps_from(self, origin)
            while targets:
                target = trailing_zeros(targets)
                targets &= targets - 1
                left = threats & ~(1 << target)
                if not left & left - 1:
                    builds = _builds(self, origin, target) & (left or ALL)
                    count = fill_bits(builds, pack_move(origin, target, 0), moves, count)
        return count

    def can_win(self) -> bool:
        return winning_cells(self, self.own) != 0

    def reach(self, cell: int) -> int:
        return steps_from(self, cell)

    def turned(self) -> "SantoriniBoard":
        own, other, first, second, third, domes, side, won = self
        return SantoriniBoard(other, own, first, second, third, domes, -side, won)

"""A whole turn as one number, and its name.

The low 15 bits are a move of the base game: from, to and build. Two more cells of five bits follow,
and then the kind of turn, so that a plain turn has its number in the base game.

    B3>B4^A3        PLAIN, also for Artemis's two steps and for one of Hermes's workers
    B3<>B4^A3       SWAP            B3>>B4^A3           PUSH
    B3>B4^A3X       DOME            B3>B4^A3^A4         TWO_BUILDS
    B3>B4^^A3       TWO_BLOCKS      B3^A2>B4^A3         BUILD_FIRST
    ^A3             STAY            B3>B4+D3>E1^A3      BOTH_MOVE
    apollo          CHOICE, with the god in place of the build

A win is plain, as in B3>B4#, however it is made. No name has brackets, which in PGN
hold a variation.
"""

from typing import NamedTuple

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits, nth_bit
from plyground.games.santorini.board import CELL_NAMES, pack_move
from plyground.rules.board import Moves, fill_bits

PLAIN, SWAP, PUSH, DOME, TWO_BUILDS, TWO_BLOCKS, BUILD_FIRST, STAY, BOTH_MOVE, CHOICE = range(10)
_FORMS = {
    SWAP: "{origin}<>{target}^{build}",
    PUSH: "{origin}>>{target}^{build}",
    DOME: "{origin}>{target}^{build}X",
    TWO_BUILDS: "{origin}>{target}^{extra}^{build}",
    TWO_BLOCKS: "{origin}>{target}^^{build}",
    BUILD_FIRST: "{origin}^{extra}>{target}^{build}",
    STAY: "^{build}",
    BOTH_MOVE: "{origin}>{target}+{extra}>{further}^{build}",
}


@inlined
def pack_turn(kind: int, origin: int, target: int, extra: int, further: int) -> int:
    """All but the last build, which is added to it."""
    return kind << 25 | further << 20 | extra << 15 | pack_move(origin, target, 0)


@inlined
def unpack_turn(turn: int) -> tuple[int, int, int, int, int, int]:
    """Its kind, from, to and build, and the two more cells."""
    return turn >> 25, turn >> 10 & 31, turn >> 5 & 31, turn & 31, turn >> 15 & 31, turn >> 20 & 31


def power_turn_name(turn: int) -> str:
    """Of a turn that is neither plain nor a choice."""
    kind, *cells = unpack_turn(turn)
    origin, target, build, extra, further = (CELL_NAMES[cell] for cell in cells)
    return _FORMS[kind].format(
        origin=origin, target=target, build=build, extra=extra, further=further
    )


@with_methods
class Listing(NamedTuple):
    """Turns are written down as they are found."""

    moves: Moves

    def add_turns(self, count: int, turn: int, builds: int) -> int:
        """After `count` others, `turn` with each of the `builds`. Returns the new count."""
        return fill_bits(builds, turn, self.moves, count)


@with_methods
class Seeking(NamedTuple):
    """Turns are only counted. Once the one of this `number` is found, the count is `~turn`."""

    number: int

    def add_turns(self, count: int, turn: int, builds: int) -> int:
        if count < 0:
            return count
        if self.number < count + count_bits(builds):
            return ~(turn + nth_bit(builds, self.number - count))
        return int(count + count_bits(builds))


Found = Listing | Seeking

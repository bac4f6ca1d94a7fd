"""Asking the endgame tables about a board: which one fits it, and which moves that one allows."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.intrinsics import count_bits
from plyground.games.g2048.endgames.formations import (
    CERTAIN,
    NO_POSE,
    UNKNOWN,
    EndgameTable,
    Formation,
    Numbering,
    Pose,
    chance_of_move,
    pattern_of,
    walled,
)
from plyground.games.g2048.rules.bitboard import CELLS, SYMMETRIES, turned
from plyground.games.g2048.rules.kernel_rules import (
    DIRECTIONS,
    ILLEGAL,
    Board,
    Rules,
    ranks_present,
)

ANY_MOVE: int = 2**DIRECTIONS - 1
NO_TABLE = -1
# With seven tiles held, the only move left often slides one, and the game is far from lost:
#     1 2 3 4      1 2 3 .      . 2 3 4
#     . 5 6 7      5 6 7 4      1 5 6 7
#     . . . *      . . * .      . . . *
# These poses raise the mean chance from 68% to 82%. With six held, another pose gains nothing.
_SLID = (
    Pose((0, 1, 2, 3, 5, 6, 7), goal=11),
    Pose((0, 1, 2, 7, 4, 5, 6), goal=10),
    Pose((4, 1, 2, 3, 5, 6, 7), goal=11),
)
# The first that fits a board is asked. Below its chance here, it is better to give up the
# formation and let the search move a large tile. Holding six for a 512 would add about one point
# of survival, for 3.5 GB. After any change here, prune the shipped tables again.
LEAST_CHANCES = {Formation(7, 256, _SLID): 0.15, Formation(6, 256): 0.4, Formation(6, 128): 0.8}
FORMATIONS = tuple(LEAST_CHANCES)
# Below this best chance, a move that a pruned table lacks is often better, so it is allowed too.
_NEARLY_CERTAIN = 0.95 * CERTAIN
_LOWEST_RANK = min(formation.tile for formation in FORMATIONS).bit_length() - 1
_FEWEST_HELD = min(formation.held for formation in FORMATIONS)


class EndgameAdviser(Protocol):
    def allowed(self, rules: Rules, board: Board) -> int:
        """A bit for each direction that may be played. One is legal, if any move is."""


@with_methods
class NoAdviser(NamedTuple):
    moves: int = ANY_MOVE

    def allowed(self, rules: Rules, board: Board) -> int:
        return self.moves


@with_methods
class Endgames(NamedTuple):
    """An adviser for one thread, on the bitboard. It allows the moves with the best chance."""

    tables: tuple[EndgameTable, ...]
    least_chances: NDArray[np.float64]
    asked: NDArray[np.int64]  # The table that gave the last advice, the symmetry and the pose.
    chances: NDArray[np.int64]  # Of each direction, by that table.

    def allowed(self, rules: Rules, board: Board) -> int:
        self.asked[0] = NO_TABLE
        if count_bits(np.uint64(ranks_present(rules, board) >> _LOWEST_RANK)) < _FEWEST_HELD:
            return ANY_MOVE
        return _ask(self, rules, board)


def endgames(tables: Sequence[EndgameTable]) -> Endgames:
    """`tables` are those of `FORMATIONS`."""
    least = np.array([CERTAIN * chance for chance in LEAST_CHANCES.values()])
    return Endgames(tuple(tables), least, np.zeros(3, np.int64), np.zeros(DIRECTIONS, np.int64))


@kernel
def _ask(adviser: Endgames, rules: Rules, board: Board) -> int:
    for number in range(len(adviser.tables)):
        table = adviser.tables[number]
        symmetry, pose = _fit(rules, table.numbering, board)
        if pose == NO_POSE:
            continue
        shown = with_stand_ins(table.numbering, board, symmetry, pose)
        best, allowed, lacking = UNKNOWN, 0, 0
        for direction in range(DIRECTIONS):
            after, reward = rules.slide(shown, direction, 0)
            chance = UNKNOWN
            if reward != ILLEGAL:
                chance = chance_of_move(table, turned(shown, symmetry), turned(after, symmetry))
                lacking |= (chance == UNKNOWN) << direction
            adviser.chances[direction] = chance
            if chance >= best:
                best, allowed = chance, allowed * (chance == best) | 1 << direction
        if best < adviser.least_chances[number]:
            break
        adviser.asked[0], adviser.asked[1], adviser.asked[2] = number, symmetry, pose
        return allowed | lacking * (best < _NEARLY_CERTAIN)
    return ANY_MOVE


@inlined
def with_stand_ins(numbering: Numbering, board: Board, symmetry: int, pose: int) -> Board:
    """The board as it lies, with the table's stand-ins for its held tiles."""
    image = walled(numbering, pose, pattern_of(numbering, pose, turned(board, symmetry)))
    return turned(turned(image, symmetry & 4), symmetry & 3)


@inlined
def _fit(rules: Rules, numbering: Numbering, board: Board) -> tuple[int, int]:
    """The symmetry that shows the formation, and its pose there, which is `NO_POSE` if none does.

    The held tiles must all differ, or they could merge, and the last must be the smallest.
    """
    large = ranks_present(rules, board) >> numbering.rank
    if count_bits(np.uint64(large)) != numbering.held:
        return 0, NO_POSE
    cells = np.uint64(0)
    for cell in range(CELLS):
        is_large = rules.rank_at(board, cell) >= numbering.rank
        cells |= np.uint64(15 * is_large) << np.uint64(4 * cell)
    for symmetry in range(SYMMETRIES):
        for pose in range(len(numbering.poses)):
            place = numbering.poses[pose]
            if turned(cells, symmetry) == place["mask"]:
                last = int(np.int64(turned(board, symmetry) >> place["last"])) & 15
                if 1 << last == (large & -large) << numbering.rank:
                    return symmetry, pose
    return 0, NO_POSE

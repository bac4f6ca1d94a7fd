"""Asking the endgame tables about a board: which one fits it, and which moves that one allows."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.intrinsics import count_bits
from plyground.games.g2048.bitboard import CELLS, SYMMETRIES, turned
from plyground.games.g2048.rules import DIRECTIONS, ILLEGAL, Board, Rules, ranks_present
from plyground.values.formations import (
    CERTAIN,
    UNKNOWN,
    Formation,
    Numbering,
    Table,
    chance_of_move,
)

ANY_MOVE: int = 2**DIRECTIONS - 1
NO_TABLE = -1
# The first that fits a board is asked. Below its chance here, it is better to give up the
# formation and let the search move a large tile.
LEAST_CHANCES = {Formation(7, 256): 0.15, Formation(6, 256): 0.4, Formation(6, 128): 0.8}
FORMATIONS = tuple(LEAST_CHANCES)
_LOWEST_RANK = min(formation.tile for formation in FORMATIONS).bit_length() - 1
_FEWEST_HELD = min(formation.held for formation in FORMATIONS)


class Adviser(Protocol):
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

    tables: tuple[Table, ...]
    least_chances: NDArray[np.float64]
    asked: NDArray[np.int64]  # The table that gave the last advice, and the board's symmetry.
    chances: NDArray[np.int64]  # Of each direction, by that table.

    def allowed(self, rules: Rules, board: Board) -> int:
        self.asked[0] = NO_TABLE
        if count_bits(np.uint64(ranks_present(rules, board) >> _LOWEST_RANK)) < _FEWEST_HELD:
            return ANY_MOVE
        return _ask(self, rules, board)


def endgames(tables: Sequence[Table]) -> Endgames:
    """`tables` are those of `FORMATIONS`."""
    least = np.array([CERTAIN * chance for chance in LEAST_CHANCES.values()])
    return Endgames(tuple(tables), least, np.zeros(2, np.int64), np.zeros(DIRECTIONS, np.int64))


@kernel
def _ask(adviser: Endgames, rules: Rules, board: Board) -> int:
    for number in range(len(adviser.tables)):
        table = adviser.tables[number]
        symmetry = fitting_symmetry(rules, table.numbering, board)
        if symmetry == SYMMETRIES:
            continue
        best, allowed = UNKNOWN, 0
        for direction in range(DIRECTIONS):
            after, reward = rules.slide(board, direction, 0)
            chance = UNKNOWN
            if reward != ILLEGAL:
                chance = chance_of_move(table, turned(board, symmetry), turned(after, symmetry))
            adviser.chances[direction] = chance
            if chance >= best:
                best, allowed = chance, allowed * (chance == best) | 1 << direction
        if best < adviser.least_chances[number]:
            break
        adviser.asked[0], adviser.asked[1] = number, symmetry
        return allowed
    return ANY_MOVE


@inlined
def fitting_symmetry(rules: Rules, numbering: Numbering, board: Board) -> int:
    """The symmetry that shows the formation, or `SYMMETRIES` if none does.

    The held tiles must all differ, or they could merge, and the last must be the smallest.
    """
    large = ranks_present(rules, board) >> numbering.rank
    if count_bits(np.uint64(large)) != numbering.held:
        return SYMMETRIES
    for symmetry in range(SYMMETRIES):
        image = turned(board, symmetry)
        fits = 1 << rules.rank_at(image, numbering.held - 1) == (large & -large) << numbering.rank
        for cell in range(CELLS):
            fits = fits and (rules.rank_at(image, cell) >= numbering.rank) == (
                cell < numbering.held
            )
        if fits:
            return symmetry
    return SYMMETRIES

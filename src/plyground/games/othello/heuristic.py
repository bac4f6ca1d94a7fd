"""The classic Othello heuristic: which cells each side holds, and how many moves it has."""

from typing import NamedTuple

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits
from plyground.games.othello.board import CORNERS, OthelloBoard, lower
from plyground.games.othello.lines import INNER_COLUMNS, playable

_INNER_ROWS = 0x00FF_FFFF_FFFF_FF00
_NOT_FIRST_COLUMN, _NOT_LAST_COLUMN = ~0x0101_0101_0101_0101, 0x7F7F_7F7F_7F7F_7F7F
_EDGES = ~(INNER_COLUMNS & _INNER_ROWS) & ~CORNERS
_CORNER, _DIAGONAL_TO_OPEN_CORNER, _BESIDE_OPEN_CORNER, _EDGE = 80, -35, -15, 3
_LATE_EMPTY_CELLS = 12


@with_methods
class CellsAndMobility(NamedTuple):
    """The weights of a legal move, of an empty cell beside the rival, and of a disc at the end."""

    move_weight: float = 8.0
    frontier_weight: float = 3.0
    disc_weight: float = 1.0

    def appraise(self, board: OthelloBoard) -> float:
        own, other = board.own, board.other
        empty = ~(own | other)
        moves = count_bits(playable(own, other)) - count_bits(playable(other, own))
        frontier = count_bits(around(other) & empty) - count_bits(around(own) & empty)
        discs = max(0, _LATE_EMPTY_CELLS - count_bits(empty)) * _lead(board, -1)
        mobility = self.move_weight * moves + self.frontier_weight * frontier
        return float(_cells(board, empty) + mobility + self.disc_weight * discs)


@inlined
def _lead(board: OthelloBoard, cells: int) -> int:
    return int(count_bits(board.own & cells) - count_bits(board.other & cells))


@inlined
def around(cells: int) -> int:
    """The cells and their neighbours."""
    row = cells | (cells & _NOT_LAST_COLUMN) << 1 | lower(cells & _NOT_FIRST_COLUMN, 1)
    return row | row << 8 | lower(row, 8)


@inlined
def _cells(board: OthelloBoard, empty: int) -> int:
    """The neighbours of a corner give it away only while it is empty."""
    risky = around(empty & CORNERS)
    worth = _CORNER * _lead(board, CORNERS) + _EDGE * _lead(board, _EDGES & ~risky)
    worth += _BESIDE_OPEN_CORNER * _lead(board, risky & _EDGES)
    return worth + _DIAGONAL_TO_OPEN_CORNER * _lead(board, risky & ~_EDGES)


@inlined
def stable_discs(own: int, other: int) -> int:
    """Discs of `own` that can never be flipped: most of them, and no others.

    Along each of its four lines such a disc has a full line, the rim, or another of them beside it.
    """
    empty, sides = ~(own | other), ~INNER_COLUMNS
    rim = sides | ~_INNER_ROWS
    across, down = _full_lines(empty, 1) | sides, _full_lines(empty, 8) | ~_INNER_ROWS
    rising, falling = _full_lines(empty, 7) | rim, _full_lines(empty, 9) | rim
    stable, before = 0, -1
    while stable != before:
        straight = (across | _beside(stable, 1)) & (down | _beside(stable, 8))
        slanted = (rising | _beside(stable, 7)) & (falling | _beside(stable, 9))
        stable, before = own & straight & slanted, stable
    return stable


@inlined
def _beside(cells: int, step: int) -> int:
    """It wraps around the rim, where it does not matter."""
    return cells << step | lower(cells, step)


@inlined
def _full_lines(empty: int, step: int) -> int:
    """The cells whose line in this direction has no empty cell."""
    # The cells from which a step up, or down, stays in its line.
    up = -1 if step == 8 else _NOT_FIRST_COLUMN if step == 7 else _NOT_LAST_COLUMN
    down = -1 if step == 8 else _NOT_LAST_COLUMN if step == 7 else _NOT_FIRST_COLUMN
    for _ in range(7):
        empty |= (empty & up) << step | lower(empty & down, step)
    return ~empty

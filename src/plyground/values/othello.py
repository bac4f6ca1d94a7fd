"""The classic Othello heuristic: which cells each side holds, and how many moves it has."""

from typing import NamedTuple

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits
from plyground.games.othello.board import CORNERS, INNER_COLUMNS, OthelloBoard, lower, playable

_INNER_ROWS = 0x00FF_FFFF_FFFF_FF00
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
        frontier = count_bits(_around(other) & empty) - count_bits(_around(own) & empty)
        discs = max(0, _LATE_EMPTY_CELLS - count_bits(empty)) * _lead(board, -1)
        mobility = self.move_weight * moves + self.frontier_weight * frontier
        return float(_cells(board, empty) + mobility + self.disc_weight * discs)


@inlined
def _lead(board: OthelloBoard, cells: int) -> int:
    return int(count_bits(board.own & cells) - count_bits(board.other & cells))


@inlined
def _around(cells: int) -> int:
    """The cells and their neighbours."""
    rightward, leftward = (
        (cells & 0x7F7F_7F7F_7F7F_7F7F) << 1,
        lower(cells, 1) & 0x7F7F_7F7F_7F7F_7F7F,
    )
    row = cells | rightward | leftward
    return row | row << 8 | lower(row, 8)


@inlined
def _cells(board: OthelloBoard, empty: int) -> int:
    """The neighbours of a corner give it away only while it is empty."""
    risky = _around(empty & CORNERS)
    worth = _CORNER * _lead(board, CORNERS) + _EDGE * _lead(board, _EDGES & ~risky)
    worth += _BESIDE_OPEN_CORNER * _lead(board, risky & _EDGES)
    return worth + _DIAGONAL_TO_OPEN_CORNER * _lead(board, risky & ~_EDGES)

"""Tic-tac-toe's board, states and notation."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.core.errors import PositionError
from plyground.core.intrinsics import count_bits, nth_bit
from plyground.core.kernel_random import digest_of
from plyground.rules import reading
from plyground.rules.board import Moves, fill_bits
from plyground.rules.two_player import BuiltinGame, BuiltinState, piece_planes

_ALL = 0o777
_LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
_HAS_LINE = np.array([any(marks & line == line for line in _LINES) for marks in range(_ALL + 1)])
_LINES_THROUGH = np.array([3, 2, 3, 2, 4, 2, 3, 2, 3])
_NAMES = [f"{column}{row}" for row in "123" for column in "abc"]
_SYMBOLS = {"x": 1, "o": 2, ".": 0, "-": 0, "_": 0}
_is_title = reading.title_test(r"\b[a-c][1-3]\b", "".join(_SYMBOLS))


@with_methods
class TicTacToeBoard(NamedTuple):
    crosses: int
    noughts: int

    def mover(self) -> int:
        return int(1 - 2 * (count_bits(self.crosses | self.noughts) & 1))

    def is_over(self) -> bool:
        return _open_cells(self) == 0

    def move_count(self) -> int:
        return int(count_bits(_open_cells(self)))

    def nth_move(self, number: int) -> int:
        return nth_bit(_open_cells(self), number)

    def fill_moves(self, moves: Moves) -> int:
        return fill_bits(_open_cells(self), 0, moves, 0)

    def after(self, move: int) -> "TicTacToeBoard":
        if self.mover() > 0:
            return TicTacToeBoard(self.crosses | 1 << move, self.noughts)
        return TicTacToeBoard(self.crosses, self.noughts | 1 << move)

    def result(self) -> int:
        return 1 if _HAS_LINE[self.crosses] else -1 if _HAS_LINE[self.noughts] else 0

    def digest(self) -> int:
        return digest_of(self.crosses, self.noughts)

    def promise(self, move: int) -> int:
        return int(_LINES_THROUGH[move])


@inlined
def _open_cells(board: TicTacToeBoard) -> int:
    return 0 if board.result() else _ALL & ~(board.crosses | board.noughts)


class TicTacToeState(BuiltinState):
    def __str__(self) -> str:
        return "/".join("".join(".xo"[cell] for cell in row) for row in self.rows)

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """The player in each cell, or 0, top row first."""
        crosses, noughts = self.board
        cells = [(crosses >> cell & 1) + 2 * (noughts >> cell & 1) for cell in range(9)]
        return tuple(tuple(cells[first : first + 3]) for first in (0, 3, 6))

    @property
    def end_reason(self) -> str:
        if self.winner is None:
            return "The board is full, with no three in a row." if self.over else ""
        line = next(line for line in _LINES if self.board[self.winner - 1] & line == line)
        cells = [name for cell, name in enumerate(_NAMES) if line >> cell & 1]
        return "Three in a row: {}, {} and {}.".format(*cells)

    def observation(self, player: int) -> NDArray[np.int8]:
        return piece_planes(self.rows, player)

    def _cells(self) -> list[list[tuple[str, str]]]:
        return [[(" XO"[player], "#f3ecdf") for player in row] for row in self.rows]

    def some_history(self) -> list[int]:
        """The codes of moves that lead here."""
        cells = [player for row in self.rows for player in row]
        marks = ([cell for cell, owner in enumerate(cells) if owner == player] for player in (1, 2))
        return [cell for turn in itertools.zip_longest(*marks) for cell in turn if cell is not None]

    def diagram(self) -> str:
        return reading.draw_grid(str(self).split("/"), "123", "abc")

    def objection(self, move: str) -> str:
        taken = self.spell(move) in _NAMES
        return "that cell is taken" if taken else "a move is a cell, from a1 to c3"


@dataclass(frozen=True)
class TicTacToe(BuiltinGame):
    """Three in a row on a 3x3 board."""

    move_codes: ClassVar = 9
    most_moves: ClassVar = 9
    longest_game: ClassVar = 9
    move_pattern: ClassVar = r"[a-z]\d"
    opening_moves = 1  # A second random move may already lose by force.
    player_names = ("X", "O")
    is_title: ClassVar = _is_title

    def start(self) -> TicTacToeState:
        return TicTacToeState(self, TicTacToeBoard(0, 0))

    def move_name(self, move: int) -> str:
        return _NAMES[move]

    def read(self, lines: Sequence[str]) -> TicTacToeState:
        if re.search(r"[a-z]\d", lines[0], re.IGNORECASE) and not re.search("[xoXO]", lines[0]):
            state: TicTacToeState = self.follow(self.split_moves(lines))
            return state
        cells = reading.read_grid(lines, 3, _SYMBOLS)
        crosses, noughts = (
            sum(1 << place for place, cell in enumerate(cells) if cell == player)
            for player in (1, 2)
        )
        _check_reachable(crosses, noughts)
        return TicTacToeState(self, TicTacToeBoard(crosses, noughts))


def _check_reachable(crosses: int, noughts: int) -> None:
    lead = crosses.bit_count() - noughts.bit_count()
    if lead not in (0, 1):
        raise PositionError(
            f"X has {crosses.bit_count()} marks and O has {noughts.bit_count()}, which cannot be: "
            "X moves first, and they take turns."
        )
    if _HAS_LINE[crosses] and _HAS_LINE[noughts]:
        raise PositionError("Both X and O have three in a row, but the first line ends the game.")
    if _HAS_LINE[noughts if lead else crosses]:
        winner, other = "OX" if lead else "XO"
        raise PositionError(f"{other} has moved after {winner} won, which cannot be.")


def movers_marks_first(boards: NDArray[np.int64], movers: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.where(movers[:, None] == 1, boards, boards[:, ::-1])

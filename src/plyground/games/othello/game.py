"""Othello's states and notation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import IllegalMoveError, PositionError, SpecError
from plyground.games.othello import notation
from plyground.games.othello.board import CELLS, OthelloBoard
from plyground.rules import reading
from plyground.rules.two_player import BuiltinGame, BuiltinState, piece_planes

_NAMES = [*(f"{column}{row}" for row in "12345678" for column in "abcdefgh"), "pass"]
_PASSES = ("pass", "pa", "ps")
_CENTRE = (27, 28, 35, 36)


@dataclass(frozen=True, repr=False)
class OthelloState(BuiltinState):
    """`history` is the moves from the start, if they are known. Outside engines need them."""

    history: tuple[str, ...] | None = field(default=None, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return OthelloState, (self.game, self.board, self.history)

    def __str__(self) -> str:
        cells = "".join("-XO"[cell] for row in self.rows for cell in row)
        return f"{cells} {'X' if self.board.side > 0 else 'O'}"

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """The player in each cell, or 0, row 1 first."""
        black, white = self._discs
        cells = [(black >> cell & 1) + 2 * (white >> cell & 1) for cell in range(CELLS)]
        return tuple(tuple(cells[first : first + 8]) for first in range(0, CELLS, 8))

    @property
    def score(self) -> tuple[int, int]:
        """Black's and White's discs. At the end, empty cells go to the winner or are split."""
        black, white = ((discs % 2**CELLS).bit_count() for discs in self._discs)
        if not self.over:
            return black, white
        black = {1: CELLS - white, 2: black, None: CELLS // 2}[self.winner]
        return black, CELLS - black

    @property
    def end_reason(self) -> str:
        if not self.over:
            return ""
        fewer, more = sorted((discs % 2**CELLS).bit_count() for discs in self._discs)
        count = f"{more} discs to {fewer}" if self.winner else f"{more} discs each"
        if not (empty := CELLS - more - fewer):
            return f"The board is full, with {count}."
        cells = f"{empty} empty cells, which count" if empty > 1 else "1 empty cell, which counts"
        whose = "for the winner" if self.winner else "half for each side"
        return f"Neither side can move: {count}, and {cells} {whose}."

    def observation(self, player: int) -> NDArray[np.int8]:
        return piece_planes(self.rows, player)

    def _cells(self) -> list[list[tuple[str, str]]]:
        discs = "", "\N{MEDIUM BLACK CIRCLE}", "\N{MEDIUM WHITE CIRCLE}"
        return [[(discs[player], "#7fc48f") for player in row] for row in self.rows]

    def history_codes(self) -> list[int]:
        """For a program that can only be told moves. Raises `SpecError` if they are not known."""
        if self.history is None:
            raise SpecError("That agent cannot set up a board. Give the position as its moves.")
        return list(map(_NAMES.index, self.history))

    def fen(self) -> str:
        return notation.fen_of(self.rows, 1 if self.board.side > 0 else 2)

    def diagram(self) -> str:
        rows = [[".XO"[cell] for cell in row] for row in self.rows]
        return reading.draw_grid(rows, "12345678", "abcdefgh")

    def spell(self, move: object) -> object:
        spelled = super().spell(move)
        return "pass" if isinstance(spelled, str) and spelled in _PASSES else spelled

    def objection(self, move: str) -> str:
        name = self.spell(move)
        if name not in _NAMES:
            return "a move is a cell, from a1 to h8, or pass"
        if name == "pass":
            return "a side that has a move cannot pass"
        if self.legal_moves == ("pass",):
            return "no move would flip a disc, so you must pass"
        row, column = divmod(_NAMES.index(str(name)), 8)
        return "that cell is taken" if self.rows[row][column] else "it would flip no disc"

    def _after(self, move: str) -> "OthelloState":
        history = None if self.history is None else (*self.history, move)
        return OthelloState(self.game, super()._after(move).board, history)

    @property
    def _discs(self) -> tuple[int, int]:
        own, other, side = self.board
        return (own, other) if side > 0 else (other, own)


@dataclass(frozen=True)
class Othello(BuiltinGame):
    """Outflank and flip discs on an 8x8 board. Also called Reversi."""

    forced_pass: ClassVar = "pass"
    move_codes: ClassVar = len(_NAMES)
    most_moves: ClassVar = CELLS
    longest_game: ClassVar = 2 * CELLS
    move_pattern: ClassVar = r"[a-z]\d|pass|pa|ps"
    opening_moves = 6
    player_names = ("Black (X)", "White (O)")
    is_title: ClassVar = notation.is_title

    def start(self) -> OthelloState:
        return OthelloState(self, OthelloBoard(1 << 28 | 1 << 35, 1 << 27 | 1 << 36, 1), ())

    def move_name(self, move: int) -> str:
        return _NAMES[move]

    def read(self, lines: Sequence[str]) -> OthelloState:
        if notation.is_transcript(lines[0]):
            state: OthelloState = self.follow(self.split_moves(lines))
            return state
        cells, mover, moves = notation.read_position(lines)
        _check_reachable(cells)
        own, other = (_discs(cells, player) for player in ((2, 1) if mover == 2 else (1, 2)))
        state = OthelloState(self, OthelloBoard(own, other, -1 if mover == 2 else 1))
        if mover is None and not state.over:
            raise PositionError("The game is said to be over, but a side has a move.")
        reached: OthelloState = self.follow(self.split_moves(moves), state)
        return reached

    def play_written(self, state: Any, move: str) -> Any:
        """Transcripts may leave passes out."""
        passes = state.spell(move) == "pass"
        if passes and state.legal_moves and "pass" not in state.legal_moves:
            raise IllegalMoveError(
                f"{self.player_names[state.to_move - 1]} has a move, and cannot pass."
            )
        if state.legal_moves == ("pass",) and not passes:
            state = state.play("pass")
        return state.play(move)


def _discs(cells: Sequence[int], player: int) -> int:
    bits = sum(1 << place for place, cell in enumerate(cells) if cell == player)
    return bits - (bits >> 63 << 64)


def _check_reachable(cells: Sequence[int]) -> None:
    if empty := [cell for cell in _CENTRE if not cells[cell]]:
        raise PositionError(f"{_NAMES[empty[0]]} is empty, but the four centre cells never are.")
    apart = {cell for cell in range(CELLS) if cells[cell]} - set(_CENTRE)
    reached = list(_CENTRE)
    for cell in reached:
        near = {c for c in apart if abs(c // 8 - cell // 8) <= 1 and abs(c % 8 - cell % 8) <= 1}
        apart -= near
        reached += near
    if apart:
        raise PositionError(
            f"The disc on {_NAMES[min(apart)]} is cut off from the centre, "
            "but every disc is played beside another."
        )

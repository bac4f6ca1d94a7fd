"""Any game that the general searches can play: one step at a time, with nothing hidden.

It has one player or two, and may have chance. Users' games and OpenSpiel's are of this kind, as
are the built-in games for two.
"""

import html
import numbers
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Self

import numpy as np

from plyground.core.errors import IllegalMoveError, PositionError, excerpt, some_of
from plyground.rules import reading
from plyground.rules.board import ChanceBoard
from plyground.rules.game import Game
from plyground.rules.plain_board import PlainBoard


class SequentialState(ABC):
    """An immutable, hashable position. `str(state)` is its text. A lone player is player 1."""

    game: Any
    top_tile: ClassVar = None

    @property
    @abstractmethod
    def legal_moves(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def to_move(self) -> int | None: ...

    @property
    @abstractmethod
    def winner(self) -> int | None: ...

    @property
    def over(self) -> bool:
        return not self.legal_moves and not self.awaits_chance

    @property
    def awaits_chance(self) -> bool:
        return False

    @property
    def end_reason(self) -> str:
        """A sentence on why the game is over. Empty if it is not, or if the rules do not say."""
        return ""

    @property
    def score(self) -> Any:
        return None

    def with_score(self, score: float) -> Self:
        """The position itself, whose text holds any score that it has."""
        return self

    def plain_board(self) -> ChanceBoard:
        """The position for a search that runs as plain Python. Its `state` is a state again."""
        return PlainBoard(self)

    def kernel_board(self) -> AbstractContextManager[Any]:
        """The position for a compiled search, if its game `has_kernel_board`."""
        raise NotImplementedError

    @abstractmethod
    def diagram(self) -> str:
        """The position drawn in plain text."""

    @abstractmethod
    def spell(self, move: object) -> object:
        """A move as `legal_moves` would write it, if it can be read as one."""

    def play(self, move: object) -> Self:
        """The state after a move. Raises `IllegalMoveError`."""
        spelled = self.spell(move)
        if not isinstance(spelled, str) or spelled not in self.legal_moves:
            idle = "the game is over" if self.over else "chance must act first"
            legal = f"legal: {some_of(self.legal_moves)}" if self.legal_moves else idle
            raise IllegalMoveError(f"{excerpt(move)} is not legal in '{self}' ({legal}).")
        return self._after(spelled)

    def objection(self, move: str) -> str:
        """Why a move that a person gave in an unfinished game is not legal."""
        return f"the moves are {some_of(self.legal_moves)}"

    @abstractmethod
    def _after(self, move: str) -> Self: ...

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.diagram())}</pre><p>{self._status()}</p>"

    def _status(self) -> str:
        names = self.game.player_names
        if self.awaits_chance:
            return "Chance is due"
        if self.game.is_solo:
            return f"Score {self.score:,}{', and the game is over' * self.over}"
        if self.to_move:
            return f"{names[self.to_move - 1]} to move"
        result = f"{names[self.winner - 1]} has won" if self.winner else "A draw"
        return f"{result}. {self.end_reason}" if self.end_reason else result


class SequentialGame(Game):
    """Rules and notation. A position is read from its own text, or from the moves that reach it."""

    perft_counts_finished: ClassVar = True  # Whether a game that ends early is a leaf.
    is_title: ClassVar[reading.LineTest] = None  # Whether a line is surely no part of a position.
    start_names_variant: ClassVar = False  # If so, a file of games has even the first position.

    @property
    def opening_moves(self) -> int:
        """The random moves with which the games of a match begin."""
        return 2

    @property
    def board_words(self) -> int:
        """If a state's kernel board is a `ChanceBoard`, the words in which it is saved. Else 0."""
        return 0

    @abstractmethod
    def start(self) -> Any: ...

    def start_before(self, moves: Sequence[str]) -> Any:
        """The first position of a transcript, whose moves may tell which variant it is of."""
        return self.start()

    @abstractmethod
    def read(self, lines: Sequence[str]) -> Any:
        """One position, from lines that are no title or comment. Raises `PositionError`."""

    def parse(self, text: str) -> Any:
        """Read a position as people type or save one. Raises `PositionError`."""
        return reading.read_one(text, self.read, type(self).is_title)

    def parse_many(self, text: str) -> list[Any]:
        """Read positions: one to a line, or with blank lines between them."""
        return reading.read_many(text, self.read, type(self).is_title)

    def state_of(self, cells: Any) -> Any:
        """A state of this game, or the one that a list of moves or of rows gives."""
        if isinstance(cells, SequentialState) and cells.game == self:
            return cells
        if not isinstance(cells, list | tuple | np.ndarray):
            raise PositionError(f"{excerpt(cells)} is not a position of {self}.")
        lines = [
            ",".join(map(self.cell_text, row))
            if isinstance(row, list | tuple | np.ndarray)
            else str(row)
            for row in cells
        ]
        return self.parse("\n".join(lines)) if lines else self.start()

    def cell_text(self, cell: Any) -> str:
        """A cell of a row that was given in Python, where a state's own rows hold players."""
        if isinstance(cell, str):
            return cell
        if not (cell is None or (isinstance(cell, numbers.Real) and cell in (0, 1, 2))):
            raise PositionError(f"A cell is 0, 1 or 2 (the player on it) or text, not {cell}.")
        return ".xo"[int(float(cell or 0))]

    @abstractmethod
    def split_moves(self, lines: Sequence[str]) -> list[str]:
        """The moves of a transcript, legal or not. Raises `PositionError`."""

    def follow(self, moves: Sequence[str], first: SequentialState | None = None) -> Any:
        """The state that moves lead to from `first`, or the start. Raises `PositionError`."""
        state = self.start_before(moves) if first is None else first
        for number, move in enumerate(moves, 1):
            try:
                state = self.play_written(state, move)
            except IllegalMoveError as error:
                raise PositionError(f"Move {number}: {error}") from None
        return state

    def play_written(self, state: Any, move: str) -> Any:
        """Play a move of a transcript, or the outcome that stands there when chance is due."""
        return state.resolve(move) if state.awaits_chance else state.play(move)

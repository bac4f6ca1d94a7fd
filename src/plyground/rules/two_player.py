"""What the games for two players share, as Python sees them."""

import functools
import html
import numbers
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import IllegalMoveError, PositionError, SpecError, excerpt, some_of
from plyground.core.notebook import grid_html
from plyground.core.options import Settings
from plyground.rules import reading
from plyground.rules.board import MAX_LEGAL_MOVES, ChanceBoard, step, survey
from plyground.rules.game import Game
from plyground.rules.plain_board import PlainBoard

USUAL_MAX_MOVES = 1000  # A longer game is a draw.


class TwoPlayerState(ABC):
    """An immutable, hashable position. `str(state)` is its text.

    A user's game for one and one of OpenSpiel's have such states too, whose mover is always 1.
    """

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

    @property
    @abstractmethod
    def final_result(self) -> int:
        """The margin by which a finished game was won by the side whose turn it would be."""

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


class TwoPlayerGame(Game):
    """Rules and notation. A position is read from its own text, or from the moves that reach it."""

    players = 2
    opening_moves: ClassVar = 2  # The random moves with which the games of a match begin.
    perft_counts_finished: ClassVar = True  # Whether a game that ends early is a leaf.
    player_names: ClassVar = ("Player 1", "Player 2")
    is_title: ClassVar[reading.LineTest] = None  # Whether a line is surely no part of a position.

    @abstractmethod
    def start(self) -> Any: ...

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
        if isinstance(cells, TwoPlayerState) and cells.game == self:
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

    def follow(self, moves: Sequence[str]) -> Any:
        """The state that moves lead to from the start. Raises `PositionError`."""
        state = self.start()
        for number, move in enumerate(moves, 1):
            try:
                state = self.play_written(state, move)
            except IllegalMoveError as error:
                raise PositionError(f"Move {number}: {error}") from None
        return state

    def play_written(self, state: Any, move: str) -> Any:
        """Play a move of a transcript, or the outcome that stands there when chance is due."""
        return state.resolve(move) if state.awaits_chance else state.play(move)


@dataclass(frozen=True)
class BuiltinGame(Settings, TwoPlayerGame):
    """A game whose states hold a compiled `Board`."""

    has_kernel_board: ClassVar = True
    has_move_codes: ClassVar = True
    has_own_notation: ClassVar = True
    runs_in_threads: ClassVar = True
    move_codes: ClassVar[int]  # Every move is a number below this.
    most_moves: ClassVar[int]  # No position has more.
    longest_game: ClassVar[int]  # No game has more plies.
    move_pattern: ClassVar[str]  # What a move looks like in a transcript.

    def __str__(self) -> str:
        return self.label(self.family)

    @abstractmethod
    def move_name(self, move: int) -> str: ...

    def all_moves(self) -> list[str]:
        """Every move that can ever be legal. Trained policies rely on this order."""
        return [self.move_name(move) for move in range(self.move_codes)]

    def split_moves(self, lines: Sequence[str]) -> list[str]:
        return reading.read_moves(lines, self.move_pattern)


@dataclass(frozen=True, repr=False)
class BuiltinState(TwoPlayerState):
    game: Any
    board: Any

    def __repr__(self) -> str:
        return f"<{self.game} '{self}'>"

    def _repr_html_(self) -> str:
        return grid_html(self._cells(), self._status())

    @abstractmethod
    def _cells(self) -> list[list[tuple[str, str]]]:
        """The text and the colour of each cell."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.game, self.board)

    @functools.cached_property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self._survey[0])

    @property
    def to_move(self) -> int | None:
        moves, mover, _ = self._survey
        return _player(mover) if moves else None

    @property
    def winner(self) -> int | None:
        return _player(self._survey[2])

    @property
    def final_result(self) -> int:
        return self._survey[1] * self._survey[2]

    def spell(self, move: object) -> object:
        return move.strip().lower() if isinstance(move, str) else move

    def _after(self, move: str) -> Self:
        return type(self)(self.game, step(self.board, self._survey[0][move]))

    @functools.cached_property
    def _survey(self) -> tuple[dict[str, int], int, int]:
        buffer = np.empty(MAX_LEGAL_MOVES, np.int32)
        count, mover, result = survey(self.board, buffer)
        moves = buffer[:count].tolist()
        return dict(zip(map(self.game.move_name, moves), moves, strict=True)), mover, result


def check_unfinished(state: Any, game: Any = None) -> None:
    """Raise unless an agent that was built for `game` can choose a move in `state`."""
    if game is not None and state.game != game:
        raise SpecError(f"This agent was built for {game}, not {state.game}.")
    if not state.legal_moves:
        raise IllegalMoveError(f"There is no move to choose in '{state}'.")


def _player(sign: int) -> int | None:
    return None if sign == 0 else 1 if sign > 0 else 2


def piece_planes(rows: Sequence[Sequence[int]], player: int) -> NDArray[np.int8]:
    """Rows x columns x 2: where the player's own pieces are, and where the other side's."""
    pieces = np.array(rows)
    return np.stack([pieces == player, pieces == 3 - player], axis=-1).astype(np.int8)

"""What the games for two players share, as Python sees them."""

import functools
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import IllegalMoveError, SpecError
from plyground.core.notebook import grid_html
from plyground.core.options import Settings
from plyground.rules import reading
from plyground.rules.board import MAX_LEGAL_MOVES, step, survey
from plyground.rules.sequential import SequentialGame, SequentialState

MAX_DUEL_MOVES = 1000  # A longer game is a draw.


class TwoPlayerState(SequentialState):
    """A position of a game for two, who play to win."""

    @property
    @abstractmethod
    def final_result(self) -> int:
        """The margin by which a finished game was won by the side whose turn it would be."""


@dataclass(frozen=True)
class BuiltinGame(Settings, SequentialGame):
    """A game whose states hold a compiled `Board`."""

    players: ClassVar = 2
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

    def kernel_board(self) -> AbstractContextManager[Any]:
        return nullcontext(self.board)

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

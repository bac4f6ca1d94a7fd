"""A user's object as a state, whose moves and outcomes are text."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Self

from plyground.rules.chance import ChanceState
from plyground.rules.sequential import SequentialState
from plyground.rules.two_player import TwoPlayerState
from plyground.rules.user.board import UserBoard
from plyground.rules.user.members import Members
from plyground.rules.user.text import move_text

if TYPE_CHECKING:
    from plyground.rules.user.game import UserGame

MAX_OUTCOMES_IN_A_ROW = 10_000
_WORD = re.compile(r"""[^\s,()\[\]'"]+""")


class UserState(SequentialState):
    """The user's object is `original`, and its fields and methods are this state's too.

    Each thing that it says is checked, and a fault raises `GameError`. So is each step, which is
    taken twice: what is played here goes into records, and must replay.
    """

    game: "UserGame"
    _names: tuple[str, ...] | None = None

    def __init__(self, board: UserBoard) -> None:
        self.game, self.original, self._plain = board.game, board.position, board

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)

    def __str__(self) -> str:
        return self._plain.text()

    __repr__ = __str__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserState) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.game, self.original)

    def plain_board(self) -> UserBoard:
        return self._plain

    def kernel_board(self) -> AbstractContextManager[Any]:
        return self.game.compiled_copy.board_of(self._plain)

    @property
    def legal_moves(self) -> tuple[str, ...]:
        return self._step_names() if self._plain.move_count() else ()

    @property
    def over(self) -> bool:
        return self._plain.is_over()

    @property
    def to_move(self) -> int | None:
        return None if not self._plain.move_count() else 1 if self._plain.mover() > 0 else 2

    @property
    def winner(self) -> int | None:
        return self._plain.winner()

    @property
    def score(self) -> Any:
        """In a game for two it is whatever the class keeps under that name."""
        if self.game.is_solo:
            return self._plain.score()
        return getattr(self.original, "score", None)

    def diagram(self) -> str:
        return self._plain.diagram()

    def spell(self, move: object) -> object:
        """An agent may answer with the game's own move, such as a tuple, or with its text."""
        return _spelled(move, self.legal_moves)

    def _after(self, move: str) -> Self:
        return type(self)(self._plain.checked_step(self._step_names().index(move)))

    def _step_names(self) -> tuple[str, ...]:
        if self._names is None:
            self._names = self._plain.step_names()
        return self._names


class UserTwoPlayerState(UserState, TwoPlayerState):
    @property
    def final_result(self) -> int:
        return 0 if self.winner is None else 1 if self.winner == self._plain.player() else -1


class UserChanceState(UserState, ChanceState):
    """A class of its own, so that a game without chance keeps any `outcome` that it has."""

    _outcomes_in_a_row = 0

    @property
    def awaits_chance(self) -> bool:
        return self._plain.awaits_chance()

    def spell_outcome(self, outcome: object) -> object:
        return _spelled(outcome, self._step_names())

    def _outcomes(self) -> list[tuple[str, float]]:
        return list(zip(self._step_names(), self._plain.chances(), strict=True))

    def _resolved(self, outcome: str) -> Self:
        if self._outcomes_in_a_row >= MAX_OUTCOMES_IN_A_ROW:
            what = f"is still true after {MAX_OUTCOMES_IN_A_ROW:,} outcomes in a row"
            raise self._plain.fault("awaits_chance", what, "resolve() must make it false.")
        after = self._after(outcome)
        after._outcomes_in_a_row = self._outcomes_in_a_row + 1
        return after


class UserTwoPlayerChanceState(UserChanceState, UserTwoPlayerState):
    """A position of a game for two with dice or cards."""


def state_class(members: Members) -> type[UserState]:
    if members.is_solo:
        return UserChanceState if members.has_chance else UserState
    return UserTwoPlayerChanceState if members.has_chance else UserTwoPlayerState


def _unpickle(game: "UserGame", position: Any) -> UserState:
    return game.state_on(UserBoard(game, position))


def _spelled(step: object, names: Sequence[str]) -> object:
    """The one of `names` that a step is, whatever its case, spaces, quotes and brackets."""
    text = move_text(step)
    if text in names:
        return text
    for loosely in (_without_spaces, _bare):
        if len(alike := [name for name in names if loosely(name) == loosely(text)]) == 1:
            return alike[0]
    return step


def _without_spaces(step: str) -> str:
    return "".join(step.lower().split())


def _bare(step: str) -> list[str]:
    return _WORD.findall(step.lower())

"""A user's class as a game, and its objects as states."""

import functools
import inspect
import itertools
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

from plyground.core.errors import (
    GameError,
    PositionError,
    SpecError,
    describe_exception,
    excerpt,
    some_of,
)
from plyground.core.user_code import load_name, name_of
from plyground.rules.board import MAX_LEGAL_MOVES
from plyground.rules.declaration import Declaration
from plyground.rules.game import RESIGN, STEP_SEPARATOR
from plyground.rules.two_player import TwoPlayerGame, TwoPlayerState
from plyground.rules.user.text import move_text, object_text, read_fields, rebuild

_MEMBERS = {
    "to_move": "1 or 2",
    "legal_moves": "a list of moves, which is empty when the game is over",
    "play": "a method that returns the position after a move",
    "winner": "1, 2 or None",
}


class UserGame(TwoPlayerGame):
    """`home` is None for a class that was given in Python."""

    declaration: ClassVar = Declaration(name="own", title="Your game", rules="")

    def __init__(self, first: Any, home: "Home | None" = None) -> None:
        self._first, self._home, self.kind = first, home, type(first)
        for member, meaning in _MEMBERS.items():
            if member not in dir(first):
                raise GameError(f"{self.kind.__name__} has no `{member}`: {meaning}.")
        self._text = object_text(first)

    @classmethod
    def create(
        cls, rules: Any, arguments: Mapping[str, Any], home: "Home | None" = None
    ) -> "UserGame":
        """The game that starts at `rules(**arguments)`, or at `rules` if that is a position."""
        if not (inspect.isclass(rules) or inspect.isfunction(rules) or arguments):
            return cls(rules, home)
        try:
            first = rules(**arguments)
        except Exception as error:
            raise SpecError(
                f"Cannot create the first position of {name_of(rules)}: "
                f"{describe_exception(error)}."
            ) from error
        return cls(first, home)

    @property
    def source(self) -> str | None:
        return self._home.source if self._home else None

    def __str__(self) -> str:
        """The first position, which tells games apart wherever their files lie."""
        return self._text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserGame) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        # The file is loaded first, so that the class of the first position is then found.
        return _unpickle, (self._home, self._first)

    def start(self) -> "UserState":
        return UserState(self, self._first)

    def read(self, lines: Sequence[str]) -> Any:
        """The text of a state, what the class's own `parse` reads, or moves from the start."""
        text, name = "\n".join(lines).strip(), self.kind.__name__
        fields = read_fields(text, name)
        if fields is None and not hasattr(self.kind, "parse"):
            if text.startswith(f"{name}("):
                raise PositionError(f"Write each field as name=value, as in {self}, or give moves.")
            return self.follow(self.split_moves(lines))
        try:
            state = self.state_of(
                self.kind.parse(text) if fields is None else rebuild(self._first, fields)
            )
            state.to_move  # noqa: B018  # Asking checks it.
        except Exception as error:
            why = str(error) if isinstance(error, GameError) else f"{describe_exception(error)}."
            raise PositionError(f"{excerpt(text)} is not a position of {name}: {why}") from error
        return state

    def state_of(self, cells: Any) -> Any:
        if isinstance(cells, self.kind):
            return UserState(self, cells)
        return self.follow(cells) if isinstance(cells, list) else super().state_of(cells)

    def split_moves(self, lines: Sequence[str]) -> list[str]:
        """Semicolons or lines part moves. So do spaces and commas, if the moves hold none."""
        text = "\n".join(lines)
        parts = [part.strip() for part in re.split(r"[;\n]", text) if part.strip()]
        if any(re.search(r"[\s,]", move) for move in self.start().legal_moves):
            return parts
        return parts if STEP_SEPARATOR in text else re.findall(r"[^\s,]+", text)


@dataclass(frozen=True)
class Home:
    """Where a class was loaded from. Unpickling loads it there too, but only once for each `visit`,
    so that saving the file in the middle of a match changes nothing."""

    source: str
    name: str
    visit: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_home, (self.source, self.name, self.visit)


@functools.lru_cache(maxsize=64)
def _load_home(source: str, name: str, visit: str) -> Home:
    load_name(source, name)
    return Home(source, name, visit)


def _unpickle(home: Home | None, first: Any) -> UserGame:
    return UserGame(first, home)


class UserState(TwoPlayerState):
    """The user's object is `original`, and its fields and methods are this state's too.

    Each thing that it says is checked, and a fault raises `GameError`.
    """

    def __init__(self, game: UserGame, position: Any) -> None:
        self.game, self.original = game, position

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)

    def __str__(self) -> str:
        return self._text

    __repr__ = __str__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserState) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return UserState, (self.game, self.original)

    @functools.cached_property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self._moves)

    @property
    def to_move(self) -> int | None:
        return self._player("to_move", (1, 2)) if self._moves else None

    @functools.cached_property
    def winner(self) -> int | None:
        return self._player("winner", (1, 2, None))

    @property
    def score(self) -> Any:
        return getattr(self.original, "score", None)

    @property
    def final_result(self) -> int:
        if self.winner is None:
            return 0
        return 1 if self.winner == self._player("to_move", (1, 2, None)) else -1

    def diagram(self) -> str:
        with self._blaming("__str__"):
            return self._text if self.game.kind.__str__ is object.__str__ else str(self.original)

    def spell(self, move: object) -> object:
        """An agent may answer with the game's own move, such as a tuple, or with its text."""
        text = move_text(move)
        if text in self._moves:
            return text
        alike = [name for name in self._moves if _loosely(name) == _loosely(text)]
        return alike[0] if len(alike) == 1 else move

    def _after(self, move: str) -> "UserState":
        with self._blaming(f"play({move})"):
            position = self.original.play(self._moves[move])
        if not isinstance(position, self.game.kind):
            raise self._fault(f"play({move})", f"returned {excerpt(position)}, not a new position")
        return UserState(self.game, position)

    @functools.cached_property
    def _text(self) -> str:
        return object_text(self.original)

    @functools.cached_property
    def _moves(self) -> dict[str, Any]:
        """A game that has a winner is over, whatever moves it lists."""
        if self.winner:
            return {}
        with self._blaming("legal_moves"):
            given = _value(self.original.legal_moves)
            # The order of a set changes between processes.
            listed = sorted(given, key=str) if isinstance(given, set | frozenset) else given
            listed = list(itertools.islice(listed, MAX_LEGAL_MOVES + 1))
            moves = {move_text(move): move for move in listed}
        if len(listed) > MAX_LEGAL_MOVES:
            raise self._fault("legal_moves", f"has more than the limit of {MAX_LEGAL_MOVES} moves")
        if len(moves) < len(listed):
            raise self._fault("legal_moves", f"repeats a move ({some_of(map(str, listed))})")
        names = "".join(moves)
        if "" in moves or RESIGN in moves or STEP_SEPARATOR in names or " at 0x" in names:
            raise self._fault(
                "legal_moves",
                f"has a move that is empty, is '{RESIGN}', or holds a semicolon or an address",
            )
        return moves

    def _player(self, member: str, allowed: tuple[int | None, ...]) -> int | None:
        with self._blaming(member):
            player = _value(getattr(self.original, member))
            known = not isinstance(player, bool) and player in allowed
        if not known:
            raise self._fault(member, f"is {excerpt(player)}, not {_MEMBERS[member]}")
        return None if player is None else int(player)

    def _fault(self, member: str, what: str) -> GameError:
        return GameError(f"{self.game.kind.__name__}.{member} {what}, in {excerpt(self, 200)}.")

    @contextmanager
    def _blaming(self, member: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self._fault(member, f"raised {describe_exception(error)}") from error


def _value(member: Any) -> Any:
    """A member may be a field, a property or a method."""
    return member() if callable(member) else member


def _loosely(move: str) -> str:
    return "".join(move.lower().split())

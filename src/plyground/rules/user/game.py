"""A user's class as a game."""

import functools
import inspect
import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from plyground.core.errors import GameError, PositionError, SpecError, describe_exception, excerpt
from plyground.core.user_code import load_name, name_of
from plyground.rules.compiled.mark import is_marked
from plyground.rules.declaration import Declaration
from plyground.rules.game import STEP_SEPARATOR
from plyground.rules.sequential import SequentialGame
from plyground.rules.user.board import UserBoard
from plyground.rules.user.members import Members, rules_paragraph
from plyground.rules.user.rebuilding import Rebuilder, fields_call
from plyground.rules.user.sampling import digest_of_rules, random_boards
from plyground.rules.user.state import UserState, state_class
from plyground.rules.user.text import object_text

if TYPE_CHECKING:
    from plyground.rules.compiled.copies import CompiledCopy

_SAMPLED_STEPS, _SAMPLED_GAMES = 250, 20
_WORD = re.compile(r"(?:[^\s,(\[]|\([^()]*\)|\[[^\[\]]*\]|[(\[])+")  # With all that it brackets.


class UserGame(SequentialGame):
    """A game for one or for two. `home` is None for a class that was given in Python."""

    can_be_marked = True

    def __init__(self, first: Any, home: "Home | None" = None) -> None:
        self.first, self._home, self.kind = first, home, type(first)
        self.members = Members(first)
        self.declaration = Declaration(
            name="own",
            title=self.kind.__name__,
            rules=rules_paragraph(self.kind),
            score_unit="points" if self.is_solo else "",
            board_symmetries=getattr(self.kind, "symmetries", None),
        )
        self._text = object_text(first)
        self._digest: str | None = None
        self.audits = self.steps_to_audit = 0  # Its boards keep these.

    @classmethod
    def create(
        cls, rules: Any, arguments: Mapping[str, Any], home: "Home | None" = None
    ) -> "UserGame":
        """The game that starts at `rules(**arguments)`, or at `rules` if that is a position."""
        if not (inspect.isclass(rules) or inspect.isfunction(rules) or arguments):
            return cls(rules, home)
        try:
            first, again = rules(**arguments), rules(**arguments)
        except Exception as error:
            raise SpecError(
                f"Cannot create the first position of {name_of(rules)}: "
                f"{describe_exception(error)}."
            ) from error
        game = cls(first, home)
        if object_text(again) != str(game):
            raise GameError(
                f"{name_of(rules)}() gave two different first positions. To shuffle or to deal, "
                "begin with awaits_chance true, and give outcomes() and resolve(outcome)."
            )
        return game

    @property
    def source(self) -> str | None:
        return self._home.source if self._home else None

    @property
    def players(self) -> int:
        return self.members.players

    @property
    def has_chance(self) -> bool:
        return self.members.has_chance

    @property
    def has_kernel_board(self) -> bool:
        return is_marked(self.kind)

    runs_in_threads = has_kernel_board

    @property
    def board_words(self) -> int:
        return self.compiled_copy.words if self.has_kernel_board else 0

    @functools.cached_property
    def compiled_copy(self) -> "CompiledCopy":
        """Of a marked class. Raises `GameError`."""
        from plyground.rules.compiled.copies import compiled_copy

        return compiled_copy(UserBoard(self, self.first))

    @property
    def rules_digest(self) -> str:
        if self._digest is None:
            self._digest = digest_of_rules(UserBoard(self, self.first))
        return self._digest

    def __str__(self) -> str:
        """The first position, which tells games apart wherever their files lie."""
        return self._text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserGame) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        # The file is loaded first, so that the class of the first position is then found.
        return _unpickle, (self._home, self.first, self._digest)

    def start(self) -> UserState:
        return self.state_on(UserBoard(self, self.first))

    def state_on(self, board: UserBoard) -> UserState:
        return state_class(self.members)(board)

    def read(self, lines: Sequence[str]) -> Any:
        """The text of a state, what the class's own `parse` reads, or steps from the start."""
        text, name = "\n".join(lines).strip(), self.kind.__name__
        call = fields_call(text, name)
        if call is None and not hasattr(self.kind, "parse"):
            if text.startswith(f"{name}("):
                raise PositionError(f"Write each field as name=value, as in {self}, or give moves.")
            return self.follow(self.split_moves(lines))
        rebuilder = self._rebuilder if call else None
        try:
            position = rebuilder.position(call) if call and rebuilder else self.kind.parse(text)
            state = self.state_of(position)
            state.plain_board().audit()
        except Exception as error:
            why = str(error) if isinstance(error, GameError) else f"{describe_exception(error)}."
            raise PositionError(f"{excerpt(text)} is not a position of {name}: {why}") from error
        return state

    def state_of(self, cells: Any) -> Any:
        if isinstance(cells, self.kind):
            return self.state_on(UserBoard(self, cells))
        if type(cells).__name__ == self.kind.__name__:  # Its file was loaded, and also imported.
            return self.parse(object_text(cells))
        return self.follow(cells) if isinstance(cells, list) else super().state_of(cells)

    def split_moves(self, lines: Sequence[str]) -> list[str]:
        """Semicolons or lines part steps. So do spaces and commas, if the first ones hold none."""
        text, names = "\n".join(lines), self._first_steps
        parts = [part.strip() for part in re.split(r"[;\n]", text) if part.strip()]
        # Without its brackets, "0, 1" is one move of a game whose moves are pairs.
        pairs_first = any("," in name for name in UserBoard(self, self.first).step_names())
        bare = pairs_first and not re.search(r"[(\[]", text)
        if bare or STEP_SEPARATOR in text or not all(map(_WORD.fullmatch, names)):
            return parts
        return _WORD.findall(text)

    @functools.cached_property
    def _first_steps(self) -> list[str]:
        """The first moves, and the outcomes of any chance before them."""
        names: list[str] = []
        for board in random_boards(UserBoard(self, self.first), _SAMPLED_STEPS, 1):
            names += board.step_names()
            if not board.awaits_chance():
                break
        return names

    @functools.cached_property
    def _rebuilder(self) -> Rebuilder:
        boards = random_boards(UserBoard(self, self.first), _SAMPLED_STEPS, _SAMPLED_GAMES)
        return Rebuilder([board.position for board in boards])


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


def _unpickle(home: Home | None, first: Any, digest: str | None) -> UserGame:
    game = UserGame(first, home)
    game._digest = digest
    return game

"""OpenSpiel's games for two, without chance or hidden facts, as games here.

A position is the moves that reach it, since OpenSpiel's drawings may leave some of a state out.
"""

import difflib
import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from plyground.core.errors import GameError, SpecError, excerpt, unknown
from plyground.core.extras import load_extra
from plyground.rules.board import MAX_LEGAL_MOVES
from plyground.rules.declaration import Declaration
from plyground.rules.game import RESIGN, STEP_SEPARATOR
from plyground.rules.sequential import SequentialGame
from plyground.rules.two_player import TwoPlayerState

NAME, _START = "openspiel", "start"
_TRUTHS = {"true": True, "false": False}


def load_pyspiel() -> Any:
    return load_extra("pyspiel", "openspiel", "This needs OpenSpiel")


class SpielGame(SequentialGame):
    """`original` is OpenSpiel's game."""

    players = 2
    declaration = Declaration(name=NAME, title="OpenSpiel", rules="")

    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        self._name, self._parameters = name, dict(sorted(parameters.items()))
        try:
            self.original = load_pyspiel().load_game(name, self._parameters)
            self.original.new_initial_state()
        except (RuntimeError, LookupError, TypeError, MemoryError) as error:
            raise SpecError(f"OpenSpiel cannot load {self}: {excerpt(str(error), 300)}.") from None
        if fault := _misfit(self.original.get_type(), self.original.num_players()):
            raise SpecError(f"{name} cannot be played here: {fault}.")

    @classmethod
    def from_text(cls, _: str, options: Mapping[str, str]) -> "SpielGame":
        """Every option but `name` is a parameter of the game."""
        kinds = {kind.short_name: kind for kind in load_pyspiel().registered_games()}
        playable = sorted(name for name, kind in kinds.items() if not _misfit(kind, None))
        if (name := options.get("name", "").lower()) not in kinds:
            nearest = difflib.get_close_matches(name, playable, n=1) or ["connect_four"]
            raise SpecError(
                f"Name one of OpenSpiel's games, as in openspiel:name={nearest[0]}. "
                f"Choose from: {', '.join(playable)}."
            )
        usual, parameters = kinds[name].parameter_specification, {}
        for key in options.keys() - {"name"}:
            if key not in usual:
                raise unknown(f"{name} option", key, usual)
            parameters[key] = _like(usual[key], key, options[key])
        return cls(name, {key: value for key, value in parameters.items() if value != usual[key]})

    @property
    def title(self) -> str:
        return f"{self.original.get_type().long_name} (OpenSpiel)"

    def __str__(self) -> str:
        texts = {key: str(value) for key, value in self._parameters.items()}
        options = (f",{k}='{v}'" if "," in v else f",{k}={v}" for k, v in texts.items())
        return f"{NAME}:name={self._name}{''.join(options)}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SpielGame) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self._name, self._parameters)

    def start(self) -> "SpielState":
        return SpielState(self, self.original.new_initial_state(), ())

    def read(self, lines: Sequence[str]) -> Any:
        return self.follow(self.split_moves(lines))

    def state_of(self, cells: Any) -> Any:
        return self.follow(cells) if isinstance(cells, list) else super().state_of(cells)

    def split_moves(self, lines: Sequence[str]) -> list[str]:
        """A move holds no space, and a comma only within brackets."""
        moves = re.findall(r"(?:[^\s,;(\[]|[(\[][^\s;)\]]*)+", " ".join(lines))
        return moves[1:] if moves and moves[0].lower() == _START else moves


class SpielState(TwoPlayerState):
    """`original` is OpenSpiel's state, which must not be changed."""

    def __init__(self, game: SpielGame, original: Any, moves: tuple[str, ...]) -> None:
        self.game, self.original, self._moves = game, original, moves

    def __str__(self) -> str:
        return " ".join(self._moves) or _START

    def __repr__(self) -> str:
        return f"<{self.game} '{self}'>"

    def __eq__(self, other: object) -> bool:
        same_moves = isinstance(other, SpielState) and self._moves == other._moves
        return same_moves and self.game == getattr(other, "game", None)

    def __hash__(self) -> int:
        return hash(self._moves)

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.game, self.original.history(), self._moves)

    @functools.cached_property
    def actions(self) -> dict[str, int]:
        """By OpenSpiel's names, with _ for a space, or by number if those would not serve."""
        numbers = self.original.legal_actions()
        if len(numbers) > MAX_LEGAL_MOVES:
            raise GameError(f"{self.game} has more than the limit of {MAX_LEGAL_MOVES} moves.")
        names = [_plain(self.original.action_to_string(number)) for number in numbers]
        distinct = set(names) - {"", RESIGN, _START}
        return dict(
            zip(names if len(distinct) == len(names) else map(str, numbers), numbers, strict=True)
        )

    @functools.cached_property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self.actions)

    @property
    def to_move(self) -> int | None:
        return int(self.original.current_player()) + 1 if self.actions else None

    @property
    def winner(self) -> int | None:
        one, two = (0, 0) if self.actions else self.original.returns()
        return None if one == two else 1 if one > two else 2

    @property
    def final_result(self) -> int:
        """OpenSpiel does not say whose turn it would be, so it is taken to pass."""
        history = self.original.full_history()
        last = history[-1].player + 1 if history else 2
        return 0 if self.winner is None else -1 if self.winner == last else 1

    def diagram(self) -> str:
        return str(self.original).rstrip()

    def spell(self, move: object) -> object:
        """A move's name in any case, or OpenSpiel's own number, as an int."""
        if not isinstance(move, str):
            return next((name for name, number in self.actions.items() if number == move), move)
        if move in self.actions:
            return move
        alike = [name for name in self.actions if name.lower() == _plain(move).lower()]
        return alike[0] if len(alike) == 1 else move

    def _after(self, move: str) -> "SpielState":
        return SpielState(self.game, self.original.child(self.actions[move]), (*self._moves, move))


def _replayed(game: SpielGame, actions: Sequence[int], moves: tuple[str, ...]) -> SpielState:
    original = game.original.new_initial_state()
    for action in actions:
        original.apply_action(action)
    return SpielState(game, original, moves)


def _plain(name: str) -> str:
    """Without the marks that part the moves of a position or of a record."""
    if name.isalnum():
        return name
    joined = re.sub(r",\s+", ",", name.strip())
    outside_brackets = r",(?![^(\[]*[)\]])"
    return re.sub(rf"[\s{STEP_SEPARATOR}]+|{outside_brackets}", "_", joined)


def _misfit(kind: Any, players: int | None) -> str | None:
    if players not in (None, 2) or not kind.min_num_players <= 2 <= kind.max_num_players:
        return "it is not for two players"
    if kind.chance_mode != kind.ChanceMode.DETERMINISTIC:
        return "it has chance"
    if kind.dynamics != kind.Dynamics.SEQUENTIAL:
        return "its players do not take turns"
    return None if kind.information == kind.Information.PERFECT_INFORMATION else "it hides facts"


def _like(example: Any, key: str, text: str) -> Any:
    kind = str if example is None else type(example)
    try:
        return _TRUTHS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError, TypeError):
        raise SpecError(f"{key} must be like {example!r}, not {excerpt(text)}.") from None

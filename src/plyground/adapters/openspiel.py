"""OpenSpiel's games for one or for two, with turns and nothing hidden, as games here."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from plyground.adapters.openspiel_states import START, SpielState, SpielTwoPlayerState
from plyground.core.errors import SpecError, excerpt, unknown
from plyground.core.extras import load_extra
from plyground.rules.declaration import Declaration
from plyground.rules.sequential import SequentialGame

NAME = "openspiel"
_TRUTHS = {"true": True, "false": False}
_PLAYERS = range(1, 3)
_UNCOPYABLE = ("morpion_solitaire",)


def load_pyspiel() -> Any:
    return load_extra("pyspiel", "openspiel", "This needs OpenSpiel")


class SpielGame(SequentialGame):
    """`original` is OpenSpiel's game."""

    declaration = Declaration(name=NAME, title="OpenSpiel", rules="")

    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        self._name, self._parameters = name, dict(sorted(parameters.items()))
        try:
            self.original = load_pyspiel().load_game(name, self._parameters)
            first = self.original.new_initial_state()
        except (RuntimeError, LookupError, TypeError, MemoryError) as error:
            raise SpecError(f"OpenSpiel cannot load {self}: {excerpt(str(error), 300)}.") from None
        kind, self._players = self.original.get_type(), int(self.original.num_players())
        if fault := _misfit(kind, self._players):
            raise SpecError(f"{name} cannot be played here: {fault}.")
        # Chess calls itself deterministic even with chess960, whose first row is drawn by lot.
        self._has_chance = (
            kind.chance_mode != kind.ChanceMode.DETERMINISTIC or first.is_chance_node()
        )
        self.declaration = replace(
            self.declaration, title=kind.long_name, score_unit="points" if self.is_solo else ""
        )

    @property
    def players(self) -> int:
        return self._players

    @property
    def has_chance(self) -> bool:
        return bool(self._has_chance)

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

    def start(self) -> SpielState:
        return self.state_on(self.original.new_initial_state(), ())

    def state_on(self, original: Any, steps: tuple[str, ...] | None = None) -> SpielState:
        return (SpielState if self.is_solo else SpielTwoPlayerState)(self, original, steps)

    def read(self, lines: Sequence[str]) -> Any:
        return self.follow(self.split_moves(lines))

    def state_of(self, cells: object) -> Any:
        return self.follow(cells) if isinstance(cells, list) else super().state_of(cells)

    def split_moves(self, lines: Sequence[str]) -> list[str]:
        """A move holds no space, and a comma only within brackets."""
        moves = re.findall(r"(?:[^\s,;(\[]|[(\[][^\s;)\]]*)+", " ".join(lines))
        return moves[1:] if moves and moves[0].lower() == START else moves


def _misfit(kind: Any, players: int | None) -> str | None:
    if (players or kind.min_num_players) not in _PLAYERS:
        return "it is not for one or two players"
    if kind.dynamics != kind.Dynamics.SEQUENTIAL:
        return "its players do not take turns"
    if kind.information != kind.Information.PERFECT_INFORMATION:
        return "it hides facts"
    if kind.short_name in _UNCOPYABLE:
        return "OpenSpiel crashes when its states are copied"
    sampled = kind.chance_mode == kind.ChanceMode.SAMPLED_STOCHASTIC
    return "it draws its luck in secret, and lists no outcomes" if sampled else None


def _like(example: Any, key: str, text: str) -> Any:
    kind = str if example is None else type(example)
    try:
        return _TRUTHS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError, TypeError):
        raise SpecError(f"{key} must be like {example!r}, not {excerpt(text)}.") from None

"""Which members a user's class must have, and what they say about its kind of game."""

import dataclasses
import inspect
import numbers
from typing import Any

from plyground.core.errors import GameError
from plyground.rules.user.imprints import Imprints
from plyground.rules.user.text import SIMPLE_TYPES, object_text, parts_of

MEANINGS = {
    "to_move": "1 or 2",
    "legal_moves": "a list of moves, which is empty when the game is over",
    "play": "a method that returns the position after a move",
    "winner": "1, 2 or None",
    "score": "the points so far",
    "awaits_chance": "True while luck must act before anyone moves",
    "outcomes": "a list of pairs of an outcome and its probability",
    "resolve": "a method that returns the position after an outcome",
}
_NEEDED = {1: ("legal_moves", "play", "score"), 2: ("to_move", "legal_moves", "play", "winner")}
_OF_CHANCE = ("awaits_chance", "outcomes", "resolve")


class Members:
    """What a first position shows of its class. Raises `GameError` if it is no game."""

    def __init__(self, first: Any) -> None:
        self.kind, present = type(first), set(dir(first))
        self.players = _players(first)
        self.is_solo = self.players < 2
        self.has_chance = "awaits_chance" in present or {"outcomes", "resolve"} <= present
        self.has_winner = "winner" in present
        self.draws = any("__str__" in vars(base) for base in self.kind.__mro__[:-1])
        self.observes_a_player = not self.is_solo or _takes_an_argument(first, "observation")
        needed = _NEEDED[self.players] + _OF_CHANCE * self.has_chance
        if missing := [f"`{name}` ({MEANINGS[name]})" for name in needed if name not in present]:
            solo = "score" in present and not self.has_winner and not self.is_solo
            advice = (
                " A game for one says players = 1, and needs neither to_move nor winner." * solo
            )
            raise GameError(f"{self.kind.__name__} has no {', no '.join(missing)}.{advice}")
        object_text(first)
        self.mutable = not all(map(_is_frozen, parts_of(first)))
        self.imprints = Imprints(first)


def rules_paragraph(kind: type) -> str:
    """A class's docstring or its nearest base's, unless Python made it up from the fields."""
    for base in kind.__mro__:
        text = inspect.cleandoc(base.__doc__ or "")
        ours = base.__module__ not in ("builtins", "abc", "typing")
        if ours and text and not text.startswith(f"{base.__name__}("):
            return " ".join(text.split())
    return ""


def _players(first: Any) -> int:
    """A game for two may keep anything else under this name, such as a list of its players."""
    players = getattr(first, "players", 2)
    if not isinstance(players, numbers.Integral):
        return 2
    if players not in _NEEDED:
        raise GameError(f"{type(first).__name__}.players is {players}, not 1 or 2.")
    return int(players)


def _takes_an_argument(first: Any, member: str) -> bool:
    method = getattr(type(first), member, None)
    return inspect.isfunction(method) and len(inspect.signature(method).parameters) > 1


def _is_frozen(part: Any) -> bool:
    if dataclasses.is_dataclass(part):
        return bool(getattr(part, "__dataclass_params__").frozen)  # noqa: B009
    return type(part) in SIMPLE_TYPES or isinstance(part, tuple | frozenset)

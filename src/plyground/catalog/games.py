"""The games that have names, and how a spec or a user's class becomes a game."""

import importlib
from collections.abc import Mapping
from typing import Any

from plyground.adapters.openspiel import SpielGame
from plyground.catalog.specs import look_up, split_spec, user_spec
from plyground.core.errors import SpecError, excerpt
from plyground.core.options import read_options
from plyground.core.user_code import literal_options, load_name
from plyground.rules.game import Game
from plyground.rules.user.checking import require_sound
from plyground.rules.user.game import Home, UserGame

# A line for each folder of `games`, in the order in which they are offered.
_FOLDERS = (
    "g2048",
    "tictactoe",
    "santorini",
    "othello",
)
_CLASSES = [importlib.import_module(f"plyground.games.{folder}").GAME for folder in _FOLDERS]
BUILTIN_GAMES = {game.declaration.name: game for game in _CLASSES}
# Its options go to another library and may name files, so it is neither offered nor read unasked.
_NAMED_GAMES = BUILTIN_GAMES | {SpielGame.declaration.name: SpielGame}


def describe_games() -> list[dict[str, Any]]:
    return [game.describe(name) for name, game in BUILTIN_GAMES.items()]


def find_game(spec: Any, checked: bool = True) -> Any:
    """The game that a spec names, or that a user's class or first position is.

    If `checked`, a user's game is first played at random, and a fault raises `GameError`.
    """
    if isinstance(spec, Game):
        return spec
    if not isinstance(spec, str | int):
        return _users_game(spec, {}, None, checked)
    spec = str(spec).strip()
    name, text = split_spec(spec)
    if user := user_spec(spec, _NAMED_GAMES, "class"):
        options = literal_options(read_options(user[2], keep_case=True))
        return _users_game(load_name(*user[:2]), options, Home(*user[:2]), checked)
    return look_up("game", name, _NAMED_GAMES).from_text(name, read_options(text))


def find_recorded_game(label: str) -> Any:
    """A game's name in a file is only a label, so it loads no code."""
    if split_spec(label)[0] not in BUILTIN_GAMES:
        raise SpecError(f"{excerpt(label)} is not a built-in game. Give the game too.")
    return find_game(label)


def _users_game(
    rules: Any, options: Mapping[str, Any], home: Home | None, checked: bool
) -> UserGame:
    is_state = isinstance(getattr(rules, "game", None), Game)
    if is_state or not (callable(rules) or hasattr(rules, "play")):
        raise SpecError(
            f"{excerpt(rules)} is not a game. Give a class, or one of: {', '.join(BUILTIN_GAMES)}."
        )
    game = UserGame.create(rules, options, home)
    if checked:
        require_sound(game)
    return game

"""From specs and text to games, states and agents.

A game and a state are typed `Any`, because the spec decides their classes.
"""

from typing import Any

from plyground import catalog
from plyground.core.agent import Agent
from plyground.core.errors import PositionError
from plyground.core.game import Game, settle
from plyground.core.options import check_number
from plyground.core.seeding import Stream, stream_seed
from plyground.core.threads import StopFlag
from plyground.games.g2048.game import State2048


def load_game(game: str | Game) -> Any:
    """The game that a spec such as `2048:size=5x5` names. Raises `SpecError`."""
    return catalog.find_game(str(game)) if isinstance(game, str | int) else game


def load_state(game: str | Game, position: Any = None, *, seed: int = 0) -> Any:
    """A state from a position's text, rows of numbers or an array. Raises `PositionError`.

    With no position, it is the opening of game number 0 of `seed`.
    """
    rules = load_game(game)
    if position is None:
        return settle(rules.start(), Stream(stream_seed(checked_seed(seed), 0, "chance")))
    if isinstance(position, State2048):
        if position.awaits_chance:
            raise PositionError(f"'{position}' awaits its new tile. Add one with resolve().")
        return rules.parse(str(position)).with_score(position.score)
    return rules.parse(position) if isinstance(position, str) else rules.state_of(position)


def load_agent(game: str | Game, agent: Any = "best") -> Agent:
    """An agent for this game, to ask for moves from your own code, in one thread at a time."""
    rules = load_game(game)
    return catalog.find_agent(rules, agent).recipe.build(rules, StopFlag())


def describe(game: str | Game | None = None) -> dict[str, list[dict[str, Any]]]:
    """The `games`, or one game's `agents` and `methods`, each with its summary and options."""
    if game is None:
        return {"games": catalog.describe_games()}
    return catalog.describe_players(load_game(game))


def checked_seed(seed: int) -> int:
    check_number("seed", seed, int, (0, 2**64 - 1))
    return int(seed)

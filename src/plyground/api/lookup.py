"""From specs and text to games, states and agents.

A game and a state are typed `Any`, because the spec decides their classes.
"""

import itertools
from typing import Any

from plyground import catalog
from plyground.agents.agent import Agent
from plyground.core.errors import FileError, PositionError, SpecError
from plyground.core.options import check_number
from plyground.core.seeding import Stream, stream_seed
from plyground.core.threads import StopFlag
from plyground.rules.formats.printed import printed_states
from plyground.rules.formats.recognition import format_of
from plyground.rules.formats.transcripts import TRANSCRIPTS
from plyground.rules.formats.written import GameFile, checked
from plyground.rules.game import Game, State, settle
from plyground.rules.sequential import SequentialGame


def load_game(game: Any) -> Any:
    """The game that a spec such as `2048:size=5x5` names, or that a user's class is.

    Raises `SpecError`, or `GameError` for a class that is no game.
    """
    return catalog.find_game(game)


def load_game_for(players: int, game: Any) -> Any:
    rules = load_game(game)
    if rules.players != players:
        advice = "one player. Use eval" if players == 2 else "two players. Use match"
        raise SpecError(f"{rules} is a game for {advice} to compare agents in it.")
    return rules


def load_state(game: Any, position: Any = None, *, seed: int = 0) -> Any:
    """A state from a position's text, rows, an array or a list of moves. Raises `PositionError`.

    With no position it is the first one: in 2048, the opening of game number 0 of `seed`.
    """
    rules = load_game(game)
    if position is None:
        chance = Stream(stream_seed(checked_seed(seed), 0, "chance"))
        return settle(rules.start(), chance) if rules.has_chance else rules.start()
    return _read_state(rules, position) if isinstance(position, str) else rules.state_of(position)


def holds_games(rules: Game, file: GameFile) -> bool:
    """Whether it is in a format of games. Plain text may as well hold positions."""
    return isinstance(rules, SequentialGame) and format_of(rules, file).suffix != TRANSCRIPTS.suffix


def _read_state(rules: Game, text: str) -> State:
    """A game in any format stands for its last position."""
    file = GameFile.of_text(text, "The text")
    states = printed_states(rules, text)
    if not states and isinstance(rules, SequentialGame) and holds_games(rules, file):
        try:
            games = itertools.islice(format_of(rules, file).read(rules, file), 2)
            states = [checked(rules, number, game).last for number, game in enumerate(games, 1)]
        except FileError as error:
            raise PositionError(str(error)) from None
    if len(states) > 1:
        raise PositionError("The text holds more than one game or position. Give one.")
    return states[0] if states else rules.parse(text)


def load_agent(game: Any, agent: Any = "best") -> Agent:
    """An agent for this game, to ask for moves from your own code, in one thread at a time."""
    rules = load_game(game)
    return catalog.find_agent(rules, agent).recipe.build(rules, StopFlag())


def describe(game: Any = None) -> dict[str, list[dict[str, Any]]]:
    """The `games`, or one game's `agents` and `methods`, each with its summary and options."""
    if game is None:
        return {"games": catalog.describe_games()}
    return catalog.describe_players(load_game(game))


def checked_seed(seed: int) -> int:
    check_number("seed", seed, int, (0, 2**64 - 1))
    return int(seed)

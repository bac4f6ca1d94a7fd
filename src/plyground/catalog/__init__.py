"""From specs to games, agents and methods."""

from plyground.catalog.games import BUILTIN_GAMES, describe_games, find_game, find_recorded_game
from plyground.catalog.players import (
    BEST,
    describe_players,
    find_agent,
    find_method,
    find_solver,
    ready_agents,
)

__all__ = [
    "BEST",
    "BUILTIN_GAMES",
    "describe_games",
    "describe_players",
    "find_agent",
    "find_game",
    "find_method",
    "find_recorded_game",
    "find_solver",
    "ready_agents",
]

"""Levels for people: `best`, made to look less far and to slip."""

from typing import Any, NamedTuple

from plyground.agents.agent import Agent, MoveValue, Preparing
from plyground.core.options import option
from plyground.core.seeding import Stream, mix
from plyground.rules.two_player import check_unfinished


class Level(NamedTuple):
    """The share of moves made at random. The others are drawn from those within `window` of the
    best, in log-odds, by a search of `depth` plies."""

    slips: float
    window: float
    depth: int


LEVELS = {
    "santorini": (
        Level(0.92, 1.0, 1),
        Level(0.74, 1.0, 1),
        Level(0.5, 1.0, 1),
        Level(0.3, 0.8, 1),
        Level(0.11, 0.6, 1),
        Level(0.0, 0.35, 1),
        Level(0.0, 0.58, 2),
        Level(0.0, 0.2, 2),
    ),
    "othello": (
        Level(0.85, 1.0, 1),
        Level(0.47, 0.8, 1),
        Level(0.24, 0.6, 1),
        Level(0.09, 0.5, 1),
        Level(0.02, 0.35, 1),
        Level(0.0, 0.17, 1),
        Level(0.0, 0.22, 2),
        Level(0.0, 0.2, 3),
    ),
}
SMALL_GAME_SLIPS = (0.9, 0.7, 0.55, 0.4, 0.3, 0.2, 0.1, 0.0)


def level_option() -> int | None:
    return option(None, "Play less well, from 1 (near random) to 8.", (1, len(SMALL_GAME_SLIPS)))


class Slipping(Preparing):
    """It moves at random in a share of its turns. Its hints are those of the agent within."""

    def __init__(self, game: Any, agent: Agent, share: float) -> None:
        self._game, self._agent, self._share, self._stream = game, agent, share, Stream(0)

    def prepare(self, state: Any) -> None:
        if isinstance(self._agent, Preparing):
            self._agent.prepare(state)

    def reset(self, seed: int) -> None:
        self._stream = Stream(seed)
        self._agent.reset(mix(self._stream.draw()))

    def choose(self, state: Any) -> str:
        check_unfinished(state, self._game)
        if self._stream.draw() < self._share * 2**64:
            return str(state.legal_moves[self._stream.below(len(state.legal_moves))])
        return self._agent.choose(state)

    def analyse(self, state: Any) -> list[MoveValue]:
        return self._agent.analyse(state)

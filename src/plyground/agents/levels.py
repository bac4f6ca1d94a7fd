"""Levels for people: `best`, made to look less far and to slip."""

from plyground.agents.agent import Agent, MoveValue, Preparing
from plyground.core.options import option
from plyground.core.seeding import Stream, mix
from plyground.rules.game import Game, State
from plyground.rules.two_player import check_unfinished

SMALL_GAME_SLIPS = (0.9, 0.7, 0.55, 0.4, 0.3, 0.2, 0.1, 0.0)
SOLO_SLIPS = (0.9, 0.6, 0.35, 0.2, 0.1, 0.04, 0.01, 0.0)  # One slip can end a long game.


def level_option() -> int | None:
    return option(None, "Play less well, from 1 (near random) to 8.", (1, len(SMALL_GAME_SLIPS)))


class Slipping(Preparing):
    """It moves at random in a share of its turns. Its hints are those of the agent within."""

    def __init__(self, game: Game, agent: Agent, share: float) -> None:
        self._game, self._agent, self._share, self._stream = game, agent, share, Stream(0)
        self.draws_lots = share > 0 or agent.draws_lots
        self.value_unit = agent.value_unit

    def prepare(self, state: State) -> None:
        if isinstance(self._agent, Preparing):
            self._agent.prepare(state)

    def reset(self, seed: int) -> None:
        self._stream = Stream(seed)
        self._agent.reset(mix(self._stream.draw()))

    def choose(self, state: State) -> str:
        check_unfinished(state, self._game)
        if self._stream.draw() < self._share * 2**64:
            return str(state.legal_moves[self._stream.below(len(state.legal_moves))])
        return self._agent.choose(state)

    def analyse(self, state: State) -> list[MoveValue]:
        return self._agent.analyse(state)

"""The agent `network`, which plays the models of `rollout`."""

from dataclasses import dataclass
from typing import Any

from plyground.agents.agent import Agent
from plyground.agents.builtin import TrainedRecipe
from plyground.agents.search_agent import DEPTH_LIMITS, SearchAgent
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.santorini.rollout.network import RolloutNetwork, load_network
from plyground.rules.units import CHANCE_OF_WINNING
from plyground.rules.values import Meaning
from plyground.search.deepening import Deepening, Limits


@dataclass(frozen=True)
class RolloutPlayer(TrainedRecipe):
    """Minimax over a network's chance of winning, choosing at random among near-equal moves."""

    depth: int = option(2, "Plies to look ahead.", DEPTH_LIMITS)
    threshold: float = option(0.002, "How far below the best chance a move may be.", (0, 1))
    views: int = option(8, "Symmetries of the board over which the network is averaged.", (1, 8))

    def build(self, game: Any, stop: StopFlag) -> Agent:
        return self.playing(game, load_network(self.path("rollout", game)), stop)

    def playing(self, game: Any, network: RolloutNetwork, stop: StopFlag) -> Agent:
        value = network._replace(views=self.views)
        search = Deepening(value, Limits(self.depth), stop, compiled=True)
        return SearchAgent(game, search, Meaning(CHANCE_OF_WINNING, _chance), self.threshold)


def _chance(score: float) -> tuple[float, str]:
    return min(max(score + 0.5, 0.0), 1.0), "the chance of winning, at depth {depth}"

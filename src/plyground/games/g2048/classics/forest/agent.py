"""The agent `forest`."""

from dataclasses import dataclass

from plyground.agents.agent import Agent
from plyground.agents.builtin import TrainedRecipe
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.forest.models import load_forest
from plyground.games.g2048.rules.game import Game2048
from plyground.games.g2048.search import one_move
from plyground.games.g2048.search.kernel_agent import KernelAgent, check_model_size
from plyground.rules.units import Unit


@dataclass(frozen=True)
class Forest(TrainedRecipe):
    """The legal move whose result a model fitted by forest predicts highest."""

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        size, unit, value = load_forest(self.path("forest", game))
        check_model_size(self.model, size, game)
        return KernelAgent(
            game, one_move.one_move(value), one_move.SLOTS, stop, Unit(unit, symmetric=False)
        )

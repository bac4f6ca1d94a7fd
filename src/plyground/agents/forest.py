"""The agent `forest`."""

from dataclasses import dataclass

from plyground.agents.builtin import TrainedRecipe, check_model_size
from plyground.agents.kernel_agent import KernelAgent
from plyground.core.agent import Agent
from plyground.core.threads import StopFlag
from plyground.games.g2048.game import Game2048
from plyground.search import one_move
from plyground.values.forest import load_forest


@dataclass(frozen=True)
class Forest(TrainedRecipe):
    """The legal move whose result a model fitted by forest predicts highest."""

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        size, unit, value = load_forest(self.path("forest"))
        check_model_size(self.model, size, game)
        return KernelAgent(game, one_move.one_move(value), one_move.SLOTS, stop, unit)

"""The agent `best` of a game that has none of its own."""

from dataclasses import dataclass

from plyground.agents.agent import Agent
from plyground.agents.levels import SMALL_GAME_SLIPS, SOLO_SLIPS, Slipping, level_option
from plyground.agents.mcts import TreeSearch
from plyground.agents.perfect_play import quickly_perfect
from plyground.agents.search_agent import SearchRecipe
from plyground.agents.trained_search import load_trained
from plyground.core.errors import SpecError
from plyground.core.models import model_identity, model_path
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame
from plyground.search.deepening import Limits
from plyground.search.runner import Runner

_USUAL_NODES, _USUAL_PLAIN_NODES = 200_000, 10_000
_NODES_WITH_LUCK = 20_000  # Such games are long, and a deeper search adds less.
_LEVEL_DEPTHS = (1, 1, 1, 1, 1, 1, 2, 2)
_LEVEL_WINDOW = 0.3  # In log-odds. It varies the games of the top level, which never slips.


@dataclass(frozen=True)
class GeneralBest(SearchRecipe):
    """The search of a trained model. With none, perfect up to 10,000 positions, and else mcts."""

    level: int | None = level_option()
    model: str | None = option(None, "A run of the method best, or its model file.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model is None and (self.depth or self.nodes):
            raise SpecError(
                "depth and nodes are for the search of a model. Make one with "
                "'plyground train GAME best --out DIR', and name it with model=DIR."
            )
        if self.model and self.level and (self.depth or self.time or self.nodes):
            raise SpecError("A level sets its own search, so it takes no depth, time or nodes.")

    @property
    def identity(self) -> str:
        weights = f" weights={model_identity(model_path(self.model))}" if self.model else ""
        return super().identity + weights

    def build(self, game: SequentialGame, stop: StopFlag) -> Agent:
        agent = self._trained(self.model, game, stop) if self.model else self._untrained(game, stop)
        slips = SOLO_SLIPS if game.is_solo else SMALL_GAME_SLIPS
        return Slipping(game, agent, slips[self.level - 1]) if self.level else agent

    def _trained(self, model: str, game: SequentialGame, stop: StopFlag) -> Agent:
        network = load_trained(model_path(model), game)
        if self.level:
            return network.agent(game, Limits(_LEVEL_DEPTHS[self.level - 1]), stop, _LEVEL_WINDOW)
        usual = _NODES_WITH_LUCK if game.has_chance else _USUAL_NODES
        return network.agent(
            game, self.limits(usual if Runner(game).is_compiled else _USUAL_PLAIN_NODES), stop
        )

    def _untrained(self, game: SequentialGame, stop: StopFlag) -> Agent:
        return quickly_perfect(game, stop) or TreeSearch(time=self.time).build(game, stop)

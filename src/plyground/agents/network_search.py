"""The agent `best` of a game that has a network: a selective search over it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from plyground.agents.agent import Agent
from plyground.agents.levels import Slipping, level_option
from plyground.agents.search_agent import SearchAgent, SearchRecipe
from plyground.core.errors import SpecError
from plyground.core.models import model_identity, model_path
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.rules.two_player import BuiltinGame
from plyground.rules.values import BoardValue, NetworkDesign, Pruning
from plyground.search.deepening import Limits, SelectiveDeepening
from plyground.search.nnue import design_of, load_network
from plyground.search.selective import new_guide

_USUAL_NODES = 1_000_000
Searcher = Callable[[Limits], Agent]


@dataclass(frozen=True)
class BestSearch(SearchRecipe):
    """The strongest player: a network's search, of a million positions unless a limit is given."""

    SHIPPED: ClassVar[Path]  # Each game's own class names its model.

    level: int | None = level_option()
    model: str | None = option(
        None, "A run of training or its model file. Default: the shipped one."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.level and (self.depth or self.time or self.nodes):
            raise SpecError("A level sets its own search, so it takes no depth, time or nodes.")

    @property
    def identity(self) -> str:
        own = self.model and model_identity(model_path(self.model))
        return f"{super().identity} weights={own or self.shipped_identity()}"

    def shipped_identity(self) -> str:
        return model_identity(self.SHIPPED)

    def build(self, game: BuiltinGame, stop: StopFlag) -> Agent:
        network, design = self.network(game), design_of(game)

        def searcher(limits: Limits, window: float = 0) -> Agent:
            guide = new_guide(network, self.pruning(design))
            search = SelectiveDeepening(guide, limits, stop, True, game.most_moves)
            return SearchAgent(game, search, design.meaning, window)

        if self.level:
            slips, window, depth = design.levels[self.level - 1]
            return Slipping(game, searcher(Limits(depth), window), slips)
        return self.at_full_strength(game, searcher, self.limits(_USUAL_NODES), stop)

    def at_full_strength(
        self, game: BuiltinGame, searcher: Searcher, limits: Limits, stop: StopFlag
    ) -> Agent:
        return searcher(limits)

    def pruning(self, design: NetworkDesign) -> Pruning:
        return design.pruning

    def network(self, game: BuiltinGame) -> BoardValue:
        return load_network(model_path(self.model) if self.model else self.SHIPPED, game)

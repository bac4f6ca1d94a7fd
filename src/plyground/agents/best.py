"""The agent `best`: the recommended player for each size."""

from dataclasses import dataclass

from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.agents.ntuple import NTuple
from plyground.agents.searching import DEPTH_LIMITS, SearchingAgent
from plyground.core.agent import Agent
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.g2048.game import DEFAULT_SIZE, Game2048
from plyground.search.effort import Effort, depth_by_size, depth_limit
from plyground.search.expectimax import expectimax
from plyground.values.order import order_for

# With this cut-off only crowded boards, where games are lost, are searched to the full depth.
_STANDARD = NTuple(depth=4, cutoff=0.06, margin=1000)


@dataclass(frozen=True)
class Best(BuiltinRecipe):
    """The recommended player: the shipped network on 4x4, a heuristic search on other sizes."""

    depth: int | None = option(None, "Own moves to look ahead. Default: by size.", DEPTH_LIMITS)
    time: float | None = option(None, "Seconds a move. depth is then an upper limit.", TIME_LIMITS)

    @property
    def identity(self) -> str:
        return f"{super().identity} standard=({_STANDARD.identity})"

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        if game.shape == DEFAULT_SIZE:
            chosen = NTuple(depth=self.depth, time=self.time, margin=_STANDARD.margin)
            return (chosen if self.depth or self.time else _STANDARD).build(game, stop)
        depth = depth_limit(self.depth, self.time, depth_by_size(game.shape))
        # No cut-off: this value drifts from move to move, so lines must end at one depth.
        effort = Effort(depth, self.time, cutoff=0)
        unit = "order of the tiles (0 would be perfect)"
        return SearchingAgent(
            game, expectimax(order_for(game.shape), effort, stop), unit, effort, stop
        )

"""The agents `best` and `record`: the recommended player for each size, and a slower one."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from plyground.agents.agent import Agent
from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.agents.levels import SOLO_SLIPS, Slipping, level_option
from plyground.core.errors import SpecError
from plyground.core.models import model_identity, model_path
from plyground.core.options import option
from plyground.core.shipping import shipped_identity
from plyground.core.threads import StopFlag
from plyground.games.g2048.best.other_sizes import player_of_another_size
from plyground.games.g2048.best.patterns import SHAPE
from plyground.games.g2048.best.risk_agent import RiskAgent
from plyground.games.g2048.best.risk_expectimax import LONGEST_LINE, Care
from plyground.games.g2048.ntuple import network_file
from plyground.games.g2048.ntuple.agent import NTuple
from plyground.games.g2048.rules.game import DEFAULT_SIZE, Game2048
from plyground.games.g2048.search.agent import DEPTH_LIMITS
from plyground.games.g2048.search.effort import depth_limit
from plyground.games.g2048.search.kernel_agent import check_model_size
from plyground.search.pattern_file import is_pattern_model, load_patterns, shipped_patterns
from plyground.search.pattern_network import PatternWeights

SHIPPED = Path(__file__).parents[1] / "weights" / "2048-patterns.safetensors.xz"


@dataclass(frozen=True)
class _ShippedPlayer(BuiltinRecipe):
    CARE: ClassVar = Care(rounds=6, thrift=1.4)

    depth: int | None = option(None, "Own moves to look ahead. Default: by size.", DEPTH_LIMITS)
    time: float | None = option(None, "Seconds a move. depth is then an upper limit.", TIME_LIMITS)

    @property
    def identity(self) -> str:
        shipped = f"{shipped_identity(SHIPPED)}+{network_file.shipped_networks_identity()}"
        return f"{super().identity} standard=({self.CARE} weights={shipped})"

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        if game.shape != DEFAULT_SIZE:
            return player_of_another_size(game, self.depth, self.time, stop)
        return self._searching(game, shipped_patterns(SHIPPED, game.family, SHAPE), stop)

    def _searching(self, game: Game2048, weights: PatternWeights, stop: StopFlag) -> Agent:
        care = self.CARE
        if self.depth or self.time:
            rounds = depth_limit(self.depth, self.time, care.rounds)
            care = Care(rounds, longest=self.depth or LONGEST_LINE)
        return RiskAgent(game, weights, care, self.time, stop)


@dataclass(frozen=True)
class Best(_ShippedPlayer):
    """The recommended player: a shipped network, an exact solution or a heuristic, by size."""

    level: int | None = level_option()
    model: str | None = option(None, "A run of td or patterns, or its model file.")

    @property
    def identity(self) -> str:
        own = f" model={model_identity(model_path(self.model))}" if self.model else ""
        return super().identity + own

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        agent = self._trained(self.model, game, stop) if self.model else super().build(game, stop)
        return Slipping(game, agent, SOLO_SLIPS[self.level - 1]) if self.level else agent

    def _trained(self, model: str, game: Game2048, stop: StopFlag) -> Agent:
        if not is_pattern_model(path := model_path(model)):
            return NTuple(model, self.depth, self.time).build(game, stop)
        check_model_size(model, DEFAULT_SIZE, game)
        return self._searching(game, load_patterns(path, game.family, SHAPE), stop)


@dataclass(frozen=True)
class BestWithMoreSearch(_ShippedPlayer):
    """best with more rounds of search, on 4x4."""

    READY: ClassVar = False
    CARE: ClassVar = Care(rounds=8, thrift=1.7)

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        if game.shape != DEFAULT_SIZE:
            raise SpecError(f"record plays {DEFAULT_SIZE}, not {game.shape}. Use the agent best.")
        return super().build(game, stop)

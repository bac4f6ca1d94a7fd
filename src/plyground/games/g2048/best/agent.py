"""The agents `best` and `record`: the recommended player for each size, and a slower one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from plyground.agents.agent import Agent
from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.agents.levels import SOLO_SLIPS, Slipping, level_option
from plyground.core.errors import SpecError
from plyground.core.options import option
from plyground.core.shipping import shipped_identity
from plyground.core.threads import StopFlag
from plyground.games.g2048.best.joined import JoinedAgent
from plyground.games.g2048.best.order import order_for
from plyground.games.g2048.best.risk_expectimax import Care
from plyground.games.g2048.endgames import pruned_tables
from plyground.games.g2048.endgames.formation_cache import whole_tables
from plyground.games.g2048.endgames.formations import EndgameTable
from plyground.games.g2048.ntuple import network_file
from plyground.games.g2048.ntuple.agent import NTuple
from plyground.games.g2048.rules.game import DEFAULT_SIZE, Game2048
from plyground.games.g2048.search.agent import DEPTH_LIMITS, SearchingAgent
from plyground.games.g2048.search.effort import MAX_DEPTH, Effort, depth_by_size, depth_limit
from plyground.games.g2048.search.expectimax import expectimax
from plyground.rules.units import POINTS_TO_COME, Unit


@dataclass(frozen=True)
class _ShippedPlayer(BuiltinRecipe):
    CARE: ClassVar = Care(rounds=3, stake=60.0)  # A fourth round saves no more games.

    depth: int | None = option(None, "Own moves to look ahead. Default: by size.", DEPTH_LIMITS)
    time: float | None = option(None, "Seconds a move. depth is then an upper limit.", TIME_LIMITS)

    @property
    def identity(self) -> str:
        shipped = map(shipped_identity, (network_file.SHIPPED, pruned_tables.SHIPPED))
        return f"{super().identity} standard=({self.CARE} weights={'+'.join(shipped)})"

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        if game.shape == DEFAULT_SIZE:
            rounds = depth_limit(self.depth, self.time, self.CARE.rounds)
            care = self.CARE._replace(rounds=rounds, longest=self.depth or MAX_DEPTH)
            network = network_file.shipped_network()
            return JoinedAgent(game, network, self._tables(game, stop), care, self.time, stop)
        depth = depth_limit(self.depth, self.time, depth_by_size(game.shape))
        # No cut-off: this value drifts from move to move, so lines must end at one depth.
        effort = Effort(depth, self.time, cutoff=0)
        unit = Unit(
            "order of the tiles (0 would be perfect)", POINTS_TO_COME.mistake, relative=True
        )
        return SearchingAgent(
            game, expectimax(order_for(game.shape), effort, stop), unit, effort, stop
        )

    def _tables(self, game: Game2048, stop: StopFlag) -> Sequence[EndgameTable]:
        return pruned_tables.shipped_tables() if game.four == pruned_tables.FOUR else ()


@dataclass(frozen=True)
class Best(_ShippedPlayer):
    """The recommended player: on 4x4 the shipped network and endgame tables, else a heuristic."""

    level: int | None = level_option()
    model: str | None = option(None, "A run of td or its model file, to play as ntuple does.")

    @property
    def identity(self) -> str:
        return super().identity + (f" {self._trained.identity}" if self.model else "")

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        agent = self._trained.build(game, stop) if self.model else super().build(game, stop)
        return Slipping(game, agent, SOLO_SLIPS[self.level - 1]) if self.level else agent

    @property
    def _trained(self) -> NTuple:
        return NTuple(self.model, self.depth, self.time)


@dataclass(frozen=True)
class BestWithWholeTables(_ShippedPlayer):
    """best with whole endgame tables and more search, on 4x4. It first builds 1.7 GB of them."""

    READY: ClassVar = False

    CARE: ClassVar = Care(rounds=6, stake=150.0)

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        if game.shape != DEFAULT_SIZE:
            raise SpecError(f"record plays {DEFAULT_SIZE}, not {game.shape}. Use the agent best.")
        return super().build(game, stop)

    def _tables(self, game: Game2048, stop: StopFlag) -> Sequence[EndgameTable]:
        return whole_tables(game, stop)

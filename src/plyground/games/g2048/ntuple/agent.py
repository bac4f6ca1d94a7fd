"""The agent `ntuple`: expectimax over a trained network."""

from dataclasses import dataclass, replace

from plyground.agents.agent import Agent
from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.core.errors import SpecError
from plyground.core.models import model_identity, model_path
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.g2048.ntuple import network_file
from plyground.games.g2048.ntuple.network import Network
from plyground.games.g2048.rules.boards import MAX_TILE, Size
from plyground.games.g2048.rules.game import Game2048
from plyground.games.g2048.search.agent import DEPTH_LIMITS, SearchingAgent
from plyground.games.g2048.search.effort import Effort, depth_limit
from plyground.games.g2048.search.expectimax import expectimax
from plyground.games.g2048.search.kernel_agent import check_model_size
from plyground.rules.game import Game
from plyground.rules.units import POINTS_TO_COME

_DEFAULT_DEPTH = 2


@dataclass(frozen=True)
class NTuple(BuiltinRecipe):
    """Expectimax over an n-tuple network: a shipped one, or one trained by td."""

    model: str | None = option(None, "A run's folder or a model file. Default: a shipped one.")
    depth: int | None = option(
        None, "Own moves to look ahead; 1 is greedy. Default: 2.", DEPTH_LIMITS
    )
    time: float | None = option(None, "Seconds a move. depth is then an upper limit.", TIME_LIMITS)
    cutoff: float | None = option(
        None, "Lines less likely than this end early; 0 for none. Default: 0.2^depth.", (0, 1)
    )
    margin: float | None = option(
        None,
        "Past the first move, skip moves that look this many points worse than the best.",
        (1, 10**9),
    )
    downgrade: int | None = option(
        None,
        "Halve large tiles once this tile is on the board. On 4x4: 16384, or at most 32768.",
        (16, MAX_TILE),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.downgrade and self.downgrade & (self.downgrade - 1):
            raise SpecError(f"downgrade must be a tile, such as 16384, not {self.downgrade}.")

    @property
    def identity(self) -> str:
        if self.model is None:
            return f"{super().identity} weights={network_file.shipped_networks_identity()}"
        return f"{super().identity} weights={model_identity(model_path(self.model))}"

    def plays_size_of(self, game: Game) -> bool:
        if self.model:
            return super().plays_size_of(game)
        return network_file.has_shipped_network(Size.parse(game.board_size or ""))

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        network = self._network(game)
        # The stage below the ceiling is the least trained, and the one before it plays it better.
        top = network.tuples.levels - 1
        ceiling = self.downgrade.bit_length() - 1 if self.downgrade else top - 1
        if ceiling > top:
            raise SpecError(f"downgrade may be at most {1 << top} for this network.")
        depth = depth_limit(self.depth, self.time, _DEFAULT_DEPTH)
        effort = Effort(depth, self.time, self.cutoff, self.margin)
        search = expectimax(network.value(), effort, stop, ceiling)
        unit = replace(POINTS_TO_COME, name="estimated points still to come")
        return SearchingAgent(game, search, unit, effort, stop, ceiling)

    def _network(self, game: Game2048) -> Network:
        if self.model is None:
            if not network_file.has_shipped_network(game.shape):
                sizes = ", ".join(map(str, network_file.SHIPPED))
                raise SpecError(
                    f"The shipped networks play {sizes}, not {game.shape}. Use the agent "
                    f"best, or train a network for {game.shape} and name it with model=."
                )
            return network_file.shipped_network(game.shape)
        network = network_file.load_network(model_path(self.model))
        check_model_size(self.model, network.tuples.size, game)
        return network

"""The agent `network`, which plays the models of `rollout`."""

from dataclasses import dataclass
from typing import Any

from plyground.agents.builtin import TrainedRecipe
from plyground.agents.two_player.alphabeta import DEPTH_LIMITS, verdict_text
from plyground.core.agent import Agent, MoveValue
from plyground.core.options import option
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.games.two_player import check_unfinished
from plyground.search.deepening import EVERY_MOVE, Deepening, Limits, plies_to_end
from plyground.values.rollout_network import RolloutNetwork, load_network


@dataclass(frozen=True)
class Network(TrainedRecipe):
    """Minimax over a network's chance of winning, choosing at random among near-equal moves."""

    depth: int = option(2, "Plies to look ahead.", DEPTH_LIMITS)
    threshold: float = option(0.002, "How far below the best chance a move may be.", (0, 1))
    views: int = option(8, "Symmetries of the board over which the network is averaged.", (1, 8))

    def build(self, game: Any, stop: StopFlag) -> Agent:
        network = load_network(self.path("rollout", "santorini"))
        return NetworkAgent(self, game, network, stop)


class NetworkAgent(Agent):
    def __init__(self, recipe: Network, game: Any, network: RolloutNetwork, stop: StopFlag) -> None:
        self._game, self._threshold, self._stream = game, recipe.threshold, Stream(0)
        value = network._replace(views=recipe.views)
        self._search = Deepening(value, Limits(recipe.depth), stop, compiled=True)
        self._search.prepare(game.start())

    def reset(self, seed: int) -> None:
        self._search.forget()
        self._stream = Stream(seed)

    def choose(self, state: Any) -> str:
        check_unfinished(state, self._game)
        near = self._search.run(state, self._threshold).moves
        return near[self._stream.below(len(near))].move

    def analyse(self, state: Any) -> list[MoveValue]:
        if state.over:
            return []
        check_unfinished(state, self._game)
        found, values = self._search.run(state, EVERY_MOVE), []
        for move, score, line in found.moves:
            plies = plies_to_end(score)
            reason = f"the chance of winning, at depth {found.depth}"
            chance = float(score > 0) if plies else score + 0.5
            values.append(
                MoveValue(move, chance, verdict_text(score, plies) if plies else reason, line=line)
            )
        return values

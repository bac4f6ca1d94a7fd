"""A model of the method `best`, and the search that plays it."""

import math
from pathlib import Path
from typing import NamedTuple

from plyground.agents.agent import Agent
from plyground.agents.expectimax import ExpectimaxAgent
from plyground.agents.model_checks import check_game_of, check_inputs
from plyground.agents.search_agent import SearchAgent
from plyground.core.models import reading_model
from plyground.core.threads import StopFlag
from plyground.rules.inputs.layout import InputLayout
from plyground.rules.sequential import SequentialGame
from plyground.rules.units import RESULT
from plyground.rules.values import Meaning, Measure, Pruning
from plyground.search import value_network
from plyground.search.deepening import Limits, SelectiveDeepening
from plyground.search.runner import Runner
from plyground.search.selective import new_guide
from plyground.search.value_network import NetworkWeights, PlainValueNetwork, ValueNetwork

PRUNING = Pruning((1.0, 0.5), (1.0, 0.7), reduction=0.3)
_MEANING = Meaning(RESULT, lambda odds: (math.tanh(0.5 * odds), RESULT.name + ", at depth {depth}"))


class TrainedNetwork(NamedTuple):
    weights: NetworkWeights

    def value_for(self, game: SequentialGame) -> ValueNetwork | PlainValueNetwork:
        """For one thread."""
        averaged = value_network.POINTS if game.is_solo else value_network.RESULT
        kind = value_network.LOG_ODDS if game.is_pure_duel else averaged
        return self.weights.network(kind, Runner(game).is_compiled)

    def agent(
        self, game: SequentialGame, limits: Limits, stop: StopFlag, window: float = 0
    ) -> Agent:
        """Without chance, it draws lots among moves less than `window` behind, in log-odds."""
        value, runner = self.value_for(game), Runner(game)
        if not game.is_pure_duel:
            return ExpectimaxAgent(game, runner, Measure(value, _MEANING), limits, stop)
        search = SelectiveDeepening(new_guide(value, PRUNING), limits, stop, runner.is_compiled)
        return SearchAgent(game, search, _MEANING, window)


def load_trained(path: Path, game: SequentialGame) -> TrainedNetwork:
    """Raises `FileError`, or `SpecError` if it is the model of another game."""
    with reading_model(path, "best") as saved:
        layout = InputLayout.model_validate(saved.fields["inputs"])
        network = TrainedNetwork(NetworkWeights(layout, saved.arrays))
    check_game_of(saved, path, game)
    check_inputs(layout, saved.fields.get("inputs_digest"), game)
    return network

"""The method `refine`: more `td` for a 4x4 network, on the boards that `ntuple` will show it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from plyground.core.errors import SpecError
from plyground.core.models import model_path
from plyground.core.options import Settings, option
from plyground.core.threads import StopFlag
from plyground.games.g2048.ntuple.network import MAX_WEIGHT, Network
from plyground.games.g2048.ntuple.network_file import load_network, shipped_network
from plyground.games.g2048.ntuple.td import NetworkTrainer, TemporalDifference, blank_network
from plyground.games.g2048.rules.game import DEFAULT_SIZE, Game2048
from plyground.learn.run import MAX_GAMES, CountsGames

_CEILING = 14  # The player never shows a network a 16384, so no time goes to boards with one.
_BLOCK = 2**20


@dataclass(frozen=True)
class Refinement(Settings, CountsGames):
    """Train a 4x4 network of td further, for the agent ntuple."""

    BUDGET: ClassVar = ("games", "rate")

    model: str | None = option(None, "A run of td or a model file. Default: the shipped network.")
    rate: float = option(0.5, "The most of an error that one update removes.", (0.001, 1.5))
    restart: float = option(
        0.5, "The chance of going on from the middle of the last stretch after a death.", (0, 1)
    )
    games: int | None = option(None, "Stop when the run has this many games.", (1, MAX_GAMES))

    def for_game(self, game: Game2048) -> "Refinement":
        if game.shape != DEFAULT_SIZE:
            raise SpecError(f"refine is for {DEFAULT_SIZE}, not {game.shape}. Use td.")
        if (size := self._start().tuples.size) != DEFAULT_SIZE:
            raise SpecError(f"The model {self.model} plays {size}, not {DEFAULT_SIZE}.")
        return self

    def trainer(self, game: Game2048, seed: int, jobs: int, stop: StopFlag) -> NetworkTrainer:
        start = self._start()
        network = blank_network(start.tuples, _CEILING)
        for first in range(0, len(start.weights), _BLOCK):
            steps = start.weights[first : first + _BLOCK] * np.float32(start.unit / network.unit)
            network.weights[first : first + _BLOCK] = np.rint(steps).clip(-MAX_WEIGHT, MAX_WEIGHT)
        method = TemporalDifference(rate=self.rate, restart=self.restart, late=0, games=self.games)
        return NetworkTrainer(method, network, jobs, game, seed, stop)

    def _start(self) -> Network:
        return (
            shipped_network(DEFAULT_SIZE)
            if self.model is None
            else load_network(model_path(self.model))
        )

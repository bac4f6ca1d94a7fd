"""The method `forest`: fit a model to random games, as a Wolfram Language study of paired AIs did.

The games take seconds and follow from the seed, so a resumed run plays them again.
"""

import dataclasses
import functools
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from plyground.core import folder
from plyground.core.compiling import kernel
from plyground.core.errors import SpecError
from plyground.core.models import Arrays, save_arrays
from plyground.core.options import Settings, option
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.forest.models import TARGETS, forest_value
from plyground.games.g2048.classics.forest.random_games import (
    RandomGames,
    play_random_games,
    save_random_games,
)
from plyground.games.g2048.classics.forest.regressors import (
    NeuralNetwork,
    RandomForest,
    Regressor,
    Sample,
)
from plyground.games.g2048.rules.game import Game2048
from plyground.games.g2048.rules.kernel_rules import Ranks, Rules
from plyground.games.g2048.search.value import Value
from plyground.learn.run import MAX_GAMES, CountsGames, Round

MAX_CELLS = 25
MAX_DATA_BYTES = 1_500_000_000
MAX_LEAVES = 2**23  # In the whole forest.
_PUBLISHED_GAMES = 70_000
_HELD_OUT_GAMES, _HELD_OUT_ROWS = 2000, 10_000


@dataclass(frozen=True)
class FitForest(Settings, CountsGames):
    """Fit a random forest to how random games ended, for the agent forest."""

    BUDGET: ClassVar = ("trees", "epochs")

    games: int | None = option(
        None, f"Random games to learn from. Default: {_PUBLISHED_GAMES}.", (1, MAX_GAMES)
    )
    target: str = option(
        "top", "What to predict: top (the top tile), length or score.", choices=tuple(TARGETS)
    )
    regressor: str = option(
        "forest", "forest, or network for a neural network.", choices=("forest", "network")
    )
    rows: int = option(200_000, "Boards drawn for each tree or epoch.", (100, 5_000_000))
    trees: int = option(50, "Trees in the forest.", (1, 2000))
    leaves: int = option(1024, "The most leaves in a tree.", (2, 2**16))
    hidden: int = option(64, "Neurons in the network's hidden layer.", (1, 1024))
    epochs: int = option(30, "Samples that the network is fitted to.", (1, 10**5))

    @property
    def ends(self) -> bool:
        return True

    def for_game(self, game: Game2048) -> "FitForest":
        cells, games = game.shape.cells, self.games or _PUBLISHED_GAMES
        if cells > MAX_CELLS:
            raise SpecError(f"forest plays boards of at most {MAX_CELLS} cells, not {game.shape}.")
        moves_a_game = 7 * 1.195**cells  # A fit to random play on 2x2 to 5x5.
        most = int(MAX_DATA_BYTES / (moves_a_game * (cells + 4)))
        if games > most:
            raise SpecError(f"On {game.shape}, games may be at most {most:,}, to fit in memory.")
        if self.trees * self.leaves > MAX_LEAVES:
            raise SpecError(f"trees x leaves may be at most {MAX_LEAVES:,}.")
        return dataclasses.replace(self, games=games)

    def trainer(self, game: Game2048, seed: int, jobs: int, stop: StopFlag) -> "_ForestTrainer":
        return _ForestTrainer(self.for_game(game), game, seed, jobs, stop)


class _ForestTrainer:
    def __init__(
        self, method: FitForest, game: Game2048, seed: int, jobs: int, stop: StopFlag
    ) -> None:
        self._method, self._game, self._seed = method, game, seed
        self._jobs, self._stop = jobs, stop
        self._is_forest = method.regressor == "forest"
        self._regressor: Regressor = (
            RandomForest(method.leaves) if self._is_forest else NeuralNetwork(method.hidden)
        )
        self._last = method.trees if self._is_forest else method.epochs
        self._games = method.games or 0
        self._predictions: tuple[int, Any] = 0, 0.0  # After how many steps, and what they were.
        held_out = self._play(range(self._games, self._games + _HELD_OUT_GAMES))
        self._held_out = held_out and self._sample(held_out, _HELD_OUT_ROWS, "held out", 0)

    @property
    def fraction_done(self) -> float:
        return self._regressor.steps / self._last

    def train(self, seconds: float) -> Iterator[Round]:
        """A tree for each worker, or one epoch. The first round counts the games."""
        data, regressor, method = self._data, self._regressor, self._method
        if data is None:
            return

        def fit(step: int) -> Any:
            return regressor.fit_step(self._sample(data, method.rows, "sample", step))

        steps = range(regressor.steps, self._last)[: self._jobs if self._is_forest else 1]
        with ThreadPoolExecutor(len(steps)) as pool:
            for step, fitted in zip(steps, pool.map(fit, steps), strict=True):
                regressor.add(fitted)
                measures = {"trees" if self._is_forest else "epochs": step + 1, **self._errors()}
                games, moves = (0, 0) if step else (self._games, len(data.ranks))
                yield Round(games, moves, measures)

    def snapshot(self) -> Arrays:
        return self._regressor.arrays()

    def restore(self, arrays: Arrays, games: int) -> None:
        self._regressor.restore(arrays, self._game.shape.cells)

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        if not self._regressor.steps:
            return
        steps = {"trees" if self._is_forest else "epochs": self._regressor.steps}
        save_arrays(
            path, "model", {**origin, **steps, "size": str(self._game.shape)}, self.snapshot()
        )
        if not (beside := path.with_name(folder.FOREST_DATA)).exists() and self._data:
            save_random_games(beside, self._game, self._seed, self._data)

    @functools.cached_property
    def _data(self) -> RandomGames | None:
        return self._play(range(self._games))

    def _play(self, numbers: range) -> RandomGames | None:
        return play_random_games(self._game, self._seed, numbers, self._jobs, self._stop)

    def _sample(self, data: RandomGames, count: int, use: str, step: int) -> Sample:
        """Drawn with replacement, and no more than there are."""
        random = np.random.default_rng(stream_seed(self._seed, step, use))
        rows = random.integers(len(data.ranks), size=min(count, len(data.ranks)))
        targets = data.targets(self._method.target, rows)
        return Sample(data.ranks[rows], targets, int(random.integers(2**32)))

    def _errors(self) -> dict[str, float]:
        """On games that the model never saw, by the kernel that plays it."""
        assert self._held_out
        ranks, targets, _ = self._held_out
        steps, (known, before) = self._regressor.steps, self._predictions
        value = forest_value(self._regressor.arrays(known), self._game.shape, vars(self._method))
        predicted = np.zeros(len(targets))
        predict(value, self._game.fastest_rules(1), ranks, predicted)
        if self._is_forest:  # Only the new trees were asked.
            predicted = (known * before + (steps - known) * predicted) / steps
        self._predictions = steps, predicted
        error = float(np.sqrt(np.mean((predicted - targets) ** 2)))
        return {"held_out_error": round(error, 3), "error_of_mean": round(float(targets.std()), 3)}


@kernel
def predict(value: Value, rules: Rules, ranks: Ranks, worths: NDArray[np.float64]) -> None:
    for row in range(len(ranks)):
        value.prepare(rules, rules.load(ranks[row], 0), 0)
        worths[row] = value.worth(0)

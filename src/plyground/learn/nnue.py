"""The method `nnue`: a network learns from the searches that it guides.

In a round the model plays itself, a network in floating point is fitted to the latest positions,
and that network is quantised. It becomes the model unless a match shows it to be weaker.
"""

import copy
import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from plyground.core.errors import FileError, SpecError, excerpt
from plyground.core.models import Arrays, model_path, reading_model, save_arrays, shaped
from plyground.core.options import Settings, option
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.learn import gradient
from plyground.learn.nnue_fitting import Fitting
from plyground.learn.nnue_games import Examples, SelfPlayer, joined
from plyground.learn.parallel_games import ParallelGames
from plyground.learn.run import MAX_GAMES, CountsGames, Round, SpreadMethod
from plyground.rules.two_player import BuiltinGame
from plyground.search.nnue import MAX_WIDTH, design_of, in_floats, network_of

_PASS_MARK = 0.45  # Under a half, since a round gains less than a short match can show.
_LATEST_SHARE = 0.8  # Of the positions kept after a round. So those of weak models soon go.


@dataclass(frozen=True)
class FitNnue(Settings, CountsGames, SpreadMethod[BuiltinGame]):
    """Fit a quantised network to its own searches and their results, for the agent best."""

    BUDGET: ClassVar = ("games", "nodes", "rate", "uses", "positions", "test_games", "model")

    games: int | None = option(None, "Stop after this many games, in whole rounds.", (1, MAX_GAMES))
    round_games: int = option(500, "Games in a round.", (1, 20_000))
    nodes: int = option(1000, "A search deepens until it has seen so many positions.", (1, 10**6))
    width: int = option(256, "Neurons in the hidden layer.", (1, MAX_WIDTH))
    rate: float = option(0.002, "Adam's learning rate.", (1e-7, 0.1))
    uses: int = option(12, "How often a position is learned from, on average.", (1, 1000))
    positions: int = option(4_000_000, "The most to keep, at up to 85 bytes each.", (1, 50_000_000))
    test_games: int = option(40, "Games between a new model and the last.", (0, 10_000))
    model: str | None = option(None, "A model to begin from, of any variant. Default: none.")

    def for_game(self, game: BuiltinGame) -> "FitNnue":
        gradient.check_installed()
        return self

    def trainer_with(self, game: BuiltinGame, seed: int, workers: ParallelGames) -> "_NnueTrainer":
        return _NnueTrainer(self, game, seed, workers)


class _NnueTrainer:
    def __init__(
        self, method: FitNnue, game: BuiltinGame, seed: int, workers: ParallelGames
    ) -> None:
        self._method, self._game, self._seed = method, game, seed
        self._workers, self._stop, self._games = workers, workers.stop, 0
        first_seed = stream_seed(seed, 0, "weights")
        start = _model_to_begin_from(game, method)
        self._fitting = Fitting(design_of(game), method.width, method.rate, first_seed, start)
        self._model = self._fitting.quantised()
        player = _player(game, 1, self._model, workers.stop)  # So that no clock counts compiling.
        player.points_against(player, 0)
        self._data = player.play_itself(0)[0].part(slice(0))

    @property
    def fraction_done(self) -> float:
        return self._games / self._method.games if self._method.games else 0.0

    def train(self, seconds: float) -> Iterator[Round]:
        method = self._method
        players = self._game, method.nodes, self._model
        seeds = self._seeds(method.round_games, "games")
        played = self._workers.play(functools.partial(_play, *players), seeds)
        if self._stop:
            return
        fresh = joined(game for game, _ in played)
        error = self._fitting.error(fresh)
        kept = len(self._data.labels) + math.ceil(len(fresh.labels) * _LATEST_SHARE)
        kept = min(max(kept, len(fresh.labels)), method.positions)
        data = joined([self._data, fresh]).part(slice(-kept, None))
        fitting, seed = copy.copy(self._fitting), stream_seed(self._seed, self._games, "batches")
        fitting.fit(data, len(fresh.labels) * method.uses, seed, self._stop)
        candidate, pairs = fitting.quantised(), math.ceil(method.test_games / 2)
        points = self._workers.play(
            functools.partial(_test, *players, candidate), self._seeds(pairs, "test")
        )
        if self._stop:  # Half a round would make the resumed run differ.
            return
        measures: dict[str, Any] = {"error": round(error, 4), "positions": len(data.labels)}
        if pairs:
            measures["against_last"] = round(sum(points) / pairs / 2, 4)
        measures["accepted"] = measures.get("against_last", 1) >= _PASS_MARK
        self._model = candidate if measures["accepted"] else self._model
        self._fitting, self._data, self._games = fitting, data, self._games + method.round_games
        yield Round(method.round_games, sum(moves for _, moves in played), measures)

    def snapshot(self) -> Arrays:
        model = {f"model_{name}": array for name, array in self._model.items()}
        return self._fitting.arrays() | model | self._data._asdict()

    def restore(self, arrays: Arrays, games: int) -> None:
        self._fitting.restore(arrays)
        self._games, count = games, len(arrays["labels"])
        self._model = {name: arrays[f"model_{name}"] for name in self._model}
        network_of(self._game, self._model)
        self._data = Examples(
            *(
                shaped(arrays[name], column.dtype.type, count, *column.shape[1:])
                for name, column in self._data._asdict().items()
            )
        )
        if self._data.stages.max(initial=0) >= len(design_of(self._game).stage_parts):
            raise ValueError("a position has no such stage")

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        save_arrays(path, "model", origin, self._model)

    def _seeds(self, count: int, purpose: str) -> list[int]:
        return [stream_seed(self._seed, self._games, f"{purpose} {n}") for n in range(count)]


def _model_to_begin_from(game: BuiltinGame, method: FitNnue) -> Arrays | None:
    if not method.model:
        return None
    with reading_model(path := model_path(method.model), "nnue") as (fields, arrays):
        if fields["game"].partition(":")[0] != game.family:
            raise FileError(f"{path} is a model of {excerpt(fields['game'])}, not of {game}.")
        if (neurons := len(arrays["biases"])) > method.width:
            raise SpecError(f"width must be at least the {neurons} neurons of {path}.")
        return in_floats(arrays)


def _player(game: BuiltinGame, nodes: int, model: Arrays, stop: StopFlag) -> SelfPlayer:
    return SelfPlayer(game, network_of(game, model), nodes, stop)


def _play(
    game: BuiltinGame, nodes: int, model: Arrays, seeds: Sequence[int], stop: StopFlag
) -> list[tuple[Examples, int]]:
    player = _player(game, nodes, model, stop)
    return [player.play_itself(seed) for seed in seeds if not stop]


def _test(
    game: BuiltinGame,
    nodes: int,
    model: Arrays,
    candidate: Arrays,
    seeds: Sequence[int],
    stop: StopFlag,
) -> list[float]:
    new, last = (_player(game, nodes, each, stop) for each in (candidate, model))
    return [new.points_against(last, seed) for seed in seeds if not stop]

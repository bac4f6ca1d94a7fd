"""The method `td`: its settings, and the threads that train one shared network."""

import dataclasses
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from plyground.core.clock import Timer
from plyground.core.models import Arrays
from plyground.core.options import Settings, option
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.games.g2048.ntuple import sparse, td_kernel
from plyground.games.g2048.ntuple.coherence import coherence_for
from plyground.games.g2048.ntuple.network import Network
from plyground.games.g2048.ntuple.network_file import save_network
from plyground.games.g2048.ntuple.tuples import TupleSet
from plyground.games.g2048.rules.game import DEFAULT_SIZE, Game2048
from plyground.learn.run import MAX_GAMES, CountsGames, Round

# A weight's unit and an error's unit, as shares of a strong player's score. Saved checkpoints
# depend on both.
_WEIGHT_STEPS = 4096
_ERROR_STEPS = 1024
# The short tuples add nothing that the long ones cannot hold, but they are met so often that they
# give a fair guess for a board whose long tuples are new. That more than repays their cost.
_TUPLES_4X4 = "8x6+0123+4567+0145"


@dataclass(frozen=True)
class TemporalDifference(Settings, CountsGames):
    """Learn an n-tuple network by self-play, for the agent ntuple."""

    BUDGET: ClassVar = ("games",)

    tuples: str | None = option(
        None,
        "Sets and single tuples, joined by +: 4x6, 6x6, 8x6, blocks, lines, squares, or cells such "
        f"as 0145. Default: {_TUPLES_4X4} on 4x4, and shapes that fit on other sizes.",
    )
    rate: float = option(1.0, "The most of an error that one update removes.", (0.001, 1.5))
    trace: float = option(0.5, "The lambda of TD(lambda). 0 is one-step learning.", (0, 1))
    restart: float = option(
        0.5, "The chance of going on from the middle of the last stretch after a death.", (0, 1)
    )
    late: float = option(
        0.7, "The chance of replaying a game's largest merge with its large tiles doubled.", (0, 1)
    )
    games: int | None = option(None, "Stop when the run has this many games.", (1, MAX_GAMES))

    def for_game(self, game: Game2048) -> "TemporalDifference":
        text = _default_tuples(game) if self.tuples is None else self.tuples
        return dataclasses.replace(self, tuples=str(TupleSet.parse(text, game.shape)))

    def trainer(self, game: Game2048, seed: int, jobs: int, stop: StopFlag) -> "NetworkTrainer":
        network = blank_network(TupleSet.parse(self.for_game(game).tuples or "", game.shape))
        return NetworkTrainer(self, network, jobs, game, seed, stop)


def _default_tuples(game: Game2048) -> str:
    if game.shape == DEFAULT_SIZE:
        return _TUPLES_4X4
    return "blocks+lines+squares" if game.shape.cells <= 16 else "lines+squares"


def _strong_score(tuples: TupleSet) -> float:
    return 2.0 ** min(tuples.size.cells + 3, 23)


def blank_network(tuples: TupleSet, lowered_ceiling: int | None = None) -> Network:
    unit = _strong_score(tuples) / _WEIGHT_STEPS / tuples.feature_count
    # Filled, not merely reserved, so that a lack of memory shows now and not mid-run.
    return Network(tuples, np.full(tuples.weight_count, 0, np.int16), unit, lowered_ceiling)


class NetworkTrainer:
    """Trains a network in place, with a thread for each job."""

    def __init__(
        self,
        method: TemporalDifference,
        network: Network,
        jobs: int,
        game: Game2048,
        seed: int,
        stop: StopFlag,
    ) -> None:
        self._network, error_unit = network, _strong_score(network.tuples) / _ERROR_STEPS
        self._sums = np.full(network.tuples.weight_count, 0, np.int32)
        self._stop = stop
        self._workers: list[tuple[Any, td_kernel.Learner]] = []
        for _ in range(jobs):
            value = self._network.value()
            learner = td_kernel.Learner(
                value,
                coherence_for(value, self._sums, method.rate, error_unit),
                float(method.trace),
                float(method.restart),
                float(method.late),
                self._network.ceiling,
                np.uint64(stream_seed(seed, 0, "training")),
                *td_kernel.workspace(game.shape.cells),
            )
            self._workers.append((game.fastest_rules(td_kernel.SLOTS), learner))
        self._games, self._last = 0, method.games or MAX_GAMES
        self.play(0, 0, 0)
        for table in (self._network.weights, self._sums):
            sparse.pack(np.zeros(1, np.uint64), table)

    @property
    def fraction_done(self) -> float:
        return self._games / self._last

    def train(self, seconds: float) -> Iterator[Round]:
        done = self.play(self._games, self._last, seconds)
        self._games += done.games
        if done.games:
            yield done

    def play(self, first_game: int, last_game: int, seconds: float) -> Round:
        next_game, stop = np.array([first_game], np.int64), self._stop

        def work(worker: tuple[Any, td_kernel.Learner]) -> None:
            timer = Timer(stride=1)
            with timer.running(seconds):
                td_kernel.train_games(*worker, next_game, int(last_game), stop.array, timer.array)

        with ThreadPoolExecutor(len(self._workers)) as pool:
            list(pool.map(work, self._workers))
        tallies = np.concatenate([learner.tally for _, learner in self._workers])
        for _, learner in self._workers:
            learner.tally[:] = 0
        games, tops = int(tallies["games"].sum()), tallies["top_ranks"].sum(axis=0)
        measures = {
            "mean_score": round(int(tallies["score"].sum()) / max(games, 1), 1),
            "top_tiles": {str(1 << rank): int(count) for rank, count in enumerate(tops) if count},
        }
        return Round(games, int(tallies["moves"].sum()), measures)

    def snapshot(self) -> Arrays:
        present = sparse.present_in(self._network.weights, self._sums)
        weights, sums = (
            sparse.pack(present, self._network.weights),
            sparse.pack(present, self._sums),
        )
        return {"present": present, "weights": weights, "sums": sums}

    def restore(self, arrays: Arrays, games: int) -> None:
        self._games = games
        self._network.weights[:] = 0
        sparse.unpack(arrays["present"], arrays["weights"], self._network.weights)
        sparse.unpack(arrays["present"], arrays["sums"], self._sums)

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        save_network(path, self._network, origin)

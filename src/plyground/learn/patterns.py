"""The method `patterns`: a pattern network learns from games that it guides.

In a round, workers play some games with the network as it stands, and give each position a target.
The network then takes one step on each, in a random order, and they are thrown away. Games are so
cheap that fresh ones teach more than old ones would.
"""

import dataclasses
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import SpecError
from plyground.core.lanes import aligned
from plyground.core.models import Arrays, model_path, save_arrays
from plyground.core.options import Settings, option
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.learn.pattern_descent import (
    DescentPace,
    PatternDescent,
    PatternExamples,
    new_weights,
)
from plyground.learn.run import MAX_GAMES, CountsGames, Round
from plyground.rules.game import Game
from plyground.search.pattern_file import load_patterns
from plyground.search.pattern_network import BLOCK, MAX_WIDTH, PatternShape, PatternWeights

_LAST_SHARE = 0.02  # Of the rate, at the end of a run's games.
_HALVING_GAMES = 400_000  # Without a number of games, the rate has halved after so many.


class Lesson(NamedTuple):
    """A round, which threads share. They take the games' numbers from `next_game`.

    A game draws from its own stream, writes `examples` from row `room` x its number on, and says in
    `lengths` how many.
    """

    next_game: NDArray[np.int64]
    streams: NDArray[np.uint64]
    room: int
    examples: PatternExamples
    lengths: NDArray[np.int64]
    stop: NDArray[np.uint8]


class Tutor(ABC):
    """A game's own part of the method."""

    round_games: int
    room: int  # The most examples from one game.
    views: int = 1  # Examples for each move.

    @abstractmethod
    def play(self, weights: PatternWeights, lesson: Lesson, games_before: int) -> None:
        """One thread's share of a round."""

    def end_round(self) -> None:
        """Keep what the next rounds need of this one."""
        return

    def measures(self, weights: PatternWeights, seed: int) -> dict[str, Any]:
        """More for a line of the log."""
        return {}

    def snapshot(self) -> Arrays:
        return {}

    def restore(self, arrays: Arrays) -> None:
        return


@dataclass(frozen=True)
class PatternMethod(Settings, CountsGames, ABC):
    BUDGET: ClassVar[tuple[str, ...]] = ("games", "rate", "model")
    SHAPE: ClassVar[PatternShape]
    PACE: ClassVar[DescentPace]

    games: int | None = option(
        None, "Stop after this many, in whole rounds. The rate falls toward then.", (1, MAX_GAMES)
    )
    rate: float = option(1.0, "The learning rate, as a multiple of the usual one.", (0.001, 4))
    width: int = option(BLOCK, f"Neurons in the first layer, in {BLOCK}s.", (BLOCK, MAX_WIDTH))
    model: str | None = option(None, "A model of patterns to begin from. Default: none.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % BLOCK:
            raise SpecError(f"width must be a multiple of {BLOCK}, not {self.width}.")

    def for_game(self, game: Game) -> Self:
        """A model to begin from has its own width."""
        return dataclasses.replace(self, width=self._start(game).width) if self.model else self

    def trainer(self, game: Game, seed: int, jobs: int, stop: StopFlag) -> "_PatternTrainer":
        if self.model:
            rows, heads, width = self._start(game)
            weights = PatternWeights(aligned(rows, np.int8), aligned(heads, np.float32), width)
        else:
            weights = new_weights(self.SHAPE, self.width, stream_seed(seed, 0, "weights"))
        return _PatternTrainer(self, self.tutor(game), weights, seed, jobs, stop)

    @abstractmethod
    def tutor(self, game: Any) -> Tutor: ...

    def _start(self, game: Game) -> PatternWeights:
        return load_patterns(model_path(self.model or ""), game.family, self.SHAPE)


class _PatternTrainer:
    def __init__(
        self,
        method: PatternMethod,
        tutor: Tutor,
        weights: PatternWeights,
        seed: int,
        jobs: int,
        stop: StopFlag,
    ) -> None:
        self._method, self._tutor, self._seed, self._games = method, tutor, seed, 0
        self._jobs, self._stop = min(jobs, tutor.round_games), stop
        self._descent, rows = PatternDescent(method.SHAPE, weights), tutor.round_games * tutor.room
        self._lesson = Lesson(
            np.array([tutor.round_games], np.int64),
            np.zeros(tutor.round_games, np.uint64),
            tutor.room,
            PatternExamples(
                np.zeros((rows, method.SHAPE.patterns), np.uint32),
                np.zeros(rows, np.uint8),
                np.zeros(rows, np.float32),
            ),
            np.zeros(tutor.round_games, np.int64),
            stop.array,
        )
        tutor.play(weights, self._lesson, 0)  # No games, so that no clock counts compiling.
        tutor.measures(weights, 0)
        self._descent.learn(self._lesson.examples, np.zeros(0, np.int64), method.PACE)

    @property
    def fraction_done(self) -> float:
        return self._games / self._method.games if self._method.games else 0.0

    def train(self, seconds: float) -> Iterator[Round]:
        first, due = self._games, time.perf_counter() + seconds
        examples, squares = 0, 0.0
        with ThreadPoolExecutor(self._jobs) as pool:
            while self._games == first or (time.perf_counter() < due and self.fraction_done < 1):
                order = self._play_round(pool)
                if self._stop:  # Half a round would make the resumed run differ.
                    break
                self._tutor.end_round()
                squares += self._descent.learn(self._lesson.examples, order, self._pace())
                examples, self._games = examples + len(order), self._games + self._tutor.round_games
        if examples:
            seed = stream_seed(self._seed, self._games, "test")
            measures = self._tutor.measures(self._descent.weights, seed)
            measures["error"] = round(math.sqrt(squares / examples), 4)
            yield Round(self._games - first, examples // self._tutor.views, measures)

    def snapshot(self) -> Arrays:
        return self._descent.snapshot() | self._tutor.snapshot()

    def restore(self, arrays: Arrays, games: int) -> None:
        self._descent.restore(arrays)
        self._tutor.restore(arrays)
        self._games = games

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        save_arrays(path, "model", origin, self._descent.model())

    def _play_round(self, pool: ThreadPoolExecutor) -> NDArray[np.int64]:
        """The rows of the examples, shuffled."""
        lesson, tutor = self._lesson, self._tutor
        random = np.random.default_rng(stream_seed(self._seed, self._games, "round"))
        lesson.next_game[0] = 0
        lesson.streams[:] = random.integers(2**64, size=len(lesson.streams), dtype=np.uint64)
        terms = self._descent.weights, lesson, self._games
        others = [pool.submit(tutor.play, *terms) for _ in range(1, self._jobs)]
        tutor.play(*terms)
        for task in others:
            task.result()
        return random.permutation(np.flatnonzero(np.arange(lesson.room) < lesson.lengths[:, None]))

    def _pace(self) -> DescentPace:
        method, pace = self._method, self._method.PACE
        share = 1 - (1 - _LAST_SHARE) * self.fraction_done
        share = method.rate * (share if method.games else 1 / (1 + self._games / _HALVING_GAMES))
        return pace._replace(row_rate=share * pace.row_rate, head_rate=share * pace.head_rate)

"""The method `best`: a network learns from the searches that it guides, in any game.

In a round the network plays itself, while a copy is fitted to the latest games. Rounds are sized by
the positions that their searches look at, and not by the clock, so a seed repeats a run.
"""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from plyground.agents.model_checks import check_inputs
from plyground.agents.trained_search import TrainedNetwork
from plyground.core.errors import SpecError
from plyground.core.lanes import FLOAT_LANES
from plyground.core.models import Arrays, save_arrays, shaped
from plyground.core.options import Settings, option
from plyground.core.seeding import stream_seed
from plyground.learn.best.descent import LabelledPositions
from plyground.learn.best.fitting import ValueFitting
from plyground.learn.best.self_play import Exploration, PlayedEpisode, SelfPlayRound
from plyground.learn.best.window import PositionWindow, joined, most_positions, no_positions
from plyground.learn.parallel_games import ParallelGames
from plyground.learn.run import MAX_GAMES, CountsGames, Round, SpreadMethod
from plyground.rules.inputs.survey import Survey, survey_game
from plyground.rules.sequential import SequentialGame
from plyground.rules.two_player import MAX_DUEL_MOVES
from plyground.search.runner import Runner
from plyground.search.value_network import MAX_WIDTH, NetworkWeights

_ROUND_WORK, _PLAIN_ROUND_WORK = 1_500_000, 15_000
_ROUND_GAMES = (4, 5000)
_NODES, _PLAIN_NODES = 40, 1
_USES, _PLAIN_USES = 8, 32  # Where positions come slowly, more is made of each.
_LONGER, _TURN_LIMITS = 8, (200, 20_000)  # A game is cut at so many times the usual length.
_OPENING = 8
_HORIZONS, _LOOK_BACK = 4, (0.5, 0.95)  # A label draws on about a quarter of a game.
# Random moves in a game. One can end a game for one, whose luck brings variety enough.
_SLIPS, _SLIPS_ALONE, _MOST_SLIPS = 5.0, 0.3, 0.25
_DISCOUNT = 0.99  # Where a player can go round in circles, sooner must be better.


@dataclass(frozen=True)
class LearnBest(Settings, CountsGames, SpreadMethod[SequentialGame]):
    """Fit a network to its own searches and their results, for the agent best."""

    BUDGET: ClassVar = ("games", "round_games", "nodes", "rate", "uses")

    games: int | None = option(None, "Stop after this many games, in whole rounds.", (1, MAX_GAMES))
    round_games: int | None = option(
        None, "Games in a round. Default: about a second's worth.", (1, 100_000)
    )
    nodes: int | None = option(
        None,
        f"For two without chance, a search deepens until it has seen so many positions. "
        f"Default: {_NODES}, or one move deep in plain Python.",
        (1, 10**6),
    )
    width: int = option(
        64, f"Neurons in the first layer, a multiple of {FLOAT_LANES}.", (FLOAT_LANES, MAX_WIDTH)
    )
    rate: float = option(0.2, "The size of the first steps of learning.", (1e-4, 10))
    uses: int | None = option(
        None,
        f"Times that a position is learned. Default: {_USES}, or {_PLAIN_USES} in plain Python.",
        (1, 1000),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % FLOAT_LANES:
            raise SpecError(f"width must be a multiple of {FLOAT_LANES}, not {self.width}.")

    def for_game(self, game: SequentialGame) -> "LearnBest":
        return self

    def trainer_with(
        self, game: SequentialGame, seed: int, workers: ParallelGames
    ) -> "_BestTrainer":
        return _BestTrainer(self, game, seed, workers)


class _BestTrainer:
    """`_length` is the moves of a finished game in the last round, and `_work` any game's work."""

    def __init__(
        self, method: LearnBest, game: SequentialGame, seed: int, workers: ParallelGames
    ) -> None:
        self._method, self._game, self._seed, self._workers = method, game, seed, workers
        self._games, self._fresh = 0, 0
        usual = (
            (_ROUND_WORK, _NODES, _USES)
            if Runner(game).is_compiled
            else (_PLAIN_ROUND_WORK, _PLAIN_NODES, _PLAIN_USES)
        )
        self._round_work, self._nodes = usual[0], method.nodes or usual[1]
        self._uses = method.uses or usual[2]
        self._begin(survey_game(game))
        self._length, self._work = self._survey.length, math.inf
        self._play(self._round(), range(workers.jobs))  # So that no clock counts compiling.

    def _begin(self, survey: Survey) -> None:
        check_inputs(survey.layout, survey.inputs_digest, self._game)
        method, seed = self._method, stream_seed(self._seed, 0, "weights")
        self._fitting = ValueFitting(survey, self._game.is_solo, method.width, method.rate, seed)
        self._survey, self._window = survey, PositionWindow(no_positions(survey.layout.size))

    @property
    def fraction_done(self) -> float:
        return self._games / self._method.games if self._method.games else 0.0

    def train(self, seconds: float) -> Iterator[Round]:
        stop, games = self._workers.stop, self._round()
        fitting_games = min(self._round_work / self._work, self._games)  # The first teach most.
        room = most_positions(self._survey.layout.size) / 2 / max(self._length, 1)
        count = self._method.round_games or int(np.clip(min(fitting_games, room), *_ROUND_GAMES))
        seeds = [stream_seed(self._seed, self._games + number, "game") for number in range(count)]
        seed, draws = stream_seed(self._seed, self._games, "batches"), self._fresh * self._uses
        with ThreadPoolExecutor(1) as beside:
            fitting = beside.submit(self._fitting.fitted, self._window.positions, draws, seed, stop)
            played = self._play(games, seeds)
        if stop:  # Half a round would make the resumed run differ.
            return
        fresh, self._fitting = joined(each.positions for each in played), fitting.result()
        error = self._fitting.error(fresh)
        self._window.add(fresh)
        self._games, self._fresh = self._games + count, len(fresh.labels)
        self._take_measure_of(played, games.most_turns)
        moves = sum(each.moves for each in played)
        yield Round(
            count, moves, {"error": round(error, 4), "game_length": round(moves / count, 1)}
        )

    def snapshot(self) -> Arrays:
        pace = np.array([self._length, self._work if self._games else 0.0, self._fresh])
        survey = np.frombuffer(self._survey.model_dump_json().encode(), np.uint8)
        own = {"pace": pace, "survey": survey}
        return self._fitting.arrays() | self._window.positions._asdict() | own

    def restore(self, arrays: Arrays, games: int) -> None:
        self._begin(Survey.model_validate_json(arrays["survey"].tobytes()))
        self._fitting.restore(arrays)
        self._length, work, fresh = shaped(arrays["pace"], np.float64, 3).tolist()
        self._fresh = int(fresh)
        self._games, self._work, count = games, work or math.inf, len(arrays["labels"])
        saved = LabelledPositions._make(
            shaped(arrays[name], column.dtype.type, count, *column.shape[1:])
            for name, column in self._window.positions._asdict().items()
        )
        self._window = PositionWindow(saved)

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        fields = {**origin, "inputs": self._survey.layout.model_dump(mode="json")}
        fields["inputs_digest"] = self._survey.inputs_digest
        save_arrays(path, "model", fields, self._fitting.model())

    def _play(self, games: SelfPlayRound, seeds: Sequence[int]) -> list[PlayedEpisode]:
        return self._workers.play(games, seeds, Runner(self._game).is_compiled)

    def _round(self) -> SelfPlayRound:
        game, length = self._game, max(self._length, 1.0)
        turns = int(np.clip(_LONGER * length, *_TURN_LIMITS))
        slips = _SLIPS_ALONE if game.is_solo and game.has_chance else _SLIPS
        exploration = Exploration(
            opening=min(round(self._survey.length / 3), _OPENING),
            slips=min(slips / length, _MOST_SLIPS),
            look_back=float(np.clip(1 - _HORIZONS / length, *_LOOK_BACK)),
            discount=_DISCOUNT if self._survey.repeats and not game.has_chance else 1.0,
        )
        network = TrainedNetwork(NetworkWeights(self._survey.layout, self._fitting.model()))
        most_turns = turns if game.is_solo else min(turns, MAX_DUEL_MOVES)
        return SelfPlayRound(game, network, self._nodes, most_turns, exploration)

    def _take_measure_of(self, played: list[PlayedEpisode], most_turns: int) -> None:
        finished = [each.moves for each in played if len(each.positions.labels) < most_turns]
        self._length = statistics.fmean(finished) if finished else self._length
        self._work = max(statistics.fmean(each.work for each in played), 1.0)

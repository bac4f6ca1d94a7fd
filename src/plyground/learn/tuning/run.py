"""A tuning run: generations for most of the time, and then a test of the winner on fresh games."""

import dataclasses
import logging
import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground.arena.intervals import Interval
from plyground.core.errors import AgentError, FileError, Interrupted
from plyground.core.folder import LOG, Log
from plyground.core.notebook import Tabular
from plyground.core.seeding import stream_seed
from plyground.learn.tuning.judges import Deals, Judge
from plyground.learn.tuning.records import FinalLine, GenerationLine, curve_rows, read_lines
from plyground.learn.tuning.weights import Values, Weight, WeightSearch

_TEST_SHARE = 0.15  # Of the time.
_TEST_DEALS = (10, 5000)
_MOST_DEALS = 5000  # For a candidate.
_UNTIMED_DEALS, _UNTIMED_TEST_FACTOR = 10, 10
_WARM_UP_MOVES = 6


@dataclass(frozen=True)
class Tuning(Tabular):
    """Where a run stands. `generations`, `games` and `seconds` count all its sittings.

    `weights` are the winner's. `agent` plays with them, unless they scored less in the test
    than `start_weights`. It is a spec if the agent was given as one.

    The test gave the winner `score` and the start `start_score`, in `test_games` each. `gain` is
    the winner's lead in `unit`, with None for an infinite one. Before the test, `test_games` is 0
    and `score` is that of the latest generation's centre.
    """

    agent: Any
    out: Path
    weights: Values
    start_weights: Values
    unit: str
    gain: float | None = None
    ci95: Interval = (None, None)
    score: float | None = None
    start_score: float | None = None
    test_games: int = 0
    generations: int = 0
    games: int = 0
    seconds: float = 0.0
    resumed_from: int = 0
    fraction_done: float = 0.0

    def curve(self) -> list[dict[str, float]]:
        """For each generation: its centre's `score` and each `weight_NAME`, and the cost so far."""
        return list(curve_rows(Log(self.out / LOG)))

    def _rows(self) -> Iterable[dict[str, Any]]:
        return self.curve()


@dataclass(frozen=True)
class TuningBudget:
    """`seconds` are of this sitting, `generations` of the run, and `games` of a candidate."""

    seconds: float
    generations: int | None
    games: int | None


def tried_out(judge: Judge, weights: Sequence[Weight], jobs: int) -> list[Weight]:
    """Play a few moves on every worker, so that no clock counts compiling. Raises if they fail.

    A default of 1 does not say whether 1.5 will do, so such a keyword is tried with a fraction.
    Returns the weights, with those that take none marked as whole.
    """
    brief = dataclasses.replace(judge, max_moves=min(judge.max_moves, _WARM_UP_MOVES))
    brief.play([judge.start], judge.start, Deals(jobs, judge.seed))
    unsure = [each for each in weights if isinstance(each.start, int) and not each.whole]
    trials = [{**judge.start, each.name: min(each.start + 0.5, each.high)} for each in unsure]
    means = brief.scores(trials, judge.start, Deals(1, judge.seed)).means if trials else []
    whole = [weight for weight, mean in zip(unsure, means, strict=True) if mean is None]
    return [dataclasses.replace(each, whole=True) if each in whole else each for each in weights]


class Tuner:
    """`agent` gives what a user plays with, from the values of the weights."""

    def __init__(
        self,
        judge: Judge,
        weights: Sequence[Weight],
        agent: Callable[[Values], object],
        budget: TuningBudget,
        out: Path,
        progress: Callable[[Tuning], None] | None,
    ) -> None:
        self._judge, self._agent, self._budget, self._progress = judge, agent, budget, progress
        self._search = WeightSearch(weights, judge.seed)
        self._now = Tuning(None, out, judge.start, judge.start, judge.unit)
        self._began, self._earlier_seconds = time.perf_counter(), 0.0
        self._seconds_a_game, self._distinct_deals = math.inf, 1
        self._games_a_deal = (self._search.population + 1) * judge.games_a_deal  # With the centre.
        # More weights need more steps. What time that leaves buys games for each candidate.
        self._planned_generations = budget.generations or 20 + 4 * len(weights)
        self._told_of_fault = False

    def run(self, log: Log) -> Tuning:
        """If it is stopped, the winner so far is returned untested."""
        self._recall(log)
        with suppress(Interrupted):
            while self._goes_on():
                self._play_generation(log)
            return self._test(log)
        return dataclasses.replace(self._now, agent=self._agent(self._now.weights))

    @property
    def _elapsed(self) -> float:
        return time.perf_counter() - self._began

    def _recall(self, log: Log) -> None:
        search, size = self._search, 0
        shape = [len(search.start)] * search.population
        for line, size in read_lines(log):  # noqa: B007
            if isinstance(line, GenerationLine):
                found = line.generation, len(line.scores), [len(point) for point in line.points]
                if found != (search.generations + 1, search.population, shape):
                    raise FileError(
                        f"{log.path} is damaged: generation {line.generation} is not of this run."
                    )
                search.tell(line.points, line.scores)
            self._earlier_seconds = line.seconds
            self._advance(line.games - self._now.games, resumed_from=search.generations)
        log.cut(size)
        self._began = time.perf_counter()

    def _goes_on(self) -> bool:
        if self._search.generations >= (self._budget.generations or math.inf):
            return False
        if self._seconds_a_game == math.inf:  # The first generation tells how long games take.
            return True
        needed = self._deals() * self._games_a_deal * self._seconds_a_game
        return needed <= self._search_seconds() - self._elapsed and not self._search.settled

    def _search_seconds(self) -> float:
        seconds, least_test = self._budget.seconds, 2 * _TEST_DEALS[0] * self._seconds_a_game
        return min((1 - _TEST_SHARE) * seconds, max(seconds - least_test, seconds / 2))

    def _deals(self) -> int:
        if self._budget.games:
            return math.ceil(self._budget.games / self._judge.games_a_deal)
        if self._budget.seconds == math.inf:
            return _UNTIMED_DEALS
        seconds = self._search_seconds() / self._planned_generations
        fitting = round(seconds / (self._games_a_deal * self._seconds_a_game))
        return max(1, min(fitting, 4 * self._distinct_deals, _MOST_DEALS))

    def _play_generation(self, log: Log) -> None:
        search, began, count = self._search, self._elapsed, self._deals()
        centre, points = search.centre, search.ask()
        deals = Deals(count, stream_seed(self._judge.seed, search.generations, "generation"))
        score, scores = self._judge.generation(centre, list(map(search.values, points)), deals)
        if all(mean is None for mean in scores.means):
            raise AgentError(f"Every candidate failed. {scores.fault}")
        if scores.fault and not self._told_of_fault:
            self._told_of_fault = True
            logging.getLogger(__name__).warning(
                "%s Candidates that fail are ranked last. To keep a weight within a range, give "
                "--option NAME=LOW..HIGH.",
                scores.fault,
            )
        search.tell(points, scores.means)
        games, self._distinct_deals = count * self._games_a_deal, scores.distinct
        self._seconds_a_game = (self._elapsed - began) / games
        self._advance(games, score=score)
        log.append(
            [
                GenerationLine(
                    *self._place(centre), score, [*map(list, points)], scores.means
                ).entry()
            ]
        )
        log.sync()
        self._report()

    def _test(self, log: Log) -> Tuning:
        """Its size is fixed beforehand, so that neither luck nor speed decides where it stops."""
        judge, winner, seconds = self._judge, self._search.winner, self._budget.seconds
        if seconds == math.inf or self._seconds_a_game == math.inf:
            count = _UNTIMED_TEST_FACTOR * self._deals()
        else:
            left = min(seconds - self._elapsed, 2 * _TEST_SHARE * seconds)
            count = int(left / (2 * self._seconds_a_game))
        count = min(max(count, _TEST_DEALS[0]), _TEST_DEALS[1])
        seed = stream_seed(judge.seed, self._search.generations, "test")
        test = judge.compare(winner, Deals(count, seed, held_out=True), lambda *_: self._report())
        agent = self._agent(judge.start if test.start_leads else winner)
        self._advance(2 * count, agent=agent, **vars(test))
        spec = agent if isinstance(agent, str) else None
        log.append([FinalLine(*self._place(winner), spec, judge.unit, test).entry()])
        log.sync()
        return dataclasses.replace(self._now, fraction_done=1.0)

    def _advance(self, games: int, **changes: Any) -> None:
        self._now = dataclasses.replace(
            self._now,
            weights=self._search.winner,
            generations=self._search.generations,
            games=self._now.games + games,
            seconds=round(self._earlier_seconds + self._elapsed, 3),
            **changes,
        )

    def _place(self, values: Values) -> tuple[int, int, float, dict[str, float]]:
        return self._now.generations, self._now.games, self._now.seconds, dict(values)

    def _report(self) -> None:
        counted = self._search.generations / (self._budget.generations or math.inf)
        done = min(1, max(self._elapsed / self._budget.seconds, (1 - _TEST_SHARE) * counted))
        if self._progress:
            self._progress(dataclasses.replace(self._now, fraction_done=done))

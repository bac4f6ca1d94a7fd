"""What a run's folder holds, read while it may still be written."""

import collections
import itertools
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground.api.contests import MAX_AGENTS, MAX_GAMES
from plyground.arena.evaluations import results
from plyground.arena.evaluations import schedule as evaluation
from plyground.arena.intervals import Interval
from plyground.arena.matches import results as match_results
from plyground.arena.matches import schedule as matches
from plyground.arena.matches.elo import Sprt
from plyground.core import folder
from plyground.core.errors import FileError, PlygroundError, printable
from plyground.learn.strength import ELO, INTERVAL, SCORE
from plyground.learn.tuning import records as tuning
from plyground.learn.tuning.verdict import UNTESTED, verdict
from plyground.rules.game import game_title

TRAINING, EVALUATION, MATCH, TUNING = "training", evaluation.KIND, matches.KIND, tuning.KIND
BUDGETS = ("games", "moves", "seconds")
_MOST_POINTS = 500
# Counters and seeds, which would only draw lines and noise.
_UNPLOTTED = {*BUDGETS, "generation", "trees", "epochs", "best_seed", "median_seed"}
_UNPLOTTED |= {"test_games", "test_share", "test_capped"}


@dataclass(frozen=True)
class Curve:
    """A measure against the budget: the run's games, or its trees, epochs or generations.

    `ci95` has the interval of each point, with None for an open end, if the measure has one.
    """

    measure: str
    against: str
    x: list[float]
    y: list[float]
    ci95: list[Interval] | None = None


class Run:
    """`title` is its method or its agents. Raises `FileError` if it is no run, or is damaged."""

    def __init__(self, path: Path) -> None:
        self.path, self.settings = path, folder.read_settings(path)
        self.kind, self.log = self.settings.get("kind"), folder.Log(path / folder.LOG)
        if self.kind not in (TRAINING, EVALUATION, MATCH, TUNING):
            raise FileError(f"{path} holds a run of a kind that this release does not know.")
        self.game = printable(self.settings.get("game"))
        self.game_name = game_title(self.game)
        with self.reading():
            key = {TRAINING: "method", TUNING: "agent"}.get(self.kind)
            self.title = printable(self.settings[key] if key else ", ".join(self.labels()))

    def scoreboards(self) -> list[results.Scoreboard]:
        with self.reading():
            size = self.games_each(), self.settings.get("cycle")
            boards = {label: results.Scoreboard(label, *size) for label in self.labels()}
            evaluation.recall_scores(self.log, self.settings["game"], boards)
            return list(boards.values())

    def match(self) -> match_results.Match:
        with self.reading():
            return match_results.summarise(self.game, self.settings["seed"], self._scoresheets())

    def missing_games(self) -> dict[tuple[str, ...], int]:
        """The games not yet played, by the agent of an evaluation or the two of a pairing."""
        if self.kind == MATCH:
            return {(each.a, each.b): each.games - each.played for each in self._scoresheets()}
        return {(each.label,): int((~each.played()).sum()) for each in self.scoreboards()}

    def _scoresheets(self) -> list[match_results.Scoresheet]:
        with self.reading():
            sprt = self.settings["sprt"] and Sprt(**self.settings["sprt"])
            pairs = itertools.combinations(self.labels(), 2)
            sheets = [match_results.Scoresheet(a, b, self.games_each(), sprt) for a, b in pairs]
            matches.recall_points(self.log, self.settings["game"], sheets)
            return sheets

    def measures(self) -> Iterator[dict[str, float]]:
        """The numbers of each line of a training log, or of each generation of a tuning."""
        entries = (entry for entry, _ in self.log.entries())
        for entry in tuning.curve_rows(self.log) if self.kind == TUNING else entries:
            with self.reading():
                yield {printable(key): value for key, value in entry.items() if _is_number(value)}

    def latest(self) -> dict[str, float]:
        return next(iter(collections.deque(self.measures(), maxlen=1)), {})

    def findings(self) -> list[str]:
        """What a tuning's final test found, in sentences. Other runs have none."""
        if self.kind != TUNING:
            return []
        if not isinstance(line := tuning.last_line(self.log), tuning.FinalLine):
            return [UNTESTED]
        to_use = [f"The agent to use: {printable(line.agent)}"] if line.agent else []
        return verdict(line.test, line.unit) + to_use

    def curves(self) -> list[Curve]:
        """A long curve is thinned to means of neighbouring lines."""
        points: dict[str, list[tuple[float, float]]] = {}
        against = "games"
        for line in self.measures():
            against = next(
                (key for key in ("generation", "trees", "epochs") if key in line), "games"
            )
            for measure in line if against in line else ():
                if measure not in _UNPLOTTED:
                    points.setdefault(measure, []).append((line[against], line[measure]))
        tested = {measure: self._tests(measure) for measure in (ELO, SCORE) if measure in points}
        curves = {
            measure: Curve(measure, against, *_thinned(points[measure])) for measure in points
        }
        return [*tested.values(), *(curves[measure] for measure in curves if measure not in tested)]

    def _tests(self, measure: str) -> Curve:
        with self.reading():
            lines = [line for line, _ in self.log.entries() if _is_number(line.get(measure))]
            lines = lines[:: math.ceil(len(lines) / _MOST_POINTS)]
            ends = (line.get(measure + INTERVAL, (None, None)) for line in lines)
            intervals = [(low and float(low), high and float(high)) for low, high in ends]
            x, y = ([float(line[key]) for line in lines] for key in ("games", measure))
            return Curve(measure, "games", x, y, intervals)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A part of the folder that the block finds amiss is reported."""
        try:
            yield
        except FileError:
            raise
        except (PlygroundError, ValueError, LookupError, TypeError, AttributeError, OverflowError):
            raise FileError(f"{self.path} is damaged: its settings or log make no sense.") from None

    def labels(self) -> list[str]:
        agents = self.settings["agents"]
        labels = list(agents) if isinstance(agents, Mapping) else [label for label, _ in agents]
        if len(labels) > MAX_AGENTS:
            raise ValueError
        return labels

    def games_each(self) -> int:
        """The games that are planned for each agent of an evaluation, or each pairing."""
        if not 0 < self.settings["games"] <= MAX_GAMES:
            raise ValueError
        return int(self.settings["games"])


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _thinned(points: list[tuple[float, float]]) -> tuple[list[float], list[float]]:
    size = math.ceil(len(points) / _MOST_POINTS)
    groups = [points[first : first + size] for first in range(0, len(points), size)]
    return [g[-1][0] for g in groups], [sum(y for _, y in g) / len(g) for g in groups]

"""What a report says of each kind of run: tables of text, and plots."""

import collections
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from plyground import catalog
from plyground.api.runs import BUDGETS, EVALUATION, MATCH, TRAINING, Run
from plyground.arena.evaluations import results
from plyground.arena.evaluations.records import read_records
from plyground.arena.matches.records import read_match_records
from plyground.arena.matches.results import Match
from plyground.core.errors import printable
from plyground.core.figures import elo_text, interval_text, share
from plyground.report import plots
from plyground.rules.game import STEP_SEPARATOR

GAMES_FOLLOWED = 1000  # Of each agent, for the move at which each tile came.
MOST_SERIES = 24
Runs = Mapping[str, Run]  # By name.


@dataclass(frozen=True)
class Table:
    caption: str
    headings: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    png: bytes


@dataclass(frozen=True)
class Section:
    title: str
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    points: list[str] = field(default_factory=list)

    def plot(
        self, name: str, caption: str, series: Any, draw: Callable[..., Any], *more: str
    ) -> None:
        """A plot of nothing is left out, and one of too many series shows the first."""
        if len(series) > MOST_SERIES:
            caption += f" Only the first {MOST_SERIES} are shown."
            is_list = isinstance(series, list)
            series = series[:MOST_SERIES] if is_list else dict([*series.items()][:MOST_SERIES])
        if series:
            self.plots.append(Plot(name, caption, plots.png(draw(series, *more))))


def sections(runs: Runs) -> Iterator[Section]:
    for kind, section in ((EVALUATION, _evaluations), (MATCH, _matches), (TRAINING, _training)):
        if chosen := {name: run for name, run in runs.items() if run.kind == kind}:
            yield section(chosen)


def _evaluations(runs: Runs) -> Section:
    summaries, rows, tiles, gaps, origins = {}, {}, dict[str, Any](), [], {}
    for name, run in runs.items():
        boards = run.scoreboards()
        evaluation = results.summarise(run.game, 0, boards)
        played = {board.label: board.rows[board.played()] for board in boards}
        firsts = _milestones(run)
        for result in evaluation.results:
            label = _label(runs, name, result.agent)
            summaries[label], rows[label] = result, played[result.agent]
            origins[label] = [run.game, printable(run.settings.get("seed"))]
            tiles |= {label: firsts[result.agent]} if firsts[result.agent] else {}
        gaps += [
            [
                _label(runs, name, f"{gap.a} less {gap.b}"),
                f"{gap.games:,}",
                f"{gap.mean_difference:+,.0f}",
                interval_text(gap.ci95),
            ]
            for gap in evaluation.differences
        ]
    headings = ["Agent", "Game", "Seed", "Games", "Mean score", "95% interval", "Median", "Best"]
    lines = [
        [
            label,
            *origins[label],
            *(f"{number:,.0f}" for number in (result.games, result.mean_score)),
            interval_text(result.ci95),
            *(f"{n:,.0f}" for n in (result.median_score, result.best_score)),
            *(f"{n:,.0f}" for n in (result.moves_per_second, result.capped)),
        ]
        for label, result in summaries.items()
    ]
    section = Section("Evaluations", [Table("Scores", [*headings, "Moves/s", "Capped"], lines)])
    if gaps:
        headings = ["Agents", "Games", "Difference", "95% interval"]
        section.tables.append(Table("Differences on the same games", headings, gaps))
    means = [(label, result.mean_score, result.ci95) for label, result in summaries.items()]
    section.plot("means", "Mean scores, with 95% intervals.", means, plots.intervals, "Mean score")
    scores, lengths = ({key: rows[key][column] for key in rows} for column in ("score", "moves"))
    section.plot("scores", "How the scores are spread.", scores, plots.histograms, "Score")
    rates = {label: result.tile_rates for label, result in summaries.items()}
    section.plot("tiles", "The share of games that reached each tile.", rates, plots.tile_rates)
    section.plot("lengths", "How long the games were.", lengths, plots.histograms, "Moves")
    caption = (
        "The move at which each tile first came: the median, and from the 10th to the 90th "
        f"percentile, of those among the first {GAMES_FOLLOWED:,} games that reached it."
    )
    section.plot("milestones", caption, tiles, plots.milestones)
    return section


def _milestones(run: Run) -> dict[str, dict[int, list[int]]]:
    found = collections.defaultdict[str, dict[int, list[int]]](dict)
    with run.reading():
        rules = catalog.find_recorded_game(run.game)
        for record, _ in read_records(run.log):
            if record.number < GAMES_FOLLOWED:
                start = rules.start() if record.start is None else rules.parse(record.start)
                steps = list(filter(None, record.steps.split(STEP_SEPARATOR)))
                for tile, move in rules.declaration.milestones(start, steps).items():
                    found[record.agent].setdefault(tile, []).append(move)
    return found


def _matches(runs: Runs) -> Section:
    section, leads = Section("Matches"), []
    lengths = collections.defaultdict[str, list[int]](list)
    for name, run in runs.items():
        match = run.match()
        section.tables.extend([_cross_table(name, match), _pair_table(name, match)])
        labels = {(p.a, p.b): _label(runs, name, f"{p.a} against {p.b}") for p in match.pairs}
        leads += [(labels[pair.a, pair.b], pair.elo, pair.ci95) for pair in match.pairs]
        for record, _ in read_match_records(run.log):
            if label := labels.get(record.players) or labels.get(record.players[::-1]):
                lengths[label].append(len(record.move_list))
    caption = "Each first agent's lead, with its 95% interval. An arrow is an open end."
    section.plot("elo", caption, leads, plots.intervals, "Elo")
    arrays = {label: np.array(counts) for label, counts in lengths.items()}
    section.plot("match-lengths", "How long the games were.", arrays, plots.histograms, "Plies")
    return section


def _cross_table(name: str, match: Match) -> Table:
    cells = {}
    for pair in match.pairs:
        elo, low, high = (None if number is None else -number for number in (pair.elo, *pair.ci95))
        cells[pair.a, pair.b] = f"{share(pair.score)}\nElo {elo_text(pair.elo, pair.ci95)}"
        cells[pair.b, pair.a] = f"{share(1 - pair.score)}\nElo {elo_text(elo, (high, low))}"
    agents = [standing.agent for standing in match.standings]
    rows = [
        [printable(row.agent), *(cells.get((row.agent, b), "") for b in agents), share(row.score)]
        for row in match.standings
    ]
    caption = f"{name} ({match.game}): the score of each row against each column"
    return Table(caption, ["Agent", *map(printable, agents), "All games"], rows)


def _pair_table(name: str, match: Match) -> Table:
    headings = ["Pairing", "Wins", "Draws", "Losses", "Distinct", "Capped", "Forfeits", "ms a move"]
    rows = [
        [
            printable(f"{pair.a} against {pair.b}"),
            *(f"{n:,}" for n in (pair.wins, pair.draws, pair.losses, pair.distinct_games)),
            f"{pair.capped:,}",
            " and ".join(f"{count:,}" for count in pair.forfeits),
            " and ".join(f"{1000 * seconds:,.3f}" for seconds in pair.seconds_per_move),
        ]
        for pair in match.pairs
    ]
    return Table(f"{name} (seed {printable(match.seed)}): the games", headings, rows)


def _training(runs: Runs) -> Section:
    rows, curves = [], dict[str, Any]()
    for name, run in runs.items():
        last = run.latest()
        with run.reading():
            options = (f"{key}={value}" for key, value in run.settings["options"].items())
            settings = printable(", ".join([*options, f"seed={run.settings['seed']}"]))
        budget = (f"{last.get(key, 0):,.0f}" for key in BUDGETS)
        rows.append([name, run.game, run.title, *budget, settings])
        curves |= {name: drawn} if (drawn := run.curves()) else {}
    headings = ["Run", "Game", "Method", *map(str.capitalize, BUDGETS), "Settings"]
    section = Section("Training", [Table("Runs", headings, rows)])
    section.plot("learning", "Learning curves.", curves, plots.learning_curves)
    return section


def _label(runs: Runs, name: str, label: str) -> str:
    return printable(label if len(runs) == 1 else f"{name}: {label}")

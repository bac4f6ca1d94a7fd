"""What a report says of evaluations."""

import collections
from collections.abc import Mapping
from functools import partial

from plyground import catalog
from plyground.api.runs import Run
from plyground.arena.evaluations import results
from plyground.arena.evaluations.records import read_records
from plyground.core.errors import printable
from plyground.core.figures import interval_text, mean_decimals, score_text
from plyground.report import plots
from plyground.report.endings import EndingCounts, RunEndings, endings_table
from plyground.report.parts import ReportSection, ReportTable, ShortNames
from plyground.rules.game import STEP_SEPARATOR

GAMES_FOLLOWED = 1000  # Of each agent, for the move at which each tile came.
_MILESTONES = (
    "The move at which each tile first came: the median, and from the 10th to the 90th "
    f"percentile, of those among the first {GAMES_FOLLOWED:,} games that reached it."
)


def evaluation_section(runs: Mapping[str, Run]) -> ReportSection:
    endings = {name: RunEndings(run) for name, run in runs.items()}
    names = ShortNames(runs, (agent for each in endings.values() for (agent,) in each.rows))
    section = ReportSection("Evaluations")
    headings = ["Agent", "Mean score", "95% interval", "Games", "Median", "Best", "Moves/s"]
    scores = ReportTable("Scores", [*headings, "Game", "Seed"], [])
    headings = ["Agents", "Difference", "95% interval", "Games"]
    gaps = ReportTable("Differences on the same games", headings, [])
    ended, means, games = list[tuple[str, EndingCounts]](), {}, {}
    rates, tiles = dict[str, Mapping[int, float]](), dict[str, dict[int, list[int]]]()
    for name, run in runs.items():
        section.warnings += endings[name].warnings(name)
        section.points.append(f"{name}, {endings[name].total.sentence()}")
        ended += [(names.row(name, *agent), each) for agent, each in endings[name].rows.items()]
        boards = {board.label: board for board in run.scoreboards()}
        evaluation, firsts = results.summarise(run.game, 0, [*boards.values()]), _milestones(run)
        digits = mean_decimals(max((abs(r.mean_score) for r in evaluation.results), default=0))
        for result in evaluation.results:
            label, board = names.row(name, result.agent), boards[result.agent]
            origin = [run.game_name, printable(run.settings.get("seed"))]
            scores.rows.append([label, *_score_cells(result, digits), *origin])
            means[label] = _mean_row(result, endings[name].rows[result.agent,], digits)
            games[label] = board.rows[board.played()]
            rates |= {label: result.tile_rates} if any(result.tile_rates.values()) else {}
            tiles |= {label: firsts[result.agent]} if firsts[result.agent] else {}
        for gap in evaluation.differences:
            mean = f"{gap.mean_difference:+z,.{digits}f}"
            cells = mean, interval_text(gap.ci95, digits), f"{gap.games:,}"
            gaps.rows.append([names.row(name, gap.a, gap.b, joint="less"), *cells])
    section.tables += [scores, gaps, endings_table("Agent", ended), *names.key()]

    remark = EndingCounts.total(each.total for each in endings.values()).remark()
    plot = partial(section.add_plot, remark=remark)
    points, moves = ({key: games[key][column] for key in games} for column in ("score", "moves"))
    plot("means", "Mean scores, with 95% intervals.", partial(plots.intervals, "Mean score"), means)
    plot("scores", "How the scores are spread.", partial(plots.histograms, "Score"), points)
    plot("tiles", "The share of games that reached each tile.", plots.tile_rates, rates)
    plot("lengths", "How long the games were.", partial(plots.histograms, "Moves"), moves)
    plot("milestones", _MILESTONES, plots.milestones, tiles)
    return section


def _score_cells(result: results.Result, digits: int) -> list[str]:
    games = f"{result.games:,}"
    if result.distinct_games is not None:
        games += f" ({result.distinct_games:,} distinct)"
    mean = f"{result.mean_score:z,.{digits}f}", interval_text(result.ci95, digits)
    scores = f"{result.median_score:z,.{digits}f}", score_text(result.best_score)
    return [*mean, games, *scores, f"{result.moves_per_second:,.0f}"]


def _mean_row(result: results.Result, counts: EndingCounts, digits: int) -> plots.IntervalRow:
    games = counts.remark() or f"{counts.size()}."
    if result.counted_games < result.games:
        games += f" Repeats count once, which leaves {result.counted_games:,}."
    mean = f"{result.mean_score:z,.{digits}f}"
    detail = f"{mean} (95%: {interval_text(result.ci95, digits)}). {games}"
    return plots.IntervalRow(result.mean_score, result.ci95, detail)


def _milestones(run: Run) -> dict[str, dict[int, list[int]]]:
    found = collections.defaultdict[str, dict[int, list[int]]](dict)
    with run.reading():
        rules = None
        for record, _ in read_records(run.log):
            if record.top_tile and record.number < GAMES_FOLLOWED:
                rules = rules or catalog.find_recorded_game(run.game)
                start = rules.start() if record.start is None else rules.parse(record.start)
                steps = list(filter(None, record.steps.split(STEP_SEPARATOR)))
                for tile, move in rules.declaration.milestones(start, steps).items():
                    found[record.agent].setdefault(tile, []).append(move)
    return found

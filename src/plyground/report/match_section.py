"""What a report says of matches."""

import collections
from collections.abc import Mapping
from functools import partial

import numpy as np

from plyground.api.runs import Run
from plyground.arena.intervals import Interval
from plyground.arena.matches.records import read_match_records
from plyground.arena.matches.results import Match, Pairing
from plyground.core.errors import printable
from plyground.core.figures import elo_text, share
from plyground.report import plots
from plyground.report.endings import EndingCounts, RunEndings, endings_table, repeats_text
from plyground.report.parts import ReportSection, ReportTable, ShortNames

_LEADS = (
    "Each first agent's lead, with its 95% interval. After a clean sweep the lead has only one "
    "bound, and an arrow points the way that it lies."
)


def match_section(runs: Mapping[str, Run]) -> ReportSection:
    endings = {name: RunEndings(run) for name, run in runs.items()}
    agents = (agent for each in endings.values() for pair in each.rows for agent in pair)
    section, names = ReportSection("Matches"), ShortNames(runs, agents)
    ended, leads = list[tuple[str, EndingCounts]](), dict[str, plots.IntervalRow]()
    plies = collections.defaultdict[str, list[int]](list)
    for name, run in runs.items():
        match, own = run.match(), endings[name]
        section.warnings += own.warnings(name)
        section.points.append(f"{name}, {own.total.sentence()}")
        section.warnings += [
            f"In {name}, {printable(pair.a)} against {printable(pair.b)}: {repeats_text(pair)}"
            for pair in match.pairs
            if 2 * pair.counted_games < pair.games - 1
        ]
        section.tables += [
            _cross_table(f"{name} ({run.game_name})", match, own, names),
            _pair_table(name, match, names),
        ]
        labels = {pair: names.row(name, *pair, joint="against") for pair in own.rows}
        ended += [(labels[pair], counts) for pair, counts in own.rows.items()]
        leads |= {labels[p.a, p.b]: _lead_row(p, own.rows[p.a, p.b]) for p in match.pairs}
        for record, _ in read_match_records(run.log):
            if label := labels.get(record.players) or labels.get(record.players[::-1]):
                plies[label].append(len(record.move_list))
    section.tables += [endings_table("Pairing", ended), *names.key()]

    remark = EndingCounts.total(each.total for each in endings.values()).remark()
    plot = partial(section.add_plot, remark=remark)
    lengths = {label: np.array(counts) for label, counts in plies.items()}
    plot("elo", _LEADS, partial(plots.intervals, "The first agent's lead, in Elo"), leads)
    plot("match-lengths", "How long the games were.", partial(plots.histograms, "Plies"), lengths)
    return section


def _lead_row(pair: Pairing, counts: EndingCounts) -> plots.IntervalRow:
    result = f"Won {pair.wins:,}, drew {pair.draws:,}, lost {pair.losses:,}"
    if pair.games > 1 and pair.games in (pair.wins, pair.losses):
        result = f"{'Won' if pair.wins else 'Lost'} all {pair.games:,}"
    repeats = repeats_text(pair) * (pair.distinct_games < pair.games)
    sentences = f"{result}. Elo {elo_text(pair.elo, pair.ci95)}.", repeats, counts.remark()
    return plots.IntervalRow(pair.elo, pair.ci95, " ".join(filter(None, sentences)))


def _cross_table(title: str, match: Match, endings: RunEndings, names: ShortNames) -> ReportTable:
    cells = {}
    for pair in match.pairs:
        elo, low, high = (None if number is None else -number for number in (pair.elo, *pair.ci95))
        cells[pair.a, pair.b] = _cross_cell(pair.score, pair.elo, pair.ci95)
        cells[pair.b, pair.a] = _cross_cell(1 - pair.score, elo, (high, low))
    agents, rows = [standing.agent for standing in match.standings], []
    for row in match.standings:
        name = names.agent(row.agent)
        if lost := endings.forfeits.get(row.agent):
            name += f"\n(forfeited {lost.played:,} of {row.games:,})"
        rows.append([name, share(row.score), *(cells.get((row.agent, b), "") for b in agents)])
    caption = f"{title}: the score of each row against each column"
    return ReportTable(caption, ["Agent", "All games", *map(names.agent, agents)], rows)


def _cross_cell(score: float, elo: float | None, ci95: Interval) -> str:
    return f"{share(score)}\nElo {elo_text(elo, ci95)}".replace(" (95%: ", "\n(95%: ")


def _pair_table(name: str, match: Match, names: ShortNames) -> ReportTable:
    headings = ["Pairing", "Wins", "Draws", "Losses", "Distinct games", "Forfeits", "ms a move"]
    rows = [
        [
            f"{names.agent(pair.a)} against {names.agent(pair.b)}",
            *(f"{n:,}" for n in (pair.wins, pair.draws, pair.losses, pair.distinct_games)),
            " and ".join(f"{count:,}" for count in pair.forfeits),
            " and ".join(f"{1000 * seconds:,.3f}" for seconds in pair.seconds_per_move),
        ]
        for pair in match.pairs
    ]
    return ReportTable(f"{name} (seed {printable(match.seed)}): the games", headings, rows)

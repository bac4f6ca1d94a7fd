"""A match's result, as JSON and as a drawing."""

import collections
import dataclasses
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.core.figures import elo_text, share
from plyground.report.endings import EndingCounts, repeats_text
from plyground.rules.game import game_title

if TYPE_CHECKING:
    from plyground import Match, Pairing


def match_view(match: "Match") -> View:
    if not match.pairs:
        return View(dataclasses.asdict(match), "No game was finished.")
    parts: list[RenderableType] = [f"{game_title(match.game)}, seed {match.seed}"]
    for pair in match.pairs:
        parts += ["", _pair_table(pair), *(f" {line}" for line in _pair_notes(pair))]
    if len(match.standings) > 2:
        rows = [(row.agent, f"{row.games:,}", share(row.score)) for row in match.standings]
        parts += ["", table(("Standings", "Games", "Score"), rows)]
    if match.missing:
        parts += ["", f" Partial. Games that were not played: {match.missing:,}."]
    return View(dataclasses.asdict(match), Group(*parts))


def _pair_table(pair: "Pairing") -> RenderableType:
    tallies = {"All games": pair, "As player 1": pair.as_first, "As player 2": pair.as_second}
    rows = []
    for name, tally in tallies.items():
        wins, draws, losses = counts = [vars(tally)[key] for key in ("wins", "draws", "losses")]
        if games := wins + draws + losses:
            rows.append((name, *(f"{n:,}" for n in counts), share((wins + draws / 2) / games)))
    return table((f"{pair.a} against {pair.b}", "Wins", "Draws", "Losses", "Score"), rows)


def _pair_notes(pair: "Pairing") -> list[str]:
    a_time, b_time = map(_duration, pair.seconds_per_move)
    lines = [
        f"Elo: {elo_text(pair.elo, pair.ci95)}.",
        EndingCounts(collections.Counter(pair.endings), pair.missing).sentence(),
        repeats_text(pair),
        f"Time a move: {pair.a} {a_time}, {pair.b} {b_time}.",
    ]
    if pair.capped:
        lines.append(f"Ended by --max-moves, and counted as draws: {pair.capped:,}.")
    for title, (a, b) in (("Resigned", pair.resigned), ("Forfeited", pair.forfeits)):
        if a or b:
            lines.append(f"{title}: {pair.a} {a:,}, {pair.b} {b:,}.")
    lines += [f"  {fault}" for fault in pair.faults[:3]]
    if test := pair.sprt:
        found = {
            "elo0": f"{pair.a} leads by {test.elo0:g} Elo or less, rather than {test.elo1:g}",
            "elo1": f"{pair.a} leads by {test.elo1:g} Elo or more, rather than {test.elo0:g}",
            None: f"undecided between {test.elo0:g} and {test.elo1:g} Elo",
        }[test.accepted]
        lines.append(f"SPRT: {found} (LLR {test.llr:+.2f}, bounds +-{test.bound:.2f}).")
        if test.out_of_openings:
            lines.append("No new opening was left. Give longer --openings, or more --positions.")
    return lines


def _duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.3g} microseconds"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"

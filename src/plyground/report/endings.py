"""How a run's games ended, and how many are missing: the same words in every view."""

import collections
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from plyground.api.records import load_records
from plyground.api.runs import MATCH, Run
from plyground.arena.matches.records import MatchRecord
from plyground.arena.matches.results import Pairing
from plyground.core.errors import printable
from plyground.report.parts import ReportTable

_WORDS = {
    "over": "played out",
    "capped": "stopped at the move limit",
    "resigned": "resigned",
    "illegal": "forfeited by an illegal move",
    "crashed": "forfeited by a crash",
    "overtime": "forfeited on time",
}
_HEADINGS = {
    "over": "Played out",
    "capped": "Capped",
    "resigned": "Resigned",
    "illegal": "Illegal move",
    "crashed": "Crashed",
    "overtime": "Out of time",
}
_FORFEITS = ("illegal", "crashed", "overtime")
_LONGEST_FAULT = 300


@dataclass
class EndingCounts:
    """Of some games: an agent's, a pairing's, a run's or a study's."""

    ended: collections.Counter[str] = field(default_factory=collections.Counter)
    missing: int = 0

    @classmethod
    def total(cls, parts: Iterable["EndingCounts"]) -> "EndingCounts":
        whole = cls()
        for part in parts:
            whole.ended += part.ended
            whole.missing += part.missing
        return whole

    @property
    def played(self) -> int:
        return self.ended.total()

    @property
    def forfeited(self) -> int:
        return sum(self.ended[ending] for ending in _FORFEITS)

    def size(self) -> str:
        """Such as `60 games`, or `6 of 60 games`."""
        planned = self.played + self.missing
        games = f"{planned:,} game{'s' * (planned != 1)}"
        return f"{self.played:,} of {games}" if self.missing else games

    def sentence(self) -> str:
        return f"{self.size()}: {', '.join(self._counts(_WORDS))}."

    def remark(self) -> str:
        """The same without the games that were played out, and nothing if all were."""
        counts = self._counts(ending for ending in _WORDS if ending != "over")
        if not counts:
            return ""
        return f"{'Partial: ' if self.missing else ''}{self.size()} ({', '.join(counts)})."

    def _counts(self, endings: Iterable[str]) -> list[str]:
        counts = [f"{self.ended[each]:,} {_WORDS[each]}" for each in endings if self.ended[each]]
        return counts + [f"{self.missing:,} missing"] * bool(self.missing)


class RunEndings:
    """`rows` is by the agent of an evaluation, or by the two of a pairing."""

    def __init__(self, run: Run) -> None:
        self.rows = {agents: EndingCounts(missing=n) for agents, n in run.missing_games().items()}
        self._first_faults: dict[str, str] = {}
        self.forfeits = collections.defaultdict[str, EndingCounts](EndingCounts)  # By the loser.
        with run.reading():
            for record in load_records(run.path):
                agents = record.players if run.kind == MATCH else (record.agent,)
                self.rows[agents if agents in self.rows else agents[::-1]].ended[record.ending] += 1
                if record.ending in _FORFEITS:
                    self._enter_forfeit(record)
        self.total = EndingCounts.total(self.rows.values())

    def warnings(self, name: str) -> list[str]:
        """What a reader must know before any figure of the run `name`."""
        lines = []
        if self.total.missing:
            lines.append(
                f"Partial: {name} has {self.total.size()}, with {self.total.missing:,} missing. "
                "It is still running, or was stopped."
            )
        for agent, lost in self.forfeits.items():
            games = sum(counts.played for agents, counts in self.rows.items() if agent in agents)
            lines.append(
                f"In {name}, {printable(agent)} forfeited {lost.played:,} of its {games:,} games. "
                "They count as losses, whatever its strength. The first: "
                f"{printable(self._first_faults[agent][:_LONGEST_FAULT])}."
            )
        return lines

    def _enter_forfeit(self, record: MatchRecord) -> None:
        loser = record.players[record.winner == 1]
        self.forfeits[loser].ended[record.ending] += 1
        self._first_faults.setdefault(loser, f"in game {record.number} it {record.fault}")


def repeats_text(pair: Pairing) -> str:
    text = f"Distinct games: {pair.distinct_games:,} of {pair.games:,}."
    if pair.counted_games < pair.games - pair.games % 2:
        return f"{text} Repeats count once, so Elo rests on {pair.counted_games:,} games."
    return text


def endings_table(heading: str, rows: Sequence[tuple[str, EndingCounts]]) -> ReportTable:
    """With a column for each ending that some game had."""
    seen = [end for end in _HEADINGS if end == "over" or any(c.ended[end] for _, c in rows)]
    lines = [
        [name, *(f"{n:,}" for n in (each.played, each.missing, *(each.ended[end] for end in seen)))]
        for name, each in rows
    ]
    headings = [heading, "Games", "Missing", *(_HEADINGS[ending] for ending in seen)]
    return ReportTable("How the games ended", headings, lines)

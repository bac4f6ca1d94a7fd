"""The running totals of each pair of agents, and what is reported from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from plyground.arena.intervals import Interval
from plyground.arena.matches import elo
from plyground.arena.matches.records import ENDINGS
from plyground.arena.matches.repeats import PairCounts
from plyground.core.notebook import Tabular, flat
from plyground.core.seeding import mix

MAX_FAULTS_LISTED = 10
_LOSS, _DRAW, _WIN = range(3)  # Half points.
_FIRST_FORFEIT = ENDINGS.index("illegal")


@dataclass(frozen=True)
class Tally:
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class SprtResult:
    """`accepted` names the lead that was found, once `llr` has passed `bound` or its negative.

    `out_of_openings` says that the test ended undecided, because games only repeated.
    """

    elo0: float
    elo1: float
    error_rate: float
    llr: float
    bound: float
    accepted: Literal["elo0", "elo1"] | None
    out_of_openings: bool


@dataclass(frozen=True)
class Pairing:
    """The games between `a` and `b`, from the side of `a`. Pairs of numbers are for a and for b.

    `elo` and its 95% interval `ci95` are from `counted_games`, with None for what is infinite or
    unknown. Those are whole pairs, less the repeats of agents that draw no lots. A capped game is
    a draw. `faults` tells of the first few forfeits. `missing` games were asked for and not played.
    """

    a: str
    b: str
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    elo: float | None
    ci95: Interval
    as_first: Tally
    as_second: Tally
    distinct_games: int
    seconds_per_move: tuple[float, float]
    slowest_move: tuple[float, float]
    capped: int
    resigned: tuple[int, int]
    forfeits: tuple[int, int]
    faults: Sequence[str]
    sprt: SprtResult | None
    counted_games: int
    endings: Mapping[str, int]
    missing: int


@dataclass(frozen=True)
class Standing:
    """An agent's games against all others. `score` is its share of their points."""

    agent: str
    games: int
    score: float


@dataclass(frozen=True)
class Match(Tabular):
    """A `Pairing` for each two agents that finished a game, and the `standings`, best first.

    `missing` counts the games of all pairings that were asked for and not played.
    """

    game: str
    seed: int
    pairs: Sequence[Pairing]
    standings: Sequence[Standing]
    missing: int

    def _rows(self) -> list[dict[str, Any]]:
        return [flat(vars(pair) | {"forfeits": sum(pair.forfeits)}) for pair in self.pairs]


class Scoresheet:
    """The totals of two agents' games, which are entered in order."""

    def __init__(self, a: str, b: str, games: int, sprt: elo.Sprt | None) -> None:
        self.a, self.b, self.played, self.games, self.sprt = a, b, 0, games, sprt
        self._points = np.zeros(games, np.int8)
        self._fingerprints = np.zeros(games, np.uint64)
        self._pairs = PairCounts()
        self._moves, self._seconds, self._slowest = np.zeros((3, 2))
        self._endings = np.zeros((2, len(ENDINGS)), np.int64)  # By whether a or b lost.
        self._faults: list[str] = []

    @property
    def done(self) -> bool:
        return self.played == self.games

    def players(self, number: int) -> tuple[str, str]:
        return (self.b, self.a) if number % 2 else (self.a, self.b)

    def enter(self, rows: NDArray[Any], faults: Mapping[int, str], whole: bool = False) -> int:
        """Enter the next games: all if `whole`, or else up to any that ends the test.

        Returns how many that is.
        """
        first = self.played
        a_is_second = np.arange(first, first + len(rows)) % 2
        points = np.where(rows["winner"] == 1 + a_is_second, _WIN, _LOSS)
        points[rows["winner"] == 0] = _DRAW
        self._points[first : first + len(rows)] = points
        self._fingerprints[first : first + len(rows)] = rows["fingerprint"]
        self.played = self._count_pairs(rows, stops=bool(self.sprt) and not whole)
        kept = slice(self.played - first)
        rows, a_is_second, points = rows[kept], a_is_second[kept], points[kept]

        def by_agent(name: str) -> NDArray[Any]:
            """The rows of a and of b, in place of the columns of the two players."""
            one, two = rows[name].T
            return np.stack([np.where(a_is_second, two, one), np.where(a_is_second, one, two)])

        self._moves += by_agent("moves").sum(axis=1)
        self._seconds += by_agent("seconds").sum(axis=1)
        self._slowest = np.maximum(self._slowest, by_agent("slowest").max(axis=1, initial=0))
        np.add.at(self._endings, ((points == _WIN).astype(int), rows["ending"]), 1)
        for number, fault in faults.items():
            if number < self.played and len(self._faults) < MAX_FAULTS_LISTED:
                loser = self.a if self._points[number] == _LOSS else self.b
                self._faults.append(f"Game {number}: {loser} {fault}.")
        return len(rows)

    def end_if_settled(self) -> bool:
        """Ask for no more games if the test has its answer, or can get none."""
        if self.sprt and (self._pairs.exhausted or self.sprt.accepted(self._pairs.counted)):
            self.games = max(self.played, 2 * sum(self._pairs.all))
        return self.games == 2 * sum(self._pairs.all)

    def summary(self) -> Pairing:
        points, pairs, sprt = self._points[: self.played], self._pairs.counted, self.sprt
        tally, prints = _tally(points), np.sort(self._fingerprints[: self.played])
        test = None
        if sprt:
            verdict = sprt.llr(pairs), sprt.bound, sprt.accepted(pairs), self._pairs.exhausted
            test = SprtResult(sprt.elo0, sprt.elo1, sprt.error_rate, *verdict)
        return Pairing(
            self.a,
            self.b,
            self.played,
            **vars(tally),
            score=(tally.wins + tally.draws / 2) / self.played,
            elo=elo.elo_of(elo.mean_score(pairs)) if sum(pairs) else None,
            ci95=elo.elo_interval(pairs),
            as_first=_tally(points[::2]),
            as_second=_tally(points[1::2]),
            distinct_games=1 + int(np.count_nonzero(np.diff(prints))),
            seconds_per_move=_both(self._seconds / np.maximum(self._moves, 1)),
            slowest_move=_both(self._slowest),
            capped=int(self._endings[:, ENDINGS.index("capped")].sum()),
            resigned=_both(self._endings[:, ENDINGS.index("resigned")]),
            forfeits=_both(self._endings[:, _FIRST_FORFEIT:].sum(axis=1)),
            faults=self._faults,
            sprt=test,
            counted_games=2 * sum(pairs),
            endings=dict(zip(ENDINGS, self._endings.sum(axis=0).tolist(), strict=True)),
            missing=self.games - self.played,
        )

    def _count_pairs(self, rows: NDArray[Any], stops: bool) -> int:
        """Count the pairs that these next games complete. Returns where the games now end."""
        end, counts = self.played + len(rows), self._pairs
        whole = slice(self.played // 2 * 2, end // 2 * 2)
        totals = self._points[whole].reshape(-1, 2).sum(axis=1)
        if counts.varied and not stops:  # Millions of quick games come this way.
            counts.all = (counts.all + np.bincount(totals, minlength=len(counts.all))).tolist()
            return end
        first, second = self._fingerprints[whole].reshape(-1, 2).T
        openings = rows["opening_fingerprint"][1 - self.played % 2 :: 2]
        columns = totals.tolist(), openings.tolist(), (mix(first) ^ second).tolist()
        for pair in zip(*columns, strict=True):
            counts.add(*pair)
            if stops and self.end_if_settled():
                return self.games
        return end


def summarise(game: str, seed: int, sheets: Sequence[Scoresheet]) -> Match:
    pairs = [sheet.summary() for sheet in sheets if sheet.played]
    totals: dict[str, tuple[int, float]] = {}
    for pair in pairs:
        for agent, wins in ((pair.a, pair.wins), (pair.b, pair.losses)):
            games, points = totals.get(agent, (0, 0.0))
            totals[agent] = games + pair.games, points + wins + pair.draws / 2
    standings = [
        Standing(agent, games, points / games) for agent, (games, points) in totals.items()
    ]
    standings.sort(key=lambda standing: -standing.score)
    return Match(game, seed, pairs, standings, sum(sheet.games - sheet.played for sheet in sheets))


def _tally(points: NDArray[np.int8]) -> Tally:
    return Tally(*(int(np.count_nonzero(points == kind)) for kind in (_WIN, _DRAW, _LOSS)))


def _both(values: NDArray[Any]) -> tuple[Any, Any]:
    return values[0].item(), values[1].item()

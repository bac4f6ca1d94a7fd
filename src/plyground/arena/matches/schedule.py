"""A match's games: who meets whom, and from which openings.

Games are entered and logged in their order, whichever worker ends first. So a sequential test
stops at the same game with any number of workers, and a log has each pairing's first games.
"""

import collections
import hashlib
import importlib
import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from plyground.agents.agent import Entrant
from plyground.agents.playing import Terms
from plyground.arena.dispatch import Pace, Schedule
from plyground.arena.matches.batches import ROW, MatchBatch, MatchGames
from plyground.arena.matches.elo import Sprt
from plyground.arena.matches.records import ENDINGS, MATCH_LOG, MatchRecord
from plyground.arena.matches.results import Match, Scoresheet, summarise
from plyground.arena.records import StrayGameError
from plyground.arena.workers import Played, RunIds
from plyground.core.folder import Log
from plyground.core.seeding import stream_seed
from plyground.rules.fingerprints import fingerprint
from plyground.rules.game import State
from plyground.rules.openings import Line, OpeningBook, luck_recurs
from plyground.rules.sequential import SequentialGame
from plyground.rules.two_player import MAX_DUEL_MOVES

KIND = "match"
_MAX_BATCH = 20_000
# Repeats do no harm to agents that draw lots, and past this many a book would slow quick games.
_BOOKED_PAIRS_WITH_LOTS = 500

# Each pair for itself; without repeats; or without repeats, and longer when those run out.
Draw = Literal["independent", "distinct", "lengthened"]


@dataclass(frozen=True)
class Openings:
    moves: int
    draw: Draw

    @classmethod
    def usual(cls, game: SequentialGame) -> "Openings":
        """Dice vary the games by themselves."""
        return cls(0 if luck_recurs(game.start()) else game.opening_moves, "lengthened")


@dataclass(frozen=True)
class Fixture:
    """What to play. Pair number k of games begins at `starts[k % len(starts)]`.

    Each two entrants meet, or each meets only the one labelled `rival`. `drawing_lots` has the
    labels of those whose games vary anyway. Without `seats_apart`, users' agents share a worker's
    process, so that none is started for each, and one that dies ends the run.
    """

    entrants: Sequence[Entrant]
    starts: Sequence[State]
    games: int
    seed: int
    openings: Openings
    max_moves: int = MAX_DUEL_MOVES
    move_limit: float | None = None
    sprt: Sprt | None = None
    drawing_lots: Collection[str] = ()
    rival: str | None = None
    seats_apart: bool = True

    @property
    def game(self) -> SequentialGame:
        game: SequentialGame = self.starts[0].game
        return game

    @property
    def pairings(self) -> list[tuple[Entrant, Entrant]]:
        if self.rival is None:
            return list(itertools.combinations(self.entrants, 2))
        (rival,) = (entrant for entrant in self.entrants if entrant.label == self.rival)
        return [(entrant, rival) for entrant in self.entrants if entrant is not rival]

    @property
    def settings(self) -> dict[str, Any]:
        """All that a resumed match must keep."""
        positions = "\n".join(map(str, self.starts)).encode()
        new_games = list(self.starts) == [self.game.start()]
        return {
            "kind": KIND,
            "game": str(self.game),
            "agents": [[entrant.label, entrant.recipe.identity] for entrant in self.entrants],
            "games": self.games,
            "seed": self.seed,
            "openings": self.openings.moves,
            "opening_draw": self.openings.draw,
            "max_moves": self.max_moves,
            "move_limit": self.move_limit,
            "sprt": self.sprt and vars(self.sprt),
            "positions": None if new_games else hashlib.sha256(positions).hexdigest()[:16],
        }


class _Dealer:
    """The start and the line of each pair."""

    def __init__(self, fixture: Fixture) -> None:
        moves = min(fixture.openings.moves, fixture.max_moves)
        # Leaving out repeats would make rare luck as common as any.
        draw = "independent" if fixture.game.has_chance else fixture.openings.draw
        longest = max(moves, fixture.max_moves - 1) if draw == "lengthened" else moves
        self._is_booked = draw != "independent" and longest > 0
        starts = fixture.starts
        self._starts = starts if draw == "independent" else list(dict.fromkeys(starts))
        seed = stream_seed(fixture.seed, 0, "book")
        self._short, self._long = (
            OpeningBook(self._starts if self._is_booked else (), range(moves, most + 1), seed)
            for most in (moves, longest)
        )

    def starts(self, pairs: range) -> list[State]:
        """They are used in turn, so each is given once."""
        return [self._starts[pair % len(self._starts)] for pair in pairs[: len(self._starts)]]

    def lines(self, pairs: range, with_lots: bool) -> list[Line | None]:
        """A longer opening may be lost by force, so only agents that need one get it."""
        if not self._is_booked:
            return []
        if with_lots:
            booked = range(pairs.start, min(pairs.stop, _BOOKED_PAIRS_WITH_LOTS))
            return [self._short.line(pair) for pair in booked]
        return [self._long.line_or_repeat(pair) for pair in pairs]


class MatchSchedule(Schedule[MatchBatch, Match]):
    in_order = True

    def __init__(self, fixture: Fixture) -> None:
        # The results need it, and after Ctrl-C there is no time to load it.
        importlib.import_module("scipy.optimize")
        self._fixture, self.max_moves = fixture, fixture.max_moves
        self._sheets = {
            (a.label, b.label): Scoresheet(a.label, b.label, fixture.games, fixture.sprt)
            for a, b in fixture.pairings
        }
        self._paces = {sheet: Pace(_MAX_BATCH) for sheet in self._sheets.values()}
        self._first_position = str(fixture.game.start())

    def recall(self, log: Log) -> int:
        game = str(self._fixture.game)
        return recall_points(log, game, self._sheets.values(), self._first_position)

    def batches(self, ids: RunIds, terms: Terms, jobs: int) -> Iterator[MatchBatch]:
        fixture, dealer = self._fixture, _Dealer(self._fixture)
        for a, b in fixture.pairings:
            sheet = self._sheets[a.label, b.label]
            with_lots = a.label in fixture.drawing_lots or b.label in fixture.drawing_lots
            first = sheet.played
            while first < sheet.games:
                end = first + self._paces[sheet].size(sheet.games - first, jobs)
                pairs = range(first // 2, (end + 1) // 2)
                yield MatchBatch(
                    ids,
                    fixture.seed,
                    range(first, end),
                    terms,
                    entrants=(a, b),
                    starts=dealer.starts(pairs),
                    lines=dealer.lines(pairs, with_lots),
                    opening_moves=fixture.openings.moves,
                    move_limit=fixture.move_limit,
                    seats_apart=fixture.seats_apart,
                )
                first = end

    def wants(self, batch: MatchBatch) -> bool:
        return not self._sheet_of(batch).done

    def enter(self, batch: MatchBatch, played: Played[MatchGames]) -> Iterable[MatchRecord]:
        sheet = self._sheet_of(batch)
        if batch.numbers[0] != sheet.played:  # After a batch that was cut short.
            return ()
        self._paces[sheet].learn(played)
        count = sheet.enter(played.games.rows, played.games.faults)
        return self._records(batch, played.games, count)

    def progress(self) -> tuple[int, int]:
        sheets = self._sheets.values()
        return sum(sheet.played for sheet in sheets), sum(sheet.games for sheet in sheets)

    def result(self) -> Match:
        return summarise(str(self._fixture.game), self._fixture.seed, list(self._sheets.values()))

    def _sheet_of(self, batch: MatchBatch) -> Scoresheet:
        return self._sheets[batch.entrants[0].label, batch.entrants[1].label]

    def _records(self, batch: MatchBatch, games: MatchGames, count: int) -> Iterator[MatchRecord]:
        rows, game, sheet = games.rows[:count], str(self._fixture.game), self._sheet_of(batch)
        names = "winner", "ending", "opening", "opening_steps", "moves"
        columns = [rows[name].tolist() for name in names]
        columns += [rows[name].round(9).tolist() for name in ("seconds", "slowest")]
        starts = {start: str(start) for start in batch.starts}
        for number, steps, winner, ending, opening, opening_steps, moves, seconds, slowest in zip(
            batch.numbers, games.steps, *columns, strict=False
        ):
            start = starts[batch.start_of(number)]
            yield MatchRecord(
                game=game,
                number=number,
                players=sheet.players(number),
                winner=winner or None,
                ending=ENDINGS[ending],
                fault=games.faults.get(number),
                start=None if start == self._first_position else start,
                opening=opening,
                moves=moves,
                seconds=seconds,
                slowest=slowest,
                steps=steps,
                opening_steps=opening_steps,
            )


def recall_points(
    log: Log, game: str, sheets: Collection[Scoresheet], first_position: str = ""
) -> int:
    """Enter a log's games on their sheets. Returns the size of its whole lines."""
    by_players = {sheet.players(number): sheet for sheet in sheets for number in (0, 1)}

    def enter(records: list[MatchRecord]) -> None:
        found = collections.defaultdict[Scoresheet, list[MatchRecord]](list)
        for record in records:
            sheet = by_players.get(record.players)
            if not sheet or record.game != game:
                raise StrayGameError(record.number)
            due = sheet.played + len(found[sheet])
            if (record.number, record.players) != (due, sheet.players(due)) or due == sheet.games:
                raise StrayGameError(record.number)
            found[sheet].append(record)
        for sheet, own in found.items():
            rows = np.array([_row(record, first_position) for record in own], ROW)
            sheet.enter(rows, {each.number: each.fault for each in own if each.fault}, whole=True)

    size = MATCH_LOG.recall(log, enter)
    for sheet in sheets:
        sheet.end_if_settled()
    return size


def _row(record: MatchRecord, first_position: str) -> tuple[Any, ...]:
    start, steps = record.start or first_position, record.move_list
    opening_steps = record.opening if record.opening_steps is None else record.opening_steps
    marks = fingerprint(start, steps[:opening_steps]), fingerprint(start, steps)
    result = record.winner or 0, ENDINGS.index(record.ending), record.opening, opening_steps
    return *result, record.moves, record.seconds, record.slowest, *marks

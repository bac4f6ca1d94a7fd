"""Running a match: who plays which games where, and what is kept.

Games are entered and logged in their order, whichever worker ends first. So a sequential test
stops at the same game with any number of workers, and a log is always a match's first games.
"""

import collections
import hashlib
import importlib
import itertools
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from plyground.agents.agent import Entrant
from plyground.agents.playing import Terms
from plyground.arena.matches import batches as tables
from plyground.arena.matches.batches import Batch, Played
from plyground.arena.matches.elo import Sprt
from plyground.arena.matches.records import ENDINGS, MatchRecord, read_match_records, record_entry
from plyground.arena.matches.results import Match, Scoresheet, summarise
from plyground.arena.workers import WIND_DOWN_SECONDS, next_batch_size, process_pool, thread_pool
from plyground.core.errors import GameError
from plyground.core.folder import Log
from plyground.core.threads import POLL_SECONDS, StopFlag
from plyground.rules.fingerprints import fingerprint
from plyground.rules.game import State

KIND = "match"
_MAX_BATCH = 20_000
_BATCHES_AHEAD = 8  # For each worker: how far play may run ahead of a slow game.


@dataclass(frozen=True)
class Fixture:
    """What to play. Pair number k of games begins at `starts[k % len(starts)]`."""

    entrants: Sequence[Entrant]
    starts: Sequence[State]
    games: int
    seed: int
    opening_moves: int
    max_moves: int
    move_limit: float | None
    sprt: Sprt | None

    @property
    def game(self) -> Any:
        return self.starts[0].game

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
            "openings": self.opening_moves,
            "max_moves": self.max_moves,
            "move_limit": self.move_limit,
            "sprt": self.sprt and vars(self.sprt),
            "positions": None if new_games else hashlib.sha256(positions).hexdigest()[:16],
        }


class Referee:
    """`progress` gets the games done and the games in all."""

    def __init__(
        self,
        fixture: Fixture,
        log: Log | None,
        progress: Callable[[int, int], None],
        stop: StopFlag,
    ) -> None:
        self._fixture, self._log, self._progress, self._stop = fixture, log, progress, stop
        self._sheets = {
            (a.label, b.label): Scoresheet(a.label, b.label, fixture.games, fixture.sprt)
            for a, b in itertools.combinations(fixture.entrants, 2)
        }
        self._first_position = str(fixture.game.start())
        self._run_id, self._sizes = uuid.uuid4().hex, dict.fromkeys(self._sheets, 1)
        self._waiting = collections.deque[tuple[Batch, Future[Played]]]()

    def run(self, jobs: int, executor: Executor | None) -> Match:
        """Play the games that the log lacks, until `stop` is set."""
        # The results need it, and after Ctrl-C there is no time to load it.
        importlib.import_module("scipy.optimize")
        if self._log:
            self._log.cut(recall(self._log, self._sheets.values(), self._first_position))
        jobs = min(jobs, self._fixture.games * len(self._sheets))
        with ExitStack() as stack:
            stack.callback(tables.leave_seats, self._run_id)
            pool = executor or stack.enter_context(
                thread_pool(jobs, self._stop)
                if self._fixture.game.runs_in_threads
                else process_pool(jobs)
            )
            batches = self._batches(jobs)
            while not self._stop and not all(sheet.done for sheet in self._sheets.values()):
                room = min(jobs - len(self._running()), _BATCHES_AHEAD * jobs - len(self._waiting))
                for batch in itertools.islice(batches, room):
                    self._waiting.append((batch, pool.submit(tables.play_batch, batch)))
                wait(self._running(), POLL_SECONDS, FIRST_COMPLETED)
                self._collect()
            self._stop.set()  # Games past a decided test may still be running.
            wait(self._running(), WIND_DOWN_SECONDS)
            self._collect()
        if self._log:
            self._log.sync()
        return summarise(str(self._fixture.game), self._fixture.seed, list(self._sheets.values()))

    def _running(self) -> list[Future[Played]]:
        return [future for _, future in self._waiting if not future.done()]

    def _batches(self, jobs: int) -> Iterator[Batch]:
        fixture = self._fixture
        terms = Terms(fixture.max_moves, self._log is not None, self._stop)
        for a, b in itertools.combinations(fixture.entrants, 2):
            sheet = self._sheets[a.label, b.label]
            first = sheet.played
            while first < sheet.games:
                size = max(1, min(self._sizes[a.label, b.label], (sheet.games - first) // jobs))
                pairs = range(first // 2, (first + size + 1) // 2)[: len(fixture.starts)]
                yield Batch(
                    self._run_id,
                    (a, b),
                    fixture.seed,
                    range(first, first + size),
                    [fixture.starts[pair % len(fixture.starts)] for pair in pairs],
                    fixture.opening_moves,
                    fixture.move_limit,
                    terms,
                )
                first += size

    def _collect(self) -> None:
        while self._waiting and self._waiting[0][1].done():
            batch, future = self._waiting.popleft()
            labels = batch.entrants[0].label, batch.entrants[1].label
            sheet = self._sheets[labels]
            # After a decided test, or after a batch that was cut short.
            if sheet.done or batch.numbers[0] != sheet.played:
                continue
            try:
                played = future.result()
            except BrokenExecutor as error:
                if self._stop:  # Ctrl-C may kill a worker that is starting.
                    return
                raise GameError(
                    f"A worker died in the games from {batch.numbers[0]} of seed {batch.seed}. "
                    "The game's code ended it, or its class could not be imported there."
                ) from error
            entered = sheet.enter(played.rows, played.faults)
            if self._log:
                self._log.append(map(record_entry, self._records(sheet, batch, played, entered)))
            self._sizes[labels] = next_batch_size(
                self._sizes[labels], len(played.rows), played.seconds, _MAX_BATCH
            )
        sheets = self._sheets.values()
        self._progress(sum(sheet.played for sheet in sheets), sum(sheet.games for sheet in sheets))

    def _records(
        self, sheet: Scoresheet, batch: Batch, played: Played, count: int
    ) -> Iterator[MatchRecord]:
        rows, game = played.rows[:count], str(self._fixture.game)
        columns = [rows[name].tolist() for name in ("winner", "ending", "opening", "moves")]
        columns += [rows[name].round(9).tolist() for name in ("seconds", "slowest")]
        starts = {start: str(start) for start in batch.starts}
        for number, steps, winner, ending, opening, moves, seconds, slowest in zip(
            batch.numbers, played.steps, *columns, strict=False
        ):
            start = starts[batch.start_of(number)]
            yield MatchRecord(
                game=game,
                number=number,
                players=sheet.players(number),
                winner=winner or None,
                ending=ENDINGS[ending],
                fault=played.faults.get(number),
                start=None if start == self._first_position else start,
                opening=opening,
                moves=moves,
                seconds=seconds,
                slowest=slowest,
                steps=steps,
            )


def recall(log: Log, sheets: Iterable[Scoresheet], first_position: str) -> int:
    """Enter a log's games on their sheets. Returns the size of its whole lines."""
    size, lines = 0, read_match_records(log)
    for sheet in sheets:
        while not sheet.done:
            # A test may end a pairing at any pair, so then no line is read beyond it.
            count = min(2 if sheet.sprt else _MAX_BATCH, sheet.games - sheet.played)
            if not (read := list(itertools.islice(lines, count))):
                break
            records, size = [record for record, _ in read], read[-1][1]
            for number, record in enumerate(records, sheet.played):
                if (record.number, record.players) != (number, sheet.players(number)):
                    raise log.stray(record.number)
            rows = np.array([_row(record, first_position) for record in records], tables.ROW)
            sheet.enter(rows, {record.number: record.fault for record in records if record.fault})
    for record, _ in lines:
        raise log.stray(record.number)
    return size


def _row(record: MatchRecord, first_position: str) -> tuple[Any, ...]:
    mark = fingerprint(record.start or first_position, record.move_list)
    result = record.winner or 0, ENDINGS.index(record.ending), record.opening
    return *result, record.moves, record.seconds, record.slowest, mark

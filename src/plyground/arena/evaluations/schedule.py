"""Evaluating agents in a one-player game: who plays which games where, and what is kept."""

import hashlib
import pickle
import uuid
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from plyground.agents.agent import Entrant
from plyground.agents.playing import Playthrough, Terms
from plyground.arena.evaluations.batches import Batch, Played, Watcher, play_batch
from plyground.arena.evaluations.records import Record, read_records, record_entry
from plyground.arena.evaluations.results import Evaluation, Scoreboard, summarise
from plyground.arena.workers import WIND_DOWN_SECONDS, next_batch_size, process_pool, thread_pool
from plyground.core.errors import AgentError
from plyground.core.folder import Log
from plyground.core.threads import POLL_SECONDS, StopFlag
from plyground.rules.game import SoloState

KIND = "evaluation"
_MAX_BATCH = 2000


@dataclass(frozen=True)
class Trial:
    """What to play. Game number i begins at `starts[i % len(starts)]`."""

    entrants: Sequence[Entrant]
    starts: Sequence[SoloState]
    games: int
    seed: int
    max_moves: int

    @property
    def settings(self) -> dict[str, Any]:
        """All that a resumed run must keep."""
        positions = "\n".join(f"{start} {start.score}" for start in self.starts).encode()
        new_games = self.starts[0].awaits_chance
        return {
            "kind": KIND,
            "game": str(self.starts[0].game),
            "agents": {entrant.label: entrant.recipe.identity for entrant in self.entrants},
            "games": self.games,
            "seed": self.seed,
            "max_moves": self.max_moves,
            "positions": None if new_games else hashlib.sha256(positions).hexdigest()[:16],
        }


@dataclass(frozen=True)
class Venue:
    """Where to play it, and who is told. `progress` gets the games done and the games in all."""

    jobs: int
    executor: Executor | None
    log: Log | None
    progress: Callable[[int, int], None]
    watch: Watcher | None


class _Queue:
    """One agent's unplayed games, handed out in batches that take about the same time."""

    def __init__(self, entrant: Entrant, games: int) -> None:
        self.entrant, self.board = entrant, Scoreboard(entrant.label, games)
        self.next, self.size = 0, 1

    def take(self, jobs: int) -> list[int]:
        """The next batch. After a resume it may be short or empty, for the games already played."""
        size = max(1, min(self.size, (len(self.board.rows) - self.next) // jobs))
        first = self.next
        numbers = (
            first + np.flatnonzero(~self.board.played(slice(first, first + _MAX_BATCH)))[:size]
        )
        self.next = int(numbers[-1]) + 1 if len(numbers) else first + _MAX_BATCH
        return list(numbers.tolist())

    def pace(self, played: Played) -> None:
        self.size = next_batch_size(self.size, len(played.games), played.seconds, _MAX_BATCH)


def run_trial(trial: Trial, venue: Venue, stop: StopFlag) -> Evaluation:
    """Play the games that the log lacks, until `stop` is set. Raises `AgentError`."""
    return _Referee(trial, venue, stop).run()


def recall(log: Log, boards: Mapping[str, Scoreboard]) -> int:
    """Enter a log's games on their agents' boards. Returns the size of its whole lines."""
    size = 0
    for record, size in read_records(log):  # noqa: B007
        board, number = boards.get(record.agent), record.number
        if not (board and 0 <= number < len(board.rows)) or board.played(slice(number, number + 1)):
            raise log.stray(number)
        played = Playthrough(record.score, record.moves, record.top_tile, record.ending, "")
        board.enter([number], [played], record.seconds)
    return size


class _Referee:
    def __init__(self, trial: Trial, venue: Venue, stop: StopFlag) -> None:
        self._trial, self._venue, self._stop = trial, venue, stop
        self._queues = {entrant.label: _Queue(entrant, trial.games) for entrant in trial.entrants}
        self._terms = Terms(trial.max_moves, venue.log is not None, stop)
        self._run_id = uuid.uuid4().hex
        self._running: dict[Future[Played], Batch] = {}
        self._done = 0
        self._fault: str | None = None

    def run(self) -> Evaluation:
        if self._venue.log:
            self._recall(self._venue.log)
        with ExitStack() as stack:
            pools = self._open_pools(stack)
            while not self._stop and self._fill(pools):
                self._collect(wait(self._running, POLL_SECONDS, FIRST_COMPLETED).done)
            self._collect(wait(self._running, WIND_DOWN_SECONDS).done)
        if self._venue.log:
            self._venue.log.sync()
        if self._fault:
            raise AgentError(self._fault)
        boards = [queue.board for queue in self._queues.values()]
        return summarise(str(self._trial.starts[0].game), self._trial.seed, boards)

    def _recall(self, log: Log) -> None:
        boards = {label: queue.board for label, queue in self._queues.items()}
        log.cut(recall(log, boards))
        self._done = sum(int(board.played().sum()) for board in boards.values())

    def _open_pools(self, stack: ExitStack) -> Mapping[bool, Executor]:
        """The executor for compiled agents under True, and for the others under False."""
        venue = self._venue
        threads = venue.executor or stack.enter_context(thread_pool(venue.jobs, self._stop))
        if (
            venue.executor
            or venue.watch
            or all(e.recipe.runs_in_threads for e in self._trial.entrants)
        ):
            return {True: threads, False: threads}
        return {
            True: threads,
            False: stack.enter_context(process_pool(min(venue.jobs, self._trial.games))),
        }

    def _fill(self, pools: Mapping[bool, Executor]) -> bool:
        """Give every idle worker a batch. Returns whether any is running."""
        trial, venue = self._trial, self._venue
        while len(self._running) < venue.jobs and not self._stop:
            # The agent that is furthest behind goes next, so that a stopped run is still paired.
            queue = min(self._queues.values(), key=lambda queue: queue.next)
            if queue.next >= trial.games:
                break
            if numbers := queue.take(venue.jobs):
                starts = [trial.starts[number % len(trial.starts)] for number in numbers]
                batch = Batch(
                    self._run_id,
                    queue.entrant,
                    trial.seed,
                    numbers,
                    starts,
                    self._terms,
                    venue.watch,
                )
                self._running[
                    pools[queue.entrant.recipe.runs_in_threads].submit(play_batch, batch)
                ] = batch
        return bool(self._running)

    def _collect(self, finished: set[Future[Played]]) -> None:
        for future in finished:
            batch = self._running.pop(future)
            played, label = _outcome(future, batch), batch.entrant.label
            if self._venue.log:
                self._venue.log.append(record_entry(record) for record in _records(batch, played))
            queue = self._queues[label]
            queue.board.enter(batch.numbers[: len(played.games)], played.games, played.seconds)
            queue.pace(played)
            self._done += len(played.games)
            if played.fault and not self._stop:  # Ctrl-C may kill a worker that is starting.
                self._fault = played.fault
                self._stop.set()
        self._venue.progress(self._done, self._trial.games * len(self._queues))


def _outcome(future: Future[Played], batch: Batch) -> Played:
    label = batch.entrant.label
    try:
        return future.result()
    except BrokenExecutor:
        games = f"{batch.numbers[0]} to {batch.numbers[-1]}"
        return Played(
            [], 0, f"A worker died while {label} played games {games} of seed {batch.seed}."
        )
    except pickle.PicklingError:
        return Played([], 0, f"{label} holds something that cannot be sent to a worker process.")


def _records(batch: Batch, played: Played) -> list[Record]:
    seconds_a_move = played.seconds / max(1, sum(game.moves for game in played.games))
    return [
        Record(
            game=str(start.game),
            agent=batch.entrant.label,
            number=number,
            seconds=round(seconds_a_move * game.moves, 9),
            start=None if start.awaits_chance else str(start),
            start_score=start.score,
            **game._asdict(),
        )
        for number, start, game in zip(batch.numbers, batch.starts, played.games, strict=False)
    ]

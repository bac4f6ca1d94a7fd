"""Running an evaluation or a match: handing batches to workers, and keeping what comes back."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from itertools import islice
from typing import Any, ClassVar, Generic, Self, TypeVar

from plyground.agents.in_step import GAMES_IN_STEP
from plyground.agents.playing import Terms
from plyground.arena.records import log_entry
from plyground.arena.roster import AGENTS, HOSTS
from plyground.arena.workers import Batch, Errand, Played, RunIds, Workers, play_batch
from plyground.core.errors import Interrupted, PlygroundError
from plyground.core.folder import Log
from plyground.core.remote import Remote
from plyground.core.snapshot import current_snapshot
from plyground.core.threads import POLL_SECONDS, StopFlag

_Batch = TypeVar("_Batch", bound=Batch[Any])
_Result = TypeVar("_Result")
Progress = Callable[[int, int], None]  # Gets the games done and the games in all.
_WIND_DOWN_SECONDS = 0.5
_BATCH_SECONDS = 0.2
_BATCHES_AHEAD = 8  # For each worker: how far play may run ahead of a slow game.


class Pace:
    """The size of batches, which grows until each takes about the same short time.

    Games in step take about as long however many they are, so those are shared out evenly.
    """

    def __init__(self, most: int) -> None:
        self._size, self._most = 1, most
        self._in_step, self._share = False, 0

    def size(self, left: int, jobs: int) -> int:
        """Smaller at the end of a run, so that the workers finish together."""
        if self._in_step:
            self._share = self._share or min(-(-left // jobs), GAMES_IN_STEP)
            return min(self._share, left)
        return max(1, min(self._size, left // jobs))

    def learn(self, played: Played[Any]) -> None:
        self._in_step = played.in_step
        fitting = int(played.count * _BATCH_SECONDS / max(played.seconds, 1e-6))
        self._size = max(1, min(fitting, 4 * self._size, self._most))


class Schedule(ABC, Generic[_Batch, _Result]):
    """Which games a run has, and the scores of those that were played.

    If it is `in_order`, batches are entered as they were handed out, whichever ends first.
    """

    in_order: ClassVar[bool]
    max_moves: int

    @abstractmethod
    def recall(self, log: Log) -> int:
        """Enter a log's games. Returns the size of its whole lines."""

    @abstractmethod
    def batches(self, ids: RunIds, terms: Terms, jobs: int) -> Iterator[_Batch]:
        """The games that are still to be played."""

    def wants(self, batch: _Batch) -> bool:
        """Whether a batch that was handed out still belongs to the run."""
        return True

    @abstractmethod
    def enter(self, batch: _Batch, played: Played[Any]) -> Iterable[object]:
        """Enter games. Returns their records, which are made only if they are read."""

    @abstractmethod
    def progress(self) -> tuple[int, int]:
        """The games done, and the games in all."""

    @abstractmethod
    def result(self) -> _Result: ...


class Arena:
    """Workers that play one schedule after another, and stay warm in between.

    Once `stop` is set, a run returns the games that it has.
    """

    def __init__(self, workers: Workers, stop: StopFlag) -> None:
        self._id, self._jobs, self._stop = uuid.uuid4().hex, workers.jobs, stop
        self._threads = ThreadPoolExecutor(workers.jobs)  # It starts none until it has work.
        self._pool = workers.executor or self._threads

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        HOSTS.dismiss(self._id)

    def run(
        self,
        schedule: Schedule[Any, _Result],
        log: Log | None = None,
        progress: Progress | None = None,
    ) -> _Result:
        """Play the games that the log lacks.

        A batch's `PlygroundError` is raised once the games that were finished are kept.
        """
        if log:
            log.cut(schedule.recall(log))
        referee = _Referee(schedule, self._stop, log, progress)
        ids = RunIds(self._id, uuid.uuid4().hex)
        try:
            referee.run(self._pool, min(self._jobs, schedule.progress()[1]), ids)
        finally:
            referee.stop.set()
            AGENTS.dismiss(ids.run)
        if log:
            log.sync()
        if referee.error:
            raise referee.error
        return schedule.result()


class _Referee:
    """One run. Its own `stop` ends its games, and leaves the arena fit for another."""

    def __init__(
        self,
        schedule: Schedule[Any, Any],
        interrupt: StopFlag,
        log: Log | None,
        progress: Progress | None,
    ) -> None:
        self._schedule, self._log, self._progress = schedule, log, progress
        self._interrupt, self.stop = interrupt, StopFlag()
        self._waiting: dict[Future[Played[Any]], Batch[Any]] = {}  # In the order handed out.
        self.error: PlygroundError | None = None

    def run(self, pool: Executor, jobs: int, ids: RunIds) -> None:
        terms = Terms(self._schedule.max_moves, self._log is not None, self.stop)
        batches = self._schedule.batches(ids, terms, jobs)
        while not (self.stop or self._interrupt or self._is_done()):
            room = min(jobs - len(self._running()), _BATCHES_AHEAD * jobs - len(self._waiting))
            for batch in islice(batches, room):
                self._submit(pool, batch)
            if not self._waiting:  # A worker was stopped from outside, and left a batch short.
                break
            wait(self._running(), POLL_SECONDS, FIRST_COMPLETED)
            self._collect()
        self.stop.set()  # Games past a decided test may still be running.
        wait(self._running(), _WIND_DOWN_SECONDS)
        self._collect()

    def _submit(self, pool: Executor, batch: Batch[Any]) -> None:
        try:
            if isinstance(pool, Remote):  # Its workers have copies of their own.
                self._waiting[pool.submit(play_batch, batch)] = batch
            else:
                self._waiting[pool.submit(Errand(current_snapshot(), batch))] = batch
        except BrokenExecutor:
            self._fail(batch.death())

    def _is_done(self) -> bool:
        done, total = self._schedule.progress()
        return done == total

    def _running(self) -> list[Future[Played[Any]]]:
        return [future for future in self._waiting if not future.done()]

    def _collect(self) -> None:
        for future in list(self._waiting):
            if future.done():
                batch = self._waiting.pop(future)
                if self._schedule.wants(batch):
                    self._enter(batch, future)
            elif self._schedule.in_order and self._schedule.wants(self._waiting[future]):
                break
        if self._progress:
            self._progress(*self._schedule.progress())

    def _enter(self, batch: Batch[Any], future: Future[Played[Any]]) -> None:
        try:
            played = future.result()
        except Interrupted:
            self.stop.set()
        except BrokenExecutor:
            self._fail(batch.death())
        except PlygroundError as error:
            self._fail(error)
        else:
            records = self._schedule.enter(batch, played)
            if self._log:
                self._log.append(map(log_entry, records))
            if played.error:
                self._fail(played.error)

    def _fail(self, error: PlygroundError) -> None:
        if not (self.stop or self._interrupt):  # Ctrl-C may kill a worker that is starting.
            self.error = error
            self.stop.set()

"""Spreading the games of a round of self-play over threads, or over the caller's executor."""

import functools
import math
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor, wait
from contextlib import nullcontext
from typing import TypeVar

from plyground.arena.hosts import Host, HostDiedError
from plyground.core.errors import ClusterError
from plyground.core.remote import keeping
from plyground.core.snapshot import current_snapshot
from plyground.core.threads import POLL_SECONDS, StopFlag

_Result = TypeVar("_Result")
Games = Callable[[Sequence[int], StopFlag], list[_Result]]
_TASKS_A_JOB = 8  # So that the workers finish nearly together.


class ParallelGames:
    def __init__(self, jobs: int, executor: Executor | None, stop: StopFlag) -> None:
        self.jobs, self.executor, self.stop = jobs, executor, stop
        self._hosts, self._snapshot = queue.SimpleQueue[Host](), current_snapshot()

    def play(
        self, games: Games[_Result], seeds: Sequence[int], in_threads: bool = True
    ) -> list[_Result]:
        """A result for each seed, in order, or none if it was stopped. `games` must pickle.

        Plain Python holds the GIL, so unless `in_threads` each thread hands it to a process.
        """
        size = math.ceil(len(seeds) / self.jobs / _TASKS_A_JOB) or 1
        parts = [seeds[first : first + size] for first in range(0, len(seeds), size)]
        opened = nullcontext(self.executor) if self.executor else ThreadPoolExecutor(self.jobs)
        if not (in_threads or self.executor or self.jobs == 1):
            games = functools.partial(self._in_a_host, games)
        with opened as pool, keeping(pool, games):
            tasks = [pool.submit(games, part, self.stop) for part in parts]
            for task in tasks:
                while not (self.stop or task.done()):
                    wait([task], POLL_SECONDS)
                if self.stop or task.exception():
                    break
            for task in tasks:
                task.cancel()
        try:
            return [] if self.stop else [result for task in tasks for result in task.result()]
        except (BrokenExecutor, HostDiedError) as error:
            raise ClusterError("A worker died in self-play. The run can be resumed.") from error

    def close(self) -> None:
        while not self._hosts.empty():
            self._hosts.get().close()

    def _in_a_host(
        self, games: Games[_Result], seeds: Sequence[int], stop: StopFlag
    ) -> list[_Result]:
        with self._snapshot.applied():
            try:
                host = self._hosts.get_nowait()
            except queue.Empty:
                host = Host()
            try:
                return host.call(games, seeds, stop, stop=stop)
            finally:
                self._hosts.put(host)

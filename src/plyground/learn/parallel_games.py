"""Spreading the games of a round of self-play over threads, or over the caller's executor."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TypeVar

from plyground.core.errors import ClusterError
from plyground.core.remote import keeping
from plyground.core.threads import POLL_SECONDS, StopFlag

_Result = TypeVar("_Result")
_GAMES_A_TASK = 25


@dataclass(frozen=True)
class ParallelGames:
    jobs: int
    executor: Executor | None
    stop: StopFlag

    def play(
        self, games: Callable[[Sequence[int], StopFlag], list[_Result]], seeds: Sequence[int]
    ) -> list[_Result]:
        """A result for each seed, in order, or none if it was stopped. `games` must pickle."""
        size = min(_GAMES_A_TASK, math.ceil(len(seeds) / self.jobs)) or 1
        parts = [seeds[first : first + size] for first in range(0, len(seeds), size)]
        opened = nullcontext(self.executor) if self.executor else ThreadPoolExecutor(self.jobs)
        with opened as pool, keeping(pool, games):
            tasks = [pool.submit(games, part, self.stop) for part in parts]
            for task in tasks:
                while not (self.stop or task.done()):
                    wait([task], POLL_SECONDS)
            for task in tasks:
                task.cancel()
        try:
            return [] if self.stop else [result for task in tasks for result in task.result()]
        except BrokenExecutor as error:
            raise ClusterError("A worker died in self-play. The run can be resumed.") from error

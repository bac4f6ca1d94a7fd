"""Running work in threads, and stopping it inside kernels, where signals do not reach."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

import numpy as np

from plyground.core.errors import Interrupted
from plyground.core.options import check_number

_Result = TypeVar("_Result")
POLL_SECONDS = 0.1
MAX_JOBS = 1024
_GRACE_SECONDS = 1.4


class StopFlag:
    """One byte that any thread may set and that kernels poll."""

    def __init__(self) -> None:
        self.array = np.zeros(1, np.uint8)

    def set(self) -> None:
        self.array[0] = 1

    def clear(self) -> None:
        self.array[0] = 0

    def __bool__(self) -> bool:
        return bool(self.array[0])


def interruptible(work: Callable[[], _Result], stop: StopFlag) -> _Result:
    """Run `work` in another thread, so that Ctrl-C is heard at once.

    Ctrl-C sets `stop`, gives the work a moment to save what it has, and raises `Interrupted`.
    Work that needs longer, such as compiling, is left to end by itself.
    """
    future: Future[_Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    try:
        threading.Thread(target=run, daemon=True).start()
        while not future.done():
            wait([future], timeout=POLL_SECONDS)
    except KeyboardInterrupt:
        stop.set()
        wait([future], timeout=_GRACE_SECONDS)
        raise Interrupted(future.result() if future.done() else None) from None
    return future.result()


def worker_count(jobs: int | None) -> int:
    """`jobs`, checked, or else every core that this process may use."""
    if jobs is None:
        from loky import cpu_count

        return min(int(cpu_count()), MAX_JOBS)
    check_number("jobs", jobs, int, (1, MAX_JOBS))
    return jobs

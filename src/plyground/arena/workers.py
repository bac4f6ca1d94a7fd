"""Where batches run: compiled agents in threads, and users' code in processes that can be ended."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress

from plyground.core.processes import exit_at_once, pickling, shield_from_ctrl_c
from plyground.core.threads import StopFlag

WIND_DOWN_SECONDS = 0.5
_BATCH_SECONDS = 0.2


def next_batch_size(size: int, games: int, seconds: float, most: int) -> int:
    """Batches grow until each takes about the same short time."""
    return max(1, min(int(games * _BATCH_SECONDS / max(seconds, 1e-6)), 4 * size, most))


@contextmanager
def thread_pool(jobs: int, stop: StopFlag) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    """Fresh interpreters. With loky they need no `__main__` guard, and take lambdas too."""
    import loky

    pickling()
    shield_from_ctrl_c()
    pool = loky.ProcessPoolExecutor(jobs, initializer=settle_in)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def settle_in() -> None:
    """What a worker process does first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    os.dup2(2, 1)  # What an agent prints must not get into the parent's results.
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_without, args=(os.getppid(),), daemon=True).start()


def _exit_without(parent: int) -> None:
    """A parent that was killed outright cannot end its workers."""
    import psutil  # Windows goes on giving a dead parent's id.

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while os.getppid() == parent and process.is_running():
            time.sleep(0.5)
    exit_at_once(1)

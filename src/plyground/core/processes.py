"""Sending users' code to processes, and ending them so that none is left behind."""

import contextlib
import functools
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import Any, NoReturn

# For `subprocess.Popen`. On Windows, Ctrl-C does not reach a process of a new group.
OWN_GROUP: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


@functools.cache
def pickling() -> Any:
    """loky's pickling, which sends a script's own functions whole, and now its cached ones too."""
    from loky.backend import reduction

    reduction.register(type(pickling), _reduce_cached)
    return reduction


def packed(message: object) -> bytes:
    return bytes(pickling().dumps(message))


def _reduce_cached(function: Any) -> Any:
    if function.__module__ != "__main__" and "<locals>" not in function.__qualname__:
        return function.__qualname__
    return _cached, (function.__wrapped__, function.cache_parameters())


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def shield_from_ctrl_c() -> None:
    """Hide Ctrl-C from the processes that this thread starts, which take a while to ignore it."""
    if sys.platform != "win32" and threading.current_thread() is not threading.main_thread():
        from multiprocessing import resource_tracker

        from loky.backend import resource_tracker as lokys_tracker

        for tracker in (resource_tracker, lokys_tracker):
            tracker.ensure_running()  # Starting one would lift the block.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


@contextlib.contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """Programs that are started in the block, with `OWN_GROUP`, never hear Ctrl-C."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Watchdog:
    """Kills a child of this process if this process is killed.

    The child cannot do that itself while native code holds its GIL. So this file runs as a small
    process, which waits for the end of a pipe that only this process holds open.
    """

    def __init__(self, pid: int) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=OWN_GROUP,
        )

    def close(self) -> None:
        with self._process:
            self._process.kill()


def kill_tree(pid: int) -> None:
    """Kill a process and all that it started. The caller reaps it."""
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in [*root.children(recursive=True), root]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def exit_at_once(status: int) -> NoReturn:
    """Exit without waiting for any thread, and take this process's agents and engines along."""
    import psutil

    for child in psutil.Process().children():
        with contextlib.suppress(psutil.NoSuchProcess):
            # A tracker frees the workers' semaphores once they are gone, and then ends itself.
            if "resource_tracker" not in " ".join(child.cmdline()):
                kill_tree(child.pid)
    os._exit(status)


if __name__ == "__main__":
    sys.stdin.read()
    kill_tree(int(sys.argv[1]))

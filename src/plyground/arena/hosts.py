"""A process that runs users' code for one thread, and that can always be ended.

A host goes when it is closed, when its owner's process exits, and when that process is killed.
"""

import math
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from multiprocessing.util import Finalize
from typing import Any, Literal, TypeVar

from plyground.core.errors import AgentError, Interrupted, PlygroundError, describe_exception
from plyground.core.processes import Watchdog, kill_tree, packed, shield_from_ctrl_c
from plyground.core.snapshot import current_snapshot, import_from_snapshots
from plyground.core.threads import POLL_SECONDS, StopFlag

_Result = TypeVar("_Result")
_Kind = Literal["returned", "raised", "told"]
_to_owner: list[Connection] = []  # In a host's process, its one pipe.


class HostDiedError(Exception):
    """The process ended in the middle of a call."""


class HostOverranError(Exception):
    """A call took too long, so the process was ended."""


class Host:
    """It needs no `__main__` guard, and takes lambdas too. After a death it starts afresh."""

    def __init__(self) -> None:
        self._start()

    def call(
        self,
        function: Callable[..., _Result],
        *arguments: object,
        stop: StopFlag,
        seconds: float = math.inf,
        listen: Callable[..., None] | None = None,
    ) -> _Result:
        """Run a function there. `listen` gets whatever it passes to `tell_owner` meanwhile.

        Raises the function's `PlygroundError`, `HostDiedError`, `HostOverranError`, or
        `Interrupted` once `stop` is set.
        """
        if stop:
            raise Interrupted(None)
        if not self.running:
            self._start()
        message, deadline = packed((function, arguments)), time.perf_counter() + seconds
        try:
            kind, answer = self._exchange(message, deadline, stop)
            while kind == "told":
                if listen:
                    listen(*answer)
                kind, answer = self._exchange(None, deadline, stop)
        except BaseException:
            self.close()
            raise
        if kind == "raised":
            raise answer
        result: _Result = answer
        return result

    @property
    def running(self) -> bool:
        return self._ending.still_active()

    def close(self) -> None:
        self._ending()

    def _start(self) -> None:
        from loky.backend import get_context

        shield_from_ctrl_c()
        context = get_context("loky")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,))
        self._process.start()
        theirs.close()
        # An executor's worker waits for its children as it exits, and runs this before that.
        parts = self._process, Watchdog(self._process.pid)
        self._ending = Finalize(self, _end, parts, exitpriority=0)
        with suppress(OSError):  # The first call finds that it died.
            self._pipe.send(current_snapshot())

    def _exchange(
        self, message: bytes | None, deadline: float, stop: StopFlag
    ) -> tuple[_Kind, Any]:
        try:
            if message:
                self._pipe.send_bytes(message)
            while not stop:
                left = deadline - time.perf_counter()
                if self._pipe.poll(max(0, min(POLL_SECONDS, left))):
                    kind, answer = pickle.loads(self._pipe.recv_bytes())
                    return kind, answer
                if left <= 0:
                    raise HostOverranError
                # A child of the agent's may hold the pipe open.
                if not self._process.is_alive() and not self._pipe.poll():
                    raise HostDiedError
        except (EOFError, OSError):
            raise HostDiedError from None
        raise Interrupted(None)


def tell_owner(*news: object) -> None:
    """For a function that runs in a host."""
    _to_owner[0].send_bytes(packed(("told", news)))


def unpacked(message: bytes) -> Any:
    try:
        return pickle.loads(message)
    except Exception as error:
        raise AgentError(
            f"A worker cannot load an agent or its game: {describe_exception(error)}. "
            "Put it in a file, and name it as file.py:Name."
        ) from None


def _end(process: BaseProcess, watchdog: Watchdog) -> None:
    if process.pid and process.is_alive():
        kill_tree(process.pid)
    process.join()
    watchdog.close()


def settle_in() -> None:
    """What a process for users' code does first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The owner decides what Ctrl-C ends.
    os.dup2(2, 1)  # What an agent prints must not get into the owner's results.
    sys.stdout = sys.stderr


def _serve(pipe: Connection) -> None:
    settle_in()
    import_from_snapshots()
    _to_owner.append(pipe)
    with suppress(EOFError, BrokenPipeError), pipe.recv().applied():  # Until the owner has gone.
        while True:
            message = pipe.recv_bytes()
            try:
                function, arguments = unpacked(message)
                pipe.send_bytes(packed(("returned", function(*arguments))))
            except PlygroundError as error:
                pipe.send_bytes(packed(("raised", error)))

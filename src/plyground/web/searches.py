"""Agents at work for the server: each search has its own thread, a deadline and a way to stop."""

import collections
import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import TypeVar

from plyground.api.hints import Adviser
from plyground.rules.game import State
from plyground.web.errors import Refusal

_Answer = TypeVar("_Answer")
MAX_SEARCHES = 8
DEADLINE_SECONDS = 120.0
_MOST_THREADS = 64  # With those that were stopped, but are compiling or in a user's code.
_MOST_KEPT = 12
_LOOK_SECONDS = 0.05


class Searches:
    """Advisers are kept between requests, since some take a while to build."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle = collections.OrderedDict[Hashable, Adviser]()
        self._busy: dict[Adviser, str] = {}  # The game that each is working for.

    def run(
        self,
        game: str,
        role: Hashable,
        build: Callable[[], Adviser],
        state: State,
        work: Callable[[Adviser], _Answer],
    ) -> _Answer | None:
        """What `work` gives, or None if it was stopped. Its clock starts when the adviser is ready
        for `state`."""
        with self._lock:
            adviser = self._idle.pop((game, role), None)
        adviser = adviser or build()
        with self._lock:
            running = sum(not busy.stop for busy in self._busy)
            if running >= MAX_SEARCHES or len(self._busy) >= _MOST_THREADS:
                raise Refusal(429, f"{MAX_SEARCHES} searches are running. Try again soon.")
            adviser.stop.clear()
            self._busy[adviser] = game
        answer: Future[_Answer | None] = Future()
        deadline = math.inf

        def timed_work(adviser: Adviser) -> _Answer | None:
            nonlocal deadline
            adviser.prepare(state)
            deadline = time.monotonic() + DEADLINE_SECONDS
            return None if adviser.stop else work(adviser)

        arguments = adviser, (game, role), timed_work, answer
        threading.Thread(target=self._search, args=arguments, daemon=True).start()
        # A user's agent may never look at its flag, so the request does not wait for its thread.
        while time.monotonic() < deadline:
            if wait([answer], _LOOK_SECONDS).done:
                return answer.result()
            if adviser.stop:
                return None
        adviser.stop.set()
        raise Refusal(
            504,
            f"{adviser.label} took more than {DEADLINE_SECONDS:g} seconds, and was stopped. "
            "Give it a time, or less depth.",
        )

    def stop(self, game: str | None = None) -> None:
        """Stop the searches of one game, or of all."""
        with self._lock:
            for adviser, its_game in self._busy.items():
                if game in (None, its_game):
                    adviser.stop.set()

    def close(self) -> None:
        self.stop()
        with self._lock:
            advisers = [*self._idle.values(), *self._busy]
        for adviser in advisers:
            adviser.close()

    def _search(
        self,
        adviser: Adviser,
        key: Hashable,
        work: Callable[[Adviser], _Answer],
        answer: Future[_Answer | None],
    ) -> None:
        result, fault = None, None
        try:
            result = work(adviser)
        except BaseException as error:
            fault = error
        with self._lock:
            del self._busy[adviser]
            stopped, spare = bool(adviser.stop), [self._idle.pop(key, None)]
            self._idle[key] = adviser
            if len(self._idle) > _MOST_KEPT:
                spare.append(self._idle.popitem(last=False)[1])
        if fault and not stopped:
            answer.set_exception(fault)
        else:
            answer.set_result(None if stopped else result)
        for unwanted in filter(None, spare):
            unwanted.close()

"""A worker's side of a run: a batch of games, and where it is played.

A worker is a thread, or one of the caller's executor. Compiled code runs right in it. Plain Python
would hold the GIL, share the `random` module and could not be ended, so a thread hands that to a
process of its own.
"""

import pickle
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from plyground.agents.agent import Entrant
from plyground.agents.playing import Terms
from plyground.arena.hosts import Host, HostDiedError, tell_owner, unpacked
from plyground.arena.roster import AGENTS, HOSTS
from plyground.core.errors import AgentError, PlygroundError
from plyground.core.processes import packed
from plyground.core.snapshot import Snapshot, import_from_snapshots

_Games = TypeVar("_Games")


class Workers(NamedTuple):
    """How many batches are under way at once, and where: in threads, if there is no executor."""

    jobs: int
    executor: Executor | None = None


@dataclass(frozen=True)
class Played(Generic[_Games]):
    """The first `count` games of a batch: all, unless it was stopped or met an `error`.

    Games that were played `in_step` are the quicker for being many.
    """

    games: _Games
    count: int
    seconds: float
    error: PlygroundError | None = None
    in_step: bool = False


class RunIds(NamedTuple):
    """The ids of an arena and of its current run, for which a worker keeps a host and agents."""

    arena: str
    run: str


@dataclass(frozen=True)
class Batch(ABC, Generic[_Games]):
    """Everything that a worker needs to play some games, in a form that pickles."""

    ids: RunIds
    seed: int
    numbers: Sequence[int]
    terms: Terms
    watch: Callable[..., None] | None = field(default=None, kw_only=True)

    @property
    @abstractmethod
    def in_threads(self) -> bool:
        """Whether `play` may run in a thread of the user's program."""

    @abstractmethod
    def play(self) -> Played[_Games]:
        """Play the games here. Raises `PlygroundError`, or `Interrupted` if it is stopped."""

    @abstractmethod
    def death(self) -> PlygroundError:
        """The error to report if the process that played it ended."""


def play_batch(batch: Batch[_Games]) -> Played[_Games]:
    stop = batch.terms.stop
    try:
        # A process that is a worker and nothing else does its work in its main thread.
        if batch.in_threads or threading.current_thread() is threading.main_thread():
            return batch.play()
        host = HOSTS.kept(batch.ids.arena, "host", Host, Host.close)
        relayed = replace(batch, watch=tell_owner) if batch.watch else batch
        return host.call(relayed.play, stop=stop, listen=batch.watch)
    except HostDiedError:
        raise batch.death() from None
    finally:
        if stop:  # The run may have cleared up before this worker began.
            AGENTS.keep_only(batch.ids.run, ())
            HOSTS.keep_only(batch.ids.arena, ())


@dataclass(frozen=True)
class Errand:
    """A batch to play with the user's files as they were, for any executor to call."""

    snapshot: Snapshot
    batch: Batch[Any] | bytes

    def __call__(self) -> Played[Any]:
        with self.snapshot.applied():
            if isinstance(self.batch, Batch):
                return play_batch(self.batch)
            import_from_snapshots()
            return play_batch(unpacked(self.batch))

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickling a batch loads the user's code, which must wait for the snapshot."""
        return Errand, (self.snapshot, packed(self.batch))


def check_sendable(entrant: Entrant) -> None:
    try:
        packed(entrant)
    except (TypeError, pickle.PicklingError):
        raise AgentError(
            f"{entrant.label} holds something that cannot be sent to a worker process."
        ) from None

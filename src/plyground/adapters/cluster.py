"""A Dask cluster as an executor.

Dask repeats the tasks of a lost worker, and gives each task's result once. A worker plugin reaches
each worker once, late ones too, so plugins carry the user's files and other large things. A task
travels as bytes, since the scheduler would otherwise unpickle it, and it has no user's file.
"""

import contextlib
import importlib.metadata
import io
import itertools
import logging
import multiprocessing
import pickle
import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import distributed

from plyground.arena.roster import AGENTS, HOSTS
from plyground.arena.workers import Batch, RunIds
from plyground.core.errors import ClusterError, describe_exception, excerpt
from plyground.core.files import reporting
from plyground.core.processes import pickling
from plyground.core.remote import Remote
from plyground.core.seeding import text_digest
from plyground.core.snapshot import Snapshot, read_source
from plyground.core.threads import POLL_SECONDS, StopFlag

CONNECT_SECONDS, WORKER_SECONDS = 10, 60
_ROLL_CALL_SECONDS = 1.0
# Unpacking imports. Two threads that import a package and its module may see either half made.
_UNPACKING = threading.Lock()
_LOGGER = logging.getLogger(__name__)
MAX_BYTES = 2**30
_STOP, _VERSION = "stop", importlib.metadata.version("plyground")


@contextlib.contextmanager
def connected(cluster: Any) -> Iterator[Any]:
    """A client from a scheduler's address, a Dask cluster, a client or a client's executor."""
    if isinstance(cluster, distributed.cfexecutor.ClientExecutor):
        cluster = cluster._client
    if isinstance(cluster, distributed.Client):
        yield cluster
        return
    try:
        client = distributed.Client(cluster, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, AssertionError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {excerpt(cluster)}: {error}. Start one with "
            "'dask scheduler', and give the address that it prints."
        ) from None
    with contextlib.closing(client):
        yield client


class Cluster(Remote):
    """The executor of one job, for use in `open`. `threads` counts those of all its workers."""

    def __init__(self, client: Any) -> None:
        self._client, self._name, self.threads = client, _new_name(), 0
        self._kept: dict[int, str] = {}  # The name of each kept thing's plugin, by its id.
        self._running: dict[Any, Future[Any]] = {}  # By Dask's own future.

    @contextlib.contextmanager
    def open(self, files: Mapping[str, list[Path]], stop: StopFlag) -> Iterator[None]:
        """`files` gives, for each path that the user named, its file and those that go with it."""
        if not self._has_workers(lambda: bool(stop), "The cluster has no worker yet."):
            raise ClusterError("The scheduler has no worker. Start one with 'dask worker ADDRESS'.")
        with self._plugged(self._name, _Visit(self._name, _VERSION, *_read(files))):
            ended = threading.Event()
            threading.Thread(target=self._call_the_roll, args=(ended,), daemon=True).start()
            try:
                yield
            finally:
                ended.set()
                with contextlib.suppress(Exception):  # A closed client may raise a bare one.
                    self._client.cancel(list(self._running))

    def _has_workers(self, stopped: Callable[[], bool], notice: str) -> bool:
        """Wait for one if there is none, and say so. False if none came in time."""
        deadline = time.monotonic() + WORKER_SECONDS
        for tries in itertools.count():
            self.threads = sum(self._client.nthreads().values())
            if self.threads or stopped() or time.monotonic() > deadline:
                break
            if not tries:
                _LOGGER.warning("%s Waiting up to %g seconds for one.", notice, WORKER_SECONDS)
            time.sleep(POLL_SECONDS)
        return bool(self.threads) or stopped()

    def _call_the_roll(self, ended: threading.Event) -> None:
        """Dask would keep tasks waiting for ever once the last worker has gone."""
        with contextlib.suppress(Exception):  # The tasks themselves report a lost scheduler.
            while not ended.wait(_ROLL_CALL_SECONDS):
                if not self._has_workers(ended.is_set, "Every worker of the cluster has gone."):
                    error = ClusterError(
                        "Every worker of the cluster has gone. Start one with 'dask worker "
                        "ADDRESS'. With --out, --resume goes on from here."
                    )
                    for outcome in list(self._running.values()):
                        with contextlib.suppress(InvalidStateError):
                            outcome.set_exception(error)

    @contextlib.contextmanager
    def keeping(self, thing: object) -> Iterator[None]:
        name = _new_name()
        with self._plugged(name, _Kept(self._packed(thing))):
            self._kept[id(thing)] = name
            try:
                yield
            finally:
                del self._kept[id(thing)]

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        outcome = Future[Any]()

        def relay(task: Any) -> None:
            self._running.pop(task, None)
            with contextlib.suppress(InvalidStateError):  # It failed already, for lack of workers.
                try:
                    outcome.set_result(task.result())
                except distributed.KilledWorker as error:
                    outcome.set_exception(BrokenExecutor(str(error)))
                except BaseException as error:
                    outcome.set_exception(error if task.status == "error" else _lost())

        outcome.set_running_or_notify_cancel()
        message = self._packed((function, arguments, named))
        with self._talking():
            task = self._client.submit(_work, self._name, message, pure=False)
        self._running[task] = outcome
        task.add_done_callback(relay)
        return outcome

    def _packed(self, thing: object) -> bytes:
        kept, data = self._kept, io.BytesIO()

        class Packer(pickling().get_loky_pickler()):  # type: ignore[misc]
            def persistent_id(self, part: object) -> str | None:
                return _STOP if type(part) is StopFlag else kept.get(id(part))

        Packer(data).dump(thing)
        return data.getvalue()

    @contextlib.contextmanager
    def _plugged(self, name: str, plugin: Any) -> Iterator[None]:
        try:
            with self._talking():
                self._client.register_plugin(plugin, name=name)
            yield
        finally:
            if self._client.status == "running":
                with contextlib.suppress(OSError, ValueError, KeyError):
                    self._client.unregister_worker_plugin(name)

    @contextlib.contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except ClusterError:
            raise
        except Exception as error:
            if self._client.status != "running":
                raise _lost() from error
            raise ClusterError(
                f"The cluster cannot take the job: {describe_exception(error)}. "
                "Each of its machines needs this release of Plyground."
            ) from error


def _new_name() -> str:
    return f"plyground-{uuid.uuid4().hex}"


def _lost() -> ClusterError:
    return ClusterError("The scheduler was lost. With --out, --resume goes on from here.")


def _read(files: Mapping[str, list[Path]]) -> tuple[dict[str, str], dict[str, bytes]]:
    """A name for each path that the user gave, and the bytes of each name.

    Files that lie side by side here do so on a worker too.
    """
    names, contents, size = dict[str, str](), dict[str, bytes](), 0
    for given, paths in files.items():
        folder = paths[0].parent
        prefix = f"{text_digest(str(folder.resolve())):x}"
        names[given] = f"{prefix}/{paths[0].name}"
        with reporting("send", given):
            for path in paths:
                if (name := f"{prefix}/{path.relative_to(folder).as_posix()}") not in contents:
                    if (size := size + path.stat().st_size) > MAX_BYTES:
                        raise ClusterError(f"A job's files may hold at most {MAX_BYTES >> 30} GB.")
                    contents[name] = read_source(path)
    return names, contents


@dataclass
class _Kept(distributed.WorkerPlugin):
    message: bytes
    things: list[Any] = field(default_factory=list)  # The one thing, once it is unpickled.


@dataclass
class _Visit(distributed.WorkerPlugin):
    """A job's stay on one worker: its files, its stop flag and the agents that it has seated."""

    name: str
    version: str
    copies: dict[str, str]
    contents: dict[str, bytes]
    stop: StopFlag = field(default_factory=StopFlag)
    runs: set[RunIds] = field(default_factory=set)

    def setup(self, worker: Any) -> None:
        # Dask makes its workers daemons, which may not start the processes of users' agents.
        multiprocessing.current_process().daemon = False
        folder = Path(worker.local_directory, self.name)
        for name, data in self.contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        self.copies = {given: str(folder / name) for given, name in self.copies.items()}
        self.contents = {}

    def teardown(self, worker: Any) -> None:
        self.stop.set()
        for ids in list(self.runs):
            AGENTS.dismiss(ids.run)
            HOSTS.dismiss(ids.arena)
        shutil.rmtree(Path(worker.local_directory, self.name), ignore_errors=True)


def _work(name: str, message: bytes) -> Any:
    worker = distributed.get_worker()
    visit: Any = worker.plugins[name]
    if visit.version != _VERSION:
        raise ClusterError(
            f"The worker {worker.address} has Plyground {_VERSION}, not {visit.version}."
        )

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, key: str) -> Any:
            if key == _STOP:
                return visit.stop
            kept: Any = worker.plugins[key]
            kept.things = kept.things or [Unpacker(io.BytesIO(kept.message)).load()]
            return kept.things[0]

    with Snapshot(visit.copies).applied():
        try:
            with _UNPACKING:
                function, arguments, named = Unpacker(io.BytesIO(message)).load()
        except (ImportError, AttributeError) as error:
            raise ClusterError(
                f"A worker cannot load an agent or its game: {describe_exception(error)}. "
                "Install it there, or put it in a file and name it as file.py:Name."
            ) from None
        visit.runs |= {part.ids for part in arguments if isinstance(part, Batch)}
        return function(*arguments, **named)

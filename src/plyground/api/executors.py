"""Where a job runs: on this machine's cores, in the caller's executor, or on a cluster."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from plyground.agents.users import UserObject
from plyground.arena.workers import Workers
from plyground.core.errors import SpecError
from plyground.core.extras import load_extra
from plyground.core.models import model_path
from plyground.core.threads import MAX_JOBS, StopFlag, worker_count
from plyground.core.user_code import files_of

_TASKS_A_THREAD = 2  # One to work on, and one on its way.


class Booking:
    """The arguments `jobs`, `executor` and `cluster`, checked."""

    def __init__(self, jobs: int | None, executor: Executor | None, cluster: object) -> None:
        if executor and cluster is not None:
            raise SpecError("Give an executor or a cluster, and not both.")
        if isinstance(cluster, str) and not (cluster := cluster.strip()):
            raise SpecError("The cluster's address is empty.")
        if type(executor).__module__.startswith("distributed."):
            executor, cluster = None, executor
        self._jobs, self._cluster, self._local = (
            jobs,
            cluster,
            Workers(worker_count(jobs), executor),
        )
        self.elsewhere = bool(executor) or cluster is not None

    @contextmanager
    def opened(self, stop: StopFlag, cast: Sequence[object] = ()) -> Iterator[Workers]:
        """`cast` is the game and the recipes, which have been built here."""
        if self._cluster is None:
            yield self._local
            return
        load_extra("distributed", "cluster", "A cluster needs Dask")
        from plyground.adapters.cluster import Cluster, connected

        with ExitStack() as stack:
            cluster = Cluster(stack.enter_context(connected(self._cluster)))
            stack.enter_context(cluster.open(_files(cast), stop))
            for member in cast:
                if isinstance(member, UserObject):  # It may hold a model of its own.
                    stack.enter_context(cluster.keeping(member))
            yield Workers(self._jobs or min(_TASKS_A_THREAD * cluster.threads, MAX_JOBS), cluster)


def _files(cast: Sequence[object]) -> dict[str, list[Path]]:
    """A built-in recipe may name a `model`. A user's game, agent or value has a `source`."""
    files = {}
    for member in cast:
        if model := getattr(member, "model", None):
            files[model] = [model_path(model)]
        if (source := getattr(member, "source", None)) and source.endswith(".py"):
            files[source] = files_of(source)
    return files

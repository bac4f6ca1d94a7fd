"""What work needs to run on a machine that has none of the user's files."""

from abc import abstractmethod
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from types import MappingProxyType

# On a worker, its own copy of each file, by the path that the user gave.
COPIES = ContextVar[Mapping[str, str]]("copies", default=MappingProxyType({}))


class Remote(Executor):
    """An executor whose workers are told of large things once, and not with every task."""

    @abstractmethod
    def keeping(self, thing: object) -> AbstractContextManager[None]:
        """Within the block every worker holds `thing`, and tasks only refer to it."""


def keeping(executor: Executor, thing: object) -> AbstractContextManager[None]:
    return executor.keeping(thing) if isinstance(executor, Remote) else nullcontext()


def located(given: str | Path) -> Path:
    """Where a file that the user named lies on this machine."""
    return Path(COPIES.get().get(str(given), given))

"""What work needs to run on a machine that has none of the user's files."""

from abc import abstractmethod
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext


class Remote(Executor):
    """An executor whose workers are told of large things once, and not with every task."""

    @abstractmethod
    def keeping(self, thing: object) -> AbstractContextManager[None]:
        """Within the block every worker holds `thing`, and tasks only refer to it."""


def keeping(executor: Executor, thing: object) -> AbstractContextManager[None]:
    return executor.keeping(thing) if isinstance(executor, Remote) else nullcontext()

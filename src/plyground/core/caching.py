"""Files in the cache folder that take long to make: made once, and again if they are damaged."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TypeVar

import filelock

from plyground.core.errors import FileError
from plyground.core.files import reporting

_Read = TypeVar("_Read")
_UNREADABLE = (FileError, OSError, ValueError, EOFError, LookupError)


def read_or_make(path: Path, read: Callable[[Path], _Read], make: Callable[[Path], None]) -> _Read:
    """What `read` finds at `path`, after `make` if need be. Only one process makes it."""
    with suppress(*_UNREADABLE):
        return read(path)
    with reporting("use the cache", path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            with suppress(*_UNREADABLE):
                return read(path)  # Another process may have held the lock to make it.
            make(path)
        return read(path)


def _locked(path: Path) -> AbstractContextManager[object]:
    lock = filelock.FileLock(path.with_name(f"{path.name}.lock"))
    with suppress(filelock.Timeout):
        return lock.acquire(blocking=False)
    logging.getLogger(__name__).info("Waiting for another process to make %s.", path)
    return lock.acquire()

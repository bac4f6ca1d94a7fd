import numba.core.caching
import pytest
from filelock import FileLock, Timeout

from plyground.core import compiling


def test_a_kernel_is_saved_while_other_processes_are_kept_out(monkeypatch):
    saved = []

    def save(cache, signature, compiled):
        with pytest.raises(Timeout):
            FileLock(compiling._kernel_folder() / ".lock").acquire(blocking=False)
        saved.append(signature)

    monkeypatch.setattr(numba.core.caching.Cache, "save_overload", save)
    assert compiling.kernel(lambda number: number + 1)(1) == 2
    assert len(saved) == 1

import time

import pytest

from plyground.core.clock import Timer, is_late, plainly_late
from plyground.core.compiling import kernel


@kernel
def compiled_late(deadline):
    return is_late(deadline)


@pytest.mark.parametrize("late", [compiled_late, plainly_late])
def test_a_search_finds_the_time_up_with_no_other_threads_help(late):
    timer = Timer(4)
    for seconds in (None, 3600):
        with timer.running(seconds):
            assert not any(late(timer.array) for _ in range(20))
    began = time.perf_counter()
    with timer.running(0.01):
        while not late(timer.array):
            assert time.perf_counter() < began + 60
        assert time.perf_counter() >= began + 0.01
        assert timer
        assert all(late(timer.array) for _ in range(20))
    assert not timer
    assert not late(timer.array)

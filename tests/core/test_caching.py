import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import filelock

from plyground.core.caching import read_or_make


def test_a_second_maker_says_that_it_waits_and_then_reads(tmp_path, caplog, monkeypatch):
    path, told = tmp_path / "table", Event()
    caplog.set_level(logging.INFO, "plyground.core.caching")
    logger = logging.getLogger("plyground.core.caching")
    monkeypatch.setattr(logger, "filters", [lambda record: told.set()])
    with ThreadPoolExecutor(1) as pool, filelock.FileLock(tmp_path / "table.lock"):
        second = pool.submit(read_or_make, path, Path.read_text, Path.touch)
        assert told.wait(10)
        path.write_text("the first maker's")
    assert second.result() == "the first maker's"

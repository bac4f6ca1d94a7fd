import gc
import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # Before the package is imported, and inherited by the commands that tests start.
    os.environ["PLYGROUND_CACHE"] = str(config.cache.mkdir("plyground"))
    os.environ["PLYGROUND_DATA"] = str(config.cache.mkdir("plyground-data"))
    os.environ.setdefault("NUMBA_OPT", "1")  # Tests spend longer compiling kernels than in them.
    gc.set_threshold(100_000, 20, 50)  # As the command does.


@pytest.fixture(scope="session")
def small_models(tmp_path_factory):
    """Briefly trained run folders, by board size."""
    import plyground

    folders = {}
    for size in ("4x4", "3x3"):
        folders[size] = tmp_path_factory.mktemp("model")
        method = "td:tuples=lines+squares"
        plyground.train(f"2048:size={size}", method, out=folders[size], games=1500, jobs=1)
    return folders

"""The solution of a small 2048 game: solved once, kept in the cache, and shared by all threads."""

import functools
import logging
import threading
from pathlib import Path

import filelock
import numpy as np

from plyground.core.errors import FileError, Interrupted, SpecError
from plyground.core.files import cache_folder, reporting
from plyground.core.models import FORMAT_VERSIONS, load_arrays, save_arrays, shaped
from plyground.core.threads import POLL_SECONDS, StopFlag
from plyground.games.g2048 import frame
from plyground.games.g2048.game import Game2048
from plyground.search.exact import solve_from
from plyground.values.solved import Table, empty_table

_KIND = "solution"
_loading = threading.Lock()


def first_boards(game: Game2048) -> list[tuple[int, float]]:
    """Each board with a game's first tile, and its chance. Like afterstates, they await a tile."""
    start = game.start()
    return [
        (frame.pack(game.shape, start.resolve(tile).ranks), chance)
        for tile, chance in start.outcomes()
    ]


def solution(game: Game2048, stop: StopFlag) -> Table:
    """The table for every game from the start. Raises `SpecError` if the board is too large."""
    if max(game.shape) > frame.SIDE:
        raise SpecError(
            f"{game.shape} is too large to solve. Exact play is for 2x2, 2x3, 3x2 and 3x3, "
            "as in 2048:size=3x3."
        )
    name = f"2048-{game.shape}-{float(game.four)}-{game.target}-v{FORMAT_VERSIONS[_KIND]}"
    path = cache_folder() / "solutions" / f"{name}.safetensors"
    with _loading, reporting("use the cache", path.parent):
        try:
            return _read(path)
        except (FileError, ValueError, LookupError):
            path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(path.with_suffix(".lock"))
        try:
            with lock.acquire(poll_interval=POLL_SECONDS, cancel_check=stop.__bool__):
                return _read_or_solve(game, path, stop)
        except filelock.Timeout:
            raise Interrupted(None) from None


def _read_or_solve(game: Game2048, path: Path, stop: StopFlag) -> Table:
    try:
        return _read(path)  # Another process may have held the lock to solve it.
    except (FileError, ValueError, LookupError):
        if game.shape.cells == frame.CELLS:
            logging.getLogger(__name__).info(
                "Solving %s into %s. It takes about a minute, and later runs skip it.", game, path
            )
    table = solve_from(game, [board for board, _ in first_boards(game)], empty_table(), stop)
    save_arrays(path, _KIND, {"game": str(game)}, table._asdict())
    del table
    return _read(path)


@functools.lru_cache(maxsize=1)
def _read(path: Path) -> Table:
    arrays = load_arrays(path, _KIND).arrays
    layers, count = len(arrays["sums"]), len(arrays["frames"])
    starts = shaped(arrays["starts"], np.int64, layers + 1)
    if starts.min() < 0 or starts.max() > count:
        raise ValueError("a layer lies outside the table")
    return Table(
        shaped(arrays["sums"], np.int64, layers),
        starts,
        shaped(arrays["frames"], np.int64, count),
        shaped(arrays["worths"], np.float64, count),
    )

"""The solution of a small 2048 game: solved once, kept in the cache, and shared by all threads."""

import functools
import threading
from pathlib import Path

import numpy as np

from plyground.core.caching import read_or_make
from plyground.core.errors import SpecError
from plyground.core.files import cache_folder
from plyground.core.models import FORMAT_VERSIONS, load_arrays, save_arrays, shaped
from plyground.core.threads import StopFlag
from plyground.games.g2048.exact import frame
from plyground.games.g2048.exact.solved import SolutionTable, empty_table
from plyground.games.g2048.exact.solver import solve_from
from plyground.games.g2048.rules.game import Game2048

_KIND = "solution"
_loading = threading.Lock()


def first_boards(game: Game2048) -> list[tuple[int, float]]:
    """Each board with a game's first tile, and its chance. Like afterstates, they await a tile."""
    start = game.start()
    return [
        (frame.pack(game.shape, start.resolve(tile).ranks), chance)
        for tile, chance in start.outcomes()
    ]


def solution(game: Game2048, stop: StopFlag) -> SolutionTable:
    """The table for every game from the start. Raises `SpecError` if the board is too large."""
    if not frame.fits(game.shape):
        raise SpecError(
            f"{game.shape} is too large to solve. Exact play is for boards of up to nine cells, "
            "as in 2048:size=3x3."
        )
    rules = f"{game.shape}-four{float(game.four)}-target{game.target or 0}"
    name = f"2048-{rules}-v{FORMAT_VERSIONS[_KIND]}"

    def make(path: Path) -> None:
        boards = [board for board, _ in first_boards(game)]
        table = solve_from(game, boards, empty_table(), stop)
        save_arrays(path, _KIND, {"game": str(game)}, table._asdict())

    with _loading:
        return read_or_make(cache_folder() / "solutions" / f"{name}.safetensors", _read, make)


@functools.lru_cache(maxsize=1)
def _read(path: Path) -> SolutionTable:
    arrays = load_arrays(path, _KIND).arrays
    layers, count = len(arrays["sums"]), len(arrays["frames"])
    starts = shaped(arrays["starts"], np.int64, layers + 1)
    if starts.min() < 0 or starts.max() > count:
        raise ValueError("a layer lies outside the table")
    return SolutionTable(
        shaped(arrays["sums"], np.int64, layers),
        starts,
        shaped(arrays["frames"], np.int64, count),
        shaped(arrays["worths"], np.float64, count),
    )

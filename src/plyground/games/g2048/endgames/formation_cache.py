"""Whole endgame tables: solved on first use, kept in the cache, and shared by all threads."""

import functools
import logging
import threading
from pathlib import Path

from plyground.core.caching import read_or_make
from plyground.core.files import cache_folder
from plyground.core.models import FORMAT_VERSIONS, load_arrays, save_arrays
from plyground.core.threads import StopFlag
from plyground.games.g2048.endgames.advisers import FORMATIONS
from plyground.games.g2048.endgames.formation_solver import solve_formation
from plyground.games.g2048.endgames.formations import EndgameTable, Formation
from plyground.games.g2048.rules.game import Game2048

_KIND = "endgame"
_loading = threading.Lock()


def whole_tables(game: Game2048, stop: StopFlag) -> list[EndgameTable]:
    return [whole_table(formation, game, stop) for formation in FORMATIONS]


def whole_table(formation: Formation, game: Game2048, stop: StopFlag) -> EndgameTable:
    """The table for the game's odds of a 4. Raises `Interrupted`, and then keeps no part of it."""
    name = f"2048-{formation}-four{float(game.four)}-v{FORMAT_VERSIONS[_KIND]}"

    def make(path: Path) -> None:
        logging.getLogger(__name__).info(
            "Building the endgame table %s. Later runs skip this.", path
        )
        chances = solve_formation(formation, game, stop)
        save_arrays(path, _KIND, {"table": name}, {"chances": chances})

    with _loading:
        path = cache_folder() / "endgames" / f"{name}.safetensors"
        return read_or_make(path, functools.partial(_read, formation), make)


@functools.lru_cache(maxsize=len(FORMATIONS))
def _read(formation: Formation, path: Path) -> EndgameTable:
    fields, arrays = load_arrays(path, _KIND)
    if fields["table"] != path.stem:
        raise ValueError("it is another table")
    return formation.table(arrays["chances"])

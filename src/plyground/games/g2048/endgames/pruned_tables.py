"""Endgame tables cut down to the entries that good play meets, as they ship in the package."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.core import shipping
from plyground.core.caching import read_or_make
from plyground.core.files import replaced
from plyground.core.models import load_arrays, save_arrays
from plyground.games.g2048.endgames.advisers import FORMATIONS
from plyground.games.g2048.endgames.formations import EndgameTable

SHIPPED = Path(__file__).parents[1] / "weights" / "2048-endgames.safetensors.xz"
FOUR = 0.1  # The chance of a 4 that the shipped tables were solved for.
_KIND = "endgame"


def save_pruned(path: Path, tables: Sequence[EndgameTable], origin: Mapping[str, Any]) -> None:
    """Write the tables of `FORMATIONS`, with like bytes together so that they compress well."""
    arrays = {}
    for formation, table in zip(FORMATIONS, tables, strict=True):
        arrays[f"{formation}-gaps"] = _planes(np.diff(table.kept, prepend=np.uint32(0)))
        arrays[f"{formation}-chances"] = _planes(table.chances)
    save_arrays(path, _KIND, origin, arrays)


def load_pruned(path: Path) -> list[EndgameTable]:
    arrays = load_arrays(path, _KIND).arrays
    return [
        formation.table(
            _numbers(arrays[f"{formation}-chances"], np.uint16),
            _numbers(arrays[f"{formation}-gaps"], np.uint32).cumsum(dtype=np.uint32),
        )
        for formation in FORMATIONS
    ]


@functools.cache
def shipped_tables() -> list[EndgameTable]:
    return read_or_make(shipping.unpacked_place(SHIPPED), load_pruned, _unpack)


def _unpack(path: Path) -> None:
    with replaced(path) as temporary:
        shipping.decompress(SHIPPED, temporary)


def _planes(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    return numbers.view(np.uint8).reshape(len(numbers), -1).T.copy()


def _numbers(planes: NDArray[np.uint8], dtype: type) -> NDArray[Any]:
    return np.stack(list(planes), axis=1).view(dtype).ravel()

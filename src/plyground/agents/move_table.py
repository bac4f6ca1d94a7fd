"""A number for each known move of each known position, kept under their text."""

import json
from pathlib import Path

import numpy as np

from plyground.agents.model_checks import check_game_of
from plyground.core.models import Arrays, reading_model, shaped
from plyground.rules.game import Game

MoveTable = dict[str, dict[str, float]]


def text_array(value: object) -> Arrays:
    """Names as an array, since a safetensors header is too small for them."""
    return {"text": np.frombuffer(json.dumps(value).encode(), np.uint8)}


def table_arrays(table: MoveTable) -> Arrays:
    numbers = [number for moves in table.values() for number in moves.values()]
    names = text_array({position: list(moves) for position, moves in table.items()})
    return names | {"numbers": np.array(numbers, np.float64)}


def table_of(arrays: Arrays) -> MoveTable:
    """Raises `ValueError` or `KeyError` if the arrays hold no table."""
    names = json.loads(arrays["text"].tobytes())
    numbers = iter(shaped(arrays["numbers"], np.float64, sum(map(len, names.values()))).tolist())
    return {position: {move: next(numbers) for move in moves} for position, moves in names.items()}


def load_table(path: Path, method: str, game: Game) -> MoveTable:
    with reading_model(path, method) as saved:
        table = table_of(saved.arrays)
    check_game_of(saved, path, game)
    return table

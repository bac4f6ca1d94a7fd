"""A number for each known move of each known position, kept under their text."""

import json
from pathlib import Path

import numpy as np

from plyground.core.errors import SpecError
from plyground.core.models import Arrays, Saved, reading_model, shaped
from plyground.rules.game import Game, game_title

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


def check_game_of(model: Saved, path: Path, game: Game) -> None:
    """Raises `SpecError` unless the model was trained on this game, with the rules that it has."""
    label, title = str(model.fields.get("game")), game_title(game)
    if label != str(game):
        names = (label, game) if game_title(label) == title else (game_title(label), title)
        raise SpecError(f"The model {path} plays {names[0]}, not {names[1]}.")
    if "rules" in model.fields and model.fields["rules"] != game.rules_digest:
        raise SpecError(
            f"The model {path} was trained on other rules of {title}: the same random games go "
            "differently. Train it again, or undo the change to the game."
        )

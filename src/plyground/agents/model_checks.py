"""Whether a model fits the game that it is asked to play."""

from pathlib import Path
from typing import Any

import numpy as np

from plyground.core.compiling import kernel
from plyground.core.errors import GameError, SpecError, excerpt
from plyground.core.lanes import Floats
from plyground.core.models import Saved
from plyground.rules.game import Game, game_title
from plyground.rules.inputs.layout import InputLayout
from plyground.rules.inputs.survey import fixed_turns, inputs_digest
from plyground.rules.sequential import SequentialGame
from plyground.search.runner import Runner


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


def check_inputs(layout: InputLayout, digest: object, game: SequentialGame) -> None:
    """Raises `SpecError` unless a network is shown what it learned from, and `GameError` if a
    compiled copy of the game shows it anything else than Python does."""
    turns: list[Any] = fixed_turns(game)
    runner = Runner(game)
    if digest != inputs_digest(turns):
        raise SpecError(
            f"What a network sees of {game_title(game)} has changed since this one was trained. "
            "Train it afresh, or undo the change to observation()."
        )
    names = [part.name for part in layout.parts]
    plain, compiled = np.zeros((2, layout.size), np.float32)
    for state in turns if runner.is_compiled else ():
        if list(parts := state.plain_board().parts()) != names:
            raise SpecError(f"The model was not made for the fields of {game_title(game)}.")
        layout.fill(parts, plain)
        with runner.board_of(state) as board:
            _read(board, compiled, layout.bounds())
        if not np.allclose(plain, compiled, atol=1e-6, equal_nan=True):
            raise GameError(
                f"In {excerpt(state, 200)}, the compiled observation() differs from Python's. "
                "Compiled integers have 64 bits. Without @plyground.compiled it runs as Python."
            )


@kernel
def _read(board: Any, numbers: Floats, bounds: Any) -> None:
    board.fill_numbers(numbers, bounds)

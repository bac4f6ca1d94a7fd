"""What the recipes of the built-in agents share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from plyground.agents.agent import Agent
from plyground.core.errors import SpecError, unknown
from plyground.core.models import load_fields, model_identity, model_path
from plyground.core.options import Settings, option
from plyground.core.threads import StopFlag
from plyground.rules.game import Game

TIME_LIMITS = (0.001, 3600)


@dataclass(frozen=True)
class BuiltinRecipe(Settings):
    # Whether it needs no file or program of the user's, and no long wait for a table.
    READY: ClassVar[bool] = True

    @property
    def runs_in_threads(self) -> bool:
        return True

    @property
    def identity(self) -> str:
        return " ".join(f"{key}={value}" for key, value in vars(self).items() if value is not None)

    def build(self, game: Any, stop: StopFlag) -> Agent:
        raise NotImplementedError

    def plays_size_of(self, game: Game) -> bool:
        """Whether it can be built for this size of board, told without the cost of building it."""
        model = getattr(self, "model", None)
        size = model and load_fields(model_path(model), "model").get("size")
        return not size or size == game.board_size


@dataclass(frozen=True)
class TrainedRecipe(BuiltinRecipe):
    """An agent that has nothing to play by but a user's model."""

    READY: ClassVar = False

    model: str | None = option(None, "A run's folder or a model file. Required.")

    @property
    def identity(self) -> str:
        return f"{super().identity} weights={model_identity(model_path(self.model or ''))}"

    def path(self, method: str, game: Game) -> Path:
        if self.model is None:
            named = game if game.has_own_notation else "GAME"
            raise SpecError(
                f"This agent needs a model. Make one with 'plyground train {named} "
                f"{method} --out DIR', and name it with model=DIR."
            )
        return model_path(self.model)


def rules_left_out(without: str | None, known: Sequence[str]) -> set[str]:
    names = re.findall(r"[^+\s,]+", (without or "").lower())
    for name in names:
        if name not in known:
            raise unknown("rule to leave out", name, known)
    return set(names)

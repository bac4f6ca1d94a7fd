"""Any state as a board, for the plain copy of a search."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import GameError
from plyground.core.seeding import text_digest
from plyground.rules.board import CALM, Moves

OBSERVATION = "observation()"  # No field can have this name.


class PythonBoard(ABC):
    """What all boards for the plain searches share. They know nothing of threats."""

    @abstractmethod
    def move_count(self) -> int: ...

    @abstractmethod
    def chances(self) -> list[float]:
        """The probability of each outcome."""

    def nth_move(self, number: int) -> int:
        return number

    def fill_moves(self, moves: Moves) -> int:
        count = self.move_count()
        moves[:count] = range(count)
        return count

    def fill_outcomes(self, outcomes: Moves, chances: NDArray[np.float64]) -> int:
        count = len(listed := self.chances())
        outcomes[:count], chances[:count] = range(count), listed
        return count

    def save(self, row: NDArray[Any]) -> None:
        row[0] = self

    def restored(self, row: NDArray[Any]) -> Self:
        board: Self = row[0]
        return board

    def promise(self, move: int) -> int:
        return 0

    def urgency(self) -> int:
        return CALM

    @abstractmethod
    def parts(self) -> Mapping[str, object]:
        """What a network is shown, by name: the fields, or else the mover's `OBSERVATION`."""


class PlainBoard(PythonBoard):
    """A `ChanceBoard` over any state. A move is a place in `state.legal_moves`."""

    def __init__(self, state: Any) -> None:
        self.state = state

    def mover(self) -> int:
        return -1 if self.state.to_move == 2 else 1

    def is_over(self) -> bool:
        return bool(self.state.over)

    def move_count(self) -> int:
        return len(self.state.legal_moves)

    def after(self, move: int) -> "PlainBoard":
        return PlainBoard(self.state.play(self.state.legal_moves[move]))

    def awaits_chance(self) -> bool:
        return bool(self.state.awaits_chance)

    def chances(self) -> list[float]:
        return [chance for _, chance in self.state.outcomes()]

    def resolved(self, outcome: int) -> "PlainBoard":
        return PlainBoard(self.state.resolve(self.state.outcomes()[outcome][0]))

    def points(self) -> float:
        return float(self.state.score) if self.state.game.is_solo else 0.0

    def result(self) -> int:
        return {1: 1, 2: -1, None: 0}[self.state.winner]

    def digest(self) -> int:
        return self._digest

    def parts(self) -> Mapping[str, object]:
        state = self.state
        if not state.game.declaration.observe:
            raise GameError(f"{state.game.title} declares no `observe`, so no network can see it.")
        return {OBSERVATION: state.game.declaration.observe(state, state.to_move or 1)}

    @functools.cached_property
    def _digest(self) -> int:
        return text_digest(str(self.state)) >> 1

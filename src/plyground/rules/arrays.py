"""Many games at once, as the arrays of a game's environment: to play in step, or to read back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.rules.game import State

Numbers = NDArray[np.int64]
Masks = NDArray[np.int8]


class Transcript(NamedTuple):
    """A game's first state, and its moves and chance outcomes."""

    start: State
    steps: Sequence[str]


class MoveRows(NamedTuple):
    """A row for each move of some games, in order. `lengths` has each game's number of rows.

    `points` are what the move and the luck after it scored, in a game for one.
    """

    observations: NDArray[Any]
    masks: Masks
    actions: Numbers
    players: Numbers
    points: NDArray[np.float64]
    lengths: Numbers


class WrongStepError(Exception):
    """A transcript has a step that is not legal. The argument is its place among those given."""


class Lockstep(ABC):
    """Games that advance together. `games` are their places, and chance acts inside a move."""

    movers: Numbers  # The player to move in each game, or 0 once it is over.

    @abstractmethod
    def observe(self, games: Numbers) -> tuple[NDArray[Any], Masks]:
        """What the mover is shown of each of these unfinished games, in new arrays."""

    @abstractmethod
    def play(self, games: Numbers, actions: Numbers) -> None:
        """Each action must be in its game's mask."""

    def random_actions(self, games: Numbers, bits: NDArray[np.uint64]) -> Numbers:
        """In a game for two, what the agent `random` plays when it has drawn these bits."""
        raise NotImplementedError

    @abstractmethod
    def state(self, game: int) -> Any: ...

    @abstractmethod
    def steps(self, game: int) -> list[str]:
        """Its moves and chance outcomes since its start."""


class GameArrays(ABC):
    """One game's way to both. A game may declare a compiled one."""

    @abstractmethod
    def lockstep(self, starts: Sequence[Any], chance_seeds: Sequence[int]) -> Lockstep: ...

    @abstractmethod
    def rows(self, games: Sequence[Transcript]) -> MoveRows:
        """Raises `WrongStepError`."""


class Trace:
    """The steps of games in lockstep, as the numbers of their `names`."""

    def __init__(self, games: int, names: NDArray[np.object_]) -> None:
        self._names, self._lengths = names, np.zeros(games, np.int64)
        self._codes = np.zeros((games, 64), np.uint16)

    def add(self, games: Numbers, codes: Numbers) -> None:
        places = self._lengths[games]
        if places.max(initial=0) == self._codes.shape[1]:
            self._codes = np.concatenate([self._codes, np.zeros_like(self._codes)], axis=1)
        self._codes[games, places], self._lengths[games] = codes, places + 1

    def steps(self, game: int) -> list[str]:
        return list(self._names[self._codes[game, : self._lengths[game]]].tolist())

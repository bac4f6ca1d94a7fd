"""The contract of agents that play a match's games against their own kind inside a kernel."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Agent
from plyground.rules.two_player import BuiltinState

CAPPED = -1  # In place of a winner.


class KernelDeals(NamedTuple):
    """Games from one `start`. `seeds` has a row for each: its opening's, and each player's.

    The first games open with `lines`. The others draw `opening_moves` from their seeds.
    """

    start: BuiltinState
    seeds: NDArray[np.uint64]
    lines: Sequence[Sequence[str]]
    opening_moves: int
    max_moves: int


class KernelGames(NamedTuple):
    """By game: the winner (0 for a draw, or `CAPPED`), the moves of the opening, and those that
    each player chose, and the fingerprints of the opening and of the whole. `steps` is all moves,
    or empty if they were not asked for."""

    winners: NDArray[np.int8]
    moves: NDArray[np.int32]
    fingerprints: NDArray[np.uint64]
    steps: Sequence[Sequence[str]]


class BatchPlayer(Agent):
    """An agent that plays whole games against its own kind in a kernel, as the arena would."""

    @abstractmethod
    def play_itself(self, deals: KernelDeals, record: bool) -> KernelGames: ...

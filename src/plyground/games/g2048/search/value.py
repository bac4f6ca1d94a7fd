"""What a search needs from a 2048 value."""

from typing import Any, Protocol

from plyground.games.g2048.rules.kernel_rules import Board

PENDING = 4  # How many afterstates a value can have prepared at once.


class Value(Protocol):
    """The worth of an afterstate to the player, where more is better.

    It comes in two steps, so that the memory reads of several afterstates overlap.
    """

    @property
    def dead(self) -> float:
        """The worth of a lost game. A search counts nothing as worse."""

    @property
    def reward_weight(self) -> float:
        """What a point scored on the way adds to the worth."""

    def prepare(self, rules: Any, after: Board, pending: int) -> None:
        """Start on an afterstate, under a number below `PENDING`."""

    def worth(self, pending: int) -> float:
        """The worth of the afterstate prepared under this number."""

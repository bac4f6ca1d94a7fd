"""What the numbers mean that an agent gives to moves."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    """The scale of an agent's values. In a game for two, one side's gain is the other's loss.

    `mistake` is the least loss that a review reports, if the scale has a known one. With
    `relative` it is a share of the best move's value. `limits` are those of a value that is not
    proven. `symmetric` values are of the game itself, so that a mirror image is worth the same.
    A value as large as `proven_from` stands for a forced win or loss.
    """

    name: str
    mistake: float | None = None
    limits: tuple[float, float] = (-math.inf, math.inf)
    relative: bool = False
    symmetric: bool = True
    proven_from: float = math.inf

    @property
    def even(self) -> float:
        """The value of a position that favours neither side."""
        middle = sum(self.limits) / 2
        return middle if math.isfinite(middle) else 0.0

    def proves(self, value: float | None) -> bool:
        return value is not None and abs(value) >= self.proven_from

    def least_mistake(self, best: float) -> float | None:
        """The least loss that counts beside a move that is worth `best`."""
        if self.mistake is None:
            return None
        return self.mistake * abs(best) if self.relative else self.mistake


CHANCE_OF_WINNING = Unit("the chance of winning", 0.15, (0.0, 1.0))
RESULT = Unit("the result, from -1 to 1", 0.3, (-1.0, 1.0))
POINTS_TO_COME = Unit("points still to come", 0.02, (0.0, math.inf), relative=True)

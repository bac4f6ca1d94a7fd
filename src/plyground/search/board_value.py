"""What a position of a two-player game is worth to the side to move."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from plyground.core.compiling import with_methods
from plyground.core.errors import AgentError, excerpt
from plyground.rules.plain_board import PlainBoard

MAX_WORTH = 1e8  # Searches keep the numbers beyond this for proven wins and losses.


@with_methods
class Indifferent(NamedTuple):
    """With this value, a search knows only the games that end within its depth."""

    level: float = 0.0

    def appraise(self, board: Any) -> float:
        return self.level


class FunctionValue(NamedTuple):
    """A user's function of a state, for the plain search."""

    function: Callable[[Any], float]

    def appraise(self, board: PlainBoard) -> float:
        worth = self.function(board.state)
        try:
            usable = abs(worth) <= MAX_WORTH and not math.isnan(worth)
        except TypeError:
            usable = False
        if not usable:
            raise AgentError(
                f"has a value function that gave {excerpt(worth)} for '{board.state}', "
                f"not a number from -{MAX_WORTH:,.0f} to {MAX_WORTH:,.0f},"
            )
        return float(worth)

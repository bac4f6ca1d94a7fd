"""Solving a small game of any kind: list its positions, and then work out their values."""

import logging
import time
from typing import NamedTuple

from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.search.position_graph import UNKNOWN, PositionIndex
from plyground.search.runner import Runner
from plyground.search.value_iteration import solve_graph

MAX_POSITIONS = 8_000_000
# Plain Python would take minutes to reach that. Chance adds a position for each roll of the dice.
MAX_PLAIN_POSITIONS, MAX_PLAIN_POSITIONS_WITH_CHANCE = 200_000, 3_000_000
_SECONDS_BETWEEN_REPORTS = 3


class Verdict(NamedTuple):
    """The expected end for the first player, and how far off it is. See `value_iteration`."""

    value: float
    plies: int


def most_positions(game: SequentialGame) -> int:
    if Runner(game).is_compiled:
        return MAX_POSITIONS
    return MAX_PLAIN_POSITIONS_WITH_CHANCE if game.has_chance else MAX_PLAIN_POSITIONS


class SolvedGame:
    """A verdict for each position that can follow `root`. Raises `TooLargeError` past `most`."""

    def __init__(self, root: SequentialState, stop: StopFlag, most: int | None = None) -> None:
        self._index, self._reported = PositionIndex(root.game, stop), time.monotonic()
        graph = self._index.list_from(
            root,
            most or most_positions(root.game),
            lambda count: self._report(f"Listed {count:,} positions so far."),
        )
        count = self._index.count
        self._values, self._plies, self.tolerance = solve_graph(
            graph, stop, lambda share: self._report(f"Solved {share:.0%} of {count:,} positions.")
        )

    def verdict(self, state: SequentialState) -> Verdict | None:
        """None for a position that cannot follow the root."""
        number = self._index.number_of(state)
        if number == UNKNOWN:
            return None
        return Verdict(float(self._values[number]), int(self._plies[number]))

    def _report(self, progress: str) -> None:
        if time.monotonic() - self._reported >= _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            logging.getLogger(__name__).info(progress)

"""What a game can tell the general searches and learners about the worth of its positions."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Timer
from plyground.core.threads import StopFlag
from plyground.rules.units import Unit

WORD_BITS, STAGES = 64, 8


class Meaning(NamedTuple):
    """`shown` gives a score's value in `unit`, and what that value is if nothing is proven."""

    unit: Unit
    shown: Callable[[float], tuple[float, str]]


class BoardValue(Protocol):
    def appraise(self, board: Any) -> float:
        """The worth of an unfinished board, within `search.board_value.MAX_WORTH`."""


class Measure(NamedTuple):
    value: BoardValue
    meaning: Meaning


def in_unit(name: str, mistake: float | None = None) -> Meaning:
    """The meaning of scores that are shown as they are. A user's own has no known `mistake`."""
    unit = Unit(name, mistake, symmetric=mistake is not None)
    return Meaning(unit, lambda score: (score, name + ", at depth {depth}"))


class NetworkInputs(Protocol):
    """What a network is shown of a square board: words of bits, for the side to move.

    The first `cell_words` hold sets of cells, which turn with the board. The order of the bits is
    part of the format of a game's models.
    """

    @property
    def words(self) -> int: ...

    @property
    def cell_words(self) -> int: ...

    @property
    def side(self) -> int: ...

    def planes_of(self, board: Any) -> tuple[int, ...]: ...

    def stage_of(self, board: Any) -> int:
        """Which set of output weights to use."""


class Pruning(NamedTuple):
    """How the selective search saves work.

    A margin is in log-odds: a first part, and then a part for each ply that is left.
    """

    lead_margin: tuple[float, float]  # A value so far above the window is taken on trust.
    lag_margin: tuple[float, float]  # A move whose value is so far below it is passed over.
    reduction: float  # How fast late moves lose depth. 0 is not at all.
    scouting: bool = True  # Principal-variation search.
    killers: bool = True
    threats: bool = True  # Only defences answer a threat.
    free_replies: int = 1000  # So many defences in a line cost no depth.


class Level(NamedTuple):
    """The share of moves made at random. The others are drawn from those within `window` of the
    best, in log-odds, by a search of `depth` plies."""

    slips: float
    window: float
    depth: int


class EndgameSolver(Protocol):
    def begin(self, nodes: int | None) -> None: ...

    def solve(self, board: Any) -> tuple[int, int, int | None]:
        """The least and the most that the mover's final margin can be, and a best move."""


class ExactEnding(NamedTuple):
    """From ply `first_ply`, self-play is solved and not searched.

    The network then learns the final margin, of which `margin_a_unit` is 1 in log-odds.
    """

    first_ply: int
    margin_a_unit: float
    solver: Callable[[int, StopFlag, Timer], EndgameSolver]  # From the bits of its table's size.


class NetworkDesign(NamedTuple):
    """All that `nnue` needs to learn a game, and `best` to play it."""

    inputs: NetworkInputs
    pruning: Pruning
    levels: Sequence[Level]
    meaning: Meaning
    ending: ExactEnding | None = None
    # A row for each stage, of 256 at most. A stage's output weights are learned as the sum of the
    # parts that its row marks, so that stages with a part in common learn from each other.
    stage_parts: NDArray[np.float64] = np.eye(STAGES)

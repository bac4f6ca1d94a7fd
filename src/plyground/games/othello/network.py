"""What the network of `nnue` is shown of Othello, and how `best` searches with a network."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from plyground.agents.agent import Agent
from plyground.agents.network_search import BestSearch, Searcher
from plyground.core import shipping
from plyground.core.compiling import with_methods
from plyground.core.intrinsics import count_bits
from plyground.core.models import model_path
from plyground.core.threads import StopFlag
from plyground.games.othello.board import CELLS, OthelloBoard
from plyground.games.othello.endgame import Endgame
from plyground.games.othello.endgame_agent import EndgameAgent
from plyground.games.othello.lines import playable
from plyground.games.othello.patterns import (
    DISCS_A_UNIT,
    SHAPE,
    SHIPPED,
    pattern_value,
    shipped_weights,
)
from plyground.rules.two_player import BuiltinGame
from plyground.rules.units import Unit
from plyground.rules.values import BoardValue, ExactEnding, Level, Meaning, NetworkDesign, Pruning
from plyground.search.alphabeta import PROVEN
from plyground.search.deepening import Limits
from plyground.search.pattern_file import is_pattern_model, load_patterns

_FIRST_SOLVED_PLY = 48  # In self-play. It leaves about 12 empty cells.
DISCS = Unit("the final disc difference", mistake=6, limits=(-CELLS, CELLS))


@with_methods
class OthelloInputs(NamedTuple):
    """Both sides' discs, then the cells where each could play."""

    words: int = 4
    cell_words: int = 4
    side: int = 8

    def planes_of(self, board: OthelloBoard) -> tuple[int, ...]:
        own, other = board.own, board.other
        return own, other, playable(own, other), playable(other, own)

    def stage_of(self, board: OthelloBoard) -> int:
        """By the discs played."""
        return int(count_bits(board.own | board.other) - 1) >> 3


def _lead(score: float) -> tuple[float, str]:
    discs = score if abs(score) >= PROVEN else min(max(score * DISCS_A_UNIT, -CELLS), CELLS)
    return discs, "the likely final disc difference, at depth {depth}"


NETWORK = NetworkDesign(
    OthelloInputs(),
    Pruning((0.1, 0.04), (0.08, 0.04), reduction=0.4, killers=False),
    levels=(
        Level(0.85, 1.0, 1),
        Level(0.47, 0.8, 1),
        Level(0.24, 0.6, 1),
        Level(0.09, 0.5, 1),
        Level(0.02, 0.35, 1),
        Level(0.0, 0.17, 1),
        Level(0.0, 0.22, 2),
        Level(0.0, 0.2, 3),
    ),
    meaning=Meaning(DISCS, _lead),
    ending=ExactEnding(_FIRST_SOLVED_PLY, DISCS_A_UNIT, Endgame),
)


@dataclass(frozen=True)
class OthelloBest(BestSearch):
    """The strongest player: a network's search, of a million positions unless a limit is given."""

    SHIPPED: ClassVar = SHIPPED

    def shipped_identity(self) -> str:
        return shipping.shipped_identity(SHIPPED)

    def network(self, game: BuiltinGame) -> BoardValue:
        if self.model is None:
            return pattern_value(shipped_weights())
        if is_pattern_model(path := model_path(self.model)):
            return pattern_value(load_patterns(path, game.family, SHAPE))
        return super().network(game)

    def at_full_strength(
        self, game: BuiltinGame, searcher: Searcher, limits: Limits, stop: StopFlag
    ) -> Agent:
        return EndgameAgent(game, searcher, limits, stop)

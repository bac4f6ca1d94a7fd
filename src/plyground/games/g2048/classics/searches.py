"""The agents `minimax`, `expectimax` and `montecarlo`: searches that need no training."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plyground.agents.agent import Agent
from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.agents.value_option import TakesValue
from plyground.core.errors import SpecError
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.core.user_code import name_of
from plyground.games.g2048.classics import playouts
from plyground.games.g2048.classics.row_table import row_table
from plyground.games.g2048.classics.smoothness import DEATH_PENALTY, smoothness_for
from plyground.games.g2048.rules.bitboard import CEILING_RANK
from plyground.games.g2048.rules.game import DEFAULT_SIZE, Game2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS
from plyground.games.g2048.search.agent import DEPTH_LIMITS, SearchingAgent
from plyground.games.g2048.search.effort import Effort, depth_by_size, depth_limit
from plyground.games.g2048.search.expectimax import expectimax
from plyground.games.g2048.search.kernel_agent import KernelAgent
from plyground.games.g2048.search.minimax import minimax
from plyground.games.g2048.search.own_agent import OwnValueAgent
from plyground.rules.game import Game
from plyground.rules.units import Unit

_MINIMAX_DEPTH = 4
# Games are lost on boards with many distinct tiles, so that is where the time goes.
_CUTOFF_BASE, _LARGEST_CUTOFF = 0.38, 0.004
_MARGIN = 80.0  # In the unit of the table of rows.
_CELL_MOVES_A_PLAYOUT = 50_000  # Random games on large boards never end.


@dataclass(frozen=True)
class Minimax2048(TakesValue):
    """Alpha-beta against the worst new tile, over monotonicity, smoothness and room (ov3y).

    `value` may be a function of the board, which then takes the place of those.
    """

    depth: int | None = option(
        None,
        f"Own moves to look ahead. Default: {_MINIMAX_DEPTH} on 4x4, or by size.",
        DEPTH_LIMITS,
    )
    time: float | None = option(None, "Seconds a move. depth is then an upper limit.", TIME_LIMITS)

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        usual = _MINIMAX_DEPTH if game.shape == DEFAULT_SIZE else depth_by_size(game.shape)
        effort = Effort(depth_limit(self.depth, self.time, usual), self.time)
        if self.value is not None:
            value, search_over = self.user_value(), partial(minimax, depth=effort.depth, stop=stop)
            unit = f"{name_of(value.function)} after the worst new tiles"
            return OwnValueAgent(game, value, search_over, unit, effort, stop)
        search = minimax(smoothness_for(game.shape), effort.depth, stop, DEATH_PENALTY)
        return SearchingAgent(
            game, search, Unit("heuristic after the worst new tiles"), effort, stop
        )


@dataclass(frozen=True)
class Expectimax2048(TakesValue):
    """Expectimax over a table of rows, deeper as the tiles vary more (nneonneo). 4x4 only.

    `value` may be a function of the board, which takes the table's place and plays any size.
    """

    depth: int | None = option(
        None,
        "Own moves to look ahead. Default: by the tiles, or with value by size.",
        DEPTH_LIMITS,
    )
    time: float | None = option(None, "Seconds a move. depth is then an upper limit.", TIME_LIMITS)
    offset: int = option(3, "The depth is the number of distinct tiles less this.", (0, 16))
    least: int = option(4, "The depth is no less than this.", DEPTH_LIMITS)
    most: int = option(8, "The depth is no more than this.", DEPTH_LIMITS)
    cutoff: float | None = option(
        None,
        f"Lines less likely than this end early; 0 for none. Default: {_CUTOFF_BASE}^depth, or "
        f"{_LARGEST_CUTOFF} if that is less.",
        (0, 1),
    )
    margin: float = option(
        _MARGIN,
        "Past the first move, skip moves that look this much worse than the best; 0 for none. "
        "With value there is none.",
        (0, 10**9),
    )

    def plays_size_of(self, game: Game) -> bool:
        return self.value is not None or game.board_size == str(DEFAULT_SIZE)

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        if not self.plays_size_of(game):
            raise SpecError(
                f"expectimax plays only {DEFAULT_SIZE}, not {game.shape}. "
                "best, snake:search=expectimax and expectimax:value=my.py:worth play every size."
            )
        if self.least > self.most:
            raise SpecError(f"least={self.least} is more than most={self.most}.")
        effort = Effort(
            depth_limit(self.depth, self.time, self.most),
            self.time,
            self.cutoff,
            self.margin,
            None if self.depth or self.time else self.offset,
            self.least,
            _CUTOFF_BASE,
            _LARGEST_CUTOFF,
            takes_deeper=True,
        )
        if self.value is not None:
            return self._over_own_value(game, effort, stop)
        search = expectimax(row_table(), effort, stop, CEILING_RANK)
        return SearchingAgent(game, search, Unit("expected heuristic"), effort, stop, CEILING_RANK)

    def _over_own_value(self, game: Game2048, effort: Effort, stop: StopFlag) -> Agent:
        if self.margin not in (0, _MARGIN):
            raise SpecError("margin is in the unit of the built-in value. Leave it out with value.")
        usual = Expectimax2048()
        by_tiles = (self.offset, self.least, self.most) != (usual.offset, usual.least, usual.most)
        if effort.offset is not None and not by_tiles:
            effort = replace(effort, depth=depth_by_size(game.shape), offset=None)
        effort, value = replace(effort, margin=None, takes_deeper=False), self.user_value()
        search_over = partial(expectimax, effort=effort, stop=stop, precision=np.float64)
        unit = f"expected {name_of(value.function)}"
        return OwnValueAgent(game, value, search_over, unit, effort, stop)


@dataclass(frozen=True)
class MonteCarlo(BuiltinRecipe):
    """The move after which random play scores most on average."""

    playouts: int = option(200, "Random games after each legal move.", (1, 10**7))
    length: int | None = option(
        None,
        f"The most moves in a playout. Default: {_CELL_MOVES_A_PLAYOUT:,} / cells.",
        (1, 10**6),
    )

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        length = self.length or _CELL_MOVES_A_PLAYOUT // game.shape.cells
        policy = playouts.Playouts(
            int(self.playouts), int(length), stop.array, np.zeros(DIRECTIONS)
        )
        unit = Unit(f"mean points of {self.playouts:,} random games from here")
        return KernelAgent(game, policy, playouts.SLOTS, stop, unit)

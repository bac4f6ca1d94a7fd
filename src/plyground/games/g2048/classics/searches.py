"""The agents `minimax`, `expectimax` and `montecarlo`: searches that need no training."""

from dataclasses import dataclass

import numpy as np

from plyground.agents.agent import Agent
from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.core.errors import SpecError
from plyground.core.options import option
from plyground.core.threads import StopFlag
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
from plyground.rules.game import Game
from plyground.rules.units import Unit

_MINIMAX_DEPTH = 4
# Games are lost on boards with many distinct tiles, so that is where the time goes.
_CUTOFF_BASE, _LARGEST_CUTOFF = 0.38, 0.004
_CELL_MOVES_A_PLAYOUT = 50_000  # Random games on large boards never end.


@dataclass(frozen=True)
class Minimax(BuiltinRecipe):
    """Alpha-beta against the worst new tile, over monotonicity, smoothness and room (ov3y)."""

    depth: int | None = option(
        None,
        f"Own moves to look ahead. Default: {_MINIMAX_DEPTH} on 4x4, or by size.",
        DEPTH_LIMITS,
    )
    time: float | None = option(None, "Seconds a move. depth is then an upper limit.", TIME_LIMITS)

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        usual = _MINIMAX_DEPTH if game.shape == DEFAULT_SIZE else depth_by_size(game.shape)
        effort = Effort(depth_limit(self.depth, self.time, usual), self.time)
        search = minimax(smoothness_for(game.shape), effort.depth, stop, DEATH_PENALTY)
        return SearchingAgent(
            game, search, Unit("heuristic after the worst new tiles"), effort, stop
        )


@dataclass(frozen=True)
class Expectimax(BuiltinRecipe):
    """Expectimax over a table of rows, deeper as the tiles vary more (nneonneo). 4x4 only."""

    depth: int | None = option(
        None, "Own moves to look ahead, on every board. Default: by its tiles.", DEPTH_LIMITS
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
        80.0,
        "Past the first move, skip moves that look this much worse than the best; 0 for none.",
        (0, 10**9),
    )

    def plays_size_of(self, game: Game) -> bool:
        return game.board_size == str(DEFAULT_SIZE)

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        if game.shape != DEFAULT_SIZE:
            raise SpecError(
                f"expectimax plays only {DEFAULT_SIZE}, not {game.shape}. "
                "best and snake:search=expectimax play every size."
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
        search = expectimax(row_table(), effort, stop, CEILING_RANK)
        return SearchingAgent(game, search, Unit("expected heuristic"), effort, stop, CEILING_RANK)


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

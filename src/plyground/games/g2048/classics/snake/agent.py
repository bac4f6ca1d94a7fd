"""The agent `snake`."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.snake.path_search import path_search
from plyground.games.g2048.classics.snake.value import snake_for
from plyground.games.g2048.rules.game import DEFAULT_SIZE, Game2048, State2048
from plyground.games.g2048.search.agent import DEPTH_LIMITS, SearchingAgent
from plyground.games.g2048.search.effort import Effort, depth_by_size, depth_limit
from plyground.games.g2048.search.expectimax import expectimax
from plyground.games.g2048.search.minimax import minimax
from plyground.rules.units import Unit

_PUBLISHED_DEPTH = 4
_UNITS = {
    "path": "snake scores summed along the best line",
    "minimax": "snake score after the worst new tiles",
    "expectimax": "expected snake score",
}


@dataclass(frozen=True)
class Snake(BuiltinRecipe):
    """Keeps its tiles in falling order along a winding path (Nicola Pezzotti)."""

    r: float = option(0.25, "Each cell of a path counts this much of the one before.", (0.01, 1))
    paths: int = option(8, "8 from all corners, or the 2 from the top left.", choices=(8, 2))
    search: str = option(
        "path",
        "Where new tiles are supposed to land: path (its first empty cell), minimax or expectimax.",
        choices=tuple(_UNITS),
    )
    depth: int | None = option(
        None,
        "Own moves to look ahead. Default: 4, or by size for minimax and expectimax.",
        DEPTH_LIMITS,
    )
    time: float | None = option(None, "Seconds a move. depth is then an upper limit.", TIME_LIMITS)

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        published = self.search == "path" or game.shape == DEFAULT_SIZE
        usual = _PUBLISHED_DEPTH if published else depth_by_size(game.shape)
        effort = Effort(depth_limit(self.depth, self.time, usual), self.time)
        value = snake_for(game.shape, self.r, self.paths)
        search: Any
        if self.search == "expectimax":
            search = expectimax(value, effort, stop)
        else:
            search = (minimax if self.search == "minimax" else path_search)(
                value, effort.depth, stop
            )
        unit = Unit(_UNITS[self.search], symmetric=self.paths == 8)
        return _SnakeAgent(game, search, unit, effort, stop)


class _SnakeAgent(SearchingAgent):
    def analyse(self, state: State2048) -> list[MoveValue]:
        """The best move also names the cells of the path that its afterstate is scored on."""
        moves, snake = super().analyse(state), self.policy.value
        if moves:
            tiles = np.ravel(state.play(moves[0].move).rows)
            scores = tiles[snake.paths[:, : len(snake.weights)]] @ snake.weights
            path = snake.paths[scores.argmax()].tolist()
            cells = tuple(divmod(cell, self.game.shape.columns) for cell in path)
            moves[0] = dataclasses.replace(moves[0], cells=cells)
        return moves

"""The method `memory`: two players that remember their wins, from a Wolfram Language study.

A position's text says who is to move, so one table holds both players' memories.
"""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from plyground.agents.learned import draw_move
from plyground.agents.move_table import table_arrays, table_of
from plyground.core.models import Arrays, save_arrays
from plyground.core.options import Settings, option
from plyground.core.threads import StopFlag
from plyground.learn import table_games
from plyground.learn.run import MAX_GAMES, CountsGames
from plyground.learn.table_games import Line, TablePosition, TableTrainer
from plyground.rules.sequential import SequentialGame

_USUAL_LEARNING_GAMES = 30_000


@dataclass(frozen=True)
class RememberWins(Settings, CountsGames):
    """Two players keep the moves of their wins: in random games, then against each other."""

    BUDGET: ClassVar = ("games", "positions")

    games: int | None = option(
        None,
        f"Games in all. Default: the random ones and {_USUAL_LEARNING_GAMES} more.",
        (1, MAX_GAMES),
    )
    random_games: int = option(30_000, "The first games, played at random.", (0, MAX_GAMES))
    positions: int = option(
        table_games.USUAL_POSITIONS, table_games.POSITIONS_SUMMARY, table_games.POSITION_LIMITS
    )

    def budgeted(self, games: int | None, timed: bool) -> Self:
        asked = super().budgeted(games, timed)
        usual = min(self.random_games + _USUAL_LEARNING_GAMES, MAX_GAMES)
        return asked if asked.games or timed else replace(self, games=usual)

    def for_game(self, game: SequentialGame) -> Self:
        return self

    def trainer(
        self, game: SequentialGame, seed: int, jobs: int, stop: StopFlag
    ) -> "MemoryTrainer":
        return MemoryTrainer(self, game, seed, stop)


class MemoryTrainer(TableTrainer):
    def __init__(
        self, method: RememberWins, game: SequentialGame, seed: int, stop: StopFlag
    ) -> None:
        super().__init__(game, seed, method.positions, stop)
        self.method = method

    @property
    def fraction_done(self) -> float:
        return self.games / self.method.games if self.method.games else 0.0

    def learn_a_game(self) -> tuple[Line, TablePosition]:
        line, end = self.play(self._choose)
        for position, move in line:
            if position.mover == end.winner:
                wins = self.table.setdefault(position.text, {})
                wins[move] = wins.get(move, 0.0) + 1
        return line, end

    def recall(self, position: TablePosition) -> Mapping[str, float] | None:
        return self.table.get(position.text)

    def snapshot(self) -> Arrays:
        return table_arrays(self.table)

    def restore(self, arrays: Arrays, games: int) -> None:
        self.table, self.games = table_of(arrays), games

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        save_arrays(path, "model", origin, table_arrays(self.table))

    def _choose(self, position: TablePosition, luck: random.Random) -> str:
        remembers = self.games >= self.method.random_games
        return draw_move(position.moves, self.recall(position) if remembers else None, luck)

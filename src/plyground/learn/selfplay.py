"""The method `selfplay`: a pair that learns from wins, losses and draws alike.

It is Q-learning. After a game, from the last move back, each move takes the worth of the best
reply known. The games have no chance, so one lesson is enough: a move is settled once it ends the
game or all replies to it are settled. The pair tries only moves that are not, and is done when
the first position is settled. Then it cannot be beaten where the game can be held.
"""

import collections
import random
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from plyground.agents.learned import top_move
from plyground.agents.move_table import table_arrays, table_of
from plyground.core.errors import SpecError
from plyground.core.models import Arrays, save_arrays, shaped
from plyground.core.options import Settings, option
from plyground.core.threads import StopFlag
from plyground.learn import table_games
from plyground.learn.run import MAX_GAMES, CountsGames
from plyground.learn.table_games import Line, TablePosition, TableTrainer
from plyground.rules.game import game_title
from plyground.rules.sequential import SequentialGame

_DISCOUNT = 0.99  # So that a fast win and a slow loss are worth more.
_TEST_GAMES = 100


@dataclass(frozen=True)
class LearnBySelfPlay(Settings, CountsGames):
    """Two players learn from wins, losses and draws, until neither has anything left to learn."""

    BUDGET: ClassVar = ("games", "positions")

    games: int | None = option(None, "Stop after this many games, even so.", (1, MAX_GAMES))
    positions: int = option(
        table_games.USUAL_POSITIONS, table_games.POSITIONS_SUMMARY, table_games.POSITION_LIMITS
    )

    def for_game(self, game: SequentialGame) -> Self:
        if game.has_chance:
            raise SpecError(
                f"selfplay learns each move from one game, and {game_title(game)} has chance. "
                "Train memory or classifier, or solve the game."
            )
        return self

    def trainer(
        self, game: SequentialGame, seed: int, jobs: int, stop: StopFlag
    ) -> "_SelfPlayTrainer":
        return _SelfPlayTrainer(self, game, seed, stop)


class _SelfPlayTrainer(TableTrainer):
    def __init__(
        self, method: LearnBySelfPlay, game: SequentialGame, seed: int, stop: StopFlag
    ) -> None:
        super().__init__(game, seed, method.positions, stop)
        self._budget = method.games
        self._settled: dict[str, set[str]] = collections.defaultdict(set)

    @property
    def fraction_done(self) -> float:
        if self._is_settled(self.first):
            return 1.0
        return self.games / self._budget if self._budget else 0.0

    def learn_a_game(self) -> tuple[Line, TablePosition]:
        line, end = self.play(self._explore)
        after = end
        for position, move in reversed(line):
            worth = self._worth(after, position.mover)
            self.table.setdefault(position.text, {})[move] = worth
            if self._is_settled(after):
                self._settled[position.text].add(move)
            after = position
        return line, end

    def measures(self, results: "collections.Counter[str]") -> dict[str, Any]:
        """The results are of games in which both play their best, which the totals leave out."""
        ends = [self.play(self._exploit, f"test {number}")[1] for number in range(_TEST_GAMES)]
        tests = collections.Counter(map(table_games.result_name, ends))
        return super().measures(tests) | {"settled": self._is_settled(self.first)}

    def snapshot(self) -> Arrays:
        settled = [move in self._settled[text] for text, row in self.table.items() for move in row]
        return table_arrays(self.table) | {"settled": np.array(settled, np.uint8)}

    def restore(self, arrays: Arrays, games: int) -> None:
        self.table, self.games = table_of(arrays), games
        moves = [(text, move) for text, row in self.table.items() for move in row]
        for place in shaped(arrays["settled"], np.uint8, len(moves)).nonzero()[0]:
            self._settled[moves[place][0]].add(moves[place][1])

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        save_arrays(path, "model", origin, table_arrays(self.table))

    def _worth(self, position: TablePosition, player: int | None) -> float:
        if not position.moves:
            return 0.0 if position.winner is None else 1.0 if position.winner == player else -1.0
        known = self.table.get(position.text, {})
        best = _DISCOUNT * max(known.get(move, 0.0) for move in position.moves)
        return best if position.mover == player else 0.0 - best

    def _is_settled(self, position: TablePosition) -> bool:
        return len(self._settled.get(position.text, ())) == len(position.moves)

    def _explore(self, position: TablePosition, luck: random.Random) -> str:
        settled = self._settled.get(position.text, ())
        unsure = [move for move in position.moves if move not in settled]
        return luck.choices(unsure)[0] if unsure else self._exploit(position, luck)

    def _exploit(self, position: TablePosition, luck: random.Random) -> str:
        return top_move(position.moves, self.table.get(position.text), luck)

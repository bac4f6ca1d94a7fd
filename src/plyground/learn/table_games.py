"""What the learners that keep a table share: quick games in a small game, and a size limit."""

import collections
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, cast

from plyground.agents.move_table import MoveTable
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.learn.run import LimitError, Round
from plyground.rules.chance import ChanceState
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.two_player import MAX_DUEL_MOVES

USUAL_POSITIONS, POSITION_LIMITS = 200_000, (1, 10_000_000)
POSITIONS_SUMMARY = "Stop when the table holds this many positions."
GAMES_A_ROUND = 1000
_CACHED_POSITIONS = 100_000


class TablePosition:
    """A state with the answers that a game needs of it kept at hand."""

    __slots__ = ("children", "mover", "moves", "state", "text", "winner")

    def __init__(self, state: SequentialState, text: str) -> None:
        self.state, self.text, self.moves = state, text, state.legal_moves
        self.mover, self.winner = state.to_move, state.winner
        self.children: dict[str, TablePosition] = {}


Chooser = Callable[[TablePosition, random.Random], str]
Line = list[tuple[TablePosition, str]]


class TableTrainer(ABC):
    """Plays one game after another, since each learns from the last. So it uses one worker."""

    def __init__(self, game: SequentialGame, seed: int, positions: int, stop: StopFlag) -> None:
        self.table: MoveTable = {}
        self.games = 0
        self._game, self._seed, self._limit, self._stop = game, seed, positions, stop
        self._positions: dict[str, TablePosition] = {}
        self.first = self._position(game.start())

    @property
    @abstractmethod
    def fraction_done(self) -> float: ...

    @abstractmethod
    def learn_a_game(self) -> tuple[Line, TablePosition]:
        """Play game number `games`, and learn from it."""

    def measures(self, results: "collections.Counter[str]") -> dict[str, Any]:
        return shares(results) | {"positions": len(self.table)}

    def train(self, seconds: float) -> list[Round]:
        """One line of the log. Raises `LimitError` once the table is full."""
        if len(self.table) >= self._limit:
            raise LimitError(
                f"The table has reached its limit of {self._limit:,} positions after "
                f"{self.games:,} games. A table suits small games only. What was learned is "
                "saved: to go on, raise positions= and resume."
            )
        results, moves, deadline = collections.Counter[str](), 0, time.perf_counter() + seconds
        while True:
            line, end = self.learn_a_game()
            self.games, moves = self.games + 1, moves + len(line)
            results[result_name(end)] += 1
            full = len(self.table) >= self._limit or self.fraction_done >= 1
            if full or self._stop or time.perf_counter() > deadline:
                break
            if self.games % GAMES_A_ROUND == 0:
                break
        return [Round(results.total(), moves, self.measures(results))]

    def play(self, choose: Chooser, purpose: str = "training") -> tuple[Line, TablePosition]:
        """The moves of game number `games`, and its last position."""
        if len(self._positions) > _CACHED_POSITIONS:
            self._positions = {}
            self.first = self._position(self._game.start())
        luck = random.Random(stream_seed(self._seed, self.games, purpose))
        position, line = self._after_chance(luck, self.first), Line()
        while position.moves and len(line) < MAX_DUEL_MOVES:
            move = choose(position, luck)
            line.append((position, move))
            if move not in position.children:
                position.children[move] = self._position(position.state.play(move))
            position = self._after_chance(luck, position.children[move])
        return line, position

    def _after_chance(self, luck: random.Random, position: TablePosition) -> TablePosition:
        while not position.moves and position.state.awaits_chance:
            state = cast(ChanceState, position.state)
            outcome = state.outcome(luck.getrandbits(64))
            if outcome not in position.children:
                position.children[outcome] = self._position(state.resolve(outcome))
            position = position.children[outcome]
        return position

    def _position(self, state: SequentialState) -> TablePosition:
        text = str(state)
        if text not in self._positions:
            self._positions[text] = TablePosition(state, text)
        return self._positions[text]


def result_name(end: TablePosition) -> str:
    return "capped" if end.moves else ("draws", "first_wins", "second_wins")[end.winner or 0]


def shares(results: "collections.Counter[str]") -> dict[str, float]:
    names = "first_wins", "second_wins", "draws", "capped"
    return {name: round(results[name] / results.total(), 4) for name in names}

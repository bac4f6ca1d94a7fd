"""The agents `memory`, `selfplay` and `classifier`, which play the models of those methods."""

import functools
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.builtin import TrainedRecipe
from plyground.agents.move_forest import load_move_forest
from plyground.agents.move_table import load_table
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.two_player import check_unfinished
from plyground.rules.units import RESULT

_PICKS = ("draw", "top")
_PICK = "draw: in proportion to the moves' shares. top: the largest."
Opinions = Callable[[str], Mapping[str, float] | None]


@dataclass(frozen=True)
class Memory(TrainedRecipe):
    """A move that has won from this position before, or else a random one."""

    pick: str = option("draw", _PICK, choices=_PICKS)

    def build(self, game: SequentialGame, stop: StopFlag) -> Agent:
        table = load_table(self.path("memory", game), "memory", game)
        return _LearnedAgent(game, table.get, "games won with it", self.pick == "draw")


@dataclass(frozen=True)
class SelfPlay(TrainedRecipe):
    """The move with the best result that self-play has found."""

    def build(self, game: SequentialGame, stop: StopFlag) -> Agent:
        table = load_table(self.path("selfplay", game), "selfplay", game)
        unit = "the learned result, from -1 to 1, and nearer 0 the later it comes"
        agent = _LearnedAgent(game, table.get, unit, draws=False)
        agent.value_unit = replace(RESULT, symmetric=False)  # It learns each image apart.
        return agent


@dataclass(frozen=True)
class Classifier(TrainedRecipe):
    """The move that a forest expects of a winner."""

    pick: str = option("top", _PICK, choices=_PICKS)

    def build(self, game: SequentialGame, stop: StopFlag) -> Agent:
        forest = load_move_forest(self.path("classifier", game), game)
        chances = functools.lru_cache(2**16)(forest.chances)
        return _LearnedAgent(
            game, chances, "the chance that a winner plays it", self.pick == "draw"
        )


def draw_move(moves: Sequence[str], shares: Mapping[str, float] | None, luck: random.Random) -> str:
    """One of `moves` in proportion to its share, or any of them if none has one."""
    weights = [shares.get(move, 0) for move in moves] if shares else []
    return luck.choices(moves, weights if sum(weights) > 0 else None)[0]


def top_move(moves: Sequence[str], worths: Mapping[str, float] | None, luck: random.Random) -> str:
    """The move that is worth most, by lot among equals. An unknown one is worth 0."""
    known = worths or {}
    top = max(known.get(move, 0) for move in moves)
    return luck.choices([move for move in moves if known.get(move, 0) == top])[0]


class _LearnedAgent(Agent):
    draws_lots = True

    def __init__(self, game: SequentialGame, opinions: Opinions, unit: str, draws: bool) -> None:
        self._game, self._opinions, self._unit = game, opinions, unit
        self._pick, self._luck = draw_move if draws else top_move, random.Random(0)

    def reset(self, seed: int) -> None:
        self._luck.seed(seed)

    def choose(self, state: SequentialState) -> str:
        check_unfinished(state, self._game)
        return self._pick(state.legal_moves, self._opinions(str(state)), self._luck)

    def analyse(self, state: SequentialState) -> list[MoveValue]:
        if not (known := self._opinions(str(state))):
            unknown = "at random, since the model does not know this position"
            ranked = super().analyse(state) if state.legal_moves else []
            return [MoveValue(move.move, None, move.reason and unknown) for move in ranked]
        moves = [MoveValue(move, known.get(move, 0.0), self._unit) for move in state.legal_moves]
        return sorted(moves, key=lambda move: -(move.value or 0))

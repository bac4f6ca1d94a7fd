"""Santorini's `heuristic`, which can leave rules out to show what each is worth."""

from dataclasses import dataclass, replace
from typing import Any

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.alphabeta import Heuristic
from plyground.agents.builtin import rules_left_out
from plyground.core.compiling import kernel
from plyground.core.errors import SpecError
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.santorini.board import Site
from plyground.games.santorini.five_rules import CAN_WIN, UNIT, FiveRules
from plyground.games.santorini.state import SantoriniState
from plyground.rules.two_player import check_unfinished
from plyground.rules.units import Unit

_WEIGHTS = {"height": "level_weight", "centre": "centre_weight", "distance": "distance_weight"}
_RULES = ("win", "block", *_WEIGHTS)


@dataclass(frozen=True)
class SomeRules(Heuristic):
    """The move that leaves the best position by Max Berner's five rules."""

    without: str | None = option(
        None, f"Rules to leave out at depth 1, joined by +, from: {', '.join(_RULES)}."
    )

    def build(self, game: Any, stop: StopFlag) -> Agent:
        if not (skipped := rules_left_out(self.without, _RULES)):
            return super().build(game, stop)
        if self.depth > 1:
            raise SpecError("without needs depth=1, since a deeper search wins and blocks itself.")
        weights: dict[str, Any] = {_WEIGHTS[name]: 0.0 for name in skipped & _WEIGHTS.keys()}
        value = FiveRules(**weights, heeds_threats="block" not in skipped)
        return _OnePly(game, value, takes_wins="win" not in skipped)


class _OnePly(Agent):
    """Alpha-beta would take a win whatever the value said."""

    value_unit: Unit

    def __init__(self, game: Any, value: FiveRules, takes_wins: bool) -> None:
        self._game, self._value, self._takes_wins = game, value, takes_wins
        self.value_unit = replace(UNIT, name="the rules that are left (100 a level)")
        _appraisal(value, game.start().board)  # So that no clock counts compiling.

    def choose(self, state: SantoriniState) -> str:
        check_unfinished(state, self._game)
        return self.analyse(state)[0].move

    def analyse(self, state: SantoriniState) -> list[MoveValue]:
        unit = self.value_unit.name
        moves = [MoveValue(m, self._worth(state.play(m)), unit) for m in state.legal_moves]
        return sorted(moves, key=lambda move: -(move.value or 0))

    def _worth(self, after: Any) -> float:
        wins = self._takes_wins and after.over
        return CAN_WIN if wins else -_appraisal(self._value, after.board)


@kernel
def _appraisal(value: FiveRules, board: Site) -> float:
    return value.appraise(board)

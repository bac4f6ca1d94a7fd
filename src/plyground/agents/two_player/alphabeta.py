"""The agents `alphabeta` and `heuristic`, and `best` where that is a search."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.core.agent import Agent, MoveValue
from plyground.core.errors import SpecError, excerpt
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.core.user_code import load_name, name_of, split_user_spec
from plyground.games.two_player import check_unfinished
from plyground.search.alphabeta import MAX_DEPTH
from plyground.search.deepening import EVERY_MOVE, Deepening, Findings, Limits, plies_to_end
from plyground.values.board_value import FunctionValue, Indifferent
from plyground.values.othello import CellsAndMobility
from plyground.values.santorini import CAN_WIN, FiveRules

_USUAL_NODES, _USUAL_PLAIN_NODES, BEST_NODES = 100_000, 20_000, 1_000_000
DEPTH_LIMITS, NODE_LIMITS = (1, MAX_DEPTH), (1, 10**12)


class _Measure(NamedTuple):
    value: Any
    unit: str


_HEURISTICS = {
    "santorini": _Measure(FiveRules(), "height, centrality and distance (100 a level)"),
    "othello": _Measure(CellsAndMobility(), "cells held and mobility (80 a corner)"),
}
_NO_HEURISTIC = _Measure(Indifferent(), "no forced end")


@dataclass(frozen=True)
class _Searcher(BuiltinRecipe):
    depth: int | None = option(None, "Plies to look ahead, at most.", DEPTH_LIMITS)
    time: float | None = option(None, "Seconds a move.", TIME_LIMITS)
    nodes: int | None = option(None, "Positions to look at for a move.", NODE_LIMITS)

    def limits(self, usual_nodes: int) -> Limits:
        nodes = self.nodes or (None if self.depth or self.time else usual_nodes)
        return Limits(self.depth or MAX_DEPTH, self.time, nodes)


@dataclass(frozen=True)
class AlphaBeta(_Searcher):
    """Alpha-beta search. With no limit it looks at 100,000 positions, or 20,000 in plain Python.

    `value` may be a function that gives a state's worth to the side to move.
    """

    value: str | Callable[[Any], float] | None = option(
        None, "heuristic (the default where there is one), none, or yours: my.py:worth."
    )

    @property
    def compiled(self) -> bool:
        return self._keyword in (None, "heuristic", "none")

    @property
    def identity(self) -> str:
        value = self.value
        named = name_of(value) if callable(value) else value and Path(value).name
        return super(AlphaBeta, replace(self, value=named)).identity

    def build(self, game: Any, stop: StopFlag) -> Agent:
        compiled = self.compiled and game.compiled
        limits = self.limits(_USUAL_NODES if compiled else _USUAL_PLAIN_NODES)
        return _AlphaBetaAgent(game, self._measure(game), limits, stop, compiled)

    @property
    def _keyword(self) -> object:
        return self.value.lower() if isinstance(self.value, str) else self.value

    def _measure(self, game: Any) -> _Measure:
        if self._keyword == "heuristic" and str(game) not in _HEURISTICS:
            raise SpecError(f"{game} has no heuristic. Give your own, as in value=my.py:worth.")
        if self.compiled:
            usual = _HEURISTICS.get(str(game), _NO_HEURISTIC)
            return _NO_HEURISTIC if self._keyword == "none" else usual
        named = split_user_spec(self.value) if isinstance(self.value, str) else None
        function = load_name(*named[:2]) if named and not named[2] else self.value
        if not callable(function):
            raise SpecError(
                "value must be heuristic, none or a function such as my.py:worth, "
                f"not {excerpt(self.value)}."
            )
        return _Measure(FunctionValue(function), f"the value of {name_of(function)}")


@dataclass(frozen=True)
class Heuristic(BuiltinRecipe):
    """The move that leaves the best position by the game's classic rules of thumb."""

    depth: int = option(1, "Plies to look ahead.", DEPTH_LIMITS)

    def build(self, game: Any, stop: StopFlag) -> Agent:
        return AlphaBeta(depth=self.depth, value="heuristic").build(game, stop)


@dataclass(frozen=True)
class BestSearch(_Searcher):
    """The strongest player here: alpha-beta, over a million positions unless a limit is given."""

    def build(self, game: Any, stop: StopFlag) -> Agent:
        return _AlphaBetaAgent(game, _HEURISTICS[str(game)], self.limits(BEST_NODES), stop, True)


class _AlphaBetaAgent(Agent):
    def __init__(
        self, game: Any, measure: _Measure, limits: Limits, stop: StopFlag, compiled: bool
    ) -> None:
        self._game, self._measure = game, measure
        self._search = Deepening(measure.value, limits, stop, compiled)
        self._search.prepare(game.start())

    def reset(self, seed: int) -> None:
        self._search.forget()

    def choose(self, state: Any) -> str:
        check_unfinished(state, self._game)
        if len(state.legal_moves) == 1:
            return str(state.legal_moves[0])
        return self._search.run(state).moves[0].move

    def analyse(self, state: Any) -> list[MoveValue]:
        if state.over:
            return []
        check_unfinished(state, self._game)
        found = self._search.run(state, EVERY_MOVE)
        return [
            MoveValue(move, score, self._reason(score, found), line=line)
            for move, score, line in found.moves
        ]

    def _reason(self, score: float, found: Findings) -> str:
        if plies := plies_to_end(score):
            return verdict_text(score, plies)
        if found.exact:
            return verdict_text(0, 0)
        if isinstance(self._measure.value, FiveRules) and abs(score) == CAN_WIN:
            return "leads to a win" if score > 0 else "lets the other side win"
        return f"{self._measure.unit}, at depth {found.depth}"


def verdict_text(result: float, plies: int) -> str:
    """A proven result for the mover, whose own move is the first of the `plies`."""
    if result == 0:
        return "draws"
    return f"{'wins' if result > 0 else 'loses'} {'at once' if plies == 1 else f'in {plies} plies'}"

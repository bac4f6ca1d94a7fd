"""Exact Othello: `solve`, and the last moves of `best`."""

import math
from collections.abc import Callable
from typing import Any

from plyground.agents.agent import Agent, Explaining, MoveValue
from plyground.core.clock import Timer
from plyground.core.errors import Interrupted, SpecError
from plyground.core.threads import StopFlag
from plyground.games.othello.board import empty_cells
from plyground.games.othello.endgame import Bounds, Endgame
from plyground.games.othello.game import OthelloState
from plyground.rules.two_player import check_unfinished
from plyground.search.deepening import Limits

MAX_EMPTY_CELLS = 30
SOLVED = "the final disc difference, with best play"
_PLAYING_TABLE_BITS, _SOLVING_TABLE_BITS = 20, 23
# The solver tells a win from a loss in about _GROWTH ** (empty cells - _FREE_CELLS) positions.
_GROWTH, _FREE_CELLS, _NODES_A_SECOND = 2.0, 4, 1_500_000
_NODES_A_SOLVER_NODE = 2  # It does not count its last moves.
# A hint needs every move's exact margin, which costs as much as so many more cells.
_HINT_CELLS = 3
_SEARCH_SHARE = 0.25  # Of the budget: for a move to fall back on if the solver does not finish.


def solve_othello(state: OthelloState, stop: StopFlag) -> tuple[float, str | None]:
    """The final disc difference for the side to move, and a best move."""
    if state.over:
        return float(state.final_result), None
    if empty_cells(state.board) > MAX_EMPTY_CELLS:
        raise SpecError(
            f"This position is too large to solve: it has {empty_cells(state.board)} empty cells, "
            f"and the limit is {MAX_EMPTY_CELLS}. Ask for a hint instead."
        )
    bits = min(empty_cells(state.board) + 2, _SOLVING_TABLE_BITS)
    solver = Endgame(bits, stop, Timer())
    bounds = solver.solve(state.board, solver.likely_margin(state.board))
    if stop:
        raise Interrupted(None)
    return float(bounds.low), state.game.move_name(bounds.move)


class EndgameAgent(Explaining):
    """It searches as `searcher` would, until the limits allow the game to be solved."""

    def __init__(
        self, game: Any, searcher: Callable[[Limits], Agent], limits: Limits, stop: StopFlag
    ) -> None:
        depth, self._seconds, nodes = limits
        self._game, self._timeout = game, Timer()
        self._nodes = nodes and math.ceil(nodes / _NODES_A_SOLVER_NODE)
        affordable = min(self._nodes or math.inf, (self._seconds or math.inf) * _NODES_A_SECOND)
        self._reach = min(depth, math.log(affordable, _GROWTH) + _FREE_CELLS)
        self._hint_reach = min(depth, math.log(affordable, _GROWTH) + _FREE_CELLS - _HINT_CELLS)
        seconds = self._seconds and self._seconds * _SEARCH_SHARE
        self._search = searcher(limits)
        self.value_unit = self._search.value_unit
        self._fallback = searcher(
            Limits(depth, seconds, nodes and math.ceil(nodes * _SEARCH_SHARE))
        )
        self._solver = Endgame(_PLAYING_TABLE_BITS, stop, self._timeout)
        self._chooser: Agent | MoveValue = self._search  # Of the last move, or the solver's word.

    def reset(self, seed: int) -> None:
        self._search.reset(seed)
        self._fallback.reset(seed)

    def choose(self, state: OthelloState) -> str:
        check_unfinished(state, self._game)
        if len(state.legal_moves) == 1 or empty_cells(state.board) > self._reach:
            self._chooser = self._search
            return self._search.choose(state)
        with self._solving():
            low, high, move = self._solver.solve(state.board)
        if move is not None and (low == high or low >= 0):
            reason = SOLVED if low == high else "the least final disc difference"
            self._chooser = MoveValue(self._game.move_name(move), float(low), reason)
            return self._chooser.move
        self._chooser = self._fallback
        return self._fallback.choose(state)

    def explain(self, move: str) -> MoveValue:
        if isinstance(self._chooser, Explaining):
            return self._chooser.explain(move)
        return self._chooser if isinstance(self._chooser, MoveValue) else MoveValue(move, None)

    def analyse(self, state: OthelloState) -> list[MoveValue]:
        if state.over or empty_cells(state.board) > self._hint_reach:
            return self._search.analyse(state)
        with self._solving():
            solved = {
                move: self._solver.solve(state.play(move).board) for move in state.legal_moves
            }
        if any(low < high for low, high, _ in solved.values()):
            return self._fallback.analyse(state)
        self._solver.allow(None)  # The table holds most of the work that the lines take.
        with self._timeout.running(self._seconds and self._seconds * _SEARCH_SHARE):
            return [
                MoveValue(move, 0.0 - bounds.low, SOLVED, line=self._line(state, move, bounds))
                for move, bounds in sorted(solved.items(), key=lambda item: item[1].low)
            ]

    def _line(self, state: OthelloState, move: str, reply: Bounds) -> tuple[str, ...]:
        """Best play to the end, or as far as there is time for."""
        line, state = [move], state.play(move)
        while not state.over and reply.low == reply.high:
            line.append(self._game.move_name(reply.move))
            state = state.play(line[-1])
            reply = self._solver.solve(state.board)
        return tuple(line)

    def _solving(self) -> Any:
        self._solver.begin(self._nodes)
        return self._timeout.running(self._seconds and self._seconds * (1 - _SEARCH_SHARE))

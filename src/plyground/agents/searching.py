"""An agent that plays 2048 by expectimax over a value, to a depth or for a time."""

import numpy as np

from plyground.agents.builtin import KernelAgent
from plyground.core.agent import Agent, MoveValue
from plyground.core.errors import SpecError
from plyground.core.threads import StopFlag
from plyground.games.g2048 import bitboard
from plyground.games.g2048.game import Game2048, State2048
from plyground.games.g2048.rules import MOVES, Ranks
from plyground.search import expectimax
from plyground.search.expectimax import Effort
from plyground.values.downgrading import downgrade
from plyground.values.value import Value

DEPTH_LIMITS = (1, expectimax.MAX_DEPTH)
TIME_LIMITS = (0.001, 3600)


def searching_agent(
    game: Game2048, value: Value, unit: str, effort: Effort, ceiling: int, stop: StopFlag
) -> Agent:
    """`unit` says what the value measures. Boards are downgraded from the rank `ceiling`."""
    mover = _Searcher(game, value, unit, effort, ceiling, stop)
    return mover if effort.seconds else KernelAgent(game, mover, mover.rules, mover.search)


class _Searcher(Agent):
    def __init__(
        self, game: Game2048, value: Value, unit: str, effort: Effort, ceiling: int, stop: StopFlag
    ) -> None:
        self._game, self._unit, self._effort = game, unit, effort
        self._stop, self._timeout = stop, StopFlag()
        self.rules = game.fastest_rules(expectimax.SLOTS)
        self.search = expectimax.expectimax(value, effort, ceiling, stop, self._timeout)

    def choose(self, state: State2048) -> str:
        legal = state.legal_moves
        return legal[0] if len(legal) == 1 else self.analyse(state)[0].move

    def analyse(self, state: State2048) -> list[MoveValue]:
        ranks = self._fitted(state)
        if self._effort.seconds:
            depth, worths = self._deepen(ranks, self._effort.seconds)
        else:
            depth, worths = self._effort.depth, self._worths(ranks, self._effort.depth)
        reason = f"{self._unit}, at depth {depth}"
        if max(state.ranks) >= self.search.ceiling:
            reason += ", on the board with its large tiles halved"
        moves = [MoveValue(move, worths[MOVES.index(move)], reason) for move in state.legal_moves]
        return sorted(moves, key=lambda move: -(move.value or 0))

    def _fitted(self, state: State2048) -> Ranks:
        """The ranks, downgraded if they are too large for a bitboard."""
        if state.game.shape != self._game.shape:
            raise SpecError(f"This agent was built for {self._game.shape}, not {state.game.shape}.")
        ranks = state.rank_array()
        if isinstance(self.rules, bitboard.BitboardRules) and ranks.max() > bitboard.CEILING_RANK:
            grid = self._game.grid_rules(1)
            grid.slots[0] = ranks
            downgrade(grid, np.uint64(0), bitboard.CEILING_RANK, 0)
            ranks = np.minimum(grid.slots[0], bitboard.CEILING_RANK)
        return ranks

    def _worths(self, ranks: Ranks, depth: int) -> list[float]:
        search = self.search._replace(depth=depth, cutoff=self._effort.cutoff_at(depth))
        expectimax.analyse_ranks(search, self.rules, ranks)
        return list(search.worths.tolist())

    def _deepen(self, ranks: Ranks, seconds: float) -> tuple[int, list[float]]:
        """The deepest search that ends in time. The first, which may compile, is not timed."""
        reached, worths = 1, self._worths(ranks, 1)
        with self._timeout.set_after(seconds):
            for depth in range(2, self._effort.depth + 1):
                deeper = self._worths(ranks, depth)
                if self._timeout or self._stop:
                    break
                reached, worths = depth, deeper
        return reached, worths

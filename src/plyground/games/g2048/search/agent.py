"""An agent that plays 2048 by a search over a value, to a depth or for a time."""

import dataclasses
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from plyground.agents.agent import MoveValue
from plyground.agents.playing import Deal, Playthrough, Terms, play_game
from plyground.core.clock import Timer
from plyground.core.threads import StopFlag
from plyground.games.g2048.rules import bitboard
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.rules.kernel_rules import MOVES, Rules
from plyground.games.g2048.search.downgrading import downgrade
from plyground.games.g2048.search.effort import MAX_DEPTH, SLOTS, Effort
from plyground.games.g2048.search.expectimax import NEVER_DOWNGRADE
from plyground.games.g2048.search.kernel_agent import KernelAgent
from plyground.rules.units import Unit

DEPTH_LIMITS = (1, MAX_DEPTH)


class SearchingAgent(KernelAgent):
    """`search` is a policy with a `depth`, and a `timeout` that it polls.

    A search that downgrades boards from the rank `ceiling` never leaves the bitboard on 4x4.
    With a `slow` value, the clock is read at every poll.
    """

    def __init__(
        self,
        game: Game2048,
        search: Any,
        unit: Unit,
        effort: Effort,
        stop: StopFlag,
        ceiling: int = NEVER_DOWNGRADE,
        slow: bool = False,
    ) -> None:
        self._effort, self._ceiling = effort, ceiling
        self._timeout = Timer(stride=1) if slow or game.shape.cells > 64 else Timer()
        super().__init__(game, search._replace(timeout=self._timeout.array), SLOTS, stop, unit)

    def choose(self, state: State2048) -> str:
        legal = state.legal_moves
        if len(legal) == 1:
            return legal[0]
        return self._search(state)[0] if legal else super().choose(state)

    def analyse(self, state: State2048) -> list[MoveValue]:
        if not state.legal_moves:
            return []
        chosen, depth, worths = self._search(state)
        reason = f"{self.value_unit.name}, at depth {depth}{self.halving_note(state)}"
        return self.ranking(state, chosen, worths, reason)

    def halving_note(self, state: State2048) -> str:
        halved = max(state.ranks) >= self._ceiling
        return ", on the board with its large tiles halved" if halved else ""

    def fit_large_tiles(self, state: State2048) -> tuple[Rules, State2048]:
        if self._ceiling == NEVER_DOWNGRADE:
            return super().fit_large_tiles(state)
        if max(state.ranks) == bitboard.CEILING_RANK:  # The search copes with these itself.
            return self.rules, state
        grid = self.game.grid_rules(1)
        grid.slots[0] = state.rank_array()
        downgrade(grid, np.uint64(0), max(self._ceiling, bitboard.CEILING_RANK), 0)
        ranks = np.minimum(grid.slots[0], bitboard.CEILING_RANK).tobytes()
        return self.rules, dataclasses.replace(state, ranks=ranks)

    def play_batch(self, deals: Sequence[Deal], terms: Terms) -> list[Playthrough]:
        if not (self._effort.seconds and deals):
            return super().play_batch(deals, terms)
        return self.play_move_by_move(deals, terms)  # Deepening is done here.

    def play_move_by_move(self, deals: Sequence[Deal], terms: Terms) -> list[Playthrough]:
        return list(filter(None, takewhile(bool, (play_game(self, deal, terms) for deal in deals))))

    def look(self, state: State2048, depth: int) -> tuple[int, list[float]]:
        """One search: how far it looked, and each direction's worth."""
        self.ask(self.policy_at(depth), state)
        return depth, self.policy.worths.tolist()

    def policy_at(self, depth: int) -> Any:
        return self.policy._replace(depth=depth)

    def settled(self) -> bool:
        """Whether a deeper look would only repeat the last."""
        return False

    def _search(self, state: State2048) -> tuple[str, int, list[float]]:
        """The best move, the depth that was reached, and each direction's worth."""
        if self._effort.seconds:
            depth, worths = self._deepen(state, self._effort.seconds)
        else:
            depth, worths = self.look(state, self._effort.depth_for(len(set(state.ranks) - {0})))
        return max(state.legal_moves, key=lambda move: worths[MOVES.index(move)]), depth, worths

    def _deepen(self, state: State2048, seconds: float) -> tuple[int, list[float]]:
        """The deepest search that ends in time. The first, which may compile, is not timed."""
        found = self.look(state, 1)
        with self._timeout.running(seconds):
            for depth in range(2, self._effort.depth + 1):
                deeper = self.look(state, depth)
                if self._timeout or self.stop:
                    break
                found = deeper
                if self.settled():
                    break
        return found

"""The 4x4 player: a search for the least risk, which it tells in points."""

import functools
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import MoveValue
from plyground.core.threads import StopFlag
from plyground.games.g2048.best.patterns import LARGE_RANK, LARGE_TILE
from plyground.games.g2048.best.risk_expectimax import Care, risk_search
from plyground.games.g2048.rules.bitboard import CEILING_RANK
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.search.agent import SearchingAgent
from plyground.games.g2048.search.effort import Effort
from plyground.rules.units import POINTS_TO_COME
from plyground.search.pattern_network import PatternWeights

_UNIT = replace(POINTS_TO_COME, name="estimated points still to come")
# About the share of best's games that end as the tiles' sum grows by 256, by their large tiles.
_LOSSES = (0, 0.0001, 0.0001, 0.0002, 0.0007, 0.0025, 0.019, 0.2, 0.7, 0.99)
_STAGES = 2 ** (len(_LOSSES) - 1)


class RiskAgent(SearchingAgent):
    """With `seconds`, rounds are only a limit."""

    def __init__(
        self,
        game: Game2048,
        weights: PatternWeights,
        care: Care,
        seconds: float | None,
        stop: StopFlag,
    ) -> None:
        search, effort = risk_search(weights, care, stop), Effort(care.rounds, seconds)
        super().__init__(game, search, _UNIT, effort, stop, CEILING_RANK + 1)

    def analyse(self, state: State2048) -> list[MoveValue]:
        stake = points_at_stake(state)
        return [
            replace(move, value=stake * (move.value or 0), chance=move.value)
            for move in super().analyse(state)
        ]

    def look(self, state: State2048, depth: int) -> tuple[int, list[float]]:
        self.ask(self.policy._replace(care=self.policy.care._replace(rounds=depth)), state)
        return int(self.policy.notes[0]["longest"]), self.policy.worths.tolist()

    def settled(self) -> bool:
        return int(self.policy.notes[0]["running"]).bit_count() < 2


def points_at_stake(state: State2048) -> float:
    """What a tidy board with this sum of tiles can still expect, if it gets through the present."""
    total = sum(1 << rank for rank in state.ranks if rank)
    return float(np.interp(total / LARGE_TILE, range(_STAGES), _stakes()))


@functools.cache
def _stakes() -> NDArray[np.float64]:
    stakes, later = np.zeros(_STAGES), 0.0
    for stage in reversed(range(_STAGES)):
        merges = (stage ^ stage + 1).bit_length() - 1
        points = LARGE_TILE * (LARGE_RANK - 1 + 2 ** (merges + 1) - 2)
        stakes[stage] = points + later
        later = stakes[stage] * (1 - _LOSSES[stage.bit_count()])
    return stakes

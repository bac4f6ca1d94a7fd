"""The 4x4 player that joins endgame tables, for tight positions, to a search over a network."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import MoveValue
from plyground.core.threads import StopFlag
from plyground.games.g2048.best.risk_expectimax import Care, wary_search
from plyground.games.g2048.endgames.advisers import (
    FORMATIONS,
    LEAST_CHANCES,
    NO_TABLE,
    Endgames,
    NoAdviser,
    endgames,
)
from plyground.games.g2048.endgames.formations import CERTAIN, UNKNOWN, EndgameTable, Formation
from plyground.games.g2048.ntuple.network import Network
from plyground.games.g2048.rules.bitboard import CELLS, SIDE, turned
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.rules.kernel_rules import MOVES
from plyground.games.g2048.search.agent import SearchingAgent
from plyground.games.g2048.search.effort import Effort
from plyground.rules.units import POINTS_TO_COME

_UNIT = "estimated points still to come"
_NUMBERED_CELLS = np.uint64(0xFEDC_BA98_7654_3210)


class JoinedAgent(SearchingAgent):
    """`tables` are those of `FORMATIONS`, or none. With `seconds`, rounds are only a limit."""

    def __init__(
        self,
        game: Game2048,
        network: Network,
        tables: Sequence[EndgameTable],
        care: Care,
        seconds: float | None,
        stop: StopFlag,
    ) -> None:
        adviser = endgames(tables) if tables else NoAdviser()
        search = wary_search(network.value(), adviser, care, network.ceiling, stop)
        effort = Effort(care.rounds, seconds)
        unit = replace(POINTS_TO_COME, name=f"{_UNIT}, by search")
        super().__init__(game, search, unit, effort, stop, network.ceiling)

    def analyse(self, state: State2048) -> list[MoveValue]:
        moves = super().analyse(state)
        formation = self._asked()
        if not moves or formation is None:
            return moves
        adviser, unit = self.policy.adviser, _UNIT + self.halving_note(state)
        if not self._free_tiles_were_shown(state, formation):
            return [replace(move, reason=f"{unit}, by an endgame table") for move in moves]
        image = int(turned(_NUMBERED_CELLS, adviser.asked[1]))
        pose = formation.poses[adviser.asked[2]]
        cells = [divmod(image >> 4 * cell & CELLS - 1, SIDE) for cell in pose.cells]
        goal = f"of making a {formation.tile} beside tile {formation.held}"
        goal += f" while tiles 1 to {formation.held} keep their formation"
        parts = dict(zip(MOVES, adviser.chances.tolist(), strict=True))
        decided = parts[moves[0].move] != UNKNOWN

        def told(move: MoveValue) -> MoveValue:
            if parts[move.move] == UNKNOWN:
                reason = "not in the endgame table" if decided else move.reason
                return replace(move, reason=reason, cells=cells)
            chance = parts[move.move] / CERTAIN
            reason = f"a {chance:.2%} chance"
            if move is moves[0]:
                reason = f"an endgame table decided, with {reason} {goal}. Values are {unit}"
            else:
                reason += ", by the same table" if decided else f" {goal}, by an endgame table"
            return replace(move, reason=reason, cells=cells, chance=chance)

        return [told(move) for move in moves]

    def look(self, state: State2048, depth: int) -> tuple[int, list[float]]:
        self.ask(self.policy._replace(care=self.policy.care._replace(rounds=depth)), state)
        notes, worths = self.policy.notes[0], self.policy.worths.copy()
        if formation := self._asked():
            allowed = (notes["allowed"] >> np.arange(len(MOVES)) & 1).astype(bool)
            ordered = _in_table_order(worths, self.policy.adviser.chances, LEAST_CHANCES[formation])
            worths = np.where(allowed, worths, np.minimum(ordered, worths[allowed].max() - 1))
        return int(notes["longest"]), worths.tolist()

    def settled(self) -> bool:
        return int(self.policy.notes[0]["running"]).bit_count() < 2

    def _asked(self) -> Formation | None:
        """The formation whose table advised the last search."""
        adviser = self.policy.adviser
        advised = isinstance(adviser, Endgames) and adviser.asked[0] != NO_TABLE
        return FORMATIONS[adviser.asked[0]] if advised else None

    def _free_tiles_were_shown(self, state: State2048, formation: Formation) -> bool:
        """Halving a 65536 can reach the free tiles, and the chances are then another board's."""
        shown = self.fit_large_tiles(state)[1].ranks
        pairs = zip(shown, state.ranks, strict=True)
        return all(rank == real or 1 << rank >= formation.tile for rank, real in pairs)


def _in_table_order(
    worths: NDArray[np.float64], chances: NDArray[np.int64], failure: float
) -> NDArray[np.float64]:
    """Worths that fall with the chance. Missing the goal is worth the share `failure` of making it.

    A move with no chance may still live, so it keeps the search's worth if that is lower.
    """
    shares = failure + (1 - failure) * chances / CERTAIN
    scaled = worths[chances == chances.max()].max() * shares / shares.max()
    hopeless = np.minimum(worths, scaled[chances > 0].min() - 1)
    return np.where(chances > 0, scaled, np.where(chances == 0, hopeless, worths))

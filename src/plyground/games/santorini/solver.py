"""Proving a Santorini position won or lost."""

import math

from plyground.core.errors import Interrupted, SpecError
from plyground.core.threads import StopFlag
from plyground.games.santorini.five_rules import FiveRules
from plyground.games.santorini.state import SantoriniState
from plyground.search.deepening import Deepening, Limits

MAX_PROOF_NODES = 100_000_000


def solve_santorini(state: SantoriniState, stop: StopFlag) -> tuple[float, str | None]:
    """1 or -1 for the side to move, and a best move."""
    if state.over:
        return float(state.final_result), None
    found = Deepening(FiveRules(), Limits(nodes=MAX_PROOF_NODES), stop, compiled=True).run(state)
    if stop:
        raise Interrupted(None)
    if not found.exact:
        raise SpecError(
            f"This position is too large to solve: {MAX_PROOF_NODES:,} positions, to a depth of "
            f"{found.depth} plies, show no forced win. Ask for a hint instead."
        )
    return math.copysign(1, found.moves[0].score), found.moves[0].move

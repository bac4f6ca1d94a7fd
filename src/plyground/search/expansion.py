"""Listing the children of many boards at once, for the solver.

This module is loaded a second time as plain Python, so it may use nothing that only kernels can.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.intrinsics import is_set
from plyground.rules.board import MAX_OUTCOMES, ChanceBoard, Moves

CHANCE = 0  # In place of a mover.
CAPACITY = 2 * MAX_OUTCOMES


class Expansion(NamedTuple):
    """Room for `CAPACITY` parents, and for as many children, which lie in their parents' order."""

    movers: NDArray[np.int8]
    counts: NDArray[np.int32]
    worths: NDArray[np.float64]  # The points so far, plus 1 or -1 for a game that was won or lost.
    store: NDArray[Any]
    digests: NDArray[np.int64]
    chances: NDArray[np.float64]
    summaries: NDArray[np.int32]  # Boards with one digest must agree in this too.
    outcomes: Moves


def new_expansion(store: NDArray[Any]) -> Expansion:
    kinds = np.int8, np.int32, np.float64, None, np.int64, np.float64, np.int32, np.int32
    return Expansion._make(store if kind is None else np.zeros(CAPACITY, kind) for kind in kinds)


@kernel
def note_root(out: Expansion, board: ChanceBoard) -> None:
    """Write a board as the only child."""
    _note_child(out, board, 0)


@kernel
def expand(
    out: Expansion, example: ChanceBoard, parents: NDArray[Any], is_solo: bool, stop: NDArray[Any]
) -> tuple[int, int]:
    """Expand the first boards of the store `parents`. Returns how many, and how many children."""
    used = 0
    for place in range(len(parents)):
        if used + MAX_OUTCOMES > CAPACITY or is_set(stop):
            return place, used
        board = example.restored(parents[place])
        if board.awaits_chance():
            mover, count = CHANCE, board.fill_outcomes(out.outcomes, out.chances[used:])
            for number in range(count):
                _note_child(out, board.resolved(out.outcomes[number]), used + number)
        else:
            mover, count = board.mover(), board.move_count()
            for number in range(count):
                _note_child(out, board.after(board.nth_move(number)), used + number)
        result = 0 if count or is_solo else min(1, max(-1, board.result()))
        out.movers[place], out.counts[place] = mover, count
        out.worths[place] = board.points() + result
        used += count
    return len(parents), used


@kernel
def _note_child(out: Expansion, board: ChanceBoard, place: int) -> None:
    board.save(out.store[place])
    out.digests[place] = board.digest()
    out.summaries[place] = board.move_count() or -2 - min(1, max(-1, board.result()))

"""The network's word on every move after every new tile: one step of expectimax, for risks."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.lanes import Floats
from plyground.games.g2048.best.patterns import SECOND, SHAPE, WIDE_PATTERNS, write_patterns
from plyground.games.g2048.rules.bitboard import CELLS
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board, Rules
from plyground.games.g2048.search.leaves import SCATTER
from plyground.search.pattern_network import (
    Patterns,
    PatternWeights,
    fetch_rows,
    new_neurons,
    output_of,
)

MOST_BOARDS = 2 * CELLS
NO_WAY = np.float32(1e9)  # The log-odds of an illegal move.
# A board on which a move is due. `chance` is that of the new tile that made it.
TURN = np.dtype(
    [
        ("board", np.uint64),
        ("afterstates", np.uint64, DIRECTIONS),
        ("odds", np.float32, DIRECTIONS),  # The log-odds of each afterstate's risk.
        ("chance", np.float64),
        ("best", np.int64),  # The direction with the least.
    ]
)
_LEAF = np.dtype([("key", np.uint64), ("odds", np.float32), ("waiting", np.int32)])
_AHEAD = 2  # So many afterstates have their rows on the way from memory.
_MOST_ODDS = 30.0


class Appraiser(NamedTuple):
    """A network for one thread, and a cache of the afterstates that it has seen lately."""

    weights: PatternWeights
    leaves: NDArray[Any]
    patterns: Patterns  # A row for each afterstate that waits.
    answers: Floats
    neurons: Floats


def new_appraiser(weights: PatternWeights, leaf_bits: int) -> Appraiser:
    most = MOST_BOARDS * DIRECTIONS
    patterns, answers = np.zeros((most, SHAPE.patterns), np.uint32), np.zeros(most, np.float32)
    return Appraiser(weights, np.zeros(2**leaf_bits, _LEAF), patterns, answers, new_neurons())


@inlined
def risk_of(odds: float | np.float32) -> float:
    return 1 / (1 + math.exp(-odds))


@inlined
def fill_new_tiles(
    rules: Rules, after: Board, turns: NDArray[Any], fours_apart: int, first: int
) -> int:
    """The boards that can follow. Returns how many.

    A 4 is put only in every so many empty cells from the `first`, and stands for those between.
    """
    empty, cell, count = rules.empty_count(after), -1, 0
    for place in range(empty):
        cell = rules.next_empty(after, cell + 1)
        for rank in range(1, 3):
            share = 1 - rules.four if rank == 1 else rules.four * fours_apart * (place == first)
            turns[count].board, turns[count].chance = (
                rules.with_rank(after, cell, rank, 0),
                share / empty,
            )
            count += share > 0
        first += fours_apart * (place == first)
    return count


@kernel
def appraise_moves(appraiser: Appraiser, rules: Rules, turns: NDArray[Any], count: int) -> None:
    """From the `board` of so many turns, fill in their afterstates, odds and best direction.

    Different new tiles often slide to the same afterstate, which is then worked out only once.
    """
    weights, leaves, waiting = appraiser.weights, appraiser.leaves, 0
    for turn in turns[:count]:
        for direction in range(DIRECTIONS):
            after, reward = rules.slide(turn.board, direction, 0)
            turn.afterstates[direction], turn.odds[direction] = after, NO_WAY
            if reward == ILLEGAL:
                continue
            leaf = _leaf(leaves, after)
            if leaf.key != after:
                write_patterns(after, appraiser.patterns[waiting])
                if waiting < _AHEAD:
                    fetch_rows(
                        weights.rows, weights.width, appraiser.patterns[waiting], WIDE_PATTERNS
                    )
                waiting += 1
                leaf.key, leaf.waiting = after, waiting
            turn.odds[direction] = -_MOST_ODDS - leaf.waiting if leaf.waiting else leaf.odds
    for number in range(waiting):
        if number + _AHEAD < waiting:
            fetch_rows(
                weights.rows, weights.width, appraiser.patterns[number + _AHEAD], WIDE_PATTERNS
            )
        odds = output_of(weights, SECOND, 0, appraiser.patterns[number], appraiser.neurons)
        appraiser.answers[number] = min(max(odds, -_MOST_ODDS), _MOST_ODDS)
    for turn in turns[:count]:
        best = 0
        for direction in range(DIRECTIONS):
            if turn.odds[direction] < -_MOST_ODDS:  # It stands for a place among the answers.
                turn.odds[direction] = appraiser.answers[
                    int(-_MOST_ODDS - 1 - turn.odds[direction])
                ]
                leaf = _leaf(leaves, turn.afterstates[direction])
                if leaf.key == turn.afterstates[direction]:
                    leaf.odds, leaf.waiting = turn.odds[direction], 0
            best = direction if turn.odds[direction] < turn.odds[best] else best
        turn.best = best


@inlined
def _leaf(leaves: NDArray[Any], after: Board) -> Any:
    return leaves[after * SCATTER >> np.uint64(40) & np.uint64(len(leaves) - 1)]

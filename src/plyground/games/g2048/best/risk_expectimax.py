"""Expectimax for the least risk, which looks furthest where the risk is greatest.

A line goes on while its chance, times the spread of the risk at its end, is over a *stake*. So an
open board is settled in a move or two, and a crowded one is followed much further.

The root is searched in rounds, each with a smaller stake than the last. A round takes only the
moves whose risk is near the least, and the search ends when one is left. Half of all losses
come from about a hundredth of the moves, so a safer board may also be given fewer rounds.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, Timer, is_late
from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.intrinsics import count_bits, is_set
from plyground.core.threads import StopFlag
from plyground.games.g2048.best.patterns import DISCOUNT, toll
from plyground.games.g2048.best.risks import (
    MOST_BOARDS,
    NO_WAY,
    TURN,
    Appraiser,
    appraise_moves,
    fill_new_tiles,
    new_appraiser,
    risk_of,
)
from plyground.games.g2048.rules.episodes import NO_MOVE
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, Board, Rules
from plyground.games.g2048.search.leaves import SCATTER
from plyground.search.pattern_network import PatternWeights

LONGEST_LINE = 40
_ENTRY = np.dtype(
    [("key", np.uint64), ("search", np.int64), ("risk", np.float32), ("care", np.float32)]
)
_NOTES = np.dtype([(name, np.int64) for name in ("search", "longest", "running")])
_GROWTH = 3.0
_GRAVE_RISK, _LEAST_ROUNDS = 0.2, 3
_REUSE = 1.4  # An entry serves a line that cares up to this many times as much.
_FADING = 0.9  # Of a line's chance at each move, so that a forced line ends too.


class Care(NamedTuple):
    """How hard the search works. Round 1 is the network alone, and round 2 looks two moves on."""

    rounds: int
    stake: float = 0.03  # Of round 3.
    longest: int = LONGEST_LINE  # The most moves in a line.
    doubt: float = 0.25  # How far behind a first move may be after round 1, in log-odds.
    narrowing: float = 0.5  # Each round leaves this share of the doubt.
    margin: float = 0.1  # A later move that is so far behind keeps the network's word.
    thrift: float = 0.0  # So many rounds fewer, for each tenfold fall from a grave risk.


@with_methods
class RiskSearch(NamedTuple):
    """A policy. Everything but the weights is scratch space for one thread."""

    appraiser: Appraiser
    care: Care
    entries: NDArray[Any]  # A transposition table. An entry counts only in its own search.
    turns: NDArray[Any]  # A row for each level.
    stop: NDArray[np.uint8]
    timeout: Deadline
    notes: NDArray[Any]  # Of the last search: its number, longest line, and the moves left.
    worths: NDArray[np.float64]  # 1 less the risk of each direction at the root; -inf if illegal.

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        return _search(self, rules, board)


def risk_search(weights: PatternWeights, care: Care, stop: StopFlag) -> RiskSearch:
    bits = min(20, 6 + 2 * care.rounds)
    return RiskSearch(
        new_appraiser(weights, min(bits + 3, 21)),
        care,
        np.zeros(2**bits, _ENTRY),
        np.zeros((LONGEST_LINE, MOST_BOARDS + 1), TURN),
        stop.array,
        Timer().array,
        np.zeros(1, _NOTES),
        np.zeros(DIRECTIONS),
    )


@inlined
def _search(search: RiskSearch, rules: Rules, board: Board) -> int:
    notes, worths, root = search.notes[0], search.worths, search.turns[0, 0]
    notes.search, notes.longest, root.board = notes.search + 1, 1, board
    appraise_moves(search.appraiser, rules, search.turns[0], int(np.int64(1)))
    if root.odds[root.best] == NO_WAY:
        worths[:] = -np.inf
        return NO_MOVE
    for direction in range(DIRECTIONS):
        odds = root.odds[direction]
        worths[direction] = -np.inf if odds == NO_WAY else risk_of(-odds)
    doubt, care = search.care.doubt, 0.0
    leader, notes.running = _in_the_running(worths, doubt)
    for _ in range(1, _rounds_for(search.care, 1 - worths[leader])):
        if count_bits(np.uint64(notes.running)) < 2:
            break
        for direction in range(DIRECTIONS):
            if notes.running >> direction & 1:
                after = root.afterstates[direction]
                worths[direction] = 1 - _expect(search, rules, after, care, int(np.int64(1)))
        doubt, care = doubt * search.care.narrowing, care * _GROWTH or 1 / search.care.stake
        leader, notes.running = _in_the_running(worths, doubt)
    return leader


@inlined
def _rounds_for(care: Care, risk: float) -> int:
    spared = max(int(care.thrift * math.log10(_GRAVE_RISK / risk)), 0)
    return max(care.rounds - spared, min(care.rounds, _LEAST_ROUNDS))


@inlined
def _in_the_running(worths: NDArray[np.float64], doubt: float) -> tuple[int, int]:
    """The best direction, and a bit for each that is within `doubt` of it in log-odds."""
    leader, running = 0, 0
    for direction in range(DIRECTIONS):
        leader = direction if worths[direction] > worths[leader] else leader
    least = worths[leader] * (1 - doubt * (1 - worths[leader]))
    for direction in range(DIRECTIONS):
        running |= (worths[direction] >= least) << direction
    return leader, running


@kernel
def _expect(search: RiskSearch, rules: Rules, after: Board, care: float, level: int) -> float:
    """The risk of the afterstate of a line's move number `level`.

    `care` is the chance of the line, over the stake.
    """
    notes, entries = search.notes[0], search.entries
    entry = entries[after * SCATTER >> np.uint64(40) & np.uint64(len(entries) - 1)]
    if entry.key == after and entry.search == notes.search and care <= entry.care:
        return float(entry.risk)
    if is_set(search.stop) or is_late(search.timeout):
        return 1.0
    notes.longest = max(notes.longest, level + 1)
    turns, total = search.turns[level], 0.0
    count = fill_new_tiles(rules, after, turns, 1, 0)
    appraise_moves(search.appraiser, rules, turns, count)
    for turn in turns[:count]:
        least, risk = turn.odds[turn.best], 1.0
        if least != NO_WAY:
            risk, own_care = risk_of(least), care * turn.chance
            if level + 1 < search.care.longest and own_care**2 * risk * (1 - risk) > 1:
                risk = 1.0
                for direction in range(DIRECTIONS):
                    odds, child = turn.odds[direction], turn.afterstates[direction]
                    if odds <= least + search.care.margin:
                        risk = min(
                            risk, _expect(search, rules, child, own_care * _FADING, level + 1)
                        )
                    elif odds != NO_WAY:
                        risk = min(risk, risk_of(odds))
            risk *= DISCOUNT
        total += turn.chance * risk
    total += toll(after) * (1 - total)
    entry.key, entry.search, entry.risk, entry.care = after, notes.search, total, care * _REUSE
    return float(entry.risk)

"""Expectimax on the bitboard that looks furthest where the position is most dangerous.

An afterstate's *risk*, in points, is how much its worth hangs on the next tile, plus how wrong the
network was about it. A line goes on while its chance times its risk is large enough to matter. So
an open board is settled in a few moves, and a crowded one is followed much further.

The root is searched in rounds, each caring about risks four times smaller than the last. A round
takes only the moves that are within their risks of the best, and the search ends when one is left.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, Timer, is_late
from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.intrinsics import count_bits, is_set
from plyground.core.threads import StopFlag
from plyground.games.g2048.endgames.advisers import EndgameAdviser
from plyground.games.g2048.rules.bitboard import CELLS
from plyground.games.g2048.rules.episodes import NO_MOVE
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, Board, Rules
from plyground.games.g2048.search.downgrading import downgraded
from plyground.games.g2048.search.effort import MAX_DEPTH
from plyground.games.g2048.search.leaves import SCATTER, Leaves, empty_leaves, glance
from plyground.games.g2048.search.value import Value

_ENTRY = np.dtype(
    [("key", np.uint64), ("search", np.int64), ("worth", np.float32), ("care", np.float32)]
)
_NOTES = np.dtype([(name, np.int64) for name in ("search", "longest", "allowed", "running")])
_LEAF_BITS = 13
_GROWTH = 4.0
_REUSE = 1.4  # An entry serves a line that cares up to this many times as much.
_MARGIN = 0.5  # Past the first move, one that is this many risks behind keeps the network's worth.
# Small risks are mostly the network's noise, so a risk counts for risk / (risk + this) of itself.
_NOISE = 10_000.0
_NEW_TILES = 2 * CELLS


class Care(NamedTuple):
    """How hard the search works. Round 1 is the network alone, and round 2 looks two moves on."""

    rounds: int
    stake: float  # In round 3, a line goes on while its chance times its risk is over this.
    longest: int = MAX_DEPTH  # The most moves in a line.
    doubt: float = 0.5  # How many risks a first move may be behind, and stay in the running.


@with_methods
class WarySearch(NamedTuple):
    """A policy. Everything but the weights and the tables is scratch space for one thread."""

    value: Value
    adviser: EndgameAdviser
    care: Care
    ceiling: int  # The rank from which the root is downgraded.
    entries: NDArray[Any]  # A transposition table. An entry counts only in its own search.
    shift: np.uint64
    leaves: Leaves
    stop: NDArray[np.uint8]
    timeout: Deadline
    notes: NDArray[Any]  # Of the last search: its number, longest line, and two sets of moves.
    worths: NDArray[np.float64]  # Of each direction at the root; -inf if illegal.
    doubts: NDArray[np.float64]  # How far each may be off.
    risks: NDArray[np.float64]  # Of the last afterstate at each level.
    glances: NDArray[np.float64]  # By level, new tile and direction.
    outcomes: NDArray[np.float64]  # The best of those, by level and new tile.

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        return _search(self, rules, board)


def wary_search(
    value: Value, adviser: EndgameAdviser, care: Care, ceiling: int, stop: StopFlag
) -> WarySearch:
    bits = min(20, 6 + 2 * care.rounds)
    return WarySearch(
        value,
        adviser,
        care,
        ceiling,
        np.zeros(2**bits, _ENTRY),
        np.uint64(64 - bits),
        empty_leaves(_LEAF_BITS),
        stop.array,
        Timer().array,
        notes=np.zeros(1, _NOTES),
        worths=np.zeros(DIRECTIONS),
        doubts=np.zeros(DIRECTIONS),
        risks=np.zeros(MAX_DEPTH),
        glances=np.zeros((MAX_DEPTH, _NEW_TILES, DIRECTIONS)),
        outcomes=np.zeros((MAX_DEPTH, _NEW_TILES)),
    )


@inlined
def _search(search: WarySearch, rules: Rules, board: Board) -> int:
    notes, worths, first = search.notes[0], search.worths, search.glances[0, 0]
    notes.search, notes.longest = notes.search + 1, 1
    notes.allowed = search.adviser.allowed(rules, board)
    board = downgraded(rules, board, search.ceiling, 0)
    glance(search.value, search.leaves, rules, board, 0, first)
    running, care = 0, 0.0
    for direction in range(DIRECTIONS):
        worths[direction] = first[direction]
        running |= (first[direction] > -np.inf) << direction
    for _ in range(1, search.care.rounds):
        for direction in range(DIRECTIONS):
            if running >> direction & 1:
                after, reward = rules.slide(board, direction, 0)
                guess = first[direction] - reward
                worth = reward + _expect(search, rules, after, guess, care, int(np.int64(1)))
                change = abs(worth - worths[direction]) if care else 0.0
                worths[direction], search.doubts[direction] = worth, search.risks[1] + change
        running, care = _in_the_running(search), care * _GROWTH or 1 / search.care.stake
        if count_bits(np.uint64(running)) < 2:
            break
    notes.running = running
    return _leader(search)


@inlined
def _leader(search: WarySearch) -> int:
    leader, best = NO_MOVE, -np.inf
    for direction in range(DIRECTIONS):
        if search.notes[0].allowed >> direction & 1 and search.worths[direction] > best:
            leader, best = direction, search.worths[direction]
    return leader


@inlined
def _in_the_running(search: WarySearch) -> int:
    leader, running = _leader(search), 0
    for direction in range(DIRECTIONS):
        doubt = search.care.doubt * (search.doubts[leader] + search.doubts[direction])
        running |= (search.worths[leader] - search.worths[direction] <= doubt) << direction
    return running & int(search.notes[0].allowed)


@kernel
def _expect(
    search: WarySearch, rules: Rules, after: Board, guess: float, care: float, level: int
) -> float:
    """The worth of the afterstate of a line's move number `level`, which the network guessed.

    `care` is the chance of the line, over the stake.
    """
    notes, entry = search.notes[0], search.entries[after * SCATTER >> search.shift]
    if level > 1 and entry.key == after and entry.search == notes.search and care <= entry.care:
        return float(entry.worth)
    if is_set(search.stop) or is_late(search.timeout):
        return 0.0
    notes.longest = max(notes.longest, level + 1)
    outcomes, glances = search.outcomes[level], search.glances[level]
    tiles, mean = 2 * rules.empty_count(after), 0.0
    for tile in range(tiles):
        board = _with_tile(rules, after, tile)
        outcomes[tile] = glance(search.value, search.leaves, rules, board, 0, glances[tile])
        mean += _chance(rules, tile, tiles) * outcomes[tile]
    risk = abs(mean - guess)
    for tile in range(tiles):
        risk += _chance(rules, tile, tiles) * abs(outcomes[tile] - mean)
    search.risks[level], total = risk, mean
    for tile in range(tiles if level + 1 < search.care.longest else 0):
        chance, own_risk = _chance(rules, tile, tiles), risk + abs(outcomes[tile] - mean) / 2
        if care * chance * own_risk**2 <= own_risk + _NOISE:
            continue
        board, best = _with_tile(rules, after, tile), search.value.dead
        for direction in range(DIRECTIONS):
            worth = glances[tile, direction]
            if worth >= outcomes[tile] - _MARGIN * own_risk:
                child, reward = rules.slide(board, direction, 0)
                ahead = _expect(search, rules, child, worth - reward, care * chance, level + 1)
                worth = reward + ahead
            best = max(best, worth)
        total += chance * (best - outcomes[tile])
    entry.key, entry.search, entry.worth, entry.care = after, notes.search, total, care * _REUSE
    return float(entry.worth)


@inlined
def _with_tile(rules: Rules, after: Board, tile: int) -> Board:
    """New tiles are numbered by empty cell, a 2 and then a 4 in each."""
    return rules.with_rank(after, rules.nth_empty(after, tile >> 1), 1 + (tile & 1), 0)


@inlined
def _chance(rules: Rules, tile: int, tiles: int) -> float:
    return (rules.four if tile & 1 else 1 - rules.four) * (2 / tiles)

"""The rules by which `chain` picks its move.

Each rule in turn keeps only the moves that suit it best, and the first to leave one move decides.
The first four are the "Two by Two" blog's. The others rebuild the chain, which it left open.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits, trailing_zeros
from plyground.games.g2048.classics.chain.chains import CHAIN, grow_chain, heaviest_corner
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.episodes import FIRST_POLICY_SLOT, NO_MOVE
from plyground.games.g2048.rules.kernel_rules import (
    DIRECTIONS,
    DOWN,
    ILLEGAL,
    LEFT,
    RIGHT,
    Board,
    Rules,
)

RULES = {
    "only": "it is the only legal move",
    "safety": "after any other, a new tile could force a move that shifts every tile",
    "corner": "it fills the empty corner with the largest tile that can get there",
    "merge": "it merges the last two tiles of the chain",
    "feed": "it leaves most in the chain, by keeping it still or by feeding its end",
    "tidy": "it merges most tiles",
    "lean": "it leans toward the corner",
}
_ONLY, _SAFETY, _CORNER, _MERGE, _FEED, _TIDY, _LEAN = range(len(RULES))
_RULE_COUNT = len(RULES)
PRESENT = DIRECTIONS  # The chain on the board, after those on the four afterstates.
_TRIAL_SLOT, _SCRATCH_SLOT = FIRST_POLICY_SLOT + DIRECTIONS, FIRST_POLICY_SLOT + DIRECTIONS + 1
SLOTS = _SCRATCH_SLOT + 1


@with_methods
class ChainPolicy(NamedTuple):
    size: Size
    skipped: int  # A bit for each rule that is left out.
    afters: NDArray[np.uint64]
    chains: NDArray[Any]
    worths: NDArray[np.float64]  # How many rules each move passed.

    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        moves = 0  # A bit for each direction that is still in the running.
        for direction in range(DIRECTIONS):
            self.afters[direction], reward = rules.slide(
                board, direction, FIRST_POLICY_SLOT + direction
            )
            self.worths[direction] = 0
            moves |= (reward != ILLEGAL) << direction
        if not moves:
            return NO_MOVE
        corner = heaviest_corner(self.size, rules, board)
        grow_chain(self.size, rules, board, corner, self.chains, int(np.int64(PRESENT)))
        for rule in range(_RULE_COUNT):
            if not self.skipped >> rule & 1:
                moves = _best_suited(self, rules, corner, rule, moves)
            for direction in range(DIRECTIONS):
                self.worths[direction] += moves >> direction & 1
            if count_bits(np.uint64(moves)) == 1:
                break
        return int(trailing_zeros(np.uint64(moves)))


def chain_policy(size: Size, skipped: int) -> ChainPolicy:
    scratch = np.zeros(DIRECTIONS, np.uint64), np.zeros(PRESENT + 1, CHAIN)
    return ChainPolicy(size, skipped, *scratch, np.zeros(DIRECTIONS))


@inlined
def _best_suited(policy: ChainPolicy, rules: Rules, corner: int, rule: int, moves: int) -> int:
    best, kept = -1, 0
    for direction in range(DIRECTIONS):
        if moves >> direction & 1:
            suit = _suit(policy, rules, corner, rule, direction)
            if suit > best:
                best, kept = suit, 0
            kept |= (suit == best) << direction
    return kept


@inlined
def _suit(policy: ChainPolicy, rules: Rules, corner: int, rule: int, direction: int) -> int:
    """How well a move suits one rule. Different rules are never weighed against each other."""
    size, chain, after = policy.size, policy.chains[PRESENT], policy.afters[direction]
    if rule == _SAFETY:
        return int(not _unsafe(size, rules, after))
    if rule == _CORNER and chain["length"] == 0 and rules.rank_at(after, corner):
        return DIRECTIONS * rules.rank_at(after, corner) + _leaning(size, corner, direction)
    if rule == _MERGE:
        return int(chain["merging"] >> direction & 1)
    if rule == _FEED:
        grow_chain(size, rules, after, corner, policy.chains, direction)
        return int(policy.chains[direction]["total"])
    if rule == _TIDY:
        return rules.empty_count(after)
    return _leaning(size, corner, direction) if rule == _LEAN else 0


@inlined
def _leaning(size: Size, corner: int, direction: int) -> int:
    """Toward the corner before away from it, and of those, along its row first."""
    if direction in (LEFT, RIGHT):
        return 1 + 2 * ((direction == RIGHT) == (corner % size.columns > 0))
    return 2 * ((direction == DOWN) == (corner >= size.columns))


@inlined
def _unsafe(size: Size, rules: Rules, after: Board) -> bool:
    """Whether a new tile can leave only full and empty lines, no merge, and at most one move."""
    hole = _last_hole(rules, after, size.rows, size.columns, size.columns, 1)
    other = _last_hole(rules, after, size.columns, size.rows, 1, size.columns)
    for cell in (hole, other):
        for rank in range(1 + (rules.four == 1), 3 - (rules.four == 0) if cell >= 0 else 0):
            board, legal, merges = rules.with_rank(after, cell, rank, _TRIAL_SLOT), 0, False
            for direction in range(DIRECTIONS):
                reward = rules.slide(board, direction, _SCRATCH_SLOT)[1]
                legal, merges = legal + (reward != ILLEGAL), merges or reward > 0
            if legal <= 1 and not merges:
                return True
    return False


@inlined
def _last_hole(rules: Rules, board: Board, lines: int, length: int, across: int, along: int) -> int:
    """The one cell that keeps every line from being full or empty, or -1 if there is none such."""
    hole = -1
    for line in range(lines):
        empty = gap = 0
        for place in range(length):
            if not rules.rank_at(board, line * across + place * along):
                empty, gap = empty + 1, line * across + place * along
        if 0 < empty < length:
            if empty > 1 or hole >= 0:
                return -1
            hole = gap
    return hole

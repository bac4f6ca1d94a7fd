"""Afterstate TD(lambda) for n-tuple networks.

A *stretch* is greedy play from some board until death. It is played first and learned afterwards,
last move first, so that news of the death travels back at once and every memory address is known
a step ahead. Threads share the weights without locks, and now and then lose an update. Keeping
weights apart for each thread scales better, but gives no better network in the same time.

A board that reaches the network's ceiling tile is downgraded, and play goes on from there. The
network so learns exactly the boards that the player will show it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, is_late
from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import is_set, take_next
from plyground.core.kernel_random import below, draw, fraction, mix
from plyground.games.g2048.ntuple.coherence import Coherence, learn_from
from plyground.games.g2048.ntuple.network import NetworkValue, prefetch_all
from plyground.games.g2048.rules.kernel_rules import (
    DIRECTIONS,
    ILLEGAL,
    Board,
    Ranks,
    Rules,
    reaches_target,
    spawn,
    top_rank,
)
from plyground.games.g2048.search.downgrading import downgrade

PATH_LENGTH = 2**16  # A longer stretch is learned in pieces.
MAX_MOVES = 2**20  # Of a game with its restarts, so that it lasts about a second at most.
_SHORTEST_STRETCH = 10
_ALWAYS_DOUBLED_RANKS = 4
_BOARD_SLOT = DIRECTIONS
_LATE_SLOT = _BOARD_SLOT + 1
_PATH_SLOT = _LATE_SLOT + 1
SLOTS = _PATH_SLOT + PATH_LENGTH

# Scores and tiles are those of each game's first stretch. Moves count its restarts too.
TALLY = np.dtype(
    [("games", np.int64), ("score", np.int64), ("moves", np.int64), ("top_ranks", np.int64, 64)]
)


class Learner(NamedTuple):
    """What one thread needs to train."""

    network: NetworkValue
    coherence: Coherence
    trace: float
    restart: float
    late: float
    ceiling: int
    seed: np.uint64
    tally: NDArray[Any]
    empty_board: Ranks
    path: NDArray[np.uint64]
    rewards: NDArray[np.int64]
    stream: NDArray[np.uint64]
    options: NDArray[np.int64]  # A row for each direction: its afterstate and its reward.


def workspace(cells: int) -> tuple[NDArray[Any], ...]:
    """The arrays of a `Learner`, from `tally` on."""
    return (
        np.zeros(1, TALLY),
        np.zeros(cells, np.uint8),
        np.zeros(PATH_LENGTH, np.uint64),
        np.zeros(PATH_LENGTH, np.int64),
        np.zeros(1, np.uint64),
        np.zeros((DIRECTIONS, 2), np.int64),
    )


@kernel
def train_games(
    rules: Rules,
    learner: Learner,
    next_game: NDArray[np.int64],
    last_game: int,
    stop: NDArray[np.uint8],
    timeout: Deadline,
) -> None:
    """Play and learn whole games, taking their numbers from a counter that threads share."""
    while not (is_set(stop) or is_late(timeout)):
        game = take_next(next_game)
        if game >= last_game:
            break
        learner.stream[0] = game_seed(learner.seed, game)
        _train_game(rules, learner)


@inlined
def game_seed(run_seed: np.uint64, game: int) -> np.uint64:
    return mix(run_seed ^ mix(np.uint64(game)))


@inlined
def _train_game(rules: Rules, learner: Learner) -> None:
    """A new game, its restarts, and perhaps a late start with restarts of its own."""
    after = _spawn(rules, learner, rules.load(learner.empty_board, _BOARD_SLOT))
    tally, moves, top, restarted = learner.tally[0], 0, 0, False
    late_start, late_start_due = after, False
    while moves < MAX_MOVES:
        length, stretch_top = _play_stretch(rules, learner, after)
        _learn_stretch(rules, learner, length)
        moves += length
        if not restarted:
            top = max(top, stretch_top)
            for step in range(length):
                tally.score += learner.rewards[step]
            if length >= _SHORTEST_STRETCH:
                late_start_due = fraction(draw(learner.stream, 0)) < learner.late
                late_start = _doubled(rules, learner, _before_largest_merge(learner, length))
        if length == PATH_LENGTH:
            after = learner.path[length - 1]
        elif length >= _SHORTEST_STRETCH and fraction(draw(learner.stream, 0)) < learner.restart:
            after, restarted = learner.path[length // 2], True
        elif late_start_due:
            after, restarted, late_start_due = late_start, True, False
        else:
            break
    tally.games += 1
    tally.moves += moves
    tally.top_ranks[top] += 1


@inlined
def _before_largest_merge(learner: Learner, length: int) -> Board:
    """An afterstate on the way to the stretch's largest merge, and most often close to it.

    Doubled, it shows the player how its next tile is made. Without that, the player can settle on
    an order of tiles from which that tile cannot be made, and never find out.
    """
    merge = 0
    for step in range(length):
        if (
            learner.rewards[step] >= learner.rewards[merge]
            and not learner.rewards[step] >> learner.ceiling
        ):
            merge = step
    moves_back = int((merge + 1) ** fraction(draw(learner.stream, 0)))
    return np.uint64(learner.path[max(merge - moves_back, 0)])


@inlined
def _doubled(rules: Rules, learner: Learner, after: Board) -> Board:
    """A later position than the player can yet reach: this one, with its larger tiles doubled."""
    top = top_rank(rules, after)
    lowest = 1 + below(draw(learner.stream, 0), max(top + 1 - _ALWAYS_DOUBLED_RANKS, 1))
    room = top + 1 < learner.ceiling and 2 << top < rules.target
    for cell in range(rules.cells):
        rank = rules.rank_at(after, cell)
        after = rules.with_rank(after, cell, rank + (room and rank >= lowest), _LATE_SLOT)
    return after


@inlined
def _spawn(rules: Rules, learner: Learner, after: Board) -> Board:
    return spawn(rules, after, draw(learner.stream, 0), _BOARD_SLOT)[0]


@inlined
def _play_stretch(rules: Rules, learner: Learner, after: Board) -> tuple[int, int]:
    """Play on from an afterstate, filling the path. Returns its length and the top rank made."""
    length, top, won = 0, 0, False
    while length < PATH_LENGTH and not won:
        choice, reward = _greedy_move(rules, learner, _spawn(rules, learner, after))
        if reward == ILLEGAL:
            break
        after = rules.keep(choice, _PATH_SLOT + length)
        won = reaches_target(rules, after, reward)
        if reward >> learner.ceiling:
            top = max(top, top_rank(rules, after))
            after = downgrade(rules, after, learner.ceiling, _PATH_SLOT + length)
        learner.path[length], learner.rewards[length] = after, reward
        length += 1
    return length, max(top, top_rank(rules, after))


@inlined
def _greedy_move(rules: Rules, learner: Learner, board: Board) -> tuple[Board, int]:
    """The best afterstate and its reward, which is `ILLEGAL` if there is no move."""
    network, options = learner.network, learner.options
    for direction in range(DIRECTIONS):
        after, reward = rules.slide(board, direction, direction)
        options[direction, 0], options[direction, 1] = after, reward
        if reward != ILLEGAL:
            network.prepare(rules, after, direction)
    best, choice = -np.inf, 0
    for direction in range(DIRECTIONS):
        if options[direction, 1] != ILLEGAL:
            worth = options[direction, 1] + network.worth(direction)
            if worth > best:
                best, choice = worth, direction
    return np.uint64(options[choice, 0]), options[choice, 1]


@inlined
def _learn_stretch(rules: Rules, learner: Learner, length: int) -> None:
    """Update the path's afterstates toward their lambda-returns."""
    network, target = learner.network, 0.0
    for step in range(length, -1, -1):
        if step > 0:  # Fetch the next one's weights while this one is updated.
            network.prepare(rules, learner.path[step - 1], (step - 1) & 1)
            prefetch_all(learner.coherence.sums, network.indexes[(step - 1) & 1])
        if step == length:
            continue
        if step == PATH_LENGTH - 1:  # The game goes on, so the last afterstate is not worthless.
            target = network.worth(step & 1)
        worth = learn_from(learner.coherence, network, step & 1, target, draw(learner.stream, 0))
        target = learner.rewards[step] + learner.trace * target + (1 - learner.trace) * worth

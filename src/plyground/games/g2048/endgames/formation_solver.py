"""Solving a formation exactly, from the fullest layer back to the empty one, on every core.

Each layer takes two passes. An afterstate's chance is the mean over new tiles, which lead to the
two layers above. A board's chance is that of its best move, which stays in its own layer. Only
these four layers are held as floats, so rounding to 16 bits never builds up.
"""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.errors import Interrupted
from plyground.core.intrinsics import is_set, take_next
from plyground.core.threads import StopFlag, worker_count
from plyground.games.g2048.endgames.formations import (
    CERTAIN,
    UNKNOWN,
    Formation,
    Numbering,
    locate,
    outcome,
    place_of,
    pose_of,
    walled,
)
from plyground.games.g2048.rules.bitboard import BitboardRules
from plyground.games.g2048.rules.game import Game2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, Board

_ROWS_A_TASK = 16
_SECONDS_BETWEEN_REPORTS = 5
Chances = NDArray[np.float32]


class _Layers(NamedTuple):
    afterstates: Chances
    boards: Chances
    boards_with_two: Chances
    boards_with_four: Chances


def solve_formation(
    formation: Formation, game: Game2048, stop: StopFlag, jobs: int | None = None
) -> NDArray[np.uint16]:
    """The chances of the stored layers, under the game's odds of a 4. Raises `Interrupted`."""
    numbering, rules, workers = formation.numbering, game.bitboard_rules(), worker_count(jobs)
    starts, sizes = numbering.starts, np.diff(numbering.starts)
    chances = np.empty(formation.stored_entries, np.uint16)
    layers = _Layers(*np.zeros((len(_Layers._fields), sizes.max()), np.float32))
    reported = time.monotonic()
    with ThreadPoolExecutor(workers) as pool:
        for layer in reversed(range(len(sizes))):
            for moving in (False, True):
                work = rules, numbering, layers, layer, moving, np.zeros(1, np.int64), stop.array
                for task in [pool.submit(_fill, *work) for _ in range(workers)]:
                    task.result()
            if stop:
                raise Interrupted(None)
            if layer < formation.stored_layers:
                found = layers.afterstates[: sizes[layer]]
                chances[starts[layer] : starts[layer + 1]] = np.rint(found * CERTAIN)
            afterstates, boards, with_two, with_four = layers
            layers = _Layers(afterstates, with_four, boards, with_two)
            if time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
                reported, done = time.monotonic(), 1 - starts[layer] / starts[-1]
                logging.getLogger(__name__).info("%3.0f%% of %s", 100 * done, formation)
    return chances


@kernel
def _fill(
    rules: BitboardRules,
    numbering: Numbering,
    layers: _Layers,
    layer: int,
    moving: bool,
    next_task: NDArray[np.int64],
    stop: NDArray[np.uint8],
) -> None:
    """One pass over a layer. Threads share out its rows: the patterns with one low half."""
    low, high = numbering.low, numbering.high
    rows = low.starts[layer] + low.counts[layer]
    while not is_set(stop):
        first = take_next(next_task) * _ROWS_A_TASK
        if first >= rows:
            return
        for row in range(first, min(first + _ROWS_A_TASK, rows)):
            low_half = np.uint64(low.patterns[row])
            high_layer = layer - locate(numbering, low_half)[0]
            for column in range(high.counts[high_layer]):
                high_half = np.uint64(high.patterns[high.starts[high_layer] + column])
                pattern = high_half << np.uint64(numbering.low_bits) | low_half
                _fill_poses(rules, numbering, layers, pattern, moving)


@inlined
def _fill_poses(
    rules: BitboardRules, numbering: Numbering, layers: _Layers, pattern: np.uint64, moving: bool
) -> None:
    for pose in range(len(numbering.poses)):
        board = walled(numbering, pose, pattern)
        number = place_of(numbering, pose, board)[1]
        if moving:
            layers.boards[number] = _best_move(rules, numbering, layers, board)
        else:
            layers.afterstates[number] = _mean_of_tiles(rules, numbering, layers, pose, board)


@inlined
def _mean_of_tiles(
    rules: BitboardRules, numbering: Numbering, layers: _Layers, pose: int, after: Board
) -> float:
    empty, cell, total = rules.empty_count(after), -1, 0.0
    for _ in range(empty):
        cell = rules.next_empty(after, cell + 1)
        two = place_of(numbering, pose, rules.with_rank(after, cell, 1, 0))[1]
        four = place_of(numbering, pose, rules.with_rank(after, cell, 2, 0))[1]
        total += (1 - rules.four) * layers.boards_with_two[two]
        total += rules.four * layers.boards_with_four[four]
    return total / max(empty, 1)


@inlined
def _best_move(rules: BitboardRules, numbering: Numbering, layers: _Layers, board: Board) -> float:
    best = 0.0
    for direction in range(DIRECTIONS):
        after = rules.slide(board, direction, 0)[0]
        settled = outcome(numbering, board, after)
        if settled == CERTAIN:
            return 1.0
        if settled == UNKNOWN:
            number = place_of(numbering, pose_of(numbering, after), after)[1]
            best = max(best, layers.afterstates[number])
    return best

"""Solving 2048 on boards of up to nine cells.

A move keeps the sum of the tiles and a new tile adds 2 or 4. So afterstates fall into layers by
that sum, and a layer leads only to the next two. A pass forward finds every afterstate that can
arise, and a pass backward gives each its worth.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.errors import Interrupted, PositionError
from plyground.core.kernel_random import mix
from plyground.core.threads import StopFlag
from plyground.games.g2048.exact import frame
from plyground.games.g2048.exact.solved import Layer, SolutionTable
from plyground.games.g2048.exact.strip import BITS, WALL
from plyground.games.g2048.rules.game import Game2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL

MAX_AFTERSTATES = 100_000_000  # At 24 bytes each while solving. A new 3x3 game has 31 million.
_SLOW_AFTERSTATES = 1_000_000
_SLOT = np.dtype([("frame", np.int64), ("worth", np.float64)])
Frames = NDArray[np.int64]


class _Rules(NamedTuple):
    rows: frame.Rows
    four: float
    target_rank: int


def solve_from(
    game: Game2048, afterstates: Iterable[int], known: SolutionTable, stop: StopFlag
) -> SolutionTable:
    """The worths of these canonical frames and of all that follows them, less what is `known`.

    Raises `Interrupted` if `stop` is set, and `PositionError` if they are too many.
    """
    target_rank = game.target.bit_length() - 1 if game.target else WALL
    rules = _Rules(frame.rows(max(game.shape) > frame.SIDE), float(game.four), target_rank)
    layers = _reachable(game, rules, afterstates, known, stop)
    starts = np.cumsum([0, *map(len, layers.values())], dtype=np.int64)
    frames = np.concatenate([np.zeros(0, np.int64), *layers.values()])
    table = SolutionTable(np.array(list(layers), np.int64), starts, frames, np.zeros(len(frames)))
    layers.clear()
    hashed: dict[int, NDArray[np.void]] = {}
    for total in reversed(table.sums.tolist()):
        _check(stop)
        hashed = {
            ahead: hashed[ahead]
            if ahead in hashed
            else _hashed(table.layer(ahead), known.layer(ahead))
            for ahead in (total + 2, total + 4)
        }
        _expect(rules, table.layer(total), hashed[total + 2], hashed[total + 4])
    return table


def _reachable(
    game: Game2048, rules: _Rules, afterstates: Iterable[int], known: SolutionTable, stop: StopFlag
) -> dict[int, Frames]:
    """The layers, by rising sum."""
    waiting: dict[int, list[Frames]] = defaultdict(list)
    for after in afterstates:
        waiting[frame.tile_sum(after)].append(np.array([after], np.int64))
    layers, count = {}, 0
    while waiting:
        _check(stop)
        total = min(waiting)
        # Sorting is several times quicker than np.unique.
        frames = np.sort(np.concatenate(waiting.pop(total)))
        frames = frames[np.diff(frames, prepend=-1) > 0]
        frames = np.setdiff1d(frames, known.layer(total).frames, assume_unique=True)
        if not len(frames):
            continue
        if count < _SLOW_AFTERSTATES <= count + len(frames):
            logging.getLogger(__name__).info("Solving %s. This can take a minute.", game)
        layers[total], count = frames, count + len(frames)
        if count > MAX_AFTERSTATES:
            raise PositionError(
                f"More than {MAX_AFTERSTATES:,} boards can follow, which is too many to solve."
            )
        for rank, chance in ((1, 1 - rules.four), (2, rules.four)):
            if chance:
                following = np.empty(len(frames) * frame.CELLS * DIRECTIONS, np.int64)
                waiting[total + 2 * rank].append(
                    following[: _follow(rules, frames, rank, following)]
                )
    return layers


def _check(stop: StopFlag) -> None:
    if stop:
        raise Interrupted(None)


def _hashed(*parts: Layer) -> NDArray[np.void]:
    """A hash table that is at most half full. No frame is 0, which marks a free slot."""
    slots = np.zeros(2 << sum(len(part.frames) for part in parts).bit_length(), _SLOT)
    for part in parts:
        _insert(slots, part)
    return slots


@inlined
def _place(slots: NDArray[np.void], key: int) -> np.uint64:
    """Where a frame is, or else where it belongs."""
    last = np.uint64(len(slots) - 1)
    place = mix(np.uint64(key)) & last
    while slots[place]["frame"] != key and slots[place]["frame"] != 0:
        place = place + np.uint64(1) & last
    return place


@kernel
def _insert(slots: NDArray[np.void], layer: Layer) -> None:
    for number in range(len(layer.frames)):
        slot = slots[_place(slots, layer.frames[number])]
        slot["frame"], slot["worth"] = layer.frames[number], layer.worths[number]


@inlined
def _won(rules: _Rules, after: int) -> bool:
    won = False
    for cell in range(frame.CELLS):
        won |= rules.target_rank <= frame.rank_at(after, cell) < WALL
    return won


@kernel
def _follow(rules: _Rules, frames: Frames, rank: int, following: Frames) -> int:
    """Write each afterstate that follows a new tile of this rank, and return their number."""
    count = 0
    for number in range(len(frames)):
        after = frames[number]
        for cell in range(0 if _won(rules, after) else frame.CELLS):
            if frame.rank_at(after, cell) == 0:
                for turn in range(DIRECTIONS):
                    following[count], points = frame.slide(
                        rules.rows, after | rank << BITS * cell, turn
                    )
                    count += points != ILLEGAL
    return count


@kernel
def _expect(rules: _Rules, layer: Layer, twos: NDArray[np.void], fours: NDArray[np.void]) -> None:
    """Fill in a layer's worths from those of the layers after a 2 and after a 4."""
    for number in range(len(layer.frames)):
        after, total, empty = layer.frames[number], 0.0, 0
        if _won(rules, after):
            continue
        for cell in range(frame.CELLS):
            if frame.rank_at(after, cell) == 0:
                empty += 1
                total += (1 - rules.four) * _best(rules, after | 1 << BITS * cell, twos)
                total += rules.four * _best(rules, after | 2 << BITS * cell, fours)
        layer.worths[number] = total / empty


@inlined
def _best(rules: _Rules, board: int, slots: NDArray[np.void]) -> float:
    best = 0.0
    for turn in range(DIRECTIONS):
        after, points = frame.slide(rules.rows, board, turn)
        if points != ILLEGAL:
            best = max(best, points + slots[_place(slots, after)]["worth"])
    return best

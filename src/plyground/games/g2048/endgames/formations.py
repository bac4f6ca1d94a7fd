"""Endgame tables for 4x4: with large tiles held still, the chance of building the next one.

A formation holds the first cells of the board, in reading order. This one holds six:

    # # # #     The goal is a `tile` in the cell marked *, beside the smallest held tile, built
    # # * .     from smaller tiles without moving a held one. Held tiles are only walls, whatever
    . . . .     their values, so one table serves every scale. A board is turned and mirrored to
    . . . .     fit, so it serves every symmetry too.

A formation may have more *poses*: other places to which its tiles may slide, each with its own
goal. A table sees a board with stand-ins for the held tiles, which tell it the pose.

A *pattern* is what the free cells hold: the bitboard without its held cells. A table has an entry
for each pattern in each pose, taken as an afterstate. Entries are in *layers* by the sum of their
tiles, since a move keeps that sum and a new tile raises it. Within a layer a pattern is numbered by
its halves.
"""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.games.g2048.rules.bitboard import CELLS
from plyground.games.g2048.rules.kernel_rules import Board

CERTAIN = 2**16 - 1  # A stored chance of 1.
UNKNOWN = -1
NO_POSE = -1
_SPARE_LAYERS = 16  # Kept past the tile's own sum. Play beyond them is hopeless or far astray.
_NUMBER_BITS = 20
# `mask` covers the held cells and `walls` has their stand-ins. The rest are four times a cell.
_POSE = np.dtype([(name, np.uint64) for name in ("mask", "walls", "hole", "last", "goal")])
_NUMBER_MASK = 2**_NUMBER_BITS - 1


class Pose(NamedTuple):
    """A place for the held tiles: all but one of the board's first cells, which is its hole."""

    cells: tuple[int, ...]  # Of each held tile. The smallest is last.
    goal: int


class Half(NamedTuple):
    """The ways to fill some cells, by layer. Layer k has the sum of tiles 2k."""

    patterns: NDArray[np.uint32]
    starts: NDArray[np.int64]  # Of each layer in `patterns`.
    counts: NDArray[np.int64]
    places: NDArray[np.int32]  # By pattern: its layer, above its number in that layer.


class Numbering(NamedTuple):
    """A formation as kernels see it."""

    held: int
    rank: int
    poses: NDArray[Any]
    low_bits: int
    low: Half
    high: Half
    blocks: NDArray[np.int64]  # Where patterns start in a layer, by the layer of their low half.
    starts: NDArray[np.int64]  # The first entry of each layer.


class EndgameTable(NamedTuple):
    """`chances` has the entries that `kept` lists in rising order, or else the first layers'."""

    numbering: Numbering
    chances: NDArray[np.uint16]
    kept: NDArray[np.uint32]


@dataclass(frozen=True)
class Formation:
    held: int
    tile: int
    slid: tuple[Pose, ...] = ()

    @property
    def poses(self) -> tuple[Pose, ...]:
        return Pose(tuple(range(self.held)), self.held), *self.slid

    def __str__(self) -> str:
        return f"hold{self.held}-make{self.tile}"

    @property
    def numbering(self) -> Numbering:
        return _numbering(self.poses, self.tile.bit_length() - 1)

    @property
    def stored_layers(self) -> int:
        return min(self.tile // 2 + _SPARE_LAYERS, len(self.numbering.starts) - 1)

    @property
    def stored_entries(self) -> int:
        return int(self.numbering.starts[self.stored_layers])

    def table(
        self, chances: NDArray[np.uint16], kept: NDArray[np.uint32] | None = None
    ) -> EndgameTable:
        """Raises `ValueError` if the arrays do not fit."""
        count = self.stored_entries if kept is None else len(kept)
        if chances.dtype != np.uint16 or chances.shape != (count,):
            raise ValueError("the chances do not fit the formation")
        return EndgameTable(
            self.numbering, chances, np.zeros(0, np.uint32) if kept is None else kept
        )


@functools.cache
def _numbering(poses: tuple[Pose, ...], rank: int) -> Numbering:
    held = len(poses[0].cells)
    free = CELLS - held
    layers = free * 2 ** (rank - 2) + 3  # The last two are empty, as new tiles would lead there.
    low, high = _half(free // 2, rank, layers), _half(free - free // 2, rank, layers)
    high_layer = np.arange(layers)[:, None] - np.arange(layers)
    sizes = np.where(high_layer >= 0, low.counts * high.counts[high_layer], 0)
    starts = np.concatenate([[0], len(poses) * sizes.sum(axis=1).cumsum()])
    packed, blocks = np.array([*map(_packed, poses)], _POSE), sizes.cumsum(axis=1) - sizes
    return Numbering(held, rank, packed, 4 * (free // 2), low, high, blocks, starts)


def _packed(pose: Pose) -> tuple[int, ...]:
    (hole,) = set(range(len(pose.cells) + 1)) - set(pose.cells)
    mask = sum(15 << 4 * cell for cell in pose.cells)
    walls = sum(15 - number << 4 * cell for number, cell in enumerate(pose.cells))
    return mask, walls, 4 * hole, 4 * pose.cells[-1], 4 * pose.goal


def _half(cells: int, rank: int, layers: int) -> Half:
    ranks = np.indices((rank,) * cells).reshape(cells, -1)[::-1].T
    layer = (1 << ranks >> 1).sum(axis=1)
    order = np.argsort(layer, kind="stable")
    patterns, layer = (ranks @ 16 ** np.arange(cells))[order], layer[order]
    counts = np.bincount(layer, minlength=layers)
    starts = counts.cumsum() - counts
    places = np.zeros(16**cells, np.int32)
    places[patterns] = layer << _NUMBER_BITS | np.arange(len(layer)) - starts[layer]
    return Half(patterns.astype(np.uint32), starts, counts, places)


@inlined
def locate(numbering: Numbering, pattern: np.uint64) -> tuple[int, int]:
    """A pattern's layer, and its number there. Its tiles must be below the formation's."""
    bits = np.uint64(numbering.low_bits)
    low = numbering.low.places[pattern & ~(~np.uint64(0) << bits)]
    high = numbering.high.places[pattern >> bits]
    low_layer, high_layer = np.uint64(low >> _NUMBER_BITS), np.uint64(high >> _NUMBER_BITS)
    within = (low & _NUMBER_MASK) * numbering.high.counts[high_layer] + (high & _NUMBER_MASK)
    layer = low_layer + high_layer
    return int(np.int64(layer)), int(numbering.blocks[layer, low_layer] + within)


@inlined
def pattern_of(numbering: Numbering, pose: int, board: Board) -> np.uint64:
    rest = board >> np.uint64(4 * numbering.held) & ~np.uint64(15)
    return np.uint64(rest | board >> numbering.poses[pose]["hole"] & np.uint64(15))


@inlined
def walled(numbering: Numbering, pose: int, pattern: np.uint64) -> Board:
    """A board with this pattern, and stand-ins that never merge in its held cells."""
    place, rest = numbering.poses[pose], (pattern & ~np.uint64(15)) << np.uint64(4 * numbering.held)
    return np.uint64(rest | (pattern & np.uint64(15)) << place["hole"] | place["walls"])


@inlined
def pose_of(numbering: Numbering, board: Board) -> int:
    """Of a board with stand-ins, as all below take. `NO_POSE` if they have left the formation."""
    for pose in range(len(numbering.poses)):
        if board & numbering.poses[pose]["mask"] == numbering.poses[pose]["walls"]:
            return pose
    return NO_POSE


@inlined
def place_of(numbering: Numbering, pose: int, board: Board) -> tuple[int, int]:
    """The layer of a board's entry, and its number there."""
    layer, number = locate(numbering, pattern_of(numbering, pose, board))
    return layer, number * len(numbering.poses) + pose


@inlined
def entry_of(numbering: Numbering, after: Board) -> int:
    layer, number = place_of(numbering, pose_of(numbering, after), after)
    return int(numbering.starts[layer] + number)


@inlined
def outcome(numbering: Numbering, board: Board, after: Board) -> int:
    """`CERTAIN` if a move reaches the goal, 0 if it gives it up, and `UNKNOWN` if play goes on."""
    pose = pose_of(numbering, after)
    if pose == NO_POSE or board == after:
        return 0
    ones = np.uint64(0x1111_1111_1111_1111)
    others = after ^ ones * np.uint64(numbering.rank)
    others |= others >> np.uint64(2)
    made = ~(others | others >> np.uint64(1)) & ones
    return (
        CERTAIN if made >> numbering.poses[pose]["goal"] & np.uint64(1) else 0 if made else UNKNOWN
    )


@inlined
def chance_of_move(table: EndgameTable, board: Board, after: Board) -> int:
    """In parts of `CERTAIN`, or `UNKNOWN` if the table lacks it."""
    numbering = table.numbering
    settled = outcome(numbering, board, after)
    if settled != UNKNOWN:
        return settled
    entry = entry_of(numbering, after)
    if len(table.kept):
        entry = _find(table.kept, entry)
    return int(table.chances[entry]) if entry < len(table.chances) else UNKNOWN


@inlined
def _find(rising: NDArray[np.uint32], wanted: int) -> int:
    """Its place, or the length of the array if it is not there."""
    low, high = 0, len(rising)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if rising[middle] < wanted else (low, middle)
    return low if low < len(rising) and rising[low] == wanted else len(rising)

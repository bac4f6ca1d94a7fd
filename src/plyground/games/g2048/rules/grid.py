"""A board of any size and any tiles, one byte a cell."""

from typing import NamedTuple

import numpy as np

from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.kernel_random import mix
from plyground.games.g2048.rules.kernel_rules import (
    DOWN,
    ILLEGAL,
    RIGHT,
    UP,
    Board,
    Ranks,
    top_rank,
)


@inlined
def _lines(rows: int, columns: int, direction: int) -> tuple[int, int, int, int, int]:
    """How many lines slide, their length, the first one's cell at the wall, and two strides:
    from line to line, and along a line away from the wall."""
    if direction == UP:
        return columns, rows, 0, 1, columns
    if direction == DOWN:
        return columns, rows, (rows - 1) * columns, 1, -columns
    if direction == RIGHT:
        return rows, columns, columns - 1, columns, -1
    return rows, columns, 0, columns, 1


@kernel
def slide_ranks(before: Ranks, after: Ranks, rows: int, columns: int, direction: int) -> int:
    """Write the afterstate into `after`, and return the points scored or `ILLEGAL`."""
    count, length, corner, across, along = _lines(rows, columns, direction)
    points, moved = 0, False
    for cell in range(rows * columns):
        after[np.uint64(cell)] = 0
    for line in range(count):
        wall = corner + line * across
        free, mergeable = wall, 0
        for place in range(length):
            cell = wall + place * along
            rank = int(np.int64(before[np.uint64(cell)]))
            if rank == 0:
                continue
            if rank == mergeable:
                after[np.uint64(free - along)] = rank + 1
                points += 2 << rank
                mergeable, moved = 0, True
            else:
                after[np.uint64(free)] = mergeable = rank
                moved |= free != cell
                free += along
    return points if moved else ILLEGAL


@with_methods
class GridRules(NamedTuple):
    """See `Rules`. `slots` is scratch space, so each thread needs its own rules."""

    cells: int
    four: float
    target: int
    rows: int
    columns: int
    slots: Ranks

    def load(self, ranks: Ranks, slot: int) -> Board:
        board = self.slots[slot]
        for cell in range(self.cells):
            board[np.uint64(cell)] = ranks[np.uint64(cell)]
        return np.uint64(slot)

    def rank_at(self, board: Board, cell: int) -> int:
        return int(np.int64(self.slots[board, np.uint64(cell)]))

    def with_rank(self, board: Board, cell: int, rank: int, slot: int) -> Board:
        changed = self.keep(board, slot)
        self.slots[changed, np.uint64(cell)] = rank
        return changed

    def keep(self, board: Board, slot: int) -> Board:
        return board if board == np.uint64(slot) else self.load(self.slots[board], slot)

    def slide(self, board: Board, direction: int, slot: int) -> tuple[Board, int]:
        before, after = self.slots[board], self.slots[slot]
        return np.uint64(slot), slide_ranks(before, after, self.rows, self.columns, direction)

    def empty_count(self, board: Board) -> int:
        count = 0
        for cell in range(self.cells):
            count += self.rank_at(board, cell) == 0
        return count

    def next_empty(self, board: Board, cell: int) -> int:
        while self.rank_at(board, cell):
            cell += 1
        return cell

    def nth_empty(self, board: Board, count: int) -> int:
        cell = -1
        while count >= 0:
            cell += 1
            count -= self.rank_at(board, cell) == 0
        return cell

    def key(self, board: Board) -> np.uint64:
        key = np.uint64(0)
        for first in range(0, self.cells, 8):
            for cell in range(first, min(first + 8, self.cells)):
                key ^= np.uint64(self.rank_at(board, cell)) << np.uint64(8 * (cell - first))
            key = mix(key + np.uint64(1))
        return key

    def reaches(self, board: Board, rank: int) -> bool:
        return top_rank(self, board) >= rank

    def ceiling_tiles(self, board: Board) -> int:
        return 0

"""A 2x4 board in a frame's 54 bits: a row in cells 0 to 3, another in 4 to 7, and a wall."""

from plyground.core.compiling import inlined

LENGTH, BITS = 4, 6
WALL = (1 << BITS) - 1
LAST_WALL = WALL << 2 * LENGTH * BITS
_ROW = (1 << LENGTH * BITS) - 1
_COLUMN = WALL | WALL << LENGTH * BITS


@inlined
def slid_strip(strip: int, turn: int) -> tuple[int, int]:
    """One of the four moves: the afterstate and the points."""
    lines, length, across, along = (LENGTH, 2, 1, LENGTH) if turn & 2 else (2, LENGTH, LENGTH, 1)
    after, points, step = LAST_WALL, 0, -along if turn & 1 else along
    for line in range(lines):
        wall = line * across + (turn & 1) * (length - 1) * along
        free, mergeable = wall, 0
        for place in range(length):
            rank = strip >> BITS * (wall + place * step) & WALL
            if rank and rank == mergeable:
                after, points, mergeable = (
                    after + (1 << BITS * (free - step)),
                    points + (2 << rank),
                    0,
                )
            elif rank:
                after, free, mergeable = after | rank << BITS * free, free + step, rank
    return after, points


@inlined
def least_image(strip: int) -> int:
    mirrored = LAST_WALL
    for column in range(LENGTH):
        mirrored |= (strip >> BITS * column & _COLUMN) << BITS * (LENGTH - 1 - column)
    return min(strip, mirrored, _flipped(strip), _flipped(mirrored))


@inlined
def _flipped(strip: int) -> int:
    return LAST_WALL | (strip & _ROW) << LENGTH * BITS | strip >> LENGTH * BITS & _ROW

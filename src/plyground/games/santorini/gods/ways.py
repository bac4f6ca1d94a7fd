"""The ways in which a person can make one turn, cell by cell.

A way is written with > before a step and ^ before a build, and X after a dome. A cell with no mark
picks a worker. So Demeter's B3>B4^A3^A4 also has the way B3>B4^A4^A3, and one of Hermes's is
B3>B5+D3>E1^A5.
"""

import functools
import itertools
import re
from collections.abc import Iterator

from plyground.games.santorini.board import CELL_NAMES, DISTANCES, WINS, cells_of, height
from plyground.games.santorini.gods import turns
from plyground.games.santorini.gods.board import GodsBoard
from plyground.games.santorini.gods.powers import ARTEMIS, HERMES, level_region, mortal_steps

PRESS = re.compile(r"([>^]?)([A-E][1-5])(X?)")


def ways_of(board: GodsBoard, turn: int) -> list[str]:
    """Of a legal turn that moves or builds. The first is the plainest."""
    kind, origin, target, build, extra, further = turns.unpack_turn(turn)
    worker, step, other = (CELL_NAMES[cell] for cell in (origin, target, extra))
    last = "#" if build == WINS else f"^{CELL_NAMES[build]}"
    if kind == turns.STAY:
        return [last]
    if kind == turns.BOTH_MOVE:
        return [walk + last for walk in _walks(board, {target, further})]
    if kind == turns.TWO_BUILDS:
        return [f"{worker}>{step}^{other}{last}", f"{worker}>{step}{last}^{other}"]
    if kind == turns.BUILD_FIRST:
        either = extra != build and DISTANCES[origin, build] == DISTANCES[target, extra] == 1
        ways = [f"{worker}^{other}>{step}{last}", f"{worker}{last}>{step}^{other}"]
        return ways if either else ways[:1]
    ending = {turns.DOME: f"{last}X", turns.TWO_BLOCKS: last * 2}.get(kind, last)
    ways = [f"{worker}>{step}{ending}"]
    if board.own_god == ARTEMIS:
        for halfway in cells_of(mortal_steps(board, origin)[0]):
            if mortal_steps(board, halfway)[build == WINS] >> target & 1:
                ways.append(f"{worker}>{CELL_NAMES[halfway]}>{step}{last}")
    if board.own_god == HERMES and height(board, origin) == height(board, target):
        (partner,) = cells_of(board.own & ~(1 << origin))
        if _regions(board)[origin] >> partner & 1:
            ways.append(f"{CELL_NAMES[partner]}>{step}+{worker}>{CELL_NAMES[partner]}{last}")
    return ways


@functools.lru_cache(1)
def _regions(board: GodsBoard) -> dict[int, int]:
    return {cell: level_region(board, cell) for cell in cells_of(board.own)}


def _walks(board: GodsBoard, ends: set[int]) -> Iterator[str]:
    """Either of Hermes's workers may go first, to either end that it can reach."""
    regions = _regions(board)
    for workers, targets in itertools.product(
        *map(itertools.permutations, (regions, sorted(ends)))
    ):
        walks = list(zip(workers, targets, strict=True))
        if all(regions[worker] >> target & 1 for worker, target in walks):
            yield "+".join(f"{CELL_NAMES[start]}>{CELL_NAMES[end]}" for start, end in walks)

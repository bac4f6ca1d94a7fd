"""The exact value of every position of a graph, with or without chance and repetition.

A value is the expected end for the first player: 1, 0 or -1, or the final score of a game for one.
Positions that can lead back to each other form a group. Groups are solved from the ends backwards,
each by value iteration. Play that never leaves its group is a draw, or keeps the group's least
score.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.errors import Interrupted
from plyground.core.intrinsics import is_set
from plyground.core.threads import StopFlag
from plyground.search.expansion import CHANCE
from plyground.search.position_graph import PositionGraph, TooLargeError

MAX_SWEEPS = 1_000_000  # Over one group.
_SETTLED, _EQUAL = 1e-14, 1e-10  # Differences, as shares of the largest worth.
_NEVER = 2**30
_REPORTS = 50


class Values(NamedTuple):
    """`plies` is how soon the side that gains can reach its value, with luck, against the longest
    defence. Following it keeps a winner from going round in circles. Values within `tolerance` of
    each other are equal."""

    values: NDArray[np.float64]
    plies: NDArray[np.int32]
    tolerance: float


def solve_graph(graph: PositionGraph, stop: StopFlag, report: Callable[[float], None]) -> Values:
    """`report` is told the share that is done. Raises `TooLargeError` if values do not settle."""
    count, scale = len(graph.movers), max(1.0, float(np.abs(graph.worths).max()))
    solved = Values(np.zeros(count), np.zeros(count, np.int32), _EQUAL * scale)
    groups = _groups(graph)
    # Within a group, the positions that were met last lie nearest to its exits.
    order = (count - 1 - np.argsort(groups[::-1], kind="stable")).astype(np.int32)
    sizes = np.bincount(groups)
    bounds = np.column_stack([np.cumsum(sizes) - sizes, np.cumsum(sizes)])
    for part in np.array_split(bounds, min(_REPORTS, len(bounds))):
        settled = _solve_groups(graph, order, np.ascontiguousarray(part), solved, stop.array)
        if stop:
            raise Interrupted(None)
        if not settled:
            raise TooLargeError(
                f"This game repeats too long to solve: its values still change after "
                f"{MAX_SWEEPS:,} passes."
            )
        report(part[-1, 1] / count)
    return solved


def _groups(graph: PositionGraph) -> NDArray[np.int32]:
    """Each position's group. SciPy numbers a group after all that it leads to."""
    from scipy.sparse import csgraph, csr_array

    count, by_place = len(graph.movers), np.argsort(graph.firsts, kind="stable")
    parents = np.repeat(by_place.astype(np.int32), graph.counts[by_place])
    steps = csr_array((np.ones(len(parents), np.bool_), (parents, graph.children)), (count, count))
    found: Any = csgraph.connected_components(steps, connection="strong")  # type: ignore[arg-type]
    return np.asarray(found[1], np.int32)


@kernel
def _solve_groups(
    graph: PositionGraph,
    order: NDArray[np.int32],
    bounds: NDArray[np.int64],
    solved: Values,
    stop: NDArray[np.uint8],
) -> bool:
    for group in range(len(bounds)):
        members = order[bounds[group, 0] : bounds[group, 1]]
        idle = np.inf
        for position in members:
            idle = min(idle, graph.worths[position])
        for position in members:
            solved.values[position] = idle
        sweeps = 0
        while not (_sweep(graph, members, solved) and _ground(graph, members, solved, idle, stop)):
            sweeps += 1
            if sweeps > MAX_SWEEPS or is_set(stop):
                return False
    return True


@inlined
def _sweep(graph: PositionGraph, members: NDArray[np.int32], solved: Values) -> bool:
    """Bring each value up to date. Returns whether they have settled."""
    values, change = solved.values, 0.0
    for position in members:
        first, mover = graph.firsts[position], graph.movers[position]
        total, weight, best = 0.0, 0.0, -np.inf
        for step in range(first, first + graph.counts[position]):
            value = values[graph.children[step]]
            if mover == CHANCE:
                total, weight = total + graph.chances[step] * value, weight + graph.chances[step]
            else:
                best = max(best, mover * value)
        if graph.counts[position]:
            value = total / weight if mover == CHANCE else mover * best
            change = max(change, abs(value - values[position]))
            values[position] = value
    return change <= solved.tolerance * (_SETTLED / _EQUAL)


@inlined
def _ground(
    graph: PositionGraph,
    members: NDArray[np.int32],
    solved: Values,
    idle: float,
    stop: NDArray[np.uint8],
) -> bool:
    """Work out `plies`. Returns whether best play leads from each value to an end.

    A circle of moves can hold on to a value that an early sweep overrated. Such values start again.
    """
    values, plies = solved.values, solved.plies
    for position in members:
        plies[position] = 0 if abs(values[position] - idle) <= solved.tolerance else _NEVER
    changed = True
    while changed and not is_set(stop):
        changed = False
        for position in members:
            if plies[position]:
                length = _plies_from(graph, solved, position, idle)
                changed |= length < plies[position]
                plies[position] = length
    grounded = True
    for position in members:
        if plies[position] == _NEVER:
            values[position], grounded = idle, False
    return grounded


@inlined
def _plies_from(graph: PositionGraph, solved: Values, position: int, idle: float) -> int:
    first, mover, value = graph.firsts[position], graph.movers[position], solved.values[position]
    least, most = _NEVER, 0
    for child in graph.children[first : first + graph.counts[position]]:
        if mover == CHANCE or abs(solved.values[child] - value) <= solved.tolerance:
            least, most = min(least, solved.plies[child]), max(most, solved.plies[child])
    return int(min(1 + (most if mover * (value - idle) < 0 else least), _NEVER))

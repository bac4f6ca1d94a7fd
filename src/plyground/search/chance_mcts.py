"""Monte Carlo tree search for games with chance or for one player: UCT with chance nodes.

Results are for the first player. Luck leaves little to prove, so unlike `mcts` this only samples.

This module is loaded a second time as plain Python, so it may use nothing that only kernels can.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Deadline, is_late
from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import is_set
from plyground.core.kernel_random import below, draw
from plyground.rules.board import MAX_OUTCOMES, ChanceBoard, Moves
from plyground.rules.values import BoardValue
from plyground.search.expansion import CHANCE
from plyground.search.expectimax import place_drawn, worth_of_a_win
from plyground.search.mcts import CAPPED, MAX_NODES, MAX_PLIES, ROOT, SIMULATIONS, USED

LEAST, MOST, LARGEST_VALUE = range(3)  # The places of `ChanceTree.seen`.
_GOLDEN = (math.sqrt(5) - 1) / 2
# `step` is a place among the parent's moves, or an outcome. `lead` is wins less losses, and `total`
# sums points and values. `share` is an outcome's probability. `luck` picks a node's next outcome.
_NODE = np.dtype(
    [
        ("total", np.float64),
        ("visits", np.int32),
        ("lead", np.int32),
        ("first_child", np.int32),
        ("share", np.float32),
        ("luck", np.float32),
        ("children", np.int16),
        ("step", np.int16),
        ("mover", np.int8),
    ],
    align=True,
)


class ChanceTree(NamedTuple):
    """With `plays_out`, a leaf is judged by a random game, and otherwise by the value."""

    nodes: NDArray[Any]
    path: NDArray[np.int64]
    outcomes: Moves
    chances: NDArray[np.float64]
    counts: NDArray[np.int64]
    seen: NDArray[np.float64]
    streams: NDArray[np.uint64]
    stop: NDArray[np.uint8]
    timeout: Deadline
    exploration: float
    is_solo: bool
    plays_out: bool


def new_tree(
    stop: NDArray[np.uint8], timeout: Deadline, exploration: float, is_solo: bool, plays_out: bool
) -> ChanceTree:
    tree = np.zeros(MAX_NODES, _NODE), np.zeros(MAX_PLIES + 1, np.int64)
    luck = np.zeros(MAX_OUTCOMES, np.int32), np.zeros(MAX_OUTCOMES)
    counts, seen, streams = np.zeros(CAPPED + 1, np.int64), np.zeros(3), np.zeros(1, np.uint64)
    return ChanceTree(
        *tree, *luck, counts, seen, streams, stop, timeout, exploration, is_solo, plays_out
    )


@kernel
def grow(tree: ChanceTree, value: BoardValue, root: ChanceBoard, simulations: int) -> None:
    """Build a new tree for a board on which a player is to move."""
    counts, seen = tree.counts, tree.seen
    counts[USED], counts[SIMULATIONS], counts[CAPPED] = 1, 0, 0
    seen[LEAST], seen[MOST], seen[LARGEST_VALUE] = math.inf, -math.inf, 0.0
    _start_node(tree.nodes[ROOT], 0, 0.0)
    _expand(tree, tree.nodes[ROOT], root)
    while counts[SIMULATIONS] < simulations and not is_late(tree.timeout) and not is_set(tree.stop):
        _simulate(tree, value, root)
        counts[SIMULATIONS] += 1


@inlined
def mean_of(tree: ChanceTree, node: Any) -> float:
    """What a visited node is worth to the first player."""
    win = worth_of_a_win(tree.seen[LARGEST_VALUE])
    return float((node["total"] + win * node["lead"]) / node["visits"])


@inlined
def _simulate(tree: ChanceTree, value: BoardValue, board: ChanceBoard) -> None:
    nodes, path = tree.nodes, tree.path
    node, length = nodes[ROOT], 1
    while node["children"]:
        by_chance = node["mover"] == CHANCE
        path[length] = _sample(nodes, node) if by_chance else _select(tree, node)
        node = nodes[path[length]]
        step = int(node["step"])
        board = board.resolved(step) if by_chance else board.after(board.nth_move(step))
        length += 1
        fits = tree.counts[USED] + MAX_OUTCOMES <= len(nodes) and length <= MAX_PLIES
        if node["visits"] and not node["children"] and fits:
            _expand(tree, node, board)
    total, lead = _judge(tree, value, board)
    if is_late(tree.timeout):  # A playout that the clock cut short says nothing.
        return
    tree.seen[LEAST], tree.seen[MOST] = min(tree.seen[LEAST], total), max(tree.seen[MOST], total)
    for place in range(length):
        node = nodes[path[place]]
        node["visits"] += 1
        node["total"] += total
        node["lead"] += lead


@inlined
def _select(tree: ChanceTree, parent: Any) -> int:
    """The child with the highest upper bound. Exploration grows with the results' range."""
    mover, first = int(parent["mover"]), int(parent["first_child"])
    spread = (tree.seen[MOST] - tree.seen[LEAST]) / 2
    if not tree.is_solo:
        spread = worth_of_a_win(tree.seen[LARGEST_VALUE])
    reach = tree.exploration * max(spread, 1e-9) * math.sqrt(math.log(parent["visits"] + 1.0))
    best, highest = first, -math.inf
    for place in range(first, first + int(parent["children"])):
        child = tree.nodes[place]
        if child["visits"] == 0:
            return place
        bound = mover * mean_of(tree, child) + reach / math.sqrt(child["visits"])
        if bound > highest:
            best, highest = place, bound
    return best


@inlined
def _sample(nodes: NDArray[Any], parent: Any) -> int:
    """Steps of the golden ratio meet the outcomes more evenly than fresh lots would."""
    share = (float(parent["luck"]) + _GOLDEN * int(parent["visits"])) % 1.0
    first, count = int(parent["first_child"]), int(parent["children"])
    for place in range(first, first + count - 1):
        share -= float(nodes[place]["share"])
        if share < 0:
            return place
    return first + count - 1


@inlined
def _expand(tree: ChanceTree, node: Any, board: ChanceBoard) -> None:
    """Add the children. Moves go in a random order, which is the order of their first visits."""
    nodes, first = tree.nodes, int(tree.counts[USED])
    if board.awaits_chance():
        mover, count = CHANCE, board.fill_outcomes(tree.outcomes, tree.chances)
        for number in range(count):
            _start_node(nodes[first + number], tree.outcomes[number], tree.chances[number])
        node["luck"] = _share(tree)
    else:
        mover, count = board.mover(), board.move_count()
        for number in range(count):
            other = nodes[first + below(draw(tree.streams, 0), number + 1)]
            _start_node(nodes[first + number], other["step"], 0.0)
            other["step"] = number
    node["first_child"], node["children"], node["mover"] = first, count, mover
    tree.counts[USED] += count


@inlined
def _start_node(node: Any, step: int, share: float) -> None:
    node["visits"], node["total"], node["lead"], node["children"] = 0, 0.0, 0, 0
    node["step"], node["share"] = step, share


@inlined
def _judge(tree: ChanceTree, value: BoardValue, board: ChanceBoard) -> tuple[float, int]:
    """The points and the value that a leaf leads to, and 1 or -1 if it leads to a win or a loss."""
    for _ in range(MAX_PLIES):
        count = board.move_count()
        if count:
            if not tree.plays_out:
                guess = value.appraise(board)
                tree.seen[LARGEST_VALUE] = max(tree.seen[LARGEST_VALUE], abs(guess))
                return board.points() + board.mover() * guess, 0
            if is_late(tree.timeout):
                return 0.0, 0
            board = board.after(board.nth_move(below(draw(tree.streams, 0), count)))
        elif board.awaits_chance():
            count = board.fill_outcomes(tree.outcomes, tree.chances)
            board = board.resolved(tree.outcomes[place_drawn(tree.chances, count, _share(tree))])
        else:
            return board.points(), 0 if tree.is_solo else min(1, max(-1, board.result()))
    tree.counts[CAPPED] += 1
    return board.points(), 0


@inlined
def _share(tree: ChanceTree) -> float:
    return below(draw(tree.streams, 0), 2**30) * 2.0**-30

"""Monte Carlo tree search: UCT (Kocsis and Szepesvari) with proofs (Winands, Bjornsson and Saito).

Results are from the first player's side: 1, 0 or -1. A node's children lie together in the tree.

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
from plyground.rules.board import MAX_LEGAL_MOVES, Board, Moves

MAX_NODES = 2**22  # A full tree stops growing, and its leaves go on being sampled.
MAX_PLIES = 1000  # Of the tree, and of a playout, which then counts as a draw.
ROOT = 0
UNPROVEN = -1
USED, SIMULATIONS, CAPPED = range(3)  # The places of `Tree.counts`.
# `plies` is the length of the proof of `result`, or UNPROVEN. `total` sums the playouts' results.
_NODE = np.dtype(
    [
        ("visits", np.int32),
        ("total", np.int32),
        ("first_child", np.int32),
        ("move", np.int32),
        ("children", np.int16),
        ("plies", np.int16),
        ("result", np.int8),
        ("mover", np.int8),
    ]
)


class Tree(NamedTuple):
    nodes: NDArray[Any]
    path: NDArray[np.int64]
    moves: Moves
    counts: NDArray[np.int64]
    streams: NDArray[np.uint64]
    stop: NDArray[np.uint8]
    timeout: Deadline
    exploration: float


def new_tree(stop: NDArray[np.uint8], timeout: Deadline, exploration: float) -> Tree:
    nodes, path = np.zeros(MAX_NODES, _NODE), np.zeros(MAX_PLIES + 1, np.int64)
    moves, counts = np.zeros(MAX_LEGAL_MOVES, np.int32), np.zeros(CAPPED + 1, np.int64)
    return Tree(nodes, path, moves, counts, np.zeros(1, np.uint64), stop, timeout, exploration)


@kernel
def grow(tree: Tree, root: Board, simulations: int) -> None:
    """Build a new tree for an unfinished board, until its result is proven or it is stopped."""
    nodes, counts = tree.nodes, tree.counts
    counts[USED], counts[SIMULATIONS], counts[CAPPED] = 1, 0, 0
    _start_node(nodes[ROOT], root, 0)
    _expand(tree, nodes[ROOT], root)
    while counts[SIMULATIONS] < simulations and nodes[ROOT]["plies"] == UNPROVEN:
        if is_late(tree.timeout) or is_set(tree.stop):
            break
        _simulate(tree, root)
        counts[SIMULATIONS] += 1


@inlined
def _simulate(tree: Tree, board: Board) -> None:
    nodes, path = tree.nodes, tree.path
    node, length = nodes[ROOT], 1
    while node["plies"] == UNPROVEN and node["children"]:
        path[length] = _select(tree, node)
        node = nodes[path[length]]
        board = board.after(node["move"])
        length += 1
        fits = tree.counts[USED] + MAX_LEGAL_MOVES <= len(nodes) and length <= MAX_PLIES
        if node["plies"] == UNPROVEN and node["visits"] and not node["children"] and fits:
            _expand(tree, node, board)
    proven = node["plies"] != UNPROVEN
    result = int(node["result"]) if proven else _playout(tree, board)
    for place in range(length - 1, -1, -1):
        node = nodes[path[place]]
        node["visits"] += 1
        node["total"] += result
        if proven and node["plies"] == UNPROVEN:
            proven = _prove(nodes, node)


@inlined
def _select(tree: Tree, parent: Any) -> int:
    """The child with the highest upper bound. One that is proven lost is never worth a visit."""
    mover, first = int(parent["mover"]), int(parent["first_child"])
    reach = tree.exploration * math.sqrt(math.log(int(parent["visits"]) + 1.0))
    best, highest = first, -math.inf
    for place in range(first, first + int(parent["children"])):
        child = tree.nodes[place]
        proven, visits = child["plies"] != UNPROVEN, float(child["visits"])
        if proven and child["result"] == -mover:
            continue
        if visits == 0:
            return place
        mean = 0.0 if proven else mover * int(child["total"]) / visits
        bound = mean + reach / math.sqrt(visits)
        if bound > highest:
            best, highest = place, bound
    return best


@inlined
def _expand(tree: Tree, node: Any, board: Board) -> None:
    """Add the children in a random order, which is the order of their first visits."""
    moves, first = tree.moves, tree.counts[USED]
    count = board.fill_moves(moves)
    for left in range(count, 0, -1):
        taken = below(draw(tree.streams, 0), left)
        move, moves[taken] = moves[taken], moves[left - 1]
        _start_node(tree.nodes[first + left - 1], board.after(move), move)
    node["first_child"], node["children"] = first, count
    tree.counts[USED] += count
    _prove(tree.nodes, node)


@inlined
def _start_node(node: Any, board: Board, move: int) -> None:
    node["visits"], node["total"], node["children"] = 0, 0, 0
    node["move"], node["mover"], node["plies"] = move, board.mover(), UNPROVEN
    if board.is_over():
        node["plies"], node["result"] = 0, _sign(board.result())


@inlined
def _prove(nodes: NDArray[Any], node: Any) -> bool:
    """A node is proven by one child that wins for its mover, or once all its children are."""
    mover, first = int(node["mover"]), int(node["first_child"])
    best, plies, all_proven = -2, 0, True
    for place in range(first, first + int(node["children"])):
        child = nodes[place]
        length, result = int(child["plies"]), mover * int(child["result"])
        if length == UNPROVEN:
            all_proven = False
        elif result > best:
            best, plies = result, length
        elif result == best:
            plies = min(plies, length) if best > 0 else max(plies, length)
    if best > 0 or all_proven:
        node["plies"], node["result"] = plies + 1, mover * best
    return best > 0 or all_proven


@inlined
def _playout(tree: Tree, board: Board) -> int:
    for _ in range(MAX_PLIES):
        count = board.move_count()
        if count == 0:
            return _sign(board.result())
        if is_late(tree.timeout):
            return 0
        board = board.after(board.nth_move(below(draw(tree.streams, 0), count)))
    tree.counts[CAPPED] += 1
    return 0


@inlined
def _sign(result: int) -> int:
    return 1 if result > 0 else -1 if result < 0 else 0

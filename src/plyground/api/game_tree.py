"""Every step that was tried in one game, as a tree. It knows no rules.

A step is a move or an outcome of chance, and a node is the place after one. Nodes are numbered in
the order in which they were added, from `ROOT`, and a number is never given out again. They lie in
flat arrays, since a game may have millions.
"""

import bisect
import functools
import json
import sys
from array import array
from collections.abc import Iterator
from typing import Literal, NamedTuple

ROOT, CHANCE = 0, 0  # The first node, and the mover of an outcome.
_NONE = -1
Rearrangement = tuple[Literal["prefer", "delete"], int]


class TreeEdits(NamedTuple):
    """What was done to a tree, in a form that JSON keeps: its new nodes, and all else in order."""

    parents: list[int]
    steps: list[str]
    movers: list[int]
    rearrangements: list[Rearrangement]


class GameTree:
    """A node's `depth` counts the steps up to it, and its `ply` the moves among them.

    `size` is the number of steps, and `characters` the room that they take in a saved game.
    """

    def __init__(self) -> None:
        self.steps, self.movers = [""], bytearray([CHANCE])
        self.parents, self.depths, self.plies = (
            array("i", [_NONE]),
            array("i", [0]),
            array("i", [0]),
        )
        self._first_child, self._next_sibling = array("i", [_NONE]), array("i", [_NONE])
        self._deleted = bytearray(1)
        self.size, self.characters, self.leaves = 0, 0, 1
        self._nodes_taken, self._rearrangements = 1, list[Rearrangement]()

    def __contains__(self, node: int) -> bool:
        return 0 <= node < len(self.steps) and not self._deleted[node]

    def children(self, node: int) -> list[int]:
        """The first is the one with which the node's own line goes on."""
        children, child = [], self._first_child[node]
        while child != _NONE:
            children.append(child)
            child = self._next_sibling[child]
        return children

    def siblings(self, node: int) -> list[int]:
        return [other for other in self.children(self.parents[node]) if other != node]

    def has_children(self, node: int) -> bool:
        return self._first_child[node] != _NONE

    def onward(self, node: int) -> Iterator[int]:
        """The node, its first child, that one's first child, and so on."""
        while node != _NONE:
            yield node
            node = self._first_child[node]

    def add(self, parent: int, step: str, mover: int) -> int:
        """A new last child."""
        node = len(self.steps)
        self.steps.append(sys.intern(step))
        self.movers.append(mover)
        self.parents.append(parent)
        self.depths.append(self.depths[parent] + 1)
        self.plies.append(self.plies[parent] + (mover != CHANCE))
        self._first_child.append(_NONE)
        self._next_sibling.append(_NONE)
        self._deleted.append(False)
        if self.has_children(parent):
            self._next_sibling[self.children(parent)[-1]] = node
            self.leaves += 1
        else:
            self._first_child[parent] = node
        self.size, self.characters = self.size + 1, self.characters + _characters(step)
        return node

    def prefer(self, node: int) -> None:
        """Make it its parent's first child."""
        parent = self.parents[node]
        if self._first_child[parent] != node:
            self._link(parent, [node, *self.siblings(node)])
            self._rearrangements.append(("prefer", node))

    def delete(self, node: int) -> None:
        """The node goes, with all that follows it."""
        parent, doomed = self.parents[node], [node]
        self._link(parent, self.siblings(node))
        self.leaves += not self.has_children(parent)
        while doomed:
            gone = doomed.pop()
            doomed += self.children(gone)
            self._deleted[gone] = True
            self.size, self.leaves = self.size - 1, self.leaves - (not self.has_children(gone))
            self.characters -= _characters(self.steps[gone])
        self._rearrangements.append(("delete", node))

    def take_edits(self) -> TreeEdits:
        """All that was done since the last call, for `apply` on a copy that is as this one was."""
        first, rearrangements = self._nodes_taken, self._rearrangements
        self._nodes_taken, self._rearrangements = len(self.steps), []
        parents, movers = self.parents[first:].tolist(), list(self.movers[first:])
        return TreeEdits(parents, self.steps[first:], movers, rearrangements)

    def apply(self, edits: TreeEdits) -> None:
        for parent, step, mover in zip(edits.parents, edits.steps, edits.movers, strict=True):
            self.add(parent, step, mover)
        for action, node in edits.rearrangements:
            (self.prefer if action == "prefer" else self.delete)(node)
        self._nodes_taken, self._rearrangements = len(self.steps), []

    def _link(self, parent: int, children: list[int]) -> None:
        self._first_child[parent], *later = *children, _NONE
        for child, sibling in zip(children, later, strict=True):
            self._next_sibling[child] = sibling


class Line:
    """The nodes from the root to `end`, by depth."""

    def __init__(self, tree: GameTree) -> None:
        self._tree, self.nodes = tree, array("i", [ROOT])

    def __contains__(self, node: int) -> bool:
        depth = self._tree.depths[node]
        return depth < len(self.nodes) and self.nodes[depth] == node

    @property
    def end(self) -> int:
        return self.nodes[-1]

    def end_at(self, node: int) -> None:
        """It takes time only for the part that differs."""
        new = []
        while node not in self:
            new.append(node)
            node = self._tree.parents[node]
        del self.nodes[self._tree.depths[node] + 1 :]
        self.nodes.extend(reversed(new))

    def depth_at(self, ply: int) -> int:
        """Of the last node with at most this many moves, so with the outcomes that they brought."""
        return bisect.bisect_right(self.nodes, max(ply, 0), key=self._tree.plies.__getitem__) - 1

    def node_at(self, ply: int) -> int:
        return self.nodes[self.depth_at(ply)]

    def after(self, node: int) -> int | None:
        """What follows a node of this line."""
        return None if node == self.end else self.nodes[self._tree.depths[node] + 1]


def side_lines(tree: GameTree, main: Line) -> Iterator[tuple[int, list[int]]]:
    """The nodes of each side line, after the number of the line that it leaves.

    The main line is number 0, and the others count from 1 in this order.
    """
    lines = [main.nodes.tolist()]
    for number, nodes in enumerate(lines):
        for node, following in zip(nodes, [*nodes[1:], None], strict=True):
            for child in tree.children(node):
                if child != following:
                    lines.append(list(tree.onward(child)))
                    yield number, lines[-1]


@functools.lru_cache(maxsize=2**15)
def _characters(step: str) -> int:
    return len(json.dumps(step)) - 1  # With its separator, and without the quotes.

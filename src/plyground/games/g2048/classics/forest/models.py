"""What `forest` fits, as kernels read it: regression trees, or a small network in their place.

Each gives an afterstate's predicted target, and keeps itself as plain arrays.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import with_methods
from plyground.core.models import Arrays, reading_model, shaped
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.kernel_rules import Board, Rules
from plyground.games.g2048.search.value import PENDING, Value

LEVELS = 16  # The network has an input for each cell and rank. Larger tiles count as the last.
TARGETS = {
    "top": "the predicted top tile of a random game from here",
    "length": "the predicted moves left in a random game from here",
    "score": "the predicted points still to come in a random game from here",
}
# A board goes to `low` if the rank in `cell` is at most `limit`. A leaf has a `low` of 0.
NODE = np.dtype(
    [
        ("low", np.uint32),
        ("high", np.uint32),
        ("worth", np.float32),
        ("cell", np.uint16),
        ("limit", np.uint16),
    ]
)


@with_methods
class Trees(NamedTuple):
    roots: NDArray[np.int64]
    nodes: NDArray[Any]
    places: NDArray[np.int64]
    worths: NDArray[np.float64]
    dead: float
    reward_weight: float

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        """All trees go down a level at a time, with no branch, so that their reads overlap."""
        places, walking, total = self.places, len(self.roots), 0.0
        for tree in range(walking):
            places[tree] = self.roots[tree]
        while walking:
            kept = 0
            for tree in range(walking):
                node = self.nodes[np.uint64(places[tree])]
                low, high = np.int64(node.low), np.int64(node.high)
                above = rules.rank_at(after, int(np.int64(node.cell))) > node.limit
                places[np.uint64(kept)] = low + above * (high - low)
                total += node.worth * (low == 0)
                kept += int(low != 0)
            walking = kept
        self.worths[pending] = total / len(self.roots)

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


@with_methods
class Perceptron(NamedTuple):
    """One hidden layer of ReLUs. Its output counts in `scale`s from `mean`."""

    hidden_weights: NDArray[np.float32]
    hidden_biases: NDArray[np.float32]
    output_weights: NDArray[np.float32]
    mean: float
    scale: float
    sums: NDArray[np.float32]
    worths: NDArray[np.float64]
    dead: float
    reward_weight: float

    def prepare(self, rules: Rules, after: Board, pending: int) -> None:
        sums, total = self.sums, 0.0
        for neuron in range(len(sums)):
            sums[neuron] = self.hidden_biases[neuron]
        for cell in range(rules.cells):
            weights = self.hidden_weights[
                cell * LEVELS + min(rules.rank_at(after, cell), LEVELS - 1)
            ]
            for neuron in range(len(sums)):
                sums[neuron] += weights[neuron]
        for neuron in range(len(sums)):
            total += max(sums[neuron], 0) * self.output_weights[neuron]
        self.worths[pending] = self.mean + self.scale * total

    def worth(self, pending: int) -> float:
        return float(self.worths[pending])


def nodes_of(arrays: Arrays, cells: int) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """The roots and the nodes, checked so that every walk stays inside and ends."""
    nodes = np.zeros(len(arrays["low"]), NODE)
    for name in NODE.names or ():
        nodes[name] = shaped(arrays[name], NODE[name].type, len(nodes))
    roots = shaped(arrays["roots"], np.int64, len(arrays["roots"]))
    inner = np.flatnonzero(nodes["low"])
    children = np.stack([nodes["low"][inner], nodes["high"][inner]])
    if not (
        np.all((inner < children) & (children < len(nodes)))
        and np.all((roots >= 0) & (roots < len(nodes)))
        and np.all(nodes["cell"] < cells)
    ):
        raise ValueError("its nodes do not form trees over this board")
    return roots, nodes


def layers_of(arrays: Arrays, cells: int) -> list[NDArray[np.float32]]:
    """The weights and biases of the hidden layer, then those of the output."""
    hidden = len(arrays["hidden_biases"])
    shapes = {
        "hidden_weights": (cells * LEVELS, hidden),
        "hidden_biases": (hidden,),
        "output_weights": (hidden, 1),
        "output_bias": (1,),
    }
    return [shaped(arrays[name], np.float32, *shape) for name, shape in shapes.items()]


def load_forest(path: Path) -> tuple[Size, str, Value]:
    """The size that a model plays, what it predicts, and its value. Raises `FileError`."""
    with reading_model(path, "forest") as (fields, arrays):
        size, options = Size.parse(fields["size"]), fields["options"]
        return size, TARGETS[options["target"]], forest_value(arrays, size, options)


def forest_value(arrays: Arrays, size: Size, options: Mapping[str, Any]) -> Value:
    worths: NDArray[np.float64] = np.zeros(PENDING)
    dead, reward_weight = 0.0, float(options["target"] == "score")
    if options["regressor"] == "forest":
        if not len(arrays["roots"]):
            raise ValueError("it has no trees")
        roots, nodes = nodes_of(arrays, size.cells)
        return Trees(roots, nodes, np.zeros_like(roots), worths, dead, reward_weight)
    weights, biases, outputs, bias = layers_of(arrays, size.cells)
    mean, scale = shaped(arrays["units"], np.float64, 2).tolist()
    units = mean + scale * float(bias[0]), scale
    return Perceptron(
        weights, biases, outputs.ravel(), *units, np.zeros_like(biases), worths, dead, reward_weight
    )

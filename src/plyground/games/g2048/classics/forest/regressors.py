"""Fitting with scikit-learn, a step at a time, so that a fit can stop and go on.

A step is one tree of the forest, or one epoch of the network. Each has its own sample and seed.
"""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.core.models import Arrays, shaped
from plyground.games.g2048.classics.forest.models import LEVELS, NODE, layers_of, nodes_of
from plyground.games.g2048.rules.kernel_rules import Ranks

_LEAST_ROWS_A_LEAF = 50
_SHARE_OF_CELLS_A_SPLIT = 1 / 3
_FIRST_RATE, _EPOCHS_TO_HALF_RATE = 0.002, 5
_ROWS_A_BATCH, _ROWS_AT_ONCE = 500, 100_000
_LAYER_NAMES = ("hidden_weights", "hidden_biases", "output_weights", "output_bias")


class Sample(NamedTuple):
    ranks: Ranks
    targets: NDArray[np.float64]
    seed: int


class Regressor(Protocol):
    steps: int

    def fit_step(self, sample: Sample) -> Any:
        """Fit one more step, and change nothing. Steps of a forest may be fitted at once."""

    def add(self, fitted: Any) -> None: ...

    def arrays(self, first_tree: int = 0) -> Arrays: ...

    def restore(self, arrays: Arrays, cells: int) -> None: ...


class RandomForest:
    def __init__(self, leaves: int) -> None:
        self.steps, self._leaves = 0, leaves
        self._trees: list[NDArray[Any]] = []  # In each, children are counted from its root.

    def fit_step(self, sample: Sample) -> Any:
        from sklearn.tree import DecisionTreeRegressor

        tree = DecisionTreeRegressor(
            max_features=_SHARE_OF_CELLS_A_SPLIT,
            max_leaf_nodes=self._leaves,
            min_samples_leaf=_LEAST_ROWS_A_LEAF,
            random_state=sample.seed,
        )
        return tree.fit(sample.ranks, sample.targets)

    def add(self, fitted: Any) -> None:
        tree = fitted.tree_
        nodes, inner = np.zeros(tree.node_count, NODE), tree.children_left > 0
        nodes["low"], nodes["high"] = tree.children_left * inner, tree.children_right * inner
        nodes["cell"], nodes["limit"] = tree.feature * inner, np.floor(tree.threshold) * inner
        nodes["worth"] = tree.value.ravel()
        self._trees.append(nodes)
        self.steps += 1

    def arrays(self, first_tree: int = 0) -> Arrays:
        sizes = np.array([len(tree) for tree in self._trees[first_tree:]], np.int64)
        roots = np.cumsum(sizes) - sizes
        nodes = np.concatenate([np.zeros(0, NODE), *self._trees[first_tree:]])
        _shift_children(nodes, roots.repeat(sizes))
        return {"roots": roots} | {name: nodes[name].copy() for name in NODE.names or ()}

    def restore(self, arrays: Arrays, cells: int) -> None:
        roots, nodes = nodes_of(arrays, cells)
        _shift_children(nodes, -roots.repeat(np.diff(roots, append=len(nodes))))
        self._trees, self.steps = np.split(nodes, roots)[1:], len(roots)


def _shift_children(nodes: NDArray[Any], by: NDArray[np.int64]) -> None:
    by = by * (nodes["low"] > 0)
    nodes["low"], nodes["high"] = nodes["low"] + by, nodes["high"] + by


class NeuralNetwork:
    def __init__(self, hidden: int) -> None:
        self.steps, self._hidden = 0, hidden
        self._layers: Sequence[NDArray[np.float32]] = ()
        self._units = np.zeros(2)  # The mean and the spread of the targets.

    def fit_step(self, sample: Sample) -> Any:
        from sklearn.neural_network import MLPRegressor

        units = (
            self._units
            if self.steps
            else np.array([sample.targets.mean(), sample.targets.std() or 1])
        )
        targets = ((sample.targets - units[0]) / units[1]).astype(np.float32)
        network = MLPRegressor(
            hidden_layer_sizes=(self._hidden,),
            batch_size=_ROWS_A_BATCH,
            learning_rate_init=_FIRST_RATE / (1 + self.steps / _EPOCHS_TO_HALF_RATE),
            random_state=sample.seed,
        )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Got `batch_size`")
            network.partial_fit(_one_hot(sample.ranks[:1]), targets[:1])  # This makes its arrays.
            for array, saved in zip(_layers(network), self._layers, strict=False):
                array[...] = saved
            for first in range(0, len(targets), _ROWS_AT_ONCE):
                rows = slice(first, first + _ROWS_AT_ONCE)
                network.partial_fit(_one_hot(sample.ranks[rows]), targets[rows])
        return _layers(network), units

    def add(self, fitted: Any) -> None:
        self._layers, self._units = fitted
        self.steps += 1

    def arrays(self, first_tree: int = 0) -> Arrays:
        layers = dict(zip(_LAYER_NAMES, self._layers, strict=False))
        return layers | {"units": self._units, "epochs": np.array([self.steps], np.int64)}

    def restore(self, arrays: Arrays, cells: int) -> None:
        self.steps = int(shaped(arrays["epochs"], np.int64, 1)[0])
        self._units = shaped(arrays["units"], np.float64, 2)
        self._layers = layers_of(arrays, cells) if self.steps else ()


def _layers(network: Any) -> list[NDArray[np.float32]]:
    return [network.coefs_[0], network.intercepts_[0], network.coefs_[1], network.intercepts_[1]]


def _one_hot(ranks: Ranks) -> NDArray[np.float32]:
    return np.eye(LEVELS, dtype=np.float32)[np.minimum(ranks, LEVELS - 1)].reshape(len(ranks), -1)

"""Max Berner's network for Santorini: 51 inputs, layers of ReLUs, and the mover's chance to win.

The inputs are the side to move (1 or -1), the 25 heights (0 to 4) and the 25 occupants (1 for the
mover's worker and -1 for the other side's). Each kind is scaled, since the network learns which
worker stands how high much sooner when the few occupants outweigh the heights.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.core.models import Arrays, reading_model, shaped
from plyground.games.santorini.board import CELLS, SantoriniBoard, height

INPUTS = 1 + 2 * CELLS
MAX_LAYERS, MAX_WIDTH = 8, 512
_SIDE_SCALE, _HEIGHT_SCALE, _OCCUPANT_SCALE = 0.25, 0.5, 4.0
_MIDDLE_HEIGHT = 1
_LANES = 32  # Layers are padded to a multiple of this, so that no loop has a scalar tail.
_GRID = np.arange(CELLS).reshape(5, 5)
SYMMETRIES = np.array([np.rot90(g, turns).ravel() for g in (_GRID, _GRID.T) for turns in range(4)])
Floats = NDArray[np.float32]


@with_methods
class RolloutNetwork(NamedTuple):
    """`weights[layer, input]` is a row of a hidden layer. `values` has each layer's inputs."""

    weights: Floats
    biases: Floats
    output_weights: Floats
    output_bias: float
    values: Floats
    views: int = 1

    def appraise(self, board: SantoriniBoard) -> float:
        """The chance of winning less a half, so that its negative is the other side's.

        The board is shown in its first `views` symmetries, whose errors partly cancel.
        """
        total = 0.0
        for view in range(self.views):
            _show(board, SYMMETRIES[view], self.values[0])
            total += _log_odds(self)
        return 0.5 * math.tanh(0.5 * total / self.views)


@inlined
def _show(board: SantoriniBoard, cells: NDArray[np.int64], inputs: Floats) -> None:
    inputs[0] = _SIDE_SCALE * board.side
    for place in range(CELLS):
        cell = cells[place]
        level = height(board, cell) + (board.domes >> cell & 1)
        occupant = (board.own >> cell & 1) - (board.other >> cell & 1)
        inputs[1 + place] = _HEIGHT_SCALE * (level - _MIDDLE_HEIGHT)
        inputs[1 + CELLS + place] = _OCCUPANT_SCALE * occupant


@inlined
def _log_odds(network: RolloutNetwork) -> float:
    values, layers, total = network.values, len(network.weights), network.output_bias
    for layer in range(layers):
        _feed(values[layer], network.weights[layer], network.biases[layer], values[layer + 1])
    for neuron in range(len(network.output_weights)):
        total += values[layers, neuron] * network.output_weights[neuron]
    return total


@inlined
def _feed(inputs: Floats, weights: Floats, biases: Floats, outputs: Floats) -> None:
    for neuron in range(len(outputs)):
        outputs[neuron] = biases[neuron]
    for place in range(len(inputs)):
        given, row = inputs[place], weights[place]
        if given:
            for neuron in range(len(outputs)):
                outputs[neuron] += given * row[neuron]
    for neuron in range(len(outputs)):
        outputs[neuron] = max(outputs[neuron], np.float32(0))


def layer_shapes(layers: int, width: int) -> dict[str, tuple[int, ...]]:
    """The arrays of a model, in order. The last layer is the output."""
    sizes = [INPUTS, *[width] * layers, 1]
    shapes: dict[str, tuple[int, ...]] = {}
    for layer in range(layers + 1):
        shapes |= {f"weights_{layer}": (sizes[layer], sizes[layer + 1])}
        shapes |= {f"biases_{layer}": (sizes[layer + 1],)}
    return shapes


def network_of(arrays: Arrays, layers: int, width: int) -> RolloutNetwork:
    """For one thread. Raises `ValueError` or `KeyError` if the arrays do not fit."""
    if not (1 <= layers <= MAX_LAYERS and 1 <= width <= MAX_WIDTH):
        raise ValueError("its layers are out of range")
    for name, shape in layer_shapes(layers, width).items():
        shaped(arrays[name], np.float32, *shape)
    padded = math.ceil(max(width, INPUTS) / _LANES) * _LANES
    weights = np.zeros((layers, padded, padded), np.float32)
    biases = np.zeros((layers, padded), np.float32)
    for layer in range(layers):
        given = arrays[f"weights_{layer}"]
        weights[layer, : len(given), :width], biases[layer, :width] = (
            given,
            arrays[f"biases_{layer}"],
        )
    output = arrays[f"weights_{layers}"].ravel().copy(), float(arrays[f"biases_{layers}"][0])
    return RolloutNetwork(weights, biases, *output, np.zeros((layers + 1, padded), np.float32))


def load_network(path: Path) -> RolloutNetwork:
    with reading_model(path, "rollout") as (fields, arrays):
        return network_of(arrays, fields["options"]["layers"], fields["options"]["width"])


def inputs_of(boards: NDArray[np.int64]) -> Floats:
    """The inputs of many boards, each a row of the fields of a `SantoriniBoard`."""
    octets = np.ascontiguousarray(boards[:, :6], "<u4").view(np.uint8)
    bits = np.unpackbits(octets, axis=1, bitorder="little").view(np.int8).reshape(-1, 6, 32)
    own, other, *levels = bits[:, :, :CELLS].swapaxes(0, 1)
    inputs = np.empty((len(boards), INPUTS), np.float32)
    inputs[:, 0] = _SIDE_SCALE * boards[:, 6]
    inputs[:, 1 : 1 + CELLS] = np.float32(_HEIGHT_SCALE) * (sum(levels) - _MIDDLE_HEIGHT)
    inputs[:, 1 + CELLS :] = np.float32(_OCCUPANT_SCALE) * (own - other)
    return inputs

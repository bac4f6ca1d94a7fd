"""Alex Baucom's network for 2048, as the genes that `evolve` breeds.

Every cell is an input neuron with its own weight and bias. A hidden layer follows, and then an
output for each direction. All are tanh. A genome lists, in order:

    input weights, input biases                           cells, cells
    hidden weights (a row for each input), hidden biases  cells x hidden, hidden
    output weights (a row for each hidden), output biases hidden x 4, 4
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, Board, Rules, tile_of

Genes = NDArray[np.float32]
_SATURATED = 20.0


def gene_count(cells: int, hidden: int) -> int:
    return 2 * cells + (cells + 1) * hidden + (hidden + 1) * DIRECTIONS


class Layers(NamedTuple):
    """One thread's activations."""

    log_inputs: bool  # A cell shows its rank, not its tile.
    inputs: NDArray[np.float64]
    hidden: NDArray[np.float64]


@inlined
def activate(
    layers: Layers, genes: Genes, rules: Rules, board: Board, outputs: NDArray[np.float64]
) -> None:
    cells = len(layers.inputs)
    for cell in range(cells):
        rank = rules.rank_at(board, cell)
        shown = rank if layers.log_inputs else tile_of(rank)
        layers.inputs[cell] = _tanh(genes[cell] * shown + genes[cells + cell])
    first_output_gene = _feed(genes, 2 * cells, layers.inputs, layers.hidden)
    _feed(genes, first_output_gene, layers.hidden, outputs)


@inlined
def _feed(
    genes: Genes, first: int, sources: NDArray[np.float64], targets: NDArray[np.float64]
) -> int:
    """Work out one layer from its genes, and return where the next layer's begin."""
    width, biases = len(targets), first + len(sources) * len(targets)
    for target in range(width):
        total = float(genes[np.uint64(biases + target)])
        for source in range(len(sources)):
            total += sources[source] * genes[np.uint64(first + source * width + target)]
        targets[target] = _tanh(total)
    return biases + width


@inlined
def _tanh(number: float) -> float:
    """By way of exp, which is much quicker than the C library's tanh."""
    return 1 - 2 / (math.exp(2 * min(max(number, -_SATURATED), _SATURATED)) + 1)

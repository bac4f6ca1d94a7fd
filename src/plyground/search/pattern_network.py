"""A network whose inputs are patterns: a game names some rows of weights, and they are summed.

It is an n-tuple network with a row of numbers in place of each weight, and two small layers on top:

    first  = max(0, biases + the sum of the rows)
    second = max(0, its biases + its weights . first)
    output = its bias + direct weights . first + output weights . second

Rows are bytes, with `ONE` for 1, because most of the time goes in waiting for them. The rest is the
*head*, in floats, and a game may have one for each of its stages. Both are cut into blocks of
`BLOCK` neurons. A head is a list of blocks: for each block of the first layer its biases, its
direct weights, and the weights of each second neuron. One last block has the output's bias, and
then each second neuron's bias and output weight.

Patterns come in fours, and the blocks of pattern k are rotated by k quarters as they are summed. So
the four turns of one shape can share their rows, and the head can still tell them apart.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.core.intrinsics import prefetch
from plyground.core.lanes import (
    Floats,
    add_lanes,
    add_multiple,
    converted,
    dot_product,
    load_some,
    positive_part,
    rotated,
    store_lanes,
    widened,
)

BLOCK, TURNS, ONE = 64, 4, 128
QUARTER, HALF, THREE_QUARTERS = 16, 32, 48
BIASES, DIRECT, FIRST_WEIGHTS = 0, BLOCK, 2 * BLOCK  # Places in the head, for a block of neurons.
MAX_WIDTH = 256
_LINE_BYTES = 64
Patterns = NDArray[np.uint32]


class PatternShape(NamedTuple):
    """What a game fixes of its networks. It is part of the format of their files."""

    rows: int
    patterns: int  # Rows summed for one position: a multiple of `TURNS`.
    stages: int
    second: int  # Neurons in the second layer, under half a block.

    def head_blocks(self, width: int) -> int:
        return width // BLOCK * (FIRST_WEIGHTS // BLOCK + self.second) + 1


class PatternWeights(NamedTuple):
    """Flat arrays, which any number of threads may share."""

    rows: NDArray[np.int8]
    heads: Floats
    width: int


@inlined
def head_of(width: int, second: int, stage: int) -> tuple[int, int]:
    """Where a stage's head starts, and where its last block does."""
    size = width * (FIRST_WEIGHTS // BLOCK + second)
    return stage * (size + BLOCK), stage * (size + BLOCK) + size


@inlined
def fetch_rows(rows: NDArray[Any], width: int, patterns: Patterns, count: int) -> None:
    """Start loading the rows of the first `count` patterns."""
    for block in range(0, width, BLOCK):
        for pattern in range(count):
            start = patterns[np.uint64(pattern)] * width + block
            for place in range(0, BLOCK, _LINE_BYTES // rows.itemsize):
                prefetch(rows, np.uint64(start + place))


@inlined
def _four_rows(rows: NDArray[Any], width: int, block: int, patterns: Patterns, first: int) -> Any:
    one = widened(load_some(rows, patterns[np.uint64(first)] * width + block, BLOCK))
    two = widened(load_some(rows, patterns[np.uint64(first + 1)] * width + block, BLOCK))
    three = widened(load_some(rows, patterns[np.uint64(first + 2)] * width + block, BLOCK))
    four = widened(load_some(rows, patterns[np.uint64(first + 3)] * width + block, BLOCK))
    later = add_lanes(rotated(three, HALF), rotated(four, THREE_QUARTERS))
    return add_lanes(add_lanes(one, rotated(two, QUARTER)), later)


@inlined
def output_of(
    weights: PatternWeights, second: int, stage: int, patterns: Patterns, neurons: Floats
) -> float:
    """The network's output. It leaves the second layer in `neurons`, and from `BLOCK` the first."""
    rows, heads, width = weights
    place, last = head_of(width, second, stage)
    total = heads[np.uint64(last)]
    for neuron in range(second):
        neurons[neuron] = heads[np.uint64(last + 1 + neuron)]
    for block in range(0, width, BLOCK):
        sums = _four_rows(rows, width, block, patterns, 0)
        for pattern in range(TURNS, len(patterns), TURNS):
            sums = add_lanes(sums, _four_rows(rows, width, block, patterns, pattern))
        biases = load_some(heads, place + BIASES, BLOCK)
        first = positive_part(add_multiple(biases, converted(sums, heads), 1 / ONE))
        store_lanes(neurons, BLOCK + block, first)
        total += dot_product(first, load_some(heads, place + DIRECT, BLOCK))
        place += FIRST_WEIGHTS
        for neuron in range(second):
            neurons[neuron] += dot_product(first, load_some(heads, place, BLOCK))
            place += BLOCK
    for neuron in range(second):
        neurons[neuron] = max(neurons[neuron], np.float32(0))
        total += neurons[neuron] * heads[np.uint64(last + 1 + second + neuron)]
    return float(total)


def new_neurons() -> Floats:
    """Room for `output_of`, for one thread."""
    return np.zeros(BLOCK + MAX_WIDTH, np.float32)

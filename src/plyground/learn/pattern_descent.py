"""Gradient descent on a pattern network, one position at a time.

A position touches a few dozen rows among up to a million, so this is a kernel of its own: the
libraries step every weight. A row steps at once, and by less the more often it has been met. A head
is in every position of its stage, so it gathers a batch of gradients for Adam (Kingma and Ba).

Steps are far smaller than a network's integers, so they are taken on a copy in floats.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import prefetch
from plyground.core.lanes import (
    Floats,
    add_multiple,
    aligned,
    aligned_zeros,
    converted,
    load_some,
    rotated,
    scaled,
    store_lanes,
    where_positive,
    within,
)
from plyground.core.models import Arrays, shaped
from plyground.search.pattern_file import model_arrays, weights_of
from plyground.search.pattern_network import (
    BIASES,
    BLOCK,
    DIRECT,
    FIRST_WEIGHTS,
    HALF,
    ONE,
    QUARTER,
    THREE_QUARTERS,
    TURNS,
    Patterns,
    PatternShape,
    PatternWeights,
    fetch_rows,
    head_of,
    new_neurons,
    output_of,
)

_BATCH = 128
_MEAN_KEPT, _SQUARE_KEPT = 0.9, 0.998
_NOT_ZERO = 1e-20  # A number that fades toward 0 becomes slow to compute with.
_INHERITED = 10_000  # A row that is not new counts as met so often.
_LARGEST_WEIGHT = np.iinfo(np.int8).max / ONE  # Of a row.
_GRADIENTS, _MEANS, _SQUARES = range(3)
_WAITING, _STEPS = range(2)


class PatternExamples(NamedTuple):
    """A row for each position."""

    patterns: Patterns
    stages: NDArray[np.uint8]
    targets: Floats


class DescentPace(NamedTuple):
    """How far weights step, and for what error."""

    row_rate: float  # Of a new row. It halves as the row is met 3 x `settling` times.
    settling: float
    least_share: float  # Of the rate, for the rows met most.
    head_rate: float
    largest_error: float
    # Targets are logarithms, and the fit is to the mean of what they are the logarithms of.
    of_logarithms: bool


class _Descending(NamedTuple):
    weights: PatternWeights
    second: int
    rows: Floats
    meetings: Floats  # Of each row.
    moments: Floats  # Three rows, each like the heads.
    batches: NDArray[np.int64]  # A row for each stage.
    neurons: Floats


class PatternDescent:
    """`weights` is the network as it stands, and changes in place."""

    def __init__(self, shape: PatternShape, weights: PatternWeights) -> None:
        rows, heads = aligned_zeros(len(weights.rows), np.float32), len(weights.heads)
        np.multiply(weights.rows, np.float32(1 / ONE), out=rows)
        self.weights, self._shape = weights, shape
        self._state = _Descending(
            weights,
            shape.second,
            rows,
            np.where(weights.rows.reshape(shape.rows, -1).any(axis=1), np.float32(_INHERITED), 0),
            aligned_zeros(3 * heads, np.float32).reshape(3, heads),
            np.zeros((shape.stages, 2), np.int64),
            new_neurons(),
        )

    def learn(
        self, examples: PatternExamples, order: NDArray[np.int64], pace: DescentPace
    ) -> float:
        """Step on the examples that `order` lists. Returns the sum of their squared errors."""
        return _descend(self._state, examples, order, pace)

    def model(self) -> Arrays:
        return model_arrays(self.weights, self._state.meetings > 0)

    def snapshot(self) -> Arrays:
        state, model = self._state, self.model()
        return model | {
            "floats": state.rows.reshape(self._shape.rows, -1)[model["numbers"]],
            "meetings": state.meetings[model["numbers"]],
            "moments": state.moments,
            "batches": state.batches,
        }

    def restore(self, arrays: Arrays) -> None:
        state, saved, numbers = self._state, weights_of(self._shape, arrays), arrays["numbers"]
        floats = shaped(arrays["floats"], np.float32, len(numbers), self.weights.width)
        state.weights.rows[:], state.weights.heads[:] = saved.rows, saved.heads
        state.rows[:] = state.meetings[:] = 0
        state.rows.reshape(self._shape.rows, -1)[numbers] = floats
        state.meetings[numbers] = shaped(arrays["meetings"], np.float32, len(numbers))
        state.moments[:] = shaped(arrays["moments"], np.float32, *state.moments.shape)
        state.batches[:] = shaped(arrays["batches"], np.int64, *state.batches.shape)


def new_weights(shape: PatternShape, width: int, seed: int) -> PatternWeights:
    """Rows of zeros, under one random head for every stage, with most neurons active."""
    random, second = np.random.default_rng(seed), shape.second
    blocks = random.normal(0, width**-0.5, (width // BLOCK, FIRST_WEIGHTS // BLOCK + second, BLOCK))
    blocks[:, BIASES] = 0.2
    last = np.zeros(BLOCK)
    last[1:][:second], last[1 + second :][:second] = 0.1, np.resize([-1, 1], second) / second**0.5
    heads = np.tile(np.append(blocks, last), shape.stages)
    rows = aligned_zeros(shape.rows * width, np.int8)
    return PatternWeights(rows, aligned(heads, np.float32), width)


@kernel
def _descend(
    state: _Descending, examples: PatternExamples, order: NDArray[np.int64], pace: DescentPace
) -> float:
    weights, squares = state.weights, 0.0
    for place in range(len(order)):
        example = order[place]
        patterns, stage = examples.patterns[example], int(examples.stages[example])
        _fetch(state, examples, order[min(place + 1, len(order) - 1)])
        later = examples.patterns[order[min(place + 2, len(order) - 1)]]
        for pattern in range(0, len(later), QUARTER):
            prefetch(later, np.uint64(pattern))
        output = output_of(weights, state.second, stage, patterns, state.neurons)
        error = output - examples.targets[example]
        error = -math.expm1(-error) if pace.of_logarithms else error
        error = min(max(error, -pace.largest_error), pace.largest_error)
        squares += error * error
        _pass_back(state, stage, patterns, np.float32(error), pace)
        state.batches[stage, _WAITING] += 1
        if state.batches[stage, _WAITING] >= _BATCH:
            _step_head(state, stage, pace.head_rate)
    return squares


@inlined
def _fetch(state: _Descending, examples: PatternExamples, example: int) -> None:
    patterns = examples.patterns[example]
    fetch_rows(state.weights.rows, state.weights.width, patterns, len(patterns))
    fetch_rows(state.rows, state.weights.width, patterns, len(patterns))
    for pattern in patterns:
        prefetch(state.meetings, pattern)


@inlined
def _pass_back(
    state: _Descending, stage: int, patterns: Patterns, error: np.float32, pace: DescentPace
) -> None:
    heads, width, second = state.weights.heads, state.weights.width, state.second
    gradients, neurons = state.moments[_GRADIENTS], state.neurons
    place, last = head_of(width, second, stage)
    gradients[last] += error
    for neuron in range(second):  # From here on, `neurons` has the second layer's gradients.
        gradients[last + 1 + second + neuron] += error * neurons[neuron]
        neurons[neuron] = error * heads[last + 1 + second + neuron] * (neurons[neuron] > 0)
        gradients[last + 1 + neuron] += neurons[neuron]
    for pattern in patterns:
        state.meetings[pattern] += np.float32(1)
    for block in range(0, width, BLOCK):
        first, start = load_some(neurons, BLOCK + block, BLOCK), place
        blame = scaled(load_some(heads, start + DIRECT, BLOCK), error)
        _add_to(gradients, start + DIRECT, first, error)
        place += FIRST_WEIGHTS
        for neuron in range(second):
            if neurons[neuron]:
                blame = add_multiple(blame, load_some(heads, place, BLOCK), neurons[neuron])
                _add_to(gradients, place, first, neurons[neuron])
            place += BLOCK
        blame = where_positive(first, blame)
        _add_to(gradients, start + BIASES, blame, np.float32(1))
        for pattern in range(0, len(patterns), TURNS):
            _step_row(state, patterns[pattern], block, blame, pace)
            _step_row(state, patterns[pattern + 1], block, rotated(blame, THREE_QUARTERS), pace)
            _step_row(state, patterns[pattern + 2], block, rotated(blame, HALF), pace)
            _step_row(state, patterns[pattern + 3], block, rotated(blame, QUARTER), pace)


@inlined
def _add_to(array: Floats, start: int, lanes: object, times: np.float32) -> None:
    store_lanes(array, start, add_multiple(load_some(array, start, BLOCK), lanes, times))


@inlined
def _step_row(state: _Descending, row: int, block: int, blame: object, pace: DescentPace) -> None:
    settling, start = np.float32(pace.settling), row * state.weights.width + block
    share = max(np.sqrt(settling / (settling + state.meetings[row])), np.float32(pace.least_share))
    moved = add_multiple(load_some(state.rows, start, BLOCK), blame, -pace.row_rate * share)
    moved = within(moved, _LARGEST_WEIGHT)
    store_lanes(state.rows, start, moved)
    store_lanes(state.weights.rows, start, converted(scaled(moved, ONE), state.weights.rows))


@inlined
def _step_head(state: _Descending, stage: int, rate: float) -> None:
    batch = state.batches[stage]
    batch[_WAITING], batch[_STEPS] = 0, batch[_STEPS] + 1
    step = np.float32(rate * math.sqrt(1 - _SQUARE_KEPT ** float(batch[_STEPS])))
    start, last = head_of(state.weights.width, state.second, stage)
    heads, gradients = state.weights.heads[start:], state.moments[_GRADIENTS][start:]
    means, squares = state.moments[_MEANS][start:], state.moments[_SQUARES][start:]
    for place in range(last + BLOCK - start):
        gradient = gradients[place] + np.float32(_NOT_ZERO)
        means[place] += np.float32(1 - _MEAN_KEPT) * (gradient - means[place])
        square = gradients[place] * gradients[place] + np.float32(_NOT_ZERO**0.5)
        squares[place] += np.float32(1 - _SQUARE_KEPT) * (square - squares[place])
        heads[place] -= step * means[place] / np.sqrt(squares[place])
        gradients[place] = 0

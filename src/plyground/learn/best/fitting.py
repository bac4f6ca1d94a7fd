"""A value network as gradient descent sees it, and fitting it to labelled positions.

A model has a row of weights for each mark of each number. Here the usual mark has none, and a count
has a row for each step away from it, which all marks past that step share. So what is learned of
20 stones holds for 21, and a count that was never met is worth what the nearest one is.
"""

import functools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.lanes import Floats
from plyground.core.models import Arrays
from plyground.core.threads import StopFlag
from plyground.learn.gradient import Descent
from plyground.rules.inputs.layout import InputPart
from plyground.rules.inputs.survey import Survey
from plyground.search.value_network import MOST_OUTPUT, MOVERS, NARROW, place_of, rounded

_BATCH, _STEPS_A_CALL = 256, 16
_MEAN_STEPS = 2000
_MOST_CHECKED = 2048  # Positions, for the error.


class LabelledPositions(NamedTuple):
    """A label is for the mover: a result from -1 to 1, or the points to come. Seats are 0 and 1."""

    numbers: Floats
    seats: NDArray[np.uint8]
    labels: Floats

    def part(self, rows: Any) -> "LabelledPositions":
        return LabelledPositions(self.numbers[rows], self.seats[rows], self.labels[rows])


def joined(parts: Iterable[LabelledPositions]) -> LabelledPositions:
    return LabelledPositions._make(map(np.concatenate, zip(*parts, strict=True)))


class _Spreading(NamedTuple):
    """`inputs` has a row for each mark: its number's inputs when it stands at that mark."""

    marks: Floats
    starts: NDArray[np.int32]
    inputs: Floats
    symmetries: NDArray[np.int64]


class ValueFitting(Descent):
    def __init__(self, survey: Survey, is_solo: bool, width: int, rate: float, seed: int) -> None:
        random, parts = np.random.default_rng(seed), list(survey.layout.by_number())
        self._inputs = [_inputs(part) for part in parts]
        most = max(len(inputs) for inputs in self._inputs)
        padded = [np.pad(inputs, ((0, 0), (0, most - len(inputs)))) for inputs in self._inputs]
        table = np.concatenate(padded, dtype=np.float32)
        self._spreading = _Spreading(*survey.layout.marks(), table, survey.symmetries)
        self._scale = survey.points if is_solo else 1.0
        spreads = np.concatenate([_first_spread(part) for part in parts]) / math.sqrt(len(parts))
        first = {
            "rows": random.normal(0, 0.7, (len(spreads), width)) * spreads[:, None],
            "biases": np.full((MOVERS, width), 0.05),
            "narrow": random.normal(0, math.sqrt(2 / width), (width, NARROW)),
            "narrow_biases": np.full(NARROW, 0.05),
            "outputs": random.normal(0, 0.05, (MOVERS, NARROW)),
            "offsets": np.zeros(MOVERS),
        }
        self._size = len(spreads)
        example = self._batches(no_positions(len(parts), _BATCH * _STEPS_A_CALL))
        super().__init__(first, _points if is_solo else _results, rate, _MEAN_STEPS, example)

    def fit(self, data: LabelledPositions, draws: int, seed: int, stop: StopFlag) -> None:
        random, size = np.random.default_rng(seed), _BATCH * _STEPS_A_CALL
        for _ in range(math.ceil(draws / size) if len(data.labels) else 0):
            if stop:
                return
            self.descend(*self._batches(data.part(random.integers(len(data.labels), size=size))))

    def error(self, data: LabelledPositions) -> float:
        """The root of the mean squared error, in the labels' unit."""
        if not len(data.labels):
            return 0.0
        some = data.part(slice(None, None, len(data.labels) // _MOST_CHECKED + 1))
        inputs = self._spread(some.numbers), some.seats
        return self._scale * math.sqrt(self.loss(inputs, some.labels / self._scale))

    def model(self) -> Arrays:
        weights = self.weights
        ends = np.cumsum([inputs.shape[1] for inputs in self._inputs])
        learned = np.split(weights["rows"], ends[:-1])
        rows = np.concatenate([a @ b for a, b in zip(self._inputs, learned, strict=True)])
        return rounded(weights | {"rows": rows}) | {"scale": np.array([self._scale])}

    def _batches(self, data: LabelledPositions) -> tuple[Any, Any]:
        inputs, steps = self._spread(data.numbers), (_STEPS_A_CALL, _BATCH)
        labels = data.labels / np.float32(self._scale)
        return (inputs.reshape(*steps, -1), data.seats.reshape(steps)), labels.reshape(steps)

    def _spread(self, numbers: Floats) -> Floats:
        inputs = np.empty((len(numbers), self._size), np.float32)
        _spread(np.ascontiguousarray(numbers), self._spreading, inputs)
        return inputs


def no_positions(numbers: int, count: int = 0) -> LabelledPositions:
    blank = np.zeros((count, numbers), np.float32), np.zeros(count, np.uint8)
    return LabelledPositions(*blank, np.zeros(count, np.float32))


@functools.lru_cache(maxsize=256)
def _inputs(part: InputPart) -> NDArray[np.float64]:
    """A row for each mark, and a column for each but the usual one."""
    marks, steps = np.indices((len(part.marks),) * 2) - part.usual
    passed = (marks * steps > 0) & (np.abs(steps) <= np.abs(marks))
    inputs = passed if part.kind == "counts" else marks == steps
    return np.delete(inputs, part.usual, 1).astype(np.float64)


def _first_spread(part: InputPart) -> NDArray[np.float64]:
    """The size of each input's first weights. Those of a mark that was not met begin at nothing."""
    marks = np.delete(part.marks, part.usual)
    met = (part.met[0] <= marks) & (marks <= part.met[1])
    return np.asarray(met / (math.sqrt(max(met.sum() / 2, 1)) if part.kind == "counts" else 1))


@kernel
def _spread(numbers: Floats, spreading: _Spreading, inputs: Floats) -> None:
    """The rows take the symmetries in turn."""
    marks, starts, table, symmetries = spreading
    for row in range(len(numbers)):
        order = symmetries[row % len(symmetries)]
        for each in range(numbers.shape[1]):
            first, end = starts[each], starts[each + 1]
            place, share = place_of(numbers[row, order[each]], marks, first, end)
            own, low, high = inputs[row, first - each :], table[place], table[place + (share > 0)]
            for column in range(end - first - 1):
                own[column] = low[column] + np.float32(share) * (high[column] - low[column])


def _outputs(numpy: Any, weights: Any, inputs: Any) -> Any:
    """For NumPy or for JAX's twin of it."""
    spread, seats = inputs
    seated = (seats[:, None] == numpy.arange(MOVERS)).astype(numpy.float32)
    wide = numpy.maximum(spread @ weights["rows"] + seated @ weights["biases"], 0)
    narrow = numpy.maximum(wide @ weights["narrow"] + weights["narrow_biases"], 0)
    return ((narrow @ weights["outputs"].T + weights["offsets"]) * seated).sum(axis=1)


def _results(numpy: Any, weights: Any, inputs: Any) -> Any:
    return numpy.tanh(0.5 * _outputs(numpy, weights, inputs))


def _points(numpy: Any, weights: Any, inputs: Any) -> Any:
    """A score may grow a thousandfold in training, and the output need only grow by 7."""
    return numpy.sinh(numpy.clip(_outputs(numpy, weights, inputs), -MOST_OUTPUT, MOST_OUTPUT))

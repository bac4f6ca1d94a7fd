"""The network of `nnue` in floating point, and fitting it to labelled positions."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.intrinsics import trailing_zeros
from plyground.core.models import Arrays
from plyground.core.threads import StopFlag
from plyground.learn.gradient import Descent
from plyground.learn.nnue_games import Examples
from plyground.rules.values import WORD_BITS, NetworkDesign, NetworkInputs
from plyground.search.nnue import quantise

_BATCH, _STEPS_A_CALL = 512, 16
_MEAN_STEPS = 2000
_MOST_CHECKED = 8192  # Positions, for the error.


class Fitting(Descent):
    def __init__(
        self, design: NetworkDesign, width: int, rate: float, seed: int, start: Arrays | None = None
    ) -> None:
        inputs, self._parts = design.inputs, design.stage_parts.astype(np.float32)
        random, (stages, parts) = np.random.default_rng(seed), self._parts.shape
        first = {
            "rows": random.normal(0, 0.05, (inputs.words * WORD_BITS, width)),
            "biases": np.full(width, 0.1),
            "outputs": random.normal(0, 0.04, width),
            # A stage learns only how it differs, since some are rare.
            "stage_outputs": np.zeros((parts, width)),
            "offsets": np.zeros(stages),
        }
        if start:
            self._take_over(start, first)
        self._symmetries = symmetries(inputs)
        size = _BATCH * _STEPS_A_CALL
        blank = np.zeros((size, inputs.words), np.int64), np.zeros(size, np.uint8)
        example = self._batches(Examples(*blank, np.zeros(size, np.float32)))
        super().__init__(first, _chances, rate, _MEAN_STEPS, example)

    def fit(self, data: Examples, draws: int, seed: int, stop: StopFlag) -> None:
        random, size = np.random.default_rng(seed), _BATCH * _STEPS_A_CALL
        for _ in range(math.ceil(draws / size) if len(data.labels) else 0):
            if stop:
                return
            rows = random.integers(len(data.labels), size=size)
            self.descend(*self._batches(data.part(rows)))

    def error(self, data: Examples) -> float:
        """The root of the mean squared error."""
        if not len(data.labels):
            return 0.0
        planes, stages, labels = data.part(slice(None, None, len(data.labels) // _MOST_CHECKED + 1))
        return math.sqrt(self.loss((self._shown(planes), stages, self._parts[stages]), labels))

    def quantised(self) -> Arrays:
        weights = self.weights
        outputs = weights["outputs"] + self._parts @ weights["stage_outputs"]
        return quantise(weights["rows"], weights["biases"], outputs, weights["offsets"])

    def _take_over(self, start: Arrays, first: Arrays) -> None:
        """Inputs and neurons that `start` lacks begin with no say. So do stages unlike its own."""
        rows, neurons = start["rows"][: len(first["rows"])], slice(len(start["biases"]))
        first["rows"][:, neurons] = first["outputs"][:] = 0
        first["rows"][: len(rows), neurons], first["biases"][neurons] = rows, start["biases"]
        first["outputs"][neurons] = usual = start["outputs"].mean(axis=0)
        if len(start["offsets"]) == len(self._parts):
            fitted = np.linalg.lstsq(self._parts, start["outputs"] - usual, rcond=None)[0]
            first["stage_outputs"][:, neurons], first["offsets"] = fitted, start["offsets"]
        else:
            first["offsets"][:] = start["offsets"].mean()

    def _batches(self, data: Examples) -> tuple[Any, Any]:
        bits, steps = self._shown(data.planes), (_STEPS_A_CALL, _BATCH)
        stages = data.stages.reshape(steps)
        return (bits.reshape(*steps, -1), stages, self._parts[stages]), data.labels.reshape(steps)

    def _shown(self, planes: NDArray[np.int64]) -> NDArray[np.uint8]:
        bits = np.zeros((len(planes), planes.shape[1] * WORD_BITS), np.uint8)
        _spread(np.ascontiguousarray(planes), self._symmetries, bits)
        return bits


def symmetries(inputs: NetworkInputs) -> NDArray[np.int64]:
    """Where each input goes under each of the board's eight symmetries."""
    grid = np.arange(inputs.side**2).reshape(inputs.side, inputs.side)
    turned = np.array([np.rot90(g, turns).ravel() for g in (grid, grid.T) for turns in range(4)])
    places = np.tile(np.arange(inputs.words * WORD_BITS), (len(turned), 1))
    for start in range(0, inputs.cell_words * WORD_BITS, max(grid.size, WORD_BITS // 2)):
        places[:, start : start + grid.size] = start + turned
    return places


@kernel
def _spread(planes: NDArray[np.int64], places: NDArray[np.int64], bits: NDArray[np.uint8]) -> None:
    """A byte for each bit. The rows take the symmetries in turn."""
    for row in range(len(planes)):
        turned = places[row % len(places)]
        for word in range(planes.shape[1]):
            left = planes[row, word]
            while left:
                bits[row, turned[word * WORD_BITS + trailing_zeros(left)]] = 1
                left &= left - 1


def _chances(numpy: Any, weights: Any, inputs: Any) -> Any:
    """For NumPy or for JAX's twin of it."""
    bits, stages, parts = inputs
    sums = bits.astype(numpy.float32) @ weights["rows"] + weights["biases"]
    hidden = numpy.clip(sums, 0, 1) ** 2
    outputs = weights["outputs"] + parts @ weights["stage_outputs"]
    log_odds = (hidden * outputs).sum(axis=1) + weights["offsets"][stages]
    return 0.5 + 0.5 * numpy.tanh(0.5 * log_odds)

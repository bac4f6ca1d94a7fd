"""A value network while it learns, and the model that it gives."""

import copy
import math

import numpy as np

from plyground.core.lanes import Floats, aligned
from plyground.core.models import Arrays, shaped
from plyground.core.threads import StopFlag
from plyground.learn.best.descent import LabelledPositions, Reading, SparseDescent, descend
from plyground.learn.best.window import no_positions
from plyground.rules.inputs.layout import InputLayout
from plyground.rules.inputs.survey import Survey
from plyground.search.value_network import MOVERS, NARROW, WEIGHT_STEP, head_size, wiring_of

_STEPS_A_CALL = 2**15
_MEAN_OVER = 20  # The mean is over about the last twentieth of all steps.
# The labels get better, so a row's rate recovers: over so many steps, or this share of all.
_MEMORY, _MEMORY_SHARE = 2_000_000, 0.2
_LEAST_SQUARES = 1.0
_MOST_CHECKED = 2048  # Positions, for the error.


class ValueFitting:
    """The model is a running mean of the weights, which jump about with noisy labels."""

    def __init__(self, survey: Survey, is_solo: bool, width: int, rate: float, seed: int) -> None:
        self._layout, self._reading = survey.layout, _reading(survey)
        self._width, self._scale, self._rate = width, survey.points * is_solo, rate
        weights = _first_weights(survey.layout, self._reading, width, seed)
        self._arrays = {
            "weights": weights,
            "mean": weights.copy(),
            "squares": np.full(MOVERS * (width + 4) + survey.layout.rows, _LEAST_SQUARES, "f4"),
            "steps": np.zeros(1, np.int64),
        }
        self.error(no_positions(survey.layout.size))  # So that no clock counts compiling.

    def fitted(
        self, data: LabelledPositions, draws: int, seed: int, stop: StopFlag
    ) -> "ValueFitting":
        """A copy that has taken so many more steps, unless it was stopped."""
        other, random = copy.copy(self), np.random.default_rng(seed)
        other.restore(self._arrays)
        weights, mean, squares, steps = other._arrays.values()
        descent = other._descent(weights, self._rate)
        for done in range(0, draws if len(data.labels) else 0, _STEPS_A_CALL):
            if stop:
                break
            picks = random.integers(len(data.labels), size=min(_STEPS_A_CALL, draws - done))
            descend(descent, self._reading, data, picks)
            steps += len(picks)
            share, memory = _MEAN_OVER * len(picks) / steps[0], _MEMORY_SHARE * steps[0]
            mean += np.float32(min(share, 1)) * (weights - mean)
            squares -= np.float32(len(picks) / max(memory, _MEMORY)) * (squares - _LEAST_SQUARES)
        return other

    def error(self, data: LabelledPositions) -> float:
        """The root of the mean squared error, in the labels' unit."""
        picks = np.arange(0, len(data.labels), len(data.labels) // _MOST_CHECKED + 1)
        total = descend(self._descent(self._arrays["mean"], 0.0), self._reading, data, picks)
        return math.sqrt(total / max(len(picks), 1))

    def model(self) -> Arrays:
        """Each mark gets the whole of its weights, rounded so that their sums are exact."""
        mean = self._descent(self._arrays["mean"], 0.0)
        rows, reading = mean.rows.reshape(-1, self._width).copy(), self._reading
        for each in np.flatnonzero(reading.is_count):
            (first, end), usual = reading.wiring.starts[each : each + 2], reading.usual[each]
            for steps in (rows[usual:end], rows[first : usual + 1][::-1]):
                np.cumsum(steps, axis=0, out=steps)
        return {
            "heads": mean.heads.reshape(MOVERS, -1).copy(),
            "rows": np.rint(rows / np.float32(WEIGHT_STEP)) * np.float32(WEIGHT_STEP),
            "scale": np.array([self._scale or 1.0]),
        }

    def arrays(self) -> Arrays:
        return dict(self._arrays)

    def restore(self, arrays: Arrays) -> None:
        self._arrays = {
            name: aligned(shaped(arrays[name], own.dtype.type, *own.shape), own.dtype.type)
            for name, own in self._arrays.items()
        }

    def _descent(self, weights: Floats, rate: float) -> SparseDescent:
        heads, rows = np.split(weights, [MOVERS * head_size(self._width)])
        head_squares, squares = np.split(self._arrays["squares"], [MOVERS * (self._width + 4)])
        room = aligned(np.zeros(3 * self._width), np.float32)
        sizes = self._width, float(self._scale), rate
        return SparseDescent(heads, rows, head_squares, squares, room, *sizes)


def _reading(survey: Survey) -> Reading:
    layout, wiring = survey.layout, wiring_of(survey.layout)
    usual = np.array([part.usual for part in layout.by_number()], np.int32)
    idle = wiring.firsts.copy()
    digits = np.repeat(np.minimum(usual, wiring.digits - 1), np.diff(wiring.link_starts))
    np.add.at(idle, wiring.links[:, 0], digits * wiring.links[:, 1])
    most = layout.mark_rows + len(idle) + 1
    return Reading(
        wiring,
        wiring.starts[:-1] + usual,
        np.array([part.kind == "counts" for part in layout.by_number()]),
        idle,
        np.array(survey.symmetries, np.int64),
        idle.copy(),
        np.zeros(most, np.int32),
        np.zeros(most, np.float32),
    )


def _first_weights(layout: InputLayout, reading: Reading, width: int, seed: int) -> Floats:
    """Those of patterns, and of marks that random games did not meet, begin at nothing."""
    random, spreads = np.random.default_rng(seed), []
    for part in layout.by_number():
        met = (part.met[0] <= np.array(part.marks)) & (np.array(part.marks) <= part.met[1])
        spreads.append(met / (math.sqrt(max(met.sum() / 2, 1)) if part.kind == "counts" else 1))
    spread = np.concatenate(spreads) * 0.7 / math.sqrt(layout.size)
    spread[reading.usual] = 0
    rows = np.zeros((layout.rows, width))
    rows[: len(spread)] = random.normal(size=(len(spread), width)) * spread[:, None]
    head = [
        random.normal(0, math.sqrt(2 / width), (width, NARROW)),
        np.full(NARROW, 0.05),
        random.normal(0, 0.1, NARROW),
        np.zeros(NARROW),
        np.full(width, 0.05),
    ]
    return aligned(np.concatenate([*head * MOVERS, rows], axis=None), np.float32)

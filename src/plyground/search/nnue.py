"""An efficiently updatable network (NNUE, after Yu Nasu), in 16-bit integers.

Each input bit adds a row of weights to the sums of one hidden layer. Each sum is clipped to the
range 0 to 1 and squared, and the weights of the game's stage turn those into log-odds for the
side to move. A search asks about boards that are nearly alike, so the sums of the last board are
kept, one set for each mover, and only the rows of the bits that differ are added or taken off.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import with_methods
from plyground.core.errors import FileError, SpecError, excerpt
from plyground.core.intrinsics import trailing_zeros
from plyground.core.lanes import (
    LANES,
    Shorts,
    add_multiple,
    aligned,
    load_lanes,
    store_lanes,
    weigh_squares,
)
from plyground.core.models import Arrays, reading_model, shaped
from plyground.rules.game import Game
from plyground.rules.values import WORD_BITS, NetworkDesign, NetworkInputs

MAX_WIDTH = 2048
ONE, MAX_OUTPUT = 255, 127  # A sum of 1, and the largest output weight. Their product fits 16 bits.
_MAX_UNIT, _MAX_BIAS = 1e-3, 1e6  # These keep every value short of the scores of proven wins.


@with_methods
class Nnue(NamedTuple):
    """For one thread. Its arrays are flat, with each row padded to `width`."""

    inputs: NetworkInputs
    width: int
    rows: Shorts
    outputs: Shorts
    scales: NDArray[np.float64]  # For each stage, the unit of its outputs and then its bias.
    sums: Shorts
    shown: NDArray[np.int64]  # The planes that each set of sums holds.

    def appraise(self, board: Any) -> float:
        planes, stage = self.inputs.planes_of(board), self.inputs.stage_of(board)
        slot, total = board.mover() + 1 >> 1, 0
        shown = slot * len(planes)
        for block in range(0, self.width, LANES):
            sums = load_lanes(self.sums, slot * self.width + block)
            for word in range(len(planes)):
                changed = planes[word] ^ self.shown[np.uint64(shown + word)]
                while changed:
                    bit = trailing_zeros(changed)
                    changed &= changed - 1
                    row = load_lanes(self.rows, (word * WORD_BITS + bit) * self.width + block)
                    sums = add_multiple(sums, row, 2 * (planes[word] >> bit & 1) - 1)
            store_lanes(self.sums, slot * self.width + block, sums)
            total += weigh_squares(sums, ONE, load_lanes(self.outputs, stage * self.width + block))
        for word in range(len(planes)):
            self.shown[np.uint64(shown + word)] = planes[word]
        return float(total * self.scales[2 * stage] + self.scales[2 * stage + 1])


def quantise(
    rows: NDArray[Any], biases: NDArray[Any], outputs: NDArray[Any], offsets: NDArray[Any]
) -> Arrays:
    """A model's arrays, from a network in floating point. `outputs` has a row for each stage."""
    step = np.maximum(np.abs(outputs).max(axis=1), 1e-9) / MAX_OUTPUT
    return {
        "rows": np.rint(rows * ONE).astype(np.int16),
        "biases": np.rint(biases * ONE).astype(np.int16),
        "outputs": np.rint(outputs / step[:, None]).astype(np.int8, order="C"),
        "scales": np.column_stack([step / ONE**2, offsets]).astype(np.float64),
    }


def in_floats(arrays: Mapping[str, Any]) -> Arrays:
    """The arguments of `quantise` that give a model. Raises `ValueError` or `KeyError`."""
    neurons, stages = len(arrays["biases"]), len(arrays["scales"])
    units, offsets = shaped(arrays["scales"], np.float64, stages, 2).T
    return {
        "rows": shaped(arrays["rows"], np.int16, len(arrays["rows"]), neurons) / ONE,
        "biases": shaped(arrays["biases"], np.int16, neurons) / ONE,
        "outputs": shaped(arrays["outputs"], np.int8, stages, neurons) * units[:, None] * ONE**2,
        "offsets": offsets,
    }


def network_of(game: Game, arrays: Mapping[str, Any]) -> Nnue:
    """Raises `ValueError` or `KeyError` if the arrays are not those of a network for the game."""
    design, neurons = design_of(game), len(arrays["biases"])
    inputs, stages = design.inputs, len(design.stage_parts)
    scales = shaped(arrays["scales"], np.float64, stages, 2)
    if not 0 < neurons <= MAX_WIDTH or (np.abs(scales) > (_MAX_UNIT, _MAX_BIAS)).any():
        raise ValueError("the network's size or scale is out of range")
    width = -(-neurons // LANES) * LANES

    def padded(array: NDArray[Any]) -> Shorts:
        return aligned(np.pad(array, ((0, 0), (0, width - neurons))))

    return Nnue(
        inputs,
        width,
        padded(shaped(arrays["rows"], np.int16, inputs.words * WORD_BITS, neurons)),
        padded(shaped(arrays["outputs"], np.int8, stages, neurons)),
        scales.flatten(),
        padded(np.tile(shaped(arrays["biases"], np.int16, neurons), (2, 1))),
        np.zeros(2 * inputs.words, np.int64),
    )


def load_network(path: Path, game: Game) -> Nnue:
    with reading_model(path, "nnue") as (fields, arrays):
        if fields["game"] not in game.model_labels:
            raise FileError(f"{path} is a model of {excerpt(fields['game'])}, not of {game}.")
        return network_of(game, arrays)


def design_of(game: Game) -> NetworkDesign:
    if game.declaration.network is None:
        raise SpecError(f"{game} does not say what a network should be shown of it.")
    return game.declaration.network

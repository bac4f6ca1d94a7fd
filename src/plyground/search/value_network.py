"""A network that values the positions of any game, from the numbers that they hold.

The rows of a position's numbers (see `rules.inputs.layout`) add up to a wide layer, which feeds a
narrow one, which gives one output. Each mover has its own biases and output weights. A search asks
about positions that are nearly alike, so the last sums are kept for each mover, and only the rows
of the numbers that differ are exchanged. Weights and shares are short binary fractions, so those
sums are exact, and a value never depends on what was asked before.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.lanes import (
    FLOAT_LANES,
    Floats,
    add_multiple,
    aligned,
    dot_product,
    load_lanes,
    positive_part,
    store_lanes,
)
from plyground.core.models import Arrays, shaped
from plyground.rules.inputs.layout import InputLayout
from plyground.rules.plain_board import PythonBoard

NARROW, MOVERS, MAX_WIDTH = FLOAT_LANES, 2, 2048
SHARES = 16  # The steps from one mark to the next.
WEIGHT_STEP = 2.0**-12
MOST_OUTPUT = 16.0
# What a value is. A selective search takes log-odds, and luck is averaged over the other two.
LOG_ODDS, RESULT, POINTS = range(3)
_MOST_WEIGHT = 1e4
_ONE, _TWO, _THREE = map(np.uint64, (1, 2, 3))  # An unsigned index needs no test for its sign.


@with_methods
class ValueNetwork(NamedTuple):
    """For one thread. A search passes it down every call, so its arrays are few and flat.

    `weights` holds the narrow layer and its biases, each mover's outputs and offset, the rows of
    the wide layer, and the marks. `sums` holds each mover's wide layer, and room for its positive
    part. `numbers` holds a position's numbers, and then those of each mover's sums.
    """

    weights: Floats
    sums: Floats
    numbers: Floats
    starts: NDArray[np.int32]
    width: int
    kind: int
    scale: float

    def appraise(self, board: Any) -> float:
        board.fill_numbers(self.numbers[: len(self.starts) - 1])
        output = _output(
            self.weights, self.sums, self.numbers, self.starts, self.width, board.mover()
        )
        return _value(output, self.kind, self.scale)

    def read(self, board: Any, numbers: Floats) -> None:
        board.fill_numbers(numbers)


class PlainValueNetwork:
    """The same for a plain search. Only the reading of a position is Python."""

    def __init__(self, layout: InputLayout, network: ValueNetwork) -> None:
        self._layout, self._network, self._parts = layout, network, network[:5]
        _output(*self._parts, 1)  # So that no clock counts compiling.

    def appraise(self, board: Any) -> float:
        self.read(board, self._network.numbers)
        return _value(_output(*self._parts, board.mover()), self._network.kind, self._network.scale)

    def read(self, board: PythonBoard, numbers: Floats) -> None:
        self._layout.fill(board.parts(), numbers)


def value_network(
    layout: InputLayout, arrays: Mapping[str, Any], kind: int, compiled: bool
) -> ValueNetwork | PlainValueNetwork:
    """Raises `ValueError` or `KeyError` if the arrays are not those of a network of the layout."""
    width = arrays["biases"].shape[-1]
    shapes = network_shapes(layout, width)
    parts = {name: shaped(arrays[name], np.float32, *shape) for name, shape in shapes.items()}
    scale = float(shaped(arrays["scale"], np.float64, 1)[0])
    if width % FLOAT_LANES or not 0 < width <= MAX_WIDTH:
        raise ValueError("the network's width is out of range")
    if max(np.abs(part).max() for part in parts.values()) > _MOST_WEIGHT:
        raise ValueError("a weight is out of range")
    marks, starts = layout.marks()
    offsets = np.pad(parts["offsets"], (0, NARROW - MOVERS))
    inner = parts["narrow"], parts["narrow_biases"], parts["outputs"], offsets, parts["rows"]
    # Before any position, every number stands at its first mark.
    sums = parts["biases"] + parts["rows"][starts[:-1]].sum(axis=0)
    network = ValueNetwork(
        aligned(np.concatenate([*inner, marks], axis=None), np.float32),
        aligned(np.concatenate([sums, sums[0]], axis=None), np.float32),
        np.tile(marks[starts[:-1]], MOVERS + 1),
        starts,
        width,
        kind,
        scale,
    )
    return network if compiled else PlainValueNetwork(layout, network)


def network_shapes(layout: InputLayout, width: int) -> dict[str, tuple[int, ...]]:
    return {
        "rows": (layout.rows, width),
        "biases": (MOVERS, width),
        "narrow": (width, NARROW),
        "narrow_biases": (NARROW,),
        "outputs": (MOVERS, NARROW),
        "offsets": (MOVERS,),
    }


def rounded(arrays: Arrays) -> Arrays:
    """A model's arrays, with a wide layer whose sums are exact."""
    wide = {name: np.rint(arrays[name] / WEIGHT_STEP) * WEIGHT_STEP for name in ("rows", "biases")}
    return {name: np.ascontiguousarray(a, np.float32) for name, a in (arrays | wide).items()}


@inlined
def place_of(number: float, marks: Floats, first: int, end: int) -> tuple[int, float]:
    """The mark at or below a number among `marks[first:end]`, and the next one's share of it."""
    place = first
    while place + 1 < end and number >= marks[place + 1]:
        place += 1
    if place + 1 == end or not number > marks[place]:
        return place, 0.0
    share = (np.float64(number) - marks[place]) / (np.float64(marks[place + 1]) - marks[place])
    return place, math.floor(share * SHARES + 0.5) / SHARES


@inlined
def _value(output: float, kind: int, scale: float) -> float:
    output = min(max(output, -MOST_OUTPUT), MOST_OUTPUT)
    if kind == LOG_ODDS:
        return output
    return math.tanh(0.5 * output) if kind == RESULT else scale * math.sinh(output)


@inlined
def _exchange(
    sums: Floats, own: int, rows: Floats, old: int, new: int, width: int, share: float
) -> None:
    for lane in range(0, width, FLOAT_LANES):
        total = add_multiple(
            load_lanes(sums, own + lane), load_lanes(rows, new * width + lane), share
        )
        total = add_multiple(total, load_lanes(rows, old * width + lane), -share)
        store_lanes(sums, own + lane, total)


@kernel
def _output(
    weights: Floats,
    sums: Floats,
    numbers: Floats,
    starts: NDArray[np.int32],
    width: int,
    mover: int,
) -> float:
    count, seat = len(starts) - 1, int(mover < 0)
    biases = width * NARROW
    rows = weights[biases + (MOVERS + 2) * NARROW :]
    marks = rows[starts[count] * width :]
    own, shown, hidden = seat * width, numbers[(seat + 1) * count :], sums[MOVERS * width :]
    for each in range(count):
        if numbers[each] != shown[each]:
            old, old_share = place_of(shown[each], marks, starts[each], starts[each + 1])
            new, new_share = place_of(numbers[each], marks, starts[each], starts[each + 1])
            shown[each] = numbers[each]
            if old_share:
                _exchange(sums, own, rows, old + 1, old, width, old_share)
            _exchange(sums, own, rows, old, new, width, 1.0)
            if new_share:
                _exchange(sums, own, rows, new, new + 1, width, new_share)

    for lane in range(0, width, FLOAT_LANES):
        store_lanes(hidden, lane, positive_part(load_lanes(sums, own + lane)))
    # Four sums, since each addition to one has to wait for the last.
    first = load_lanes(weights, biases)
    second = third = fourth = add_multiple(first, first, -1.0)
    for unit in range(0, width, 4):
        start, place = unit * NARROW, np.uint64(unit)
        first = add_multiple(first, load_lanes(weights, start), hidden[place])
        second = add_multiple(second, load_lanes(weights, start + NARROW), hidden[place + _ONE])
        third = add_multiple(third, load_lanes(weights, start + 2 * NARROW), hidden[place + _TWO])
        fourth = add_multiple(
            fourth, load_lanes(weights, start + 3 * NARROW), hidden[place + _THREE]
        )
    narrow = add_multiple(add_multiple(first, second, 1.0), add_multiple(third, fourth, 1.0), 1.0)
    outputs = load_lanes(weights, biases + (1 + seat) * NARROW)
    offset = weights[biases + (MOVERS + 1) * NARROW + seat]
    return float(dot_product(positive_part(narrow), outputs) + offset)

"""A network that values the positions of any game, from the numbers that they hold.

The rows of a position's numbers and patterns (see `rules.inputs.layout`) add up to a wide layer,
which feeds a narrow one, which gives one output. Each mover has its own layers above the rows. A
search asks about positions that are nearly alike, so the last sums are kept, and only the rows that
differ are exchanged. Weights and shares are short binary fractions, so those sums are exact, and a
value never depends on what was asked before.
"""

import functools
import itertools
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
    zero_lanes,
)
from plyground.core.models import shaped
from plyground.rules.inputs.layout import InputLayout
from plyground.rules.plain_board import PythonBoard

NARROW, MOVERS, MAX_WIDTH = FLOAT_LANES, 2, 1024
SHARES = 16  # The steps from one mark to the next.
WEIGHT_STEP = 2.0**-12
MOST_OUTPUT = 16.0
# What a value is. A selective search takes log-odds, and luck is averaged over the other two.
LOG_ODDS, RESULT, POINTS = range(3)
_MOST_WEIGHT = 1e4
_ONE, _TWO, _THREE = map(np.uint64, (1, 2, 3))  # An unsigned index needs no test for its sign.
Integers = NDArray[np.int32]


class Wiring(NamedTuple):
    """A layout as arrays.

    A number's marks, and their rows, begin at its `starts`, and its `links` at its `link_starts`.
    A link is a pattern, and what a step of the number adds to that pattern's row. `firsts` has each
    pattern's first row.
    """

    marks: Floats
    starts: Integers
    digits: Integers
    link_starts: Integers
    links: Integers
    firsts: Integers


@functools.lru_cache(maxsize=4)
def wiring_of(layout: InputLayout) -> Wiring:
    digits, links = layout.digits(), [list[tuple[int, int]]() for _ in range(layout.size)]
    for number, pattern in enumerate(layout.patterns):
        stride = 1
        for place in pattern:
            links[place].append((number, stride))
            stride *= digits[place]
    firsts = [*itertools.accumulate(layout.pattern_sizes(), initial=layout.mark_rows)][:-1]
    return Wiring(
        *layout.marks(),
        np.array(digits, np.int32),
        np.array([*itertools.accumulate(map(len, links), initial=0)], np.int32),
        np.array([*itertools.chain(*links)], np.int32).reshape(-1, 2),
        np.array(firsts, np.int32),
    )


@with_methods
class ValueNetwork(NamedTuple):
    """For one thread. A search passes it down every call, so its arrays are few and flat.

    `weights` holds each mover's head, then the rows, and then the marks. `floats` holds the sums,
    room for the wide layer, a position's numbers, and those of the sums. `integers` holds the
    wiring and, twice, each pattern's row.
    """

    weights: Floats
    floats: Floats
    integers: Integers
    size: int
    patterns: int
    width: int
    kind: int
    scale: float
    bounds: NDArray[np.int64]

    def appraise(self, board: Any) -> float:
        board.fill_numbers(self.floats[2 * self.width : 2 * self.width + self.size], self.bounds)
        _follow(self.weights, self.floats, self.integers, self.size, self.patterns, self.width)
        output = head_output(self.weights, self.floats, self.width, int(board.mover() < 0))
        return value_of(output, self.kind, self.scale)

    def read(self, board: Any, numbers: Floats) -> None:
        board.fill_numbers(numbers, self.bounds)


class PlainValueNetwork:
    """The same for a plain search. Only the reading of a position is Python."""

    def __init__(self, layout: InputLayout, network: ValueNetwork) -> None:
        self._layout, self._network = layout, network
        self._numbers = network.floats[2 * network.width :][: network.size]
        self._parts = network[:6]
        _plain_output(*self._parts, 0)  # So that no clock counts compiling.

    def appraise(self, board: Any) -> float:
        self.read(board, self._numbers)
        output = _plain_output(*self._parts, int(board.mover() < 0))
        return value_of(output, self._network.kind, self._network.scale)

    def read(self, board: PythonBoard, numbers: Floats) -> None:
        self._layout.fill(board.parts(), numbers)


class NetworkWeights:
    """A model's arrays, checked and laid out once for any number of threads.

    Raises `ValueError` or `KeyError` if they are not those of a network of the layout.
    """

    def __init__(self, layout: InputLayout, arrays: Mapping[str, Any]) -> None:
        self.layout, self._width = layout, arrays["rows"].shape[-1]
        if self._width % FLOAT_LANES or not 0 < self._width <= MAX_WIDTH:
            raise ValueError("the network's width is out of range")
        heads = shaped(arrays["heads"], np.float32, MOVERS, head_size(self._width))
        rows = shaped(arrays["rows"], np.float32, layout.rows, self._width)
        if max(np.abs(heads).max(), np.abs(rows).max()) > _MOST_WEIGHT:
            raise ValueError("a weight is out of range")
        self._scale = float(shaped(arrays["scale"], np.float64, 1)[0])
        wiring = wiring_of(layout)
        self._weights = aligned(np.concatenate([heads, rows, wiring.marks], axis=None), np.float32)
        # Before any position, every number stands at its first mark.
        sums = rows[np.concatenate([wiring.starts[:-1], wiring.firsts])].sum(axis=0)
        numbers = wiring.marks[wiring.starts[:-1]]
        self._floats = np.concatenate([sums, sums, numbers, numbers])

    def network(self, kind: int, compiled: bool) -> ValueNetwork | PlainValueNetwork:
        layout, wiring = self.layout, wiring_of(self.layout)
        parts = wiring.starts, wiring.digits, wiring.link_starts, wiring.firsts, wiring.firsts
        network = ValueNetwork(
            self._weights,
            aligned(self._floats, np.float32),
            np.concatenate([*parts, wiring.links], axis=None),
            layout.size,
            len(layout.patterns),
            self._width,
            kind,
            self._scale,
            layout.bounds(),
        )
        return network if compiled else PlainValueNetwork(layout, network)


@inlined
def head_size(width: int) -> int:
    """A head has a row for each wide neuron, the narrow biases, the output's weights, a row that
    begins with the output's bias, and the wide biases."""
    return (width + 3) * NARROW + width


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
def value_of(output: float, kind: int, scale: float) -> float:
    """A score may grow a thousandfold in training, and the output need only grow by 7."""
    output = min(max(output, -MOST_OUTPUT), MOST_OUTPUT)
    if kind == LOG_ODDS:
        return output
    return math.tanh(0.5 * output) if kind == RESULT else scale * math.sinh(output)


@inlined
def narrow_layer(head: Floats, floats: Floats, width: int) -> Any:
    """From the sums at the start of `floats`. It leaves the wide layer after them."""
    hidden = floats[width:]
    for lane in range(0, width, FLOAT_LANES):
        biases = load_lanes(head, (width + 3) * NARROW + lane)
        store_lanes(hidden, lane, positive_part(add_multiple(biases, load_lanes(floats, lane), 1)))
    # Four sums, since each addition to one has to wait for the last.
    first = load_lanes(head, width * NARROW)
    second = third = fourth = zero_lanes()
    for unit in range(0, width, 4):
        start, place = unit * NARROW, np.uint64(unit)
        first = add_multiple(first, load_lanes(head, start), hidden[place])
        second = add_multiple(second, load_lanes(head, start + NARROW), hidden[place + _ONE])
        third = add_multiple(third, load_lanes(head, start + 2 * NARROW), hidden[place + _TWO])
        fourth = add_multiple(fourth, load_lanes(head, start + 3 * NARROW), hidden[place + _THREE])
    return positive_part(
        add_multiple(add_multiple(first, second, 1), add_multiple(third, fourth, 1), 1)
    )


@inlined
def output_of(head: Floats, narrow: Any, width: int) -> float:
    weights = load_lanes(head, (width + 1) * NARROW)
    return float(dot_product(narrow, weights) + head[(width + 2) * NARROW])


@kernel
def head_output(weights: Floats, floats: Floats, width: int, seat: int) -> float:
    head = weights[seat * head_size(width) :]
    return output_of(head, narrow_layer(head, floats, width), width)


@inlined
def _exchange(sums: Floats, rows: Floats, old: int, new: int, width: int, share: float) -> None:
    for lane in range(0, width, FLOAT_LANES):
        total = add_multiple(load_lanes(sums, lane), load_lanes(rows, new * width + lane), share)
        store_lanes(sums, lane, add_multiple(total, load_lanes(rows, old * width + lane), -share))


@kernel
def _follow(
    weights: Floats, floats: Floats, integers: Integers, count: int, patterns: int, width: int
) -> None:
    """Bring the sums from the numbers that they are of to those of the position."""
    starts, digits, link_starts = integers, integers[count + 1 :], integers[2 * count + 1 :]
    summed, wanted = link_starts[count + 1 :], link_starts[count + 1 + patterns :]
    links, rows = wanted[patterns:], weights[MOVERS * head_size(width) :]
    marks = weights[len(weights) - starts[count] :]
    numbers, shown = floats[2 * width :], floats[2 * width + count :]
    for each in range(np.uint64(count)):
        if numbers[each] != shown[each]:
            first, end = starts[each], starts[each + _ONE]
            old, old_share = place_of(shown[each], marks, first, end)
            new, new_share = place_of(numbers[each], marks, first, end)
            shown[each] = numbers[each]
            if old_share:
                _exchange(floats, rows, old + 1, old, width, old_share)
            _exchange(floats, rows, old, new, width, 1.0)
            if new_share:
                _exchange(floats, rows, new, new + 1, width, new_share)
            last = first + digits[each] - 1
            steps = min(new, last) - min(old, last)
            for link in range(np.uint64(link_starts[each]), np.uint64(link_starts[each + _ONE])):
                wanted[np.uint64(links[_TWO * link])] += steps * links[_TWO * link + _ONE]
    for pattern in range(np.uint64(patterns)):
        if wanted[pattern] != summed[pattern]:
            _exchange(floats, rows, summed[pattern], wanted[pattern], width, 1.0)
            summed[pattern] = wanted[pattern]


@kernel
def _plain_output(
    weights: Floats,
    floats: Floats,
    integers: Integers,
    count: int,
    patterns: int,
    width: int,
    seat: int,
) -> float:
    _follow(weights, floats, integers, count, patterns, width)
    return head_output(weights, floats, width, seat)

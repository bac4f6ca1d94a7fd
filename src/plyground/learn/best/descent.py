"""Gradient descent on a value network, one position at a time.

A position touches a hundred rows among thousands, so this is a kernel of its own: the libraries
step every weight. Each row has its own rate, which falls with the gradients that it has met
(AdaGrad, by Duchi, Hazan and Singer), so a rare pattern learns quickly and a common one calmly.

While it learns, a number's usual mark has no weights, and a count has a row for each step away from
that mark, which all marks past the step share. So what is learned of 20 stones holds for 21.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import prefetch
from plyground.core.lanes import (
    FLOAT_LANES,
    Floats,
    add_multiple,
    dot_product,
    load_lanes,
    store_lanes,
    where_positive,
    zero_lanes,
)
from plyground.search.value_network import (
    MOST_OUTPUT,
    MOVERS,
    NARROW,
    Integers,
    Wiring,
    head_size,
    narrow_layer,
    output_of,
    place_of,
)

_ONE = np.uint64(1)


class LabelledPositions(NamedTuple):
    """A label is for the mover: a result from -1 to 1, or the points to come. Seats are 0 and 1."""

    numbers: Floats
    seats: NDArray[np.uint8]
    labels: Floats


class Reading(NamedTuple):
    """How numbers select rows. `usual` is each number's usual mark, and `idle` each pattern's row
    when its numbers stand there. The rest is room for a position's rows and their shares."""

    wiring: Wiring
    usual: Integers
    is_count: NDArray[np.bool_]
    idle: Integers
    symmetries: NDArray[np.int64]
    filled: Integers
    rows: Integers
    shares: Floats


class SparseDescent(NamedTuple):
    """`squares` has the sum of the squared gradients for each row of `rows`, and `head_squares`
    for each row of each head. `floats` is room for the sums, the wide layer and its gradient."""

    heads: Floats
    rows: Floats
    head_squares: Floats
    squares: Floats
    floats: Floats
    width: int
    scale: float  # Of points. It is 0 for results.
    rate: float


@kernel
def descend(
    descent: SparseDescent, reading: Reading, data: LabelledPositions, picks: NDArray[np.int64]
) -> float:
    """Take a step for each pick. Returns the sum of the squared errors, each before its step."""
    width, floats, total = descent.width, descent.floats, 0.0
    for step in range(len(picks)):
        pick, coming = picks[step], picks[min(step + 1, len(picks) - 1)]
        for place in range(0, data.numbers.shape[1], 16):
            prefetch(data.numbers[coming], np.uint64(place))
        order = reading.symmetries[step % len(reading.symmetries)]
        count, seat = _read(reading, data.numbers[pick], order), data.seats[pick] % MOVERS
        for lane in range(0, width, FLOAT_LANES):
            sums = zero_lanes()
            for each in range(np.uint64(count)):
                row = load_lanes(descent.rows, reading.rows[each] * width + lane)
                sums = add_multiple(sums, row, reading.shares[each])
            store_lanes(floats, lane, sums)
        head = descent.heads[seat * head_size(width) :]
        narrow = narrow_layer(head, floats, width)
        output = min(max(output_of(head, narrow, width), -MOST_OUTPUT), MOST_OUTPUT)
        if descent.scale:  # The error counts in proportion to the points at stake.
            error = descent.scale * math.sinh(output) - data.labels[pick]
            slope = min(max(error / (descent.scale * math.cosh(output)), -4.0), 4.0)
        else:
            slope = error = math.tanh(0.5 * output) - data.labels[pick]
        total += error * error
        if descent.rate:
            squares = descent.head_squares[seat * (width + 4) :]
            size = _step_head(descent, head, squares, narrow, np.float32(slope))
            _step_rows(descent, reading, count, size)
    return total


@inlined
def _read(reading: Reading, numbers: Floats, order: NDArray[np.int64]) -> int:
    """Note the rows of a position's image. Returns how many there are."""
    wiring, filled, rows, shares = reading.wiring, reading.filled, reading.rows, reading.shares
    count = np.uint64(0)
    for pattern in range(np.uint64(len(filled))):
        filled[pattern] = reading.idle[pattern]
    for each in range(np.uint64(len(numbers))):
        number, usual = numbers[np.uint64(order[each])], reading.usual[each]
        if number == wiring.marks[np.uint64(usual)]:
            continue
        first = wiring.starts[each]
        place, share = place_of(number, wiring.marks, first, wiring.starts[each + _ONE])
        low, high = place, place + int(share > 0)
        if reading.is_count[each]:
            low, high = min(low, usual), max(high, usual)
        for mark in range(low, high + 1):
            rows[count], shares[count] = mark, 1.0
            if mark == place + 1 and (mark > usual or not reading.is_count[each]):
                shares[count] = share
            elif mark == place and (mark < usual or not reading.is_count[each]):
                shares[count] = 1.0 - share
            count += np.uint64(mark != usual)
        last = first + wiring.digits[each] - 1
        steps = min(place, last) - min(usual, last)
        links = wiring.link_starts[each], wiring.link_starts[each + _ONE]
        for link in range(np.uint64(links[0]), np.uint64(links[1])):
            filled[np.uint64(wiring.links[link, 0])] += steps * wiring.links[link, 1]
    for pattern in range(np.uint64(len(filled))):
        rows[count], shares[count] = filled[pattern], 1.0
        count += np.uint64(filled[pattern] != reading.idle[pattern])
    return int(count)


@inlined
def _pace(squares: Floats, place: Any, size: Any, rate: float) -> Any:
    """The step for a gradient whose square is `size`. It is negative, so as to go downhill."""
    total = squares[np.uint64(place)] + np.float32(size)
    squares[np.uint64(place)] = total
    return np.float32(-rate) / np.float32(np.sqrt(total))


@inlined
def _nudge(weights: Floats, start: Any, gradient: object, pace: Any) -> None:
    store_lanes(weights, start, add_multiple(load_lanes(weights, start), gradient, pace))


@inlined
def _step_head(
    descent: SparseDescent, head: Floats, squares: Floats, narrow: object, slope: np.float32
) -> float:
    """Leaves the gradient of the sums in the last third of `floats`, and returns its square."""
    width, rate = descent.width, descent.rate
    hidden, back = descent.floats[width:], descent.floats[2 * width :]
    outputs = add_multiple(zero_lanes(), load_lanes(head, (width + 1) * NARROW), slope)
    gradient = where_positive(narrow, outputs)
    size, total = dot_product(gradient, gradient), np.float32(0)
    for unit in range(np.uint64(width)):
        back[unit], level, start = 0.0, hidden[unit], np.int64(unit) * NARROW
        if level > 0:
            back[unit] = dot_product(load_lanes(head, start), gradient)
            total += back[unit] * back[unit]
            _nudge(head, start, gradient, level * _pace(squares, unit, size * level * level, rate))
    _nudge(head, width * NARROW, gradient, _pace(squares, width, size, rate))
    pace = _pace(squares, width + 1, slope * slope * dot_product(narrow, narrow), rate)
    _nudge(head, (width + 1) * NARROW, narrow, slope * pace)
    head[(width + 2) * NARROW] += slope * _pace(squares, width + 2, slope * slope, rate)
    pace = _pace(squares, width + 3, total, rate)
    for lane in range(0, width, FLOAT_LANES):
        _nudge(head, (width + 3) * NARROW + lane, load_lanes(back, lane), pace)
    return float(total)


@inlined
def _step_rows(descent: SparseDescent, reading: Reading, count: int, size: float) -> None:
    width, paces = descent.width, reading.shares
    for each in range(np.uint64(count)):
        paces[each] *= _pace(descent.squares, reading.rows[each], size, descent.rate)
    for lane in range(0, width, FLOAT_LANES):
        gradient = load_lanes(descent.floats, 2 * width + lane)
        for each in range(np.uint64(count)):
            _nudge(descent.rows, reading.rows[each] * width + lane, gradient, paces[each])

"""The weight indexes of a bitboard, for all eight symmetries at once.

Each cell becomes a vector of eight lanes: the rank that each symmetry shows there, with its two
high bits moved 12 places up. A tuple's indexes are then five shifts and ors of such vectors, and
the tuples can be data, so that one compiled kernel serves every set.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from plyground.core.intrinsics import data_pointer, intrinsic
from plyground.core.lanes import repeated
from plyground.games.g2048.ntuple.tuples import MAX_LENGTH, TupleSet, symmetries
from plyground.games.g2048.rules.bitboard import CELLS, SIDE
from plyground.games.g2048.rules.boards import Size

_IMAGES = symmetries(Size(SIDE, SIDE))
_LANES = len(_IMAGES)
_BLANK = CELLS  # An extra cell that is always empty, which pads a short tuple at the front.
_LOW_BITS = 2 * MAX_LENGTH
_SHIFT, _OFFSET, _WIDTH = range(MAX_LENGTH, MAX_LENGTH + 3)


def bitboard_layout(tuples: TupleSet) -> NDArray[np.uint32]:
    """A row for each tuple: six cells, the number of low bits in its index, and its offset."""
    rows = [
        [*[_BLANK] * (MAX_LENGTH - len(cells)), *cells, 2 * len(cells), offset]
        for cells, offset in zip(tuples.tuples, tuples.offsets, strict=False)
    ]
    return np.array(rows, np.uint32)


def _vector(values: Any) -> Any:
    return ir.Constant(ir.VectorType(cgutils.int32_t, len(values)), [int(v) for v in values])


def _lanes(value: int) -> Any:
    return _vector([value] * _LANES)


def _broadcast(builder: Any, word: Any) -> Any:
    return repeated(builder, _lanes(0).type, word)


def _cell_vectors(builder: Any, board: Any) -> Any:
    """A stack array with one vector for each cell, and one for the blank."""
    halves = []
    for shift in (0, 32):
        half = builder.trunc(builder.lshr(board, board.type(shift)), cgutils.int32_t)
        ranks = builder.lshr(_broadcast(builder, half), _vector(range(0, 32, 4)))
        high = builder.shl(builder.and_(ranks, _lanes(0b1100)), _lanes(_LOW_BITS - 2))
        halves.append(builder.or_(high, builder.and_(ranks, _lanes(0b11))))
    vectors = cgutils.alloca_once(builder, _lanes(0).type, size=CELLS + 1)
    for cell in range(CELLS + 1):
        shown = (
            _lanes(0)
            if cell == _BLANK
            else builder.shuffle_vector(*halves, _vector(_IMAGES[:, cell]))
        )
        builder.store(shown, builder.gep(vectors, [cgutils.int32_t(cell)]))
    return vectors


@intrinsic
def write_bitboard_indexes(typing_context: Any, board: Any, layout: Any, indexes: Any) -> Any:
    """Fill `indexes`, eight for each row of `layout`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = _cell_vectors(builder, arguments[0])
        rows = context.make_array(layout)(context, builder, arguments[1])
        output = data_pointer(context, builder, indexes, arguments[2])
        size = cgutils.intp_t
        with cgutils.for_range(builder, builder.extract_value(rows.shape, 0)) as loop:
            row = builder.gep(rows.data, [builder.mul(loop.index, size(_WIDTH))])
            fields = [builder.load(builder.gep(row, [size(column)])) for column in range(_WIDTH)]
            digits = _lanes(0)
            for cell in fields[:MAX_LENGTH]:
                shown = builder.load(builder.gep(vectors, [builder.zext(cell, size)]))
                digits = builder.or_(builder.shl(digits, _lanes(2)), shown)
            low = builder.and_(digits, _lanes(2**_LOW_BITS - 1))
            high = builder.lshr(digits, _lanes(_LOW_BITS))
            index = builder.or_(builder.shl(high, _broadcast(builder, fields[_SHIFT])), low)
            index = builder.add(index, _broadcast(builder, fields[_OFFSET]))
            place = builder.gep(output, [builder.mul(loop.index, size(_LANES))])
            builder.store(index, builder.bitcast(place, index.type.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.none(types.uint64, layout, indexes), generate

"""Legal moves and flipped discs, with the four kinds of line in the four lanes of a vector.

This is portable LLVM IR. A step is 1 cell along a row, 8 along a column, and 7 or 9 diagonally.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from plyground.core.compiling import inlined
from plyground.core.intrinsics import data_pointer, intrinsic
from plyground.core.lanes import repeated

INNER_COLUMNS = 0x7E7E_7E7E_7E7E_7E7E
_WORD = ir.IntType(64)
_STEPS = (1, 7, 8, 9)
_VECTOR = ir.VectorType(_WORD, len(_STEPS))


def _ray(cell: int, rows: int, columns: int) -> int:
    ahead = [(cell // 8 + rows * far, cell % 8 + columns * far) for far in range(1, 8)]
    return sum(1 << 8 * row + column for row, column in ahead if 0 <= row < 8 and 0 <= column < 8)


# For each cell, its rays toward the higher cells and then toward the lower.
_RAYS = np.array(
    [
        _ray(cell, sign * rows, sign * columns)
        for cell in range(64)
        for sign in (1, -1)
        for rows, columns in ((0, 1), (1, -1), (1, 0), (1, 1))
    ],
    np.uint64,
)


class _Sets:
    """Four sets of cells, whose operators write the instructions."""

    def __init__(self, builder: Any, vector: Any) -> None:
        self.builder, self.vector = builder, vector

    @classmethod
    def all_of(cls, builder: Any, word: Any) -> "_Sets":
        return cls(builder, repeated(builder, _VECTOR, word))

    def _with(self, operation: str, other: "_Sets | list[int]") -> "_Sets":
        operand = other.vector if isinstance(other, _Sets) else _VECTOR(other)
        return _Sets(self.builder, getattr(self.builder, operation)(self.vector, operand))

    def __and__(self, other: "_Sets | list[int]") -> "_Sets":
        return self._with("and_", other)

    def __or__(self, other: "_Sets") -> "_Sets":
        return self._with("or_", other)

    def __invert__(self) -> "_Sets":
        return self._with("xor", [-1] * len(_STEPS))

    def __lshift__(self, steps: int) -> "_Sets":
        return self._with("shl", [steps * step for step in _STEPS])

    def __rshift__(self, steps: int) -> "_Sets":
        return self._with("lshr", [steps * step for step in _STEPS])

    def less_one(self) -> "_Sets":
        return self._with("sub", [1] * len(_STEPS))

    def where(self, test: "_Sets") -> "_Sets":
        """Empty in the lanes where `test` is."""
        holds = self.builder.icmp_unsigned("!=", test.vector, _VECTOR(None))
        return _Sets(self.builder, self.builder.select(holds, self.vector, _VECTOR(None)))

    def union(self) -> Any:
        shape, name = ir.FunctionType(_WORD, [_VECTOR]), "llvm.vector.reduce.or.v4i64"
        function = cgutils.get_or_insert_function(self.builder.module, shape, name)
        return self.builder.call(function, [self.vector])


@intrinsic
def _line_ends(typing_context: Any, own: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mine, theirs = (_Sets.all_of(builder, word) for word in arguments)
        # No line that is outflanked sideways touches a side.
        through = theirs & [INNER_COLUMNS, INNER_COLUMNS, -1, INNER_COLUMNS]
        pairs = through & through << 1
        up, down = through & mine << 1, through & mine >> 1
        up, down = up | through & up << 1, down | through & down >> 1
        for _ in range(2):
            up, down = up | pairs & up << 2, down | pairs >> 1 & down >> 2
        return (up << 1 | down >> 1).union()

    return types.int64(types.int64, types.int64), generate


@intrinsic
def _outflanked(typing_context: Any, own: Any, other: Any, rays: Any, cell: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mine, theirs = (_Sets.all_of(builder, word) for word in arguments[:2])
        table = data_pointer(context, builder, rays, arguments[2])
        pair = builder.gep(
            builder.bitcast(table, ir.ArrayType(_VECTOR, 2).as_pointer()), [arguments[3]]
        )
        up, down = (
            _Sets(builder, builder.load(cgutils.gep(builder, pair, 0, half), align=8))
            for half in range(2)
        )
        # A ray's run of the rival's discs ends at its nearest stop, which must be a disc of `own`.
        stops = up & ~theirs
        before = stops.less_one()
        higher = (up & theirs & before).where(stops & ~before & mine)
        beyond = down & ~theirs
        for steps in (1, 2, 4):
            beyond = beyond | beyond >> steps
        lower = (down & ~beyond).where(down & mine & ~(beyond >> 1))
        return (higher | lower).union()

    return types.int64(types.int64, types.int64, rays, types.int64), generate


@inlined
def playable(own: int, other: int) -> int:
    """The cells where `own` may play."""
    return int(_line_ends(own, other) & ~(own | other))


@inlined
def flipped(own: int, other: int, cell: int) -> int:
    return int(_outflanked(own, other, _RAYS, cell))

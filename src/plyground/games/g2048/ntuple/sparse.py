"""Tables that are mostly zero, as a bit for each entry and the values of those that are set."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.intrinsics import trailing_zeros

_WORD = 64
_BLOCK = 2**20


def present_in(*tables: NDArray[Any]) -> NDArray[np.uint64]:
    """Which entries are not zero in some table. Entry k is bit k % 64 of word k // 64."""
    size = len(tables[0])
    present = np.zeros(-(-size // _WORD), np.uint64)
    for table in tables:
        for first in range(0, size, _BLOCK):
            bits = np.packbits(table[first : first + _BLOCK] != 0, bitorder="little")
            present.view(np.uint8)[first // 8 :][: len(bits)] |= bits
    return present


def pack(present: NDArray[np.uint64], table: NDArray[Any]) -> NDArray[Any]:
    values = np.empty(int(np.bitwise_count(present).sum()), table.dtype)
    _copy(present, table, values, False)
    return values


def unpack(present: NDArray[np.uint64], values: NDArray[Any], table: NDArray[Any]) -> None:
    """Fill a table of zeros. Raises `ValueError` if the three do not fit together."""
    words, spare = -(-len(table) // _WORD), -len(table) % _WORD
    if (
        (present.dtype, present.shape) != (np.dtype(np.uint64), (words,))
        or (values.dtype, values.shape) != (table.dtype, (np.bitwise_count(present).sum(),))
        or int(present[-1]) >> (_WORD - spare)
    ):
        raise ValueError("its arrays do not fit its tuples")
    _copy(present, table, values, True)


@kernel
def _copy(
    present: NDArray[np.uint64], table: NDArray[Any], values: NDArray[Any], fill: bool
) -> None:
    count = 0
    for word in range(len(present)):
        bits = present[word]
        while bits:
            entry = word * _WORD + trailing_zeros(bits)
            if fill:
                table[entry] = values[count]
            else:
                values[count] = table[entry]
            count += 1
            bits &= bits - np.uint64(1)

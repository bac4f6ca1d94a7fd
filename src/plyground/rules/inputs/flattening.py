"""Any part of a position as numbers."""

import enum
import numbers
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from plyground.core.lanes import Floats
from plyground.rules.user.text import fields_of


def numbers_in(value: Any) -> Iterator[float]:
    """Trained policies and networks rely on this order for good."""
    if isinstance(value, enum.Enum):
        yield list(type(value)).index(value)
    elif isinstance(value, np.ndarray | np.generic):
        yield from numbers_in(value.tolist())
    elif isinstance(value, numbers.Real | None):
        yield float(value or 0)
    elif isinstance(value, str):
        yield from map(ord, value)
    elif isinstance(value, set | frozenset):
        yield from numbers_in(sorted(list(numbers_in(item)) for item in value))
    elif isinstance(value, Sequence):
        yield from (number for item in value for number in numbers_in(item))
    elif isinstance(value, Mapping):
        yield from numbers_in(sorted(list(numbers_in(item)) for item in value.items()))
    else:
        yield from numbers_in(list(fields_of(value).values()))


def array_of(value: Any) -> Floats:
    """The same numbers, in rows if the value has rows of one length."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return value.astype(np.float32)
    if isinstance(value, np.ndarray | list | tuple) and len(value) and not _is_number(value[0]):
        rows = [array_of(row) for row in value]
        if len({row.shape for row in rows}) > 1:
            return np.concatenate(rows, axis=None)
        return np.stack(rows) if rows[0].size > 1 else np.ravel(rows)
    return np.fromiter(numbers_in(value), np.float32)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | None)

"""The latest labelled positions, which a network is fitted to."""

import math
from collections.abc import Iterable

import numpy as np

from plyground.learn.best.descent import LabelledPositions

_LATEST_SHARE = 0.4  # Of a round's positions, the window grows by so many.
_MOST_BYTES = 200 * 2**20
_SPARE_ROOM = 1.5  # So that most rounds need not copy it.


def joined(parts: Iterable[LabelledPositions]) -> LabelledPositions:
    return LabelledPositions._make(map(np.concatenate, zip(*parts, strict=True)))


def no_positions(numbers: int) -> LabelledPositions:
    blank = np.zeros((0, numbers), np.float32), np.zeros(0, np.uint8)
    return LabelledPositions(*blank, np.zeros(0, np.float32))


def most_positions(numbers: int) -> int:
    return _MOST_BYTES // (4 * (numbers + 2))


class PositionWindow:
    """It grows as training goes on, but the positions of the first, weak networks soon go."""

    def __init__(self, first: LabelledPositions) -> None:
        self._room, self._start, self._end = first, 0, len(first.labels)

    @property
    def positions(self) -> LabelledPositions:
        return LabelledPositions._make(part[self._start : self._end] for part in self._room)

    def add(self, fresh: LabelledPositions) -> None:
        old, new = self._end - self._start, len(fresh.labels)
        most = most_positions(fresh.numbers.shape[1])
        kept = max(min(old + math.ceil(new * _LATEST_SHARE), most) - new, 0)
        self._start = self._end - kept
        if self._end + new > len(self._room.labels):
            size = math.ceil(_SPARE_ROOM * (kept + new))
            room = [np.empty((size, *part.shape[1:]), part.dtype) for part in fresh]
            latest = self.positions
            self._room, self._start, self._end = LabelledPositions._make(room), 0, 0
            self._append(latest)
        self._append(fresh)

    def _append(self, more: LabelledPositions) -> None:
        rows = slice(self._end, self._end + len(more.labels))
        self._room.numbers[rows], self._room.seats[rows], self._room.labels[rows] = more
        self._end = rows.stop

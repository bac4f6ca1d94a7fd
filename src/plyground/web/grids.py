"""A user's game as a grid: which values are pieces, and which cells a move is pressed on.

The class says neither, so both are learned from a few random games. A way to read moves is taken
only if the cells that it names are those that each move really changes.
"""

import collections
import functools
import itertools
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from plyground.core.errors import GameError
from plyground.rules.game import Game, State, after_luck
from plyground.web.replies import Cell, Grid, GridMove

MAX_SIDE = 100
_SAMPLED_GAMES, _STEPS_A_GAME = 12, 50
_LEAST_SHARE_READ = 0.5  # Of the moves that change the board.
_BLANKS = frozenset({"0", "0.0", "None", "False", ".", "", "_", "-"})
_MARKS = {1: "X", 2: "O"}
_NUMBER = re.compile(r"-?\d+(\.0)?")
_Rows = list[list[str]]
_Presses = Literal["columns", "cells", "pairs"]


class _Orientation(NamedTuple):
    """How a `board` is turned to be drawn."""

    holds_columns: bool = False
    begins_at_the_bottom: bool = False

    def upright(self, rows: _Rows) -> _Rows:
        rows = [list(row) for row in zip(*rows, strict=True)] if self.holds_columns else rows
        return rows[::-1] if self.begins_at_the_bottom else rows


class _Sample(NamedTuple):
    move: str
    mover: int
    after: _Rows
    changed: list[Cell]


class _Played(NamedTuple):
    move: str
    mover: int
    before: _Rows
    after: _Rows

    def seen(self, orientation: _Orientation) -> _Sample:
        before, after = orientation.upright(self.before), orientation.upright(self.after)
        return _Sample(self.move, self.mover, after, _changed(before, after))


class _PressReading(NamedTuple):
    """`cells` gives none for a move of another form, such as a pass."""

    presses: _Presses
    cells: Callable[[str], list[Cell]]


class _Style(NamedTuple):
    blanks: frozenset[str]
    owners: Mapping[str, int]
    reading: _PressReading | None
    orientation: _Orientation


def grid_of(state: State, before: State | None) -> Grid | None:
    """None unless the state has a two-dimensional `board`."""
    if not (rows := _rows_of(state)):
        return None
    blanks, owners, reading, orientation = _style_of(state.game)
    texts = dict.fromkeys(blanks, "")
    if len(owners) <= len(_MARKS) and all(map(_NUMBER.fullmatch, owners)):
        texts |= {key: "" if state.game.is_solo else _MARKS[owners[key]] for key in owners}
    if reading and _shape(rows) != _shape(_rows_of(state.game.start())):
        reading = None
    rows = orientation.upright(rows)
    earlier = [] if before is None else orientation.upright(_rows_of(before))
    pressed = [(move, reading.cells(move)) for move in state.legal_moves] if reading else []
    return Grid(
        cells=[[texts.get(cell, cell) for cell in row] for row in rows],
        owners=[[owners.get(cell, 0) for cell in row] for row in rows],
        presses=reading.presses if reading else None,
        moves=[GridMove(move=move, cells=cells) for move, cells in _unambiguous(pressed)],
        changed=_changed(earlier, rows),
    )


def _rows_of(state: State) -> _Rows:
    board = getattr(state, "board", None)
    board = board.tolist() if isinstance(board, np.ndarray) else board
    if not isinstance(board, list | tuple) or not 0 < len(board) <= MAX_SIDE:
        return []
    rows = [row.tolist() if isinstance(row, np.ndarray) else row for row in board]
    if not all(isinstance(row, list | tuple | str) and len(row) == len(rows[0]) for row in rows):
        return []
    nested = any(isinstance(cell, list | np.ndarray) for row in rows for cell in row)
    one_dimensional = isinstance(rows[0], str) and len(rows[0]) < 2
    if nested or one_dimensional or not 0 < len(rows[0]) <= MAX_SIDE:
        return []
    return [[str(cell).strip() for cell in row] for row in rows]


def _shape(rows: _Rows) -> tuple[int, int]:
    return len(rows), len(rows[0]) if rows else 0


def _changed(before: _Rows, after: _Rows) -> list[Cell]:
    if _shape(before) != _shape(after):
        return []
    cells = itertools.product(*map(range, _shape(after)))
    return [(row, column) for row, column in cells if before[row][column] != after[row][column]]


def _unambiguous(pressed: Sequence[tuple[str, list[Cell]]]) -> list[tuple[str, list[Cell]]]:
    """Moves that share their cells, as `drop 3` and `pop 3` do, keep their buttons."""
    counts = collections.Counter(tuple(cells) for _, cells in pressed)
    return [(move, cells) for move, cells in pressed if cells and counts[tuple(cells)] == 1]


@functools.lru_cache(maxsize=64)
def _style_of(rules: Game) -> _Style:
    first, played = _rows_of(rules.start()), list[_Played]()
    with suppress(GameError):  # The person is told if their own game comes to that position.
        played.extend(_random_moves(rules))
    orientation, reading = _layout(first, played)
    samples = [move.seen(orientation) for move in played]
    values = {cell for row in first for cell in row}
    pieces = values.union(*(row for sample in samples for row in sample.after)) - _BLANKS
    if rules.is_solo and len(pieces) == 1:
        return _Style(_BLANKS, dict.fromkeys(pieces, 1), reading, orientation)
    for blanks in (_BLANKS, frozenset(values if len(values) == 1 else _BLANKS)):
        if owners := _owners(samples, blanks):
            return _Style(blanks, owners, reading, orientation)
    return _Style(_BLANKS, {}, reading, orientation)


def _layout(first: _Rows, played: Sequence[_Played]) -> tuple[_Orientation, _PressReading | None]:
    """A board is drawn as it is stored, unless pieces are dropped into its columns."""
    for orientation in (_Orientation(), _Orientation(holds_columns=True)):
        samples = [move.seen(orientation) for move in played]
        for reading in _readings(*_shape(orientation.upright(first))):
            if not _explains(reading, samples):
                continue
            if reading.presses != "columns":
                return orientation, reading
            changes = [sample.changed for sample in samples if sample.changed]
            drops = all(len(cells) == 1 for cells in changes)
            if drops or not orientation.holds_columns:
                rises = drops and changes[0][0][0] == 0
                return orientation._replace(begins_at_the_bottom=rises), reading
    return _Orientation(), None


def _random_moves(rules: Game) -> Iterator[_Played]:
    draw = random.Random(0)
    for _ in range(_SAMPLED_GAMES):
        state = rules.start()
        for _ in range(_STEPS_A_GAME):
            if state.over:
                break
            if not (mover := state.to_move):
                state = after_luck(state, draw.getrandbits(64))
                continue
            move, before = draw.choice(state.legal_moves), _rows_of(state)
            yield _Played(move, mover, before, _rows_of(state := state.play(move)))


def _owners(samples: Sequence[_Sample], blanks: frozenset[str]) -> dict[str, int]:
    """A value is a player's piece if only that player puts it down. Empty unless all are pieces."""
    owners: dict[str, int] = {}
    for sample in samples:
        for value in {sample.after[row][column] for row, column in sample.changed} - blanks:
            if owners.setdefault(value, sample.mover) != sample.mover:
                return {}
    return owners if set(owners.values()) == set(_MARKS) else {}


def _explains(reading: _PressReading, samples: Sequence[_Sample]) -> bool:
    fits = []
    for sample in (sample for sample in samples if sample.changed):
        cells, changed = set(reading.cells(sample.move)), set(sample.changed)
        if cells and not (changed <= cells if reading.presses == "columns" else cells <= changed):
            return False
        fits.append(bool(cells))
    return bool(fits) and sum(fits) > len(fits) * _LEAST_SHARE_READ


def _readings(rows: int, columns: int) -> Iterator[_PressReading]:
    """Counted from 0 or 1, row or column first, and from the top or the bottom."""
    kinds: dict[_Presses, int] = {"pairs": 2, "cells": 1}
    for presses, count in kinds.items():
        for base, upwards in itertools.product((0, 1), (False, True)):
            for order in ("row", "column", "flat"):
                cells = functools.partial(_cells, (rows, columns), count, order, base, upwards)
                yield _PressReading(presses, cells)
    for base in (0, 1):
        yield _PressReading("columns", functools.partial(_column, (rows, columns), base))


def _numbers(move: str, base: int) -> list[int]:
    """Counted from 0. A letter that stands alone or before a number is one too: a is 0."""
    tokens = re.findall(r"\d{1,5}|(?<![a-z])[a-z](?![a-z])", move.lower())
    return [int(token) - base if token.isdecimal() else ord(token) - ord("a") for token in tokens]


def _cells(
    shape: tuple[int, int], count: int, order: str, base: int, upwards: bool, move: str
) -> list[Cell]:
    (rows, columns), numbers = shape, _numbers(move, base)
    if order == "flat":
        cells = [divmod(number, columns) for number in numbers]
    else:
        pairs = zip(numbers[::2], numbers[1::2], strict=True) if len(numbers) % 2 == 0 else ()
        cells = [(first, second) if order == "row" else (second, first) for first, second in pairs]
    if len(cells) != count or not all(0 <= r < rows and 0 <= c < columns for r, c in cells):
        return []
    return [(rows - 1 - row if upwards else row, column) for row, column in cells]


def _column(shape: tuple[int, int], base: int, move: str) -> list[Cell]:
    (rows, columns), numbers = shape, _numbers(move, base)
    inside = len(numbers) == 1 and 0 <= numbers[0] < columns
    return [(row, numbers[0]) for row in range(rows)] if inside else []

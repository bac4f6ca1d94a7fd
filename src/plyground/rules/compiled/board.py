"""A position of any marked game, for kernels.

It is one Numba type whatever the game, so the searches come from the cache after a user's edit. A
board is a row of words: what the rules said of the position, then its fields, and then its moves
or its outcomes. A child's row follows its parent's. So a board is valid until a sibling of it, or
of one of its ancestors, is made.

After a fault every new board is a finished game, so that the search soon ends.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel, with_methods
from plyground.core.kernel_random import mix
from plyground.rules.board import CALM, Moves
from plyground.rules.compiled.memory import BYTES, fails, float_at, put, word_at

# The places of a row. An outcome's words are followed by its probability.
MOVER, MOVES, OUTCOMES, RESULT, POINTS, END, FIELDS = range(7)
# The places of a workspace. It has a finished game at `NOWHERE`, and its first row at `ROOT`.
HEAP, DESCRIBE, ADVANCE, NUMBERS, WORDS, MOVE_WORDS, OUTCOME_WORDS, LAST_ROW = range(8)
FAULT, FAULTY_ROW, FAULTY_STEP, ANSWER, NOWHERE = range(8, 13)
ROOT = NOWHERE + FIELDS
NO_FAULT, IN_POSITION, IN_STEP, IN_NUMBERS, IN_VALUE, TOO_DEEP = range(6)
_ROUNDING = 1e-6  # How far from 1 the probabilities may add up.
_MOST_MOVES_COMPARED = 64  # Looking for a repeat among more would cost more than the move.
_ODD = 0x2545F4914F6CDD1D


@with_methods
class CompiledBoard(NamedTuple):
    """A `ChanceBoard`. A move or an outcome is its place in the user's list."""

    work: int
    row: int

    def mover(self) -> int:
        return int(word_at(self.row, MOVER))

    def is_over(self) -> bool:
        return bool(word_at(self.row, MOVES) | word_at(self.row, OUTCOMES) == 0)

    def move_count(self) -> int:
        return int(word_at(self.row, MOVES))

    def nth_move(self, number: int) -> int:
        return number

    def fill_moves(self, moves: Moves) -> int:
        count = self.move_count()
        for number in range(count):
            moves[number] = number
        return count

    def after(self, move: int) -> "CompiledBoard":
        return CompiledBoard(self.work, _advanced(self.work, self.row, np.int64(move)))

    def result(self) -> int:
        return int(word_at(self.row, RESULT))

    def digest(self) -> int:
        bits = _ODD
        for place in range(FIELDS, FIELDS + word_at(self.work, WORDS)):
            bits = (bits ^ word_at(self.row, place)) * _ODD
            bits = (bits ^ (bits >> 32 & 0xFFFFFFFF)) * _ODD
        return int(np.int64(mix(np.uint64(bits))) & 2**63 - 1)

    def promise(self, move: int) -> int:
        return 0

    def urgency(self) -> int:
        return CALM

    def fill_defences(self, moves: Moves) -> int:
        return self.fill_moves(moves)

    def awaits_chance(self) -> bool:
        return bool(word_at(self.row, OUTCOMES) > 0)

    def fill_outcomes(self, outcomes: Moves, chances: NDArray[np.float64]) -> int:
        count = int(word_at(self.row, OUTCOMES))
        for number in range(count):
            outcomes[number], chances[number] = number, _chance(self.work, self.row, number)
        return count

    def resolved(self, outcome: int) -> "CompiledBoard":
        return self.after(outcome)

    def points(self) -> float:
        return float(float_at(self.row, POINTS))

    def save(self, row: NDArray[Any]) -> None:
        for place in range(word_at(self.work, WORDS)):
            row[place] = word_at(self.row, FIELDS + place)

    def restored(self, row: NDArray[Any]) -> "CompiledBoard":
        child = word_at(self.row, END)
        if word_at(self.work, FAULT) or child > word_at(self.work, LAST_ROW):
            return CompiledBoard(self.work, note_fault(self.work, TOO_DEEP, self.row, 0))
        for place in range(word_at(self.work, WORDS)):
            put(child, FIELDS + place, row[place])
        return CompiledBoard(self.work, described(self.work, child))

    def fill_numbers(self, out: NDArray[np.float32], bounds: NDArray[np.int64]) -> None:
        """As `InputLayout.fill`, into a contiguous array. `bounds` are that layout's."""
        work, places = self.work, (out.ctypes.data, bounds.ctypes.data)
        function, heap = word_at(work, NUMBERS), word_at(work, HEAP)
        if not word_at(work, FAULT) and fails(function, heap, self.row, places[0], places[1]):
            note_fault(work, IN_NUMBERS, self.row, 0)


@inlined
def note_fault(work: int, fault: int, row: int, step: int) -> int:
    """Keep the first fault, and return a finished game's row."""
    if not word_at(work, FAULT):
        put(work, FAULT, fault)
        put(work, FAULTY_ROW, row)
        put(work, FAULTY_STEP, step)
    return work + NOWHERE * BYTES


@kernel
def described(work: int, row: int) -> int:
    """Complete a row that has its fields."""
    if fails(word_at(work, DESCRIBE), word_at(work, HEAP), row, 0, 0) or not _is_sound(work, row):
        return note_fault(work, IN_POSITION, row, 0)
    return row


@kernel
def _advanced(work: int, row: int, step: Any) -> int:
    child, function, heap = word_at(row, END), word_at(work, ADVANCE), word_at(work, HEAP)
    if word_at(work, FAULT) or child > word_at(work, LAST_ROW):
        return note_fault(work, TOO_DEEP, row, step)
    listed = 0 <= step < word_at(row, MOVES) + word_at(row, OUTCOMES)
    if not listed or fails(function, heap, row, step, child) or not _is_sound(work, child):
        return note_fault(work, IN_STEP, row, step)
    return int(child)


@inlined
def _chance(work: int, row: int, outcome: int) -> float:
    steps, width = FIELDS + word_at(work, WORDS), word_at(work, OUTCOME_WORDS) + 1
    return float(float_at(row, steps + (outcome + 1) * width - 1))


@inlined
def _is_sound(work: int, row: int) -> bool:
    """Whether the probabilities add up, and no move comes twice."""
    outcomes = word_at(row, OUTCOMES)
    if outcomes:
        total = 0.0
        for outcome in range(outcomes):
            total += _chance(work, row, outcome)
        return abs(total - 1) <= _ROUNDING
    moves, width = row + (FIELDS + word_at(work, WORDS)) * BYTES, word_at(work, MOVE_WORDS)
    seen = 0
    for move in range(min(word_at(row, MOVES), _MOST_MOVES_COMPARED)):
        place = 0
        for part in range(width):
            place = 9 * place + word_at(moves, move * width + part)
        if seen >> (place & 63) & 1 and _is_repeat(moves, width, move):
            return False
        seen |= 1 << (place & 63)
    return True


@inlined
def _is_repeat(moves: int, width: int, move: int) -> bool:
    for other in range(move):
        differences = 0
        for part in range(width):
            differences |= word_at(moves, move * width + part) ^ word_at(
                moves, other * width + part
            )
        if not differences:
            return True
    return False

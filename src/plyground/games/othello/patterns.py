"""What a pattern network is shown of Othello. Its output is the mover's final lead.

A *shape* is a group of cells, taken in each of the board's four turns. Each way to fill it, with
the mover's discs, the rival's or none, has a row. Four counts have rows too: of the discs, of both
sides' moves, of the empty cells beside each side, and of those in each quarter of the board.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, with_methods
from plyground.core.intrinsics import count_bits
from plyground.core.lanes import Floats, add_lanes, converted, load_some, store_lanes
from plyground.games.othello.board import CELLS, QUARTERS, OthelloBoard
from plyground.games.othello.heuristic import around
from plyground.games.othello.lines import playable
from plyground.search.pattern_file import shipped_patterns
from plyground.search.pattern_network import (
    TURNS,
    Patterns,
    PatternShape,
    PatternWeights,
    new_neurons,
    output_of,
)

SHIPPED = Path(__file__).with_name("weights") / "othello.safetensors.xz"
DISCS_A_UNIT = 12  # Of a network's output.
_SHAPES = (
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "c1 d1 e1 f1 c2 d2 e2 f2",
    "b2 c2 d2 b3 c3 d3 b4 c4 d4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7",
    "c1 d2 e3 f4 g5 h6",
    "d1 e2 f3 g4 h5",
    "e1 f2 g3 h4 f1 g2 h3",
)
_SHAPE_PATTERNS = TURNS * len(_SHAPES)
_MOST_MOVES, _MOST_BESIDE, _QUARTER_KINDS = 19, 31, 5
_SIZES = [3 ** len(shape.split()) for shape in _SHAPES]
_SIZES += [CELLS, (_MOST_MOVES + 1) ** 2, (_MOST_BESIDE + 1) ** 2, _QUARTER_KINDS**4]
_STARTS = np.cumsum([0, *_SIZES])
_DISC_ROWS, _MOVE_ROWS, _BESIDE_ROWS, _QUARTER_ROWS, _ROWS = _STARTS[len(_SHAPES) :].tolist()
_SHAPE_ROWS = np.repeat(_STARTS[: len(_SHAPES)], TURNS).astype(np.uint32)
_SECOND = 8
SHAPE = PatternShape(_ROWS, _SHAPE_PATTERNS + 4, stages=8, second=_SECOND)


def _digits_by_byte() -> NDArray[np.uint16]:
    """For each row of the board and set of discs in it, what they add to each pattern in base 3."""
    digits = np.zeros((8, 8, len(_SHAPES), TURNS), np.int64)
    for number, shape in enumerate(_SHAPES):
        for place, cell in enumerate(shape.split()):
            row, column = "12345678".index(cell[1]), "abcdefgh".index(cell[0])
            for turn in range(TURNS):
                digits[row, column, number, turn] = 3**place
                row, column = column, 7 - row
    bits = np.arange(256)[:, None] >> np.arange(8) & 1
    return (bits @ digits.reshape(8, 8, -1)).astype(np.uint16).ravel()


_DIGITS = _digits_by_byte()


@inlined
def _digits_of(discs: int) -> object:
    total = load_some(_DIGITS, (discs & 255) * _SHAPE_PATTERNS, _SHAPE_PATTERNS)
    for row in range(1, 8):
        start = (row << 8 | discs >> 8 * row & 255) * _SHAPE_PATTERNS
        total = add_lanes(total, load_some(_DIGITS, start, _SHAPE_PATTERNS))
    return total


@inlined
def write_patterns(own: int, other: int, patterns: Patterns) -> int:
    """Returns the stage."""
    rivals = _digits_of(other)
    digits = converted(add_lanes(_digits_of(own), add_lanes(rivals, rivals)), patterns)
    store_lanes(patterns, 0, add_lanes(digits, load_some(_SHAPE_ROWS, 0, _SHAPE_PATTERNS)))
    empty, played, quarters = ~(own | other), count_bits(own | other) - 1, 0
    moves = min(count_bits(playable(own, other)), _MOST_MOVES) * (_MOST_MOVES + 1)
    moves += min(count_bits(playable(other, own)), _MOST_MOVES)
    beside = min(count_bits(around(own) & empty), _MOST_BESIDE) * (_MOST_BESIDE + 1)
    beside += min(count_bits(around(other) & empty), _MOST_BESIDE)
    for quarter in QUARTERS:  # Past 2, it matters only whether the count is odd.
        count = count_bits(empty & quarter)
        quarters = quarters * _QUARTER_KINDS + min(count, 4 - (count & 1))
    patterns[_SHAPE_PATTERNS] = _DISC_ROWS + played
    patterns[_SHAPE_PATTERNS + 1] = _MOVE_ROWS + moves
    patterns[_SHAPE_PATTERNS + 2] = _BESIDE_ROWS + beside
    patterns[_SHAPE_PATTERNS + 3] = _QUARTER_ROWS + quarters
    return int(played >> 3)


@with_methods
class PatternValue(NamedTuple):
    """For one thread."""

    weights: PatternWeights
    patterns: Patterns
    neurons: Floats

    def appraise(self, board: OthelloBoard) -> float:
        stage = write_patterns(board.own, board.other, self.patterns)
        return output_of(self.weights, _SECOND, stage, self.patterns, self.neurons)


def shipped_weights() -> PatternWeights:
    return shipped_patterns(SHIPPED, "othello", SHAPE)


def pattern_value(weights: PatternWeights) -> PatternValue:
    return PatternValue(weights, np.zeros(SHAPE.patterns, np.uint32), new_neurons())

from dataclasses import dataclass, field, replace

import numpy as np

import plyground

SIDE = 7  # Dots, lines and boxes, in a grid of 3 by 3 boxes.
LINES = [(row, column) for row in range(SIDE) for column in range(SIDE) if (row + column) % 2]


@plyground.compiled
@dataclass(frozen=True)
class DotsAndBoxes:
    """Join two neighbouring dots. Close a box to score it and move again. Most boxes win."""

    drawn: np.ndarray = field(default_factory=lambda: np.zeros((SIDE, SIDE), bool))
    boxes: tuple = (0, 0)
    to_move: int = 1

    def legal_moves(self):
        return [line for line in LINES if not self.drawn[line]]

    def play(self, line):
        drawn = self.drawn.copy()
        drawn[line] = True
        row, column = line
        if row % 2:
            closed = is_box(drawn, row, column - 1) + is_box(drawn, row, column + 1)
        else:
            closed = is_box(drawn, row - 1, column) + is_box(drawn, row + 1, column)
        if not closed:
            return replace(self, drawn=drawn, to_move=3 - self.to_move)
        one, two = self.boxes
        boxes = (one + closed, two) if self.to_move == 1 else (one, two + closed)
        return replace(self, drawn=drawn, boxes=boxes)

    @property
    def winner(self):
        if sum(self.boxes) < 9:
            return None
        return 1 if self.boxes[0] > self.boxes[1] else 2

    def __str__(self):
        marks = [["o" if r % 2 == c % 2 == 0 else " " for c in range(SIDE)] for r in range(SIDE)]
        for row, column in zip(*np.nonzero(self.drawn), strict=True):
            marks[row][column] = "|" if row % 2 else "-"
        return "\n".join(map(" ".join, marks)) + f"\nBoxes: {self.boxes[0]} and {self.boxes[1]}."


def is_box(drawn, row, column):
    if not (0 < row < SIDE and 0 < column < SIDE):
        return False
    return all(drawn[row + r, column + c] for r, c in ((0, 1), (0, -1), (1, 0), (-1, 0)))

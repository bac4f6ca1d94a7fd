import itertools
from dataclasses import dataclass, field, replace

import numpy as np

import plyground

CORNER = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 0))
SETUPS = list(itertools.permutations(range(1, 7)))


@plyground.compiled
@dataclass(frozen=True)
class Einstein:
    """EinStein würfelt nicht! Each side's six numbered cubes are dealt into its corner. Roll a die,
    and move that cube, or the nearest number on either side if it is gone, one step towards the far
    corner, taking whatever is there. Reach that corner or take every rival cube to win."""

    board: np.ndarray = field(default_factory=lambda: np.zeros((5, 5), np.int8))
    dealt: int = 0
    die: int = 0
    to_move: int = 1
    winner: int | None = None

    @property
    def awaits_chance(self):
        return self.die == 0

    def outcomes(self):
        count = len(SETUPS) if self.dealt < 2 else 6
        return [(number + 1, 1 / count) for number in range(count)]

    def resolve(self, number):
        if self.dealt == 2:
            return replace(self, die=number)
        board = self.board.copy()
        for (row, column), cube in zip(CORNER, SETUPS[number - 1], strict=True):
            if self.dealt == 0:
                board[row, column] = cube
            else:
                board[4 - row, 4 - column] = -cube
        return replace(self, board=board, dealt=self.dealt + 1)

    def legal_moves(self):
        sign = 1 if self.to_move == 1 else -1
        cubes = [sign * cube for cube in self.board.flat if sign * cube > 0]
        lower = max([cube for cube in cubes if cube <= self.die], default=-9)
        upper = min([cube for cube in cubes if cube >= self.die], default=-9)
        return [
            (row, column, row + sign * down, column + sign * right)
            for row, column in itertools.product(range(5), repeat=2)
            if sign * self.board[row, column] in (lower, upper)
            for down, right in ((0, 1), (1, 0), (1, 1))
            if 0 <= row + sign * down < 5 and 0 <= column + sign * right < 5
        ]

    def play(self, move):
        board = self.board.copy()
        board[move[2:]], board[move[:2]] = board[move[:2]], 0
        if self.to_move == 1:
            won = board[4, 4] > 0 or board.min() >= 0
        else:
            won = board[0, 0] < 0 or board.max() <= 0
        return Einstein(board, 2, 0, 3 - self.to_move, self.to_move if won else None)

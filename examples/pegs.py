from dataclasses import dataclass, field

import numpy as np

import plyground

DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1))


def first_board():
    board = np.tril(np.ones((5, 5), np.int8))
    board[0, 0] = 0
    return board


@plyground.compiled
@dataclass(frozen=True)
class Pegs:
    """Jump a peg over its neighbour into an empty hole, and take the neighbour for a point.
    The board is a triangle of 15 holes. Can you take 13 pegs, and leave only one?"""

    players = 1
    board: np.ndarray = field(default_factory=first_board)
    score: int = 0

    def legal_moves(self):  # From a row and a column, to a row and a column.
        moves = []
        for row in range(5):
            for col in range(row + 1):
                for down, right in DIRECTIONS:
                    to_row, to_col = row + 2 * down, col + 2 * right
                    if not 0 <= to_col <= to_row < 5 or self.board[to_row, to_col]:
                        continue
                    if self.board[row, col] and self.board[row + down, col + right]:
                        moves.append((row, col, to_row, to_col))
        return moves

    def play(self, move):
        row, col, to_row, to_col = move
        board = self.board.copy()
        board[row, col] = board[(row + to_row) // 2, (col + to_col) // 2] = 0
        board[to_row, to_col] = 1
        return Pegs(board, self.score + 1)

    def __str__(self):
        rows = [" ".join(".o"[peg] for peg in self.board[row, : row + 1]) for row in range(5)]
        return "\n".join(row.center(9).rstrip() for row in rows)

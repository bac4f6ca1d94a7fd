from dataclasses import dataclass, field

import numpy as np

import plyground

SIZE = 6


def first_board():
    board = np.zeros((SIZE, SIZE), np.int8)
    board[:2], board[-2:] = 1, 2
    return board


@plyground.compiled
@dataclass(frozen=True)
class Breakthrough:
    """A pawn steps one row forward, straight or diagonally, and takes only diagonally. Reach the
    far row or take every pawn to win."""

    board: np.ndarray = field(default_factory=first_board)
    to_move: int = 1
    winner: int | None = None

    def legal_moves(self):
        forward = 1 if self.to_move == 1 else -1
        return [
            (row, column, row + forward, column + aside)
            for row in range(SIZE)
            for column in range(SIZE)
            if self.board[row, column] == self.to_move
            for aside in (-1, 0, 1)
            if self.can_enter(row + forward, column + aside, aside != 0)
        ]

    def can_enter(self, row, column, may_take):
        if not 0 <= column < SIZE:
            return False
        return self.board[row, column] == 0 or (
            may_take and self.board[row, column] != self.to_move
        )

    def play(self, move):
        row, column, new_row, new_column = move
        board, rival = self.board.copy(), 3 - self.to_move
        board[row, column], board[new_row, new_column] = 0, self.to_move
        won = new_row in (0, SIZE - 1) or not np.any(board == rival)
        return Breakthrough(board=board, to_move=rival, winner=self.to_move if won else None)

    def __str__(self):
        return "\n".join(" ".join(".XO"[pawn] for pawn in row) for row in self.board)

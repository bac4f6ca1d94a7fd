from dataclasses import dataclass, field

import numpy as np

import plyground

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
PASS = (-1, -1)


def first_board():
    board = np.zeros((8, 8), np.int8)
    board[3, 4] = board[4, 3] = 1
    board[3, 3] = board[4, 4] = 2
    return board


def enclosed(board, player, row, column, down, right):
    count, row, column = 0, row + down, column + right
    while 0 <= row < 8 and 0 <= column < 8 and board[row, column]:
        if board[row, column] == player:
            return count
        count, row, column = count + 1, row + down, column + right
    return 0


def placings(board, player):
    return [
        (row, column)
        for row in range(8)
        for column in range(8)
        if board[row, column] == 0
        and any(enclosed(board, player, row, column, down, right) for down, right in DIRECTIONS)
    ]


@plyground.compiled
@dataclass(frozen=True)
class Reversi:
    """Othello. Place a disc so that it encloses a line of your rival's, which then turn over. Pass
    if you cannot. When neither can, most discs win."""

    board: np.ndarray = field(default_factory=first_board)
    to_move: int = 1
    winner: int | None = None

    def legal_moves(self):
        own = placings(self.board, self.to_move)
        return own or ([PASS] if placings(self.board, 3 - self.to_move) else [])

    def play(self, move):
        board, (row, column) = self.board.copy(), move
        if move != PASS:
            for down, right in DIRECTIONS:
                for step in range(enclosed(self.board, self.to_move, row, column, down, right)):
                    board[row + (step + 1) * down, column + (step + 1) * right] = self.to_move
            board[row, column] = self.to_move
        return Reversi(board, 3 - self.to_move, winner_of(board))

    def __str__(self):
        return "\n".join(" ".join(".XO"[disc] for disc in row) for row in self.board)


def winner_of(board):
    for row in range(8):
        for column in range(8):
            for down, right in DIRECTIONS if board[row, column] == 0 else []:
                if any(enclosed(board, player, row, column, down, right) for player in (1, 2)):
                    return None
    lead = np.count_nonzero(board == 1) - np.count_nonzero(board == 2)
    return None if lead == 0 else 1 if lead > 0 else 2

from dataclasses import dataclass, field

import numpy as np

import plyground


def makes_four(board, row, column):
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        count = 1
        for way in (1, -1):
            r, c = row + way * down, column + way * right
            while 0 <= r < 6 and 0 <= c < 7 and board[r, c] == board[row, column]:
                count, r, c = count + 1, r + way * down, c + way * right
        if count >= 4:
            return True
    return False


@plyground.compiled
@dataclass(frozen=True)
class ConnectFour:
    """Drop a disc into one of seven columns. Four in a line win."""

    board: np.ndarray = field(default_factory=lambda: np.zeros((6, 7), np.int8))
    to_move: int = 1
    winner: int | None = None

    def legal_moves(self):
        return [column for column in range(7) if self.board[0, column] == 0]

    def play(self, column):
        row = max(r for r in range(6) if self.board[r, column] == 0)
        board = self.board.copy()
        board[row, column] = self.to_move
        winner = self.to_move if makes_four(board, row, column) else None
        return ConnectFour(board, 3 - self.to_move, winner)

    def __str__(self):
        return "\n".join(" ".join(".XO"[disc] for disc in row) for row in self.board)

"""Users' games with a two-dimensional board: one for each way that a move is made on it."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Drops:
    """Three in a row or a column. A move is a column."""

    board: np.ndarray = field(default_factory=lambda: np.zeros((3, 4), np.int8))
    to_move: int = 1

    def legal_moves(self):
        return [column for column in range(4) if not self.board[0, column]]

    def play(self, column):
        board = self.board.copy()
        board[np.flatnonzero(board[:, column] == 0)[-1], column] = self.to_move
        return Drops(board, 3 - self.to_move)

    def winner(self):
        lines = ["".join(map(str, line)) for line in [*self.board, *self.board.T]]
        return next((side for side in (1, 2) if any(f"{side}" * 3 in n for n in lines)), None)


@dataclass(frozen=True)
class Claims:
    """Claim a cell, or give up. Its marks are markup, which must stay text."""

    board: tuple = (("", "", ""), ("", "", ""))
    to_move: int = 1
    winner: int | None = None

    def legal_moves(self):
        return [(r, c) for r in range(2) for c in range(3) if not self.board[r][c]] + ["<i>give up"]

    def play(self, move):
        if isinstance(move, str):
            return Claims(self.board, 3 - self.to_move, 3 - self.to_move)
        rows = [list(row) for row in self.board]
        rows[move[0]][move[1]] = ("<b>", "<u>")[self.to_move - 1]
        return Claims(tuple(map(tuple, rows)), 3 - self.to_move)


@dataclass(frozen=True)
class Slides:
    """Slide the gap, for a point each time, five times."""

    players = 1
    board: tuple = ((0, 1, 2), (3, 4, 15))
    score: int = 0

    def _targets(self):
        row, column = divmod(sum(self.board, ()).index(0), 3)
        steps = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
        near = {move: (row + down, column + right) for move, (down, right) in steps.items()}
        return {move: (r, c) for move, (r, c) in near.items() if 0 <= r < 2 and 0 <= c < 3}

    def legal_moves(self):
        return list(self._targets()) if self.score < 5 else []

    def play(self, move):
        row, column = self._targets()[move]
        swapped = {0: self.board[row][column], self.board[row][column]: 0}
        board = tuple(tuple(swapped.get(tile, tile) for tile in tiles) for tiles in self.board)
        return Slides(board, self.score + 1)

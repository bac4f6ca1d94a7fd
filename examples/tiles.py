from dataclasses import dataclass, field

import numpy as np

import plyground


@plyground.compiled
@dataclass(frozen=True)
class Tiles:
    """2048 on a board of 3 by 3. Moves 0 to 3 slide the tiles left, right, up and down."""

    players = 1
    board: np.ndarray = field(default_factory=lambda: np.zeros((3, 3), np.int32))
    score: int = 0
    tiles_due: int = 2

    @property
    def awaits_chance(self):
        return self.tiles_due > 0

    def outcomes(self):
        side = len(self.board)
        empty = [(r, c) for r in range(side) for c in range(side) if self.board[r, c] == 0]
        twos = [((r, c, 2), 0.9 / len(empty)) for r, c in empty]
        return twos + [((r, c, 4), 0.1 / len(empty)) for r, c in empty]

    def resolve(self, outcome):
        row, column, tile = outcome
        board = self.board.copy()
        board[row, column] = tile
        return Tiles(board, self.score, self.tiles_due - 1)

    def legal_moves(self):
        return [way for way in range(4) if (self.play(way).board != self.board).any()]

    def play(self, way):
        side, board, score = len(self.board), np.zeros_like(self.board), self.score
        for line in range(side):
            filled, last = 0, 0
            for place in range(side):
                tile = self.board[cell(way, line, place, side)]
                if tile and tile == last:
                    board[cell(way, line, filled - 1, side)] = 2 * tile
                    score, last = score + 2 * int(tile), 0
                elif tile:
                    board[cell(way, line, filled, side)] = tile
                    filled, last = filled + 1, int(tile)
        return Tiles(board, score, 1)


def cell(way, line, place, side):
    along = side - 1 - place if way % 2 else place
    return (line, along) if way < 2 else (along, line)

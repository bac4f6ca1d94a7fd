"""Small games with chance or for one player, written as a user would."""

from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True)
class Tiles:
    """2048 on a square board of any side."""

    players = 1
    board: np.ndarray = field(default_factory=lambda: np.zeros((2, 2), np.int32))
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


@dataclass(frozen=True)
class Maze:
    """Any graph as a game. A node is (1 or 2, children), (0, children) for even chances, or
    ("end", winner)."""

    nodes: tuple = (("end", None),)
    here: int = 0

    @property
    def awaits_chance(self):
        return self.nodes[self.here][0] == 0

    @property
    def to_move(self):
        return 2 if self.nodes[self.here][0] == 2 else 1

    @property
    def winner(self):
        kind, rest = self.nodes[self.here]
        return rest if kind == "end" else None

    def legal_moves(self):
        kind, rest = self.nodes[self.here]
        return list(rest) if kind in (1, 2) else []

    def outcomes(self):
        children = self.nodes[self.here][1]
        return [(child, 1 / len(children)) for child in children]

    def play(self, child):
        return replace(self, here=child)

    resolve = play


@dataclass(frozen=True)
class Corridor:
    """Walk left or right, as long as you like. The far end scores a point."""

    players = 1
    place: int = 0

    @property
    def score(self):
        return int(self.place == 6)

    def legal_moves(self):
        return [] if self.score else [step for step in (-1, 1) if self.place + step >= 0]

    def play(self, step):
        return Corridor(self.place + step)

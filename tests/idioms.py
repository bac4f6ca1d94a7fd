"""Functions of a 4x4 board of tiles, in the ways that people write them."""

import itertools
import math

import numpy as np

WEIGHTS = np.arange(16).reshape(4, 4)
SNAKE = [[15, 14, 13, 12], [8, 9, 10, 11], [7, 6, 5, 4], [0, 1, 2, 3]]
BONUS = {0: 3, 2: 1, 4: -1}


def products(board):
    return board.ravel() @ WEIGHTS.ravel() + np.dot(board, [1, 2, 3, 4])[1] + board.dot(board)[1, 2]


def logarithms(board):
    ranks = np.log2(board, where=board > 0, out=np.zeros(board.shape))
    return ranks[0].sum() + np.log2(board.clip(1))[1, 1] + np.log2(np.maximum(board, 1)).mean()


def shifts(board):
    across, down = np.roll(board, 1, axis=1), np.roll(board, -1, 0)
    return across[1, 0] + 3 * down[3, 2] + 5 * np.roll(board, 5)[0, 1] + np.rot90(board)[0, 1]


def sorting(board):
    rows, columns = np.sort(board), np.sort(board, axis=0)
    return rows[1, 2] + 3 * columns[2, 1] + 5 * np.sort(board, axis=None)[-2] + sorted(board[0])[1]


def joining(board):
    snake = np.concatenate([board[0], board[1][::-1]])
    padded = np.concatenate((board[2][board[2] > 0], [0, 7]))
    return snake[5] + padded[1] + np.stack([board[0], board[3]])[1, 1] + np.pad(board, 1)[1, 4]


def places(board):
    row, column = np.unravel_index(board.argmax(), board.shape)
    total = 10 * row + column + board[[0, 0, 3, 3], [0, 3, 0, 3]].sum()
    for (r, c), tile in np.ndenumerate(board):
        total += SNAKE[r][c] * tile
    return total + sum(r - 2 * c for r, c in np.ndindex(board.shape) if board[r, c])


def reductions(board):
    steps = np.abs(np.diff(board, axis=0)).sum() + (board[:, 1:] == board[:, :-1]).sum()
    return steps + board.max(axis=1)[2] + np.count_nonzero(board) + (board * WEIGHTS).sum()


def comprehensions(board):
    tiles = [int(tile) for row in board for tile in row if tile]
    pairs = sum(a == b for a, b in zip(tiles, tiles[1:]))  # noqa: B905, RUF007
    best = max(itertools.product(range(4), repeat=2), key=lambda cell: board[cell])
    return pairs + best[0] + len(set(tiles)) + sum(BONUS.get(tile, 0) for tile in tiles)


def arithmetic(board):
    top = int(board.max())
    return (
        -top // 3
        + -top % 5
        + round(math.log2(top) / 2)
        + 0.5**3 * top
        + (top > 8 > 2)
        + math.comb(top % 9, 2)
    )


def flood(board):
    seen, stack = {(0, 0)}, [(0, 0)]
    while stack:
        row, column = stack.pop()
        for near in ((row + 1, column), (row, column + 1)):
            if max(near) < 4 and near not in seen and board[near] <= board[row, column]:
                seen.add(near)
                stack.append(near)
    return len(seen)

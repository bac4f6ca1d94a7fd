import naive
import numba
import numpy as np
import pytest
from two_player import random_game

from plyground import hint
from plyground.games.othello import patterns
from plyground.games.othello.lines import flipped, playable
from plyground.games.othello.self_play import turned
from plyground.games.othello.short_search import guess, lead_of, short_search

WAYS = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]


def bits(cells):
    return int(np.packbits(np.ravel(cells), bitorder="little").view("<i8")[0])


def naive_flips(grid, row, column):
    flips = np.zeros((8, 8), bool)
    for down, right in WAYS:
        run, r, c = [], row + down, column + right
        while 0 <= r < 8 and 0 <= c < 8 and grid[r, c] == 2:
            run, r, c = [*run, (r, c)], r + down, c + right
        for cell in run if 0 <= r < 8 and 0 <= c < 8 and grid[r, c] == 1 else []:
            flips[cell] = True
    return flips


@numba.njit
def lines(own, other, cell):
    return playable(own, other), flipped(own, other, cell), [turned(own, k) for k in range(8)]


def test_moves_and_flips_on_any_board():
    random = np.random.default_rng(1)
    for shares in [(0.3, 0.35, 0.35), (0.15, 0.15, 0.7)] * 40:
        grid = random.choice(3, (8, 8), p=shares)
        flips = {8 * r + c: bits(naive_flips(grid, r, c)) for r, c in np.argwhere(grid == 0)}
        legal = bits([bool(flips.get(cell)) for cell in range(64)])
        for cell, expected in flips.items():
            assert lines(bits(grid == 1), bits(grid == 2), cell)[:2] == (legal, expected)


def test_turned_gives_the_eight_images():
    grid = np.random.default_rng(2).random((8, 8)) < 0.5
    images = {bits(np.rot90(each, turns)) for each in (grid, grid.T) for turns in range(4)}
    assert set(lines(bits(grid), 0, 0)[2]) == images


def naive_patterns(state):
    grid = np.array(state.rows)
    grid = grid if state.to_move == 1 else -grid % 3
    found, start = [], 0
    for shape in patterns._SHAPES:
        cells = [(int(row) - 1, ord(column) - ord("a")) for column, row in shape.split()]
        for turn in range(4):
            found.append(start + sum(np.rot90(grid, turn)[c] * 3**k for k, c in enumerate(cells)))
        start += 3 ** len(cells)
    empty = np.argwhere(grid == 0)
    moves = [sum(naive_flips(g, *cell).any() for cell in empty) for g in (grid, -grid % 3)]
    padded = np.pad(grid, 1)
    beside = [sum((padded[r : r + 3, c : c + 3] == p).any() for r, c in empty) for p in (1, 2)]
    counts = (grid == 0).reshape(2, 4, 2, 4).sum(axis=(1, 3)).ravel()
    quarters = [count if count < 3 else 4 - count % 2 for count in counts]
    return [
        *found,
        start + 63 - len(empty),
        start + 64 + np.minimum(moves, 19) @ [20, 1],
        start + 464 + np.minimum(beside, 31) @ [32, 1],
        start + 1488 + np.array(quarters) @ [125, 25, 5, 1],
    ]


def test_the_shipped_network_reads_a_board_as_its_plain_twin_does():
    weights = patterns.shipped_weights()
    for state in random_game("othello", 3)[:-1:5]:
        stage = (sum(state.score) - 1) // 8
        expected = 12 * naive.pattern_output(weights, 8, stage, naive_patterns(state))
        assert guess(patterns.pattern_value(weights), state.board) == pytest.approx(
            expected, abs=1e-3
        )


def test_a_short_search_that_reaches_the_end_is_exact():
    search = short_search(patterns.shipped_weights())
    for seed in range(8):
        state = random_game("othello", seed)[-4]
        assert lead_of(search, state.board, 6) == hint("othello", state).moves[0].value

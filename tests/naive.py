"""Slow and obvious twins of the kernels, on rows of tile values, and boards to try them on."""

import numpy as np
from hypothesis import strategies as st

MOVES = ("up", "right", "down", "left")


def slide_left(row):
    tiles, result, points = [tile for tile in row if tile], [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile:
            tile += tiles.pop(0)
            points += tile
        result.append(tile)
    return result + [0] * (len(row) - len(result)), points


def slide(rows, move):
    """The rows after a move, and its points. Nothing changes if the move is illegal."""
    turns = {"left": 0, "up": 1, "right": 2, "down": 3}[move]
    slid = [slide_left(row) for row in np.rot90(np.array(rows), turns).tolist()]
    after = np.rot90(np.array([row for row, _ in slid]), -turns).tolist()
    return after, sum(points for _, points in slid)


def slides(rows):
    """Each legal move's rows and points."""
    results = {move: slide(rows, move) for move in MOVES}
    return {move: result for move, result in results.items() if result[0] != list(map(list, rows))}


def spawns(rows, four):
    empty = [(r, c) for r, row in enumerate(rows) for c, tile in enumerate(row) if not tile]
    for r, c in empty:
        for tile, chance in ((2, 1 - four), (4, four)):
            board = [list(row) for row in rows]
            board[r][c] = tile
            yield board, chance / len(empty)


def downgrade(rows, ceiling):
    while True:
        tiles = {tile for row in rows for tile in row}
        missing = [
            1 << rank for rank in range(1, max(tiles).bit_length()) if 1 << rank not in tiles
        ]
        if max(tiles) < ceiling or not missing:
            return rows
        rows = [[tile // 2 if tile > missing[-1] else tile for tile in row] for row in rows]


def network_index(cells, rows, levels):
    flat = [tile for row in rows for tile in row]
    ranks = [min(max(int(flat[cell]).bit_length() - 1, 0), levels - 1) for cell in cells]
    low = sum(rank % 4 * 4**place for place, rank in enumerate(reversed(ranks)))
    high = sum(rank // 4 * (levels // 4) ** place for place, rank in enumerate(reversed(ranks)))
    return high * 4 ** len(cells) + low


def network_indexes(tuples, rows):
    board = np.array(rows)
    images = [board, board[::-1], board[:, ::-1], board[::-1, ::-1]]
    images += [image.T for image in images] if len(rows) == len(rows[0]) else []
    return [
        offset + network_index(cells, image.tolist(), tuples.levels)
        for cells, offset in zip(tuples.tuples, tuples.offsets, strict=False)
        for image in images
    ]


def network_worth(network, rows):
    return int(network.weights[network_indexes(network.tuples, rows)].sum()) * network.unit


@st.composite
def boards(draw, rows=None, columns=None, top_rank=17):
    """Boards with a tile, drawn from few values so that merges are common."""
    rows, columns = rows or draw(st.integers(2, 7)), columns or draw(st.integers(2, 7))
    tiles = draw(st.lists(st.integers(1, top_rank).map(lambda r: 1 << r), min_size=1, max_size=8))
    cells = draw(
        st.lists(st.sampled_from([0, *tiles]), min_size=rows * columns, max_size=rows * columns)
    )
    cells[draw(st.integers(0, len(cells) - 1))] = tiles[0]
    return [cells[first : first + columns] for first in range(0, len(cells), columns)]


def snake_paths(height, width):
    paths = []
    for rows in (range(height), range(height)[::-1]):
        for columns in (range(width), range(width)[::-1]):
            paths.append([(r, c) for n, r in enumerate(rows) for c in columns[:: (-1) ** n]])
            paths.append([(r, c) for n, c in enumerate(columns) for r in rows[:: (-1) ** n]])
    return paths


def snake(rows, ratio=0.25, count=8):
    """The score and the path that gives it."""
    scored = [
        (sum(rows[r][c] * ratio**k for k, (r, c) in enumerate(path)), path)
        for path in snake_paths(len(rows), len(rows[0]))[:count]
    ]
    return max(scored, key=lambda pair: pair[0])


def searched(worth, after, depth, combine, dead):
    """An afterstate's worth, where `combine` joins the (worth, chance) of each new tile."""
    if depth == 0:
        return worth(after)
    outcomes = []
    for board, chance in spawns(after, 0.1):
        lines = [searched(worth, a, depth - 1, combine, dead) for a, _ in slides(board).values()]
        outcomes.append((max(lines) if lines else dead(board, depth), chance))
    return combine(outcomes)


def worst(outcomes):
    return min(worth for worth, _ in outcomes)


def mean(outcomes):
    return sum(worth * chance for worth, chance in outcomes)


def pattern_output(weights, second, stage, patterns):
    """Of a pattern network, whose `rows` may also be floats in the same unit."""
    blocks = weights.width // 64
    rows = weights.rows.reshape(-1, blocks, 64)[np.array(patterns)] / 128
    sums = sum(np.roll(row, -16 * number, axis=1) for number, row in enumerate(rows))
    head = weights.heads.astype(float).reshape(-1, blocks * (2 + second) + 1, 64)[stage]
    layers, last = head[:-1].reshape(blocks, 2 + second, 64), head[-1]
    first = np.maximum(sums + layers[:, 0], 0)
    hidden = np.maximum((layers[:, 2:] * first[:, None]).sum(axis=(0, 2)) + last[1:][:second], 0)
    return last[0] + (first * layers[:, 1]).sum() + hidden @ last[1 + second :][:second]

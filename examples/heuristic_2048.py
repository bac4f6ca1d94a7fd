"""A 2048 heuristic, for the built-in searches to look ahead with.

plyground eval 2048 expectimax:depth=2,value=examples/heuristic_2048.py:worth
plyground hint 2048 --agent "minimax:value='examples/heuristic_2048.py:worth:empty=2.5,top=0'"
"""

import math

import plyground


def log(tile):
    return math.log2(tile) if tile > 0 else 0.0


def judge(line):
    """A row's or a column's pairs that can merge, its steps, and those against its slope."""
    pairs, rise, fall = 0, 0.0, 0.0
    for i in range(len(line) - 1):
        step = log(line[i + 1]) - log(line[i])
        if step > 0:
            rise += step
        elif step < 0:
            fall -= step
        elif line[i] > 0:
            pairs += 1
    return pairs, rise + fall, min(rise, fall)


@plyground.compiled
def worth(board, empty=1.0, merges=1.0, smooth=1.0, slope=1.0, top=1.0):
    rows, columns = board.shape
    total = empty * (board == 0).sum() + top * log(board.max())
    for i in range(rows + columns):
        pairs, steps, against = judge(board[i, :] if i < rows else board[:, i - rows])
        total += merges * pairs - smooth * steps - slope * against
    return total

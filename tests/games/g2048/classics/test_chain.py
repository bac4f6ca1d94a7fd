import naive
import numpy as np
import pytest
from hypothesis import given, settings

from plyground import SpecError, evaluate, hint

STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def naive_corner(rows):
    board, (height, width) = np.array(rows), np.shape(rows)

    def weight(corner):
        seen = board[:: -1 if corner[0] else 1, :: -1 if corner[1] else 1]
        return seen[: (height + 1) // 2, : (width + 1) // 2].sum(), seen[0, 0]

    return max([(0, 0), (0, width - 1), (height - 1, 0), (height - 1, width - 1)], key=weight)


def naive_chain(rows, corner):
    """The cells, and the move that merges the last two if they are equal."""
    tiles = {(r, c): tile for r, row in enumerate(rows) for c, tile in enumerate(row)}

    def stays(cell, move):
        ahead = [(cell[0] + k * STEPS[move][0], cell[1] + k * STEPS[move][1]) for k in range(9)]
        line = [tiles[place] for place in ahead if place in tiles][::-1]
        return naive.slide_left(line)[0] == line

    chain = [corner] if tiles[corner] else []
    while chain:
        end = chain[-1]
        behind = [
            ((end[0] - STEPS[move][0], end[1] - STEPS[move][1]), move)
            for move in naive.MOVES
            if all(stays(cell, move) for cell in chain)
        ]
        fitting = [(cell, move) for cell, move in behind if 0 < tiles.get(cell, 0) <= tiles[end]]
        if not fitting:
            break
        cell, move = max(fitting, key=lambda pair: tiles[pair[0]])
        chain.append(cell)
        if tiles[cell] == tiles[end]:
            return chain, move
    return chain, None


def naive_unsafe(after):
    for board, _ in naive.spawns(after, 0.1):
        moves = naive.slides(board)
        whole = any(all(all(l) or not any(l) for l in ls) for ls in (board, np.transpose(board)))  # noqa: E741
        if whole and len(moves) <= 1 and not any(points for _, points in moves.values()):
            return True
    return False


def naive_choice(rows):
    afters = {move: after for move, (after, _) in naive.slides(rows).items()}
    corner = row, column = naive_corner(rows)
    chain, merging = naive_chain(rows, corner)
    away = ["down" if not row else "up", "right" if not column else "left"]
    lean = [*away, "down" if row else "up", "right" if column else "left"].index
    rules = {
        "only": lambda move: 0,
        "safety": lambda move: not naive_unsafe(afters[move]),
        "corner": lambda m: (t, lean(m)) if not chain and (t := afters[m][row][column]) else (),
        "merge": lambda move: move == merging,
        "feed": lambda m: sum(afters[m][r][c] for r, c in naive_chain(afters[m], corner)[0]),
        "tidy": lambda move: np.count_nonzero(np.array(afters[move]) == 0),
        "lean": lean,
    }
    moves = list(afters)
    for name, suit in rules.items():
        moves = [move for move in moves if suit(move) == max(map(suit, moves))]
        if len(moves) == 1:
            return moves[0], name, tuple(chain)
    return None


def choice(rows, spec="chain"):
    moves = hint("2048", rows, spec).moves
    return (moves[0].move, moves[0].reason.split(":")[0], moves[0].cells) if moves else None


@settings(max_examples=200)
@given(naive.boards(top_rank=7) | naive.boards(4, 4, top_rank=7) | naive.boards(2, 3))
def test_the_kernel_follows_the_rules(rows):
    assert choice(rows) == naive_choice(rows)


@pytest.mark.parametrize(
    ("board", "move", "rule", "chain"),
    [
        ("2 4 8 16/0 0 0 0/0 0 0 0/0 0 0 0", "down", "only", 4),
        ("0 64 8 0/16 0 0 0/0 0 0 0/0 0 0 0", "left", "corner", 0),
        ("64 32 32 2/2 0 0 0/0 0 0 0/0 0 0 0", "left", "merge", 3),
        ("64 32 16 8/0 2 4 4/0 0 2 0/0 0 0 0", "right", "merge", 6),
        ("64 32 0 0/0 0 16 0/0 2 0 0/0 0 0 0", "up", "feed", 2),
    ],
)
def test_each_rule_decides_and_says_so(board, move, rule, chain):
    chosen, named, cells = choice(board)
    assert (chosen, named, len(cells)) == (move, rule, chain)


def test_a_merge_that_could_force_a_shift_is_dropped():
    board = "128 64 32 16/2 16 4 4/0 0 0 0/0 0 0 0"
    assert choice(board, "chain:without=Safety")[:2] == ("right", "merge")
    reasons = {move.move: move.reason for move in hint("2048", board, "chain").moves}
    assert reasons["right"] == reasons["left"] == "ruled out by safety"


def test_the_reason_tells_the_major_chain_from_the_minor():
    reason = hint("2048", "64 32 4 2/0 0 0 0/0 0 2 0/0 0 0 0", "chain").moves[0].reason
    assert reason.endswith("Major chain 64 32, minor chain 4 2")


def test_strength_and_the_largest_board():
    assert evaluate("2048", "chain", games=300).results[0].ci95[0] > 10_000
    assert evaluate("2048:size=100", "chain", games=1, max_moves=500).results[0].capped == 1


def test_an_unknown_rule_is_named():
    with pytest.raises(SpecError, match="Did you mean 'safety'"):
        hint("2048", None, "chain:without=feed+safty")

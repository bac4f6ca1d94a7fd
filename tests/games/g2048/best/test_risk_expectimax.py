import functools
import math

import naive
import numba
import numpy as np
import pytest
from hypothesis import given, settings

from plyground import load_game, load_state
from plyground.core.threads import StopFlag
from plyground.games.g2048.best import patterns
from plyground.games.g2048.best.agent import SHIPPED
from plyground.games.g2048.best.risk_agent import RiskAgent
from plyground.games.g2048.best.risk_expectimax import Care
from plyground.search.pattern_file import shipped_patterns

CROWDED = "16384 8192 4096 2048/128 256 512 1024/8 2 0 4/2 16 4 2"
OPEN = "2048 1024 512 64/2 0 0 4/0 0 0 0/0 2 0 0"
EVERY_MOVE = {"doubt": 1e30, "narrowing": 1.0}


@numba.njit
def kernel_toll(after):
    return patterns.toll(after)


def weights():
    return shipped_patterns(SHIPPED, "2048", patterns.SHAPE)


def agent_with(care, game="2048"):
    return RiskAgent(load_game(game), weights(), care, None, StopFlag())


def risks(agent, state):
    return {move.move: 1 - move.chance for move in agent.analyse(state)}


def naive_patterns(rows):
    tiles, leans = np.array(rows), np.array([-3, -1, 1, 3])
    right, down = tiles.sum(axis=0) @ leans, tiles.sum(axis=1) @ leans
    tiles = tiles[:: -1 if down > 0 else 1, :: -1 if right > 0 else 1]
    tiles = tiles.T if abs(right) > abs(down) else tiles
    large = sorted({tile for tile in tiles.ravel().tolist() if tile >= 256}, reverse=True)
    symbols = {0: 0} | {1 << k: k for k in range(1, 8)} | {t: 15 - k for k, t in enumerate(large)}
    shown = np.vectorize(symbols.get)(tiles)
    squares = [shown[r : r + 2, c : c + 2].ravel() for r in range(3) for c in range(3)]
    found = [k << 16 | c @ [1, 16, 256, 4096] for k, c in enumerate([*shown, *shown.T, *squares])]
    corners = [shown[2:, :3], shown[2:, 1:], shown.T[:2, 1:], shown.T[2:, 1:]]
    blocks = [np.minimum(cells, 7).ravel() @ 8 ** np.arange(6) for cells in corners]
    found += [(17 << 16) + 2720 + (k << 18) + block for k, block in enumerate(blocks)]
    found += [
        (17 << 16) + (k << 8) + cells @ [1, 16] for k, cells in enumerate(shown.reshape(8, 2))
    ]
    start, small = (17 << 16) + 2048, min(tiles[tiles < 256].sum(), 511)
    kinds = (
        patterns.familiar(sum(large) // 256),
        256 + small // 4,
        384 + 32 * len(large) + small // 16,
    )
    return [*found, *(start + kind for kind in kinds)]


@functools.cache
def naive_odds(rows):
    return naive.pattern_output(weights(), 16, 0, naive_patterns(rows))


def risk_of(odds):
    return 1 / (1 + math.exp(-odds))


def naive_risk(after, stake, moves_left, four=0.1):
    """A line's chance is folded into its stake."""
    total = 0
    for board, share in naive.spawns(after, four):
        moves = [(naive_odds(tuple(map(tuple, a))), a) for a, _ in naive.slides(board).values()]
        least = min(moves)[0] if moves else 0
        goes_on = moves_left > 1 and share * math.sqrt(risk_of(least) * risk_of(-least)) > stake
        later = [
            naive_risk(rows, stake / share / 0.9, moves_left - 1, four)
            if goes_on and odds <= least + Care(1).margin
            else risk_of(odds)
            for odds, rows in moves
        ]
        total += share * (patterns.DISCOUNT * min(later) if later else 1)
    return total


def naive_risks(rows, *arguments):
    return {move: naive_risk(after, *arguments) for move, (after, _) in naive.slides(rows).items()}


def test_one_round_is_the_network_and_two_look_two_moves_ahead():
    game = "2048:four=0.3"
    one, two = (agent_with(Care(rounds, **EVERY_MOVE), game) for rounds in (1, 2))

    @settings(max_examples=15)
    @given(naive.boards(4, 4, top_rank=13))
    def check(rows):
        state, moves = load_state(game, rows), naive.slides(rows)
        guesses = {m: risk_of(naive_odds(tuple(map(tuple, a)))) for m, (a, _) in moves.items()}
        assert risks(one, state) == pytest.approx(guesses, rel=1e-4)
        if len(moves) > 1:
            assert risks(two, state) == pytest.approx(naive_risks(rows, 1, 1, 0.3), rel=1e-4)

    check()


@pytest.mark.parametrize(("rounds", "stake"), [(3, 0.03), (4, 0.09)])
def test_later_rounds_follow_the_lines_that_matter(rounds, stake):
    state = load_state("2048", CROWDED)
    found = risks(agent_with(Care(rounds, stake, longest=3, **EVERY_MOVE)), state)
    assert found == pytest.approx(naive_risks(state.rows, 0.03, 2), rel=1e-4)
    assert found != pytest.approx(naive_risks(state.rows, 0.03, 1), rel=1e-3)


def test_a_dangerous_board_is_searched_deeper():
    agent = agent_with(Care(5, **EVERY_MOVE))
    calm, tight = (agent.look(load_state("2048", board), 5)[0] for board in (OPEN, CROWDED))
    assert calm + 2 <= tight


def test_a_safer_board_gets_fewer_rounds_but_at_least_three():
    thrifty = agent_with(Care(5, thrift=9, **EVERY_MOVE))
    for board, rounds in (
        (OPEN, 3),
        ("16384 8192 4096 2048/128 256 512 1024/8 2 0 4/2 16 32 2", 5),
    ):
        state = load_state("2048", board)
        assert risks(thrifty, state) == risks(agent_with(Care(rounds, **EVERY_MOVE)), state)


@pytest.mark.parametrize(
    ("board", "share"),
    [
        ("16384 8192 4096 2/2048 4 0 0/0 0 0 0/0 0 0 0", 1),
        ("16384 8192 4096 512/2048 4 0 0/0 0 0 0/0 0 0 0", 1),
        ("32768 8192 4096 2/2048 4 0 0/0 0 0 0/0 0 0 0", 1),
        ("32768 16384 8192 2/4096 4 0 0/0 0 0 0/0 0 0 0", 1),
        ("32768 16384 8192 4096/2048 0 0 0/0 0 0 0/0 0 0 0", 0.5),
        ("16384 8192 4096 2048/512 4 0 0/0 0 0 0/0 0 0 0", 0.5),
        ("16384 8192 4096 2048/0 0 512 256/0 0 0 0/0 0 0 0", 0.5),
        ("16384 8192 4096 2048/4 0 0 0/0 0 0 0/0 0 0 0", 0),
        ("0 0 512 2048/0 0 256 4096/0 0 0 8192/0 0 4 16384", 0),
        ("16384 4096 2048 2/1024 4 0 0/0 0 0 0/0 0 0 0", 0),
    ],
)
def test_a_toll_is_due_without_a_snake_on_the_way_to_32768_and_65536(board, share):
    ranks = load_state("2048", board).ranks
    packed = np.uint64(sum(rank << 4 * cell for cell, rank in enumerate(ranks)))
    assert kernel_toll(packed) == pytest.approx(share * 0.00015)


def test_an_answer_does_not_depend_on_earlier_questions():
    agent, state = agent_with(Care(4, **EVERY_MOVE)), load_state("2048", CROWDED)
    for move in state.legal_moves:
        agent.analyse(state.play(move).resolve(state.play(move).outcome(0)))
    assert agent.analyse(state) == agent_with(Care(4, **EVERY_MOVE)).analyse(state)


@pytest.mark.parametrize(
    ("large", "like"),
    [(0b0101_0011, 0b0101_0011), (128, 64), (0b1101_0011, 0b0111_0011), (239, 239)],
)
def test_a_32768_plays_as_a_16384_until_the_late_stages(large, like):
    assert patterns.familiar(large) == like

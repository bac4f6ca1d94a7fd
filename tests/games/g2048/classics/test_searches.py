import itertools
import math

import naive
import numpy as np
import pytest
from hypothesis import given, settings

from plyground import SpecError, evaluate, hint, load_agent, load_state
from plyground.core.seeding import Stream, stream_seed
from plyground.games.g2048.classics import row_table, smoothness

CROWDED = [[2, 4, 8, 16], [4, 0, 32, 2], [8, 2, 0, 64], [128, 16, 4, 2]]
ANY_BOARD = naive.boards(4, 4, top_rank=12) | naive.boards(3, 5) | naive.boards(2, 2)


def values(rows, spec):
    return {move.move: move.value for move in hint("2048", rows, spec).moves}


def expected(rows, worth, depth, combine, dead):
    return {
        move: pytest.approx(naive.searched(worth, after, depth - 1, combine, dead), 1e-5, 1e-3)
        for move, (after, _) in naive.slides(rows).items()
    }


def lines_of_ranks(rows):
    ranks = [[max(tile.bit_length() - 1, 0) for tile in row] for row in rows]
    return ranks, np.transpose(ranks).tolist()


def against_slope(lines, power):
    steps = [
        (b / 8) ** power - (a / 8) ** power for line in lines for a, b in itertools.pairwise(line)
    ]
    return min(sum(step for step in steps if step > 0), -sum(step for step in steps if step < 0))


def gaps(line):
    return [abs(a - b) for a, b in itertools.pairwise(filter(None, line))]


def naive_smoothness(rows):
    weights, (across, down) = smoothness.SmoothnessWeights(), lines_of_ranks(rows)
    return (
        weights.empty * math.log(max(np.ravel(rows).tolist().count(0), 1))
        + weights.top * np.max(across)
        - weights.against_slope * sum(against_slope(w, weights.slope_power) for w in (across, down))
        - weights.roughness * sum(sum(gaps(line)) for line in across + down)
    )


def naive_row_table(rows):
    weights = row_table.RowWeights()
    return sum(
        weights.empty * line.count(0)
        + weights.pair * gaps(line).count(0)
        - weights.roughness * sum(gaps(line))
        - weights.against_slope * against_slope([line], weights.slope_power)
        - weights.bulk * sum((rank / 8) ** weights.bulk_power for rank in line)
        for line in itertools.chain(*lines_of_ranks(rows))
    )


def naive_snake_search(rows, depth, ratio, count, level=0):
    worths = {}
    for move, (after, _) in naive.slides(rows).items():
        worths[move], path = naive.snake(after, ratio, count)
        if level + 1 < depth:
            row, column = next((r, c) for r, c in path if not after[r][c])
            after[row][column] = 2
            ahead = naive_snake_search(after, depth, ratio, count, level + 1)
            worths[move] += 0.9 ** (level + 1) * max(ahead.values(), default=0)
    return worths


@pytest.mark.parametrize(("ratio", "count"), [(0.25, 8), (0.5, 2)])
@settings(max_examples=25)
@given(ANY_BOARD)
def test_snake_looks_ahead_as_published(ratio, count, rows):
    found = values(rows, f"snake:r={ratio},paths={count},depth=3")
    assert found == pytest.approx(naive_snake_search(rows, 3, ratio, count))


def test_snake_looks_four_moves_ahead_and_names_its_path():
    assert values(CROWDED, "snake") == pytest.approx(naive_snake_search(CROWDED, 4, 0.25, 8))
    best = hint("2048", CROWDED, "snake").moves[0]
    assert list(best.cells) == naive.snake(best.after.rows)[1]


@pytest.mark.parametrize(
    ("search", "combine", "dead"),
    [("minimax", naive.worst, lambda _, depth: -depth), ("Expectimax", naive.mean, lambda *_: 0)],
)
def test_the_snake_score_under_other_searches(search, combine, dead):
    found = values(CROWDED, f"snake:search={search},depth=3")
    assert found == expected(CROWDED, lambda rows: naive.snake(rows)[0], 3, combine, dead)


def check_minimax(rows, depth):
    def dead(board, left):
        return naive_smoothness(board) - smoothness.DEATH_PENALTY * left**2

    twin = expected(rows, naive_smoothness, depth, naive.worst, dead)
    assert values(rows, f"minimax:depth={depth}") == twin


@settings(max_examples=25)
@given(ANY_BOARD)
def test_minimax_on_generated_boards(rows):
    check_minimax(rows, 2)


@pytest.mark.parametrize(("rows", "depth"), [(CROWDED, 1), (CROWDED, 4), ([[2, 4], [0, 8]], 6)])
def test_pruning_changes_no_value(rows, depth):
    check_minimax(rows, depth)


@settings(max_examples=15)
@given(naive.boards(4, 4, top_rank=12))
def test_expectimax_on_generated_boards(rows):
    dead = -row_table.RowWeights().death
    twin = expected(rows, lambda b: max(naive_row_table(b), dead), 2, naive.mean, lambda *_: dead)
    assert values(rows, "expectimax:depth=2") == twin


@pytest.mark.parametrize(
    ("options", "depth"), [("offset=2", 5), ("offset=0,most=4", 4), ("offset=9,least=2", 2)]
)
def test_expectimax_deepens_with_the_number_of_distinct_tiles(options, depth):
    assert hint("2048", CROWDED, f"expectimax:{options}").moves[0].reason.endswith(f"depth {depth}")
    assert values(CROWDED, f"expectimax:{options}") == values(CROWDED, f"expectimax:depth={depth}")


def test_expectimax_takes_deeper_values_only_from_its_own_search():
    agent, state = load_agent("2048", "expectimax:depth=5"), load_state("2048", CROWDED)
    first = agent.analyse(state)
    agent.analyse(state.play(first[0].move).resolve(state.play(first[0].move).outcome(0)))
    assert agent.analyse(state) == first
    twin = expected(
        CROWDED, naive_row_table, 3, naive.mean, lambda *_: -row_table.RowWeights().death
    )
    assert values(CROWDED, "expectimax:depth=3,cutoff=0,margin=0") == twin


def naive_playout(after, stream, length):
    points = 0
    for _ in range(length):
        bits, boards = stream.draw(), [board for board, _ in naive.spawns(after, 0.1)]
        board = boards[2 * ((bits >> 32) * (len(boards) // 2) >> 32) + (bits % 2**32 < 2**32 / 10)]
        legal, untried = naive.slides(board), list(naive.MOVES)
        while untried and (move := untried.pop((stream.draw() >> 32) * len(untried) >> 32)):
            if move in legal:
                break
        if not legal:
            break
        after, points = legal[move][0], points + legal[move][1]
    return points


@pytest.mark.parametrize("rows", [CROWDED, [[2, 2, 0], [0, 4, 8]]])
def test_montecarlo_plays_random_games_from_its_own_stream(rows):
    stream = Stream(stream_seed(0, 0, "agent"))
    twin = {
        move: points + sum(naive_playout(after, stream, 30) for _ in range(5)) / 5
        for move, (after, points) in naive.slides(rows).items()
    }
    assert values(rows, "montecarlo:playouts=5,length=30") == pytest.approx(twin)


@pytest.mark.parametrize(
    ("spec", "mean"),
    [
        ("snake", 35_000),
        ("minimax:depth=2", 20_000),
        ("expectimax:depth=2", 35_000),
        ("montecarlo:playouts=10", 12_000),
    ],
)
def test_strength(spec, mean):
    assert evaluate("2048", spec, games=24).results[0].mean_score > mean


@pytest.mark.parametrize("spec", ["snake:depth=2", "minimax", "montecarlo:playouts=2"])
def test_the_largest_board(spec):
    assert evaluate("2048:size=100", spec, games=1, max_moves=5).results[0].capped == 1


def test_timed_searches_play_whole_games():
    results = evaluate("2048", "snake:time=0.002", "minimax:time=0.002", games=2, max_moves=20)
    assert [result.capped for result in results.results] == [2, 2]


@pytest.mark.parametrize(
    ("game", "spec", "cause"),
    [
        ("2048:size=5", "expectimax", "plays only 4x4, not 5x5"),
        ("2048", "snake:paths=4", "Choose from: 8, 2"),
        ("2048", "snake:paths=two", "Choose from: 8, 2"),
        ("2048", "snake:search=minmax", "Did you mean 'minimax'"),
        ("2048", "snake:r=2", "from 0.01 to 1"),
        ("2048", "montecarlo:playouts=0", "from 1 to"),
    ],
)
def test_refusals_say_what_is_allowed(game, spec, cause):
    with pytest.raises(SpecError, match=cause):
        load_agent(game, spec)

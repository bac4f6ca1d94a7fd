import itertools
import math

import naive
import pytest
from hypothesis import given, settings

from plyground import hint, load_agent, load_state
from plyground.games.g2048.ntuple.network_file import load_network

CROWDED = "2 4 8 16/4 0 32 2/8 2 0 64/128 16 4 2"


def naive_worth(network, after, depth, four, cutoff, margin, chance=1):
    if depth == 0:
        return naive.network_worth(network, after)
    total = 0
    for board, share in naive.spawns(after, four):
        ahead = 0 if chance * share < cutoff else depth - 1
        moves = naive.slides(board).values()
        glances = [points + naive.network_worth(network, child) for child, points in moves]
        lines = [
            points + naive_worth(network, child, ahead, four, cutoff, margin, chance * share)
            for (child, points), glance in zip(moves, glances, strict=True)
            if glance >= max(0, *glances) - margin
        ]
        total += share * max([0, *lines])
    return total


def compare(folder, game, rows, depth, four=0.1, cutoff=0, margin=None):
    network = load_network(folder / "model.safetensors")
    spec = f"ntuple:model={folder},depth={depth},cutoff={cutoff}"
    spec += f",margin={margin}" if margin else ""
    found = {move.move: move.value for move in hint(game, rows, spec).moves}
    expected = {
        move: points + naive_worth(network, after, depth - 1, four, cutoff, margin or math.inf)
        for move, (after, points) in naive.slides(rows).items()
    }
    assert found == pytest.approx(expected, rel=1e-5, abs=1e-3)


@pytest.mark.parametrize("side", [3, 4])
def test_two_moves_ahead_on_generated_boards(small_models, side):
    @settings(max_examples=20)
    @given(naive.boards(side, side, top_rank=8))
    def check(rows):
        compare(small_models[f"{side}x{side}"], "2048:four=0.3", rows, 2, four=0.3)

    check()


@pytest.mark.parametrize(("size", "board"), [("4x4", CROWDED), ("3x3", "2 4 8/16 0 2/64 32 4")])
@pytest.mark.parametrize(("depth", "cutoff", "margin"), [(3, 0, None), (3, 0.1, None), (4, 0, 5)])
def test_deeper_searches(small_models, size, board, depth, cutoff, margin):
    rows = load_state("2048", board).rows
    compare(small_models[size], "2048", rows, depth, cutoff=cutoff, margin=margin)


def test_an_answer_does_not_depend_on_earlier_questions(small_models):
    spec = f"ntuple:model={small_models['4x4']},depth=4"
    agent, state = load_agent("2048", spec), load_state("2048", CROWDED)
    for move in itertools.islice(itertools.cycle(state.legal_moves), 4):
        agent.analyse(state.play(move).resolve(state.play(move).outcome(0)))
    assert agent.analyse(state) == load_agent("2048", spec).analyse(state)


def test_a_timed_search_gives_the_values_of_the_depth_it_names(small_models):
    spec = f"ntuple:model={small_models['4x4']},cutoff=0"
    timed = hint("2048", None, f"{spec},time=0.02").moves
    depth = int(timed[0].reason.split()[-1])
    assert depth < 12
    fixed = hint("2048", None, f"{spec},depth={depth}").moves
    assert [(m.move, m.value) for m in timed] == [(m.move, m.value) for m in fixed]


def test_downgrading_asks_about_the_halved_board(small_models):
    spec = f"ntuple:model={small_models['4x4']},downgrade=1024"
    large = hint("2048", "2048 1024 8 0/0 4 0 0/2 0 0 0/0 0 0 0", spec).moves
    small = hint("2048", "512 256 8 0/0 4 0 0/2 0 0 0/0 0 0 0", spec).moves
    assert [(m.move, m.value) for m in large] == [(m.move, m.value) for m in small]
    assert "halved" in large[0].reason

import functools
import math

import numpy as np
import pytest
from two_player import EXAMPLES

import plyground
from plyground import (
    AgentError,
    Expectimax2048,
    Minimax2048,
    SpecError,
    evaluate,
    hint,
    load_state,
)

WORTH = f"{EXAMPLES}/heuristic_2048.py:worth"
OPEN = ["2 4 0/0 8 0/0 0 2", "2 0 0 4 8/0 16 0 0 2", "65536 65536 0/2 0 0/0 4 0"]
TIGHT = ["2 4 8/16 32 64/128 8 0", "8 16 32/64 128 256/0 16 2", "4 8 2/16 4 8/2 2 32"]


def lopsided(board, scale=1.0, shift=0.0):
    return shift + scale * float(np.sqrt(board).ravel() @ np.cos(np.arange(board.size)))


def naive(after, depth, over_tiles):
    if depth == 1:
        return lopsided(np.array(after.rows))
    worths = []
    for outcome, chance in after.outcomes():
        state = after.resolve(outcome)
        replies = [naive(state.play(move), depth - 1, over_tiles) for move in state.legal_moves]
        worths.append((max(replies, default=-math.inf), chance))
    return over_tiles(worths)


def values(position, agent):
    return {move.move: move.value for move in hint("2048", position, agent).moves}


@pytest.mark.parametrize("position", OPEN)
@pytest.mark.parametrize("depth", [1, 3])
def test_the_searches_agree_with_their_naive_twins(position, depth):
    state = load_state("2048", position)
    for agent, over_tiles in (
        (Expectimax2048(lopsided, depth, cutoff=0), lambda worths: sum(w * p for w, p in worths)),
        (Minimax2048(lopsided, depth), lambda worths: min(worths)[0]),
    ):
        right = {move: naive(state.play(move), depth, over_tiles) for move in state.legal_moves}
        assert values(position, agent) == pytest.approx(right, rel=1e-12)


@pytest.mark.parametrize("search", [Expectimax2048, Minimax2048])
@pytest.mark.parametrize(("scale", "shift"), [(1e-60, 0), (1e60, 0), (1, -1e6), (1, 1e6)])
def test_the_scale_changes_no_move(search, scale, shift):
    scaled = functools.partial(lopsided, scale=scale, shift=shift)
    for position in TIGHT:
        assert list(values(position, search(scaled, 3))) == list(
            values(position, search(lopsided, 3))
        )


@pytest.mark.parametrize("search", [Expectimax2048, Minimax2048])
@pytest.mark.parametrize("level", [0.0, -1e30, 1e-30, -1e300])
def test_a_lost_board_is_below_every_live_one(search, level):
    found = values("8 2 4/64 128 256/16 8 0", search(lambda board: level, 2))
    assert found["right"] < found["down"] == pytest.approx(level)


def test_the_function_gets_a_board_of_its_own():
    boards = []
    hint("2048", "2 2 0/0 0 8", Expectimax2048(lambda board: boards.append(board) or 0, 1))
    assert [[4, 0, 0], [8, 0, 0]] in [board.tolist() for board in boards]
    assert {board.dtype for board in boards} == {np.dtype(np.int64)}


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda board: board[9, 9], r"raised IndexError: .*test_own_value.py, line"),
        (lambda board: math.nan, "gave nan"),
        (lambda board: None, "gave None"),
        (lambda board: board, "not a finite number"),
    ],
)
def test_a_fault_is_an_error(function, cause):
    with pytest.raises(AgentError, match=cause):
        hint("2048", OPEN[0], Expectimax2048(function, 2))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"value={WORTH}:emty=2", "Did you mean"),
        (f"value={WORTH}:empty=many", "empty must be a number"),
        (f"value={WORTH},margin=5", "Leave it out"),
        ("value=worth", "value must be a function"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(SpecError, match=cause):
        plyground.load_agent("2048", f"expectimax:{options}")


def test_keywords_are_options_and_the_mark_changes_no_game(tmp_path):
    source = (EXAMPLES / "heuristic_2048.py").read_text()
    (tmp_path / "plain.py").write_text(source.replace("@plyground.compiled", ""))
    agents = [
        f"expectimax:depth=2,value='{worth}:{options}'"
        for worth, options in (
            (WORTH, "empty=2.5,top=0"),
            (f"{tmp_path}/plain.py:worth", "empty=2.5,top=0"),
            (WORTH, "empty=-9"),
        )
    ]
    evaluate("2048:size=3x3", *agents, games=2, jobs=1, out=tmp_path / "run")
    games = {agent: [] for agent in agents}
    for record in plyground.load_records(tmp_path / "run"):
        games[record.agent].append(record.steps)
    marked, plain, other = map(sorted, games.values())
    assert marked == plain != other

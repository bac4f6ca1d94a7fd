import functools

import naive
import numpy as np
import pytest
from hypothesis import given, settings

from plyground import Interrupted, PositionError, SpecError, evaluate, hint, load_game, solve
from plyground.core.threads import StopFlag
from plyground.games.g2048.exact import frame, solutions
from plyground.games.g2048.exact import solver as exact
from plyground.games.g2048.exact.solved import empty_table, look_up


@functools.cache
def naive_value(rows, four=0.1, target=2**60):
    def after_move(after):
        spawned = [(tuple(map(tuple, b)), chance) for b, chance in naive.spawns(after, four)]
        return sum(chance * naive_value(board, four, target) for board, chance in spawned)

    if max(map(max, rows)) >= target:
        return 0
    moves = naive.slides(rows).values()
    return max((points + after_move(after) for after, points in moves), default=0)


def test_a_new_game_has_the_published_value():
    solution = solve("2048:size=2x2")
    assert (round(solution.value, 6), solution.best) == (66.964149, None)
    assert solve("2048:size=2x3").value == pytest.approx(solve("2048:size=3x2").value, 1e-12)


@settings(max_examples=40)
@given(naive.boards(2, 2, top_rank=5) | naive.boards(2, 2, top_rank=40))
def test_any_position_matches_plain_recursion(rows):
    solution = solve("2048", rows)
    assert solution.value == pytest.approx(naive_value(solution.state.rows), 1e-12)
    assert solution.best == hint("2048", rows, "perfect").best


@pytest.mark.parametrize(
    ("options", "rows", "rules"),
    [
        ("four=0.5", ((2, 0), (0, 4)), (0.5,)),
        ("four=1", ((2, 0), (0, 2)), (1,)),
        ("four=0", ((4, 0), (0, 0)), (0,)),
        ("target=16", ((2, 0), (0, 2)), (0.1, 16)),
        ("four=0.1", ((64, 32, 2), (16, 0, 131072)), ()),
    ],
)
def test_other_rules_and_sizes(options, rows, rules):
    assert solve(f"2048:{options}", rows).value == pytest.approx(naive_value(rows, *rules), 1e-12)


@pytest.mark.parametrize(
    "board",
    ["512 256 2048/4096 64 8192/8 0 2", "512 256 2048 64/4096 8 0 2", "512 8/64 0/256 2/1024 128"],
)
def test_the_end_of_a_game_on_a_larger_board(board):
    state = load_game("2048").parse(board)
    afters = {move: state.play(move) for move in state.legal_moves}
    frames = {move: frame.pack(state.game.shape, after.ranks) for move, after in afters.items()}
    table = exact.solve_from(state.game, frames.values(), empty_table(), StopFlag())
    best = max(afters[move].score + look_up(table, frames[move]) for move in afters)
    assert best == pytest.approx(naive_value(state.rows), 1e-12)


@given(naive.boards(3, 3, top_rank=40) | naive.boards(2, 4, 40) | naive.boards(4, 2, 40))
def test_a_frame_slides_and_turns_as_its_board(rows):
    def packed(board):
        state = load_game("2048").state_of(board)
        return frame.pack(state.game.shape, state.ranks)

    if np.max(rows) < 2**40:
        slid = [
            frame.slide(frame.rows(4 in np.shape(rows)), packed(rows), turn) for turn in range(4)
        ]
        twin = [(packed(after), points) for after, points in naive.slides(rows).values()]
        assert sorted(move for move in slid if move[1] >= 0) == sorted(twin)
    assert packed(np.rot90(rows)) == packed(np.transpose(rows)) == packed(rows)


@pytest.mark.parametrize("size", ["2x2", "2x3"])
def test_perfect_scores_what_it_expects(size):
    result = evaluate(f"2048:size={size}", "perfect", games=20_000).results[0]
    four_standard_errors = result.ci95[1] - result.ci95[0]
    assert abs(result.mean_score - solve(f"2048:size={size}").value) < four_standard_errors


def test_perfect_plays_on_from_positions_that_no_game_reaches():
    starts = ["1024 1024/0 2", "2 0/0 0"]
    result = evaluate("2048", "perfect", games=40, positions=starts).results[0]
    assert result.best_score > 2048 > result.worst_score


@pytest.mark.parametrize("game", ["2048", "2048:size=3x4", "2048:size=2x5", "2048:size=2x100"])
def test_a_large_board_is_refused(game):
    with pytest.raises(SpecError, match="too large to solve"):
        solve(game)


def test_too_many_boards_are_refused_and_a_stop_is_heard(monkeypatch):
    game, stop = load_game("2048:size=2x3"), StopFlag()
    boards = [board for board, _ in solutions.first_boards(game)]
    monkeypatch.setattr(exact, "MAX_AFTERSTATES", 100)
    with pytest.raises(PositionError, match="too many"):
        exact.solve_from(game, boards, empty_table(), stop)
    stop.set()
    with pytest.raises(Interrupted):
        exact.solve_from(game, boards, empty_table(), stop)


def test_a_solution_is_kept_and_solved_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    value = solve("2048:size=2x2").value
    (kept,) = tmp_path.glob("solutions/*.safetensors")
    whole = kept.read_bytes()
    kept.write_bytes(whole[:-3] + b"bad")
    solutions._read.cache_clear()
    assert solve("2048:size=2x2").value == value
    assert kept.read_bytes() == whole
    solutions._read.cache_clear()
    monkeypatch.setattr(solutions, "solve_from", None)
    assert solve("2048:size=2x2").value == value

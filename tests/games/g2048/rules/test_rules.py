import functools
import pickle

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plyground
from plyground import IllegalMoveError, SpecError, load_game, load_state
from plyground.games.g2048.rules import kernel_rules


@pytest.mark.parametrize(
    ("row", "move", "after", "points"),
    [
        ("8 8 16 0", "left", "16 16 0 0", 16),
        ("2 2 2 2", "right", "0 0 4 4", 8),
        ("0 4 4 4", "right", "0 0 4 8", 8),
        ("32768 32768 0 0", "left", "65536 0 0 0", 65536),
        ("0 65536 0 65536", "left", "131072 0 0 0", 131072),
    ],
)
def test_rows_that_other_programs_got_wrong(row, move, after, points):
    rest = "/0 0 0 0" * 3
    state = load_state("2048", row + rest).play(move)
    assert (str(state), state.score) == (after + rest, points)


def test_a_move_that_changes_nothing_is_illegal():
    state = load_state("2048", "2 0 0 0" + "/0 0 0 0" * 3)
    assert state.legal_moves == ("right", "down")
    with pytest.raises(IllegalMoveError, match="'left' is not legal"):
        state.play("left")


def test_an_int32_array_reads_back_the_same():
    board = np.zeros((4, 4), np.int32)
    board[3, 3] = 32768
    assert np.array_equal(load_state("2048", board).rows, board)


@given(naive.boards())
def test_states_follow_the_naive_rules(rows):
    state = load_state("2048", rows)
    found = {
        m: (list(map(list, state.play(m).rows)), state.play(m).score) for m in state.legal_moves
    }
    assert found == naive.slides(rows)
    assert state.over == (not found)


@given(naive.boards(4, 4, top_rank=14), st.sampled_from([0, 32768]))
def test_the_bitboard_follows_the_naive_rules(rows, last_tile):
    rows[3][3] = last_tile or rows[3][3]  # 32768 there sets the top bit.
    rules = load_game("2048").bitboard_rules()
    board = rules.load(load_state("2048", rows).rank_array(), 0)
    found = {}
    for direction, move in enumerate(naive.MOVES):
        after, points = rules.slide(board, direction, 0)
        if points != kernel_rules.ILLEGAL:
            tiles = [(1 << rules.rank_at(after, cell)) & ~1 for cell in range(16)]
            found[move] = (np.reshape(tiles, (4, 4)).tolist(), points)
    assert found == naive.slides(rows)


def test_the_largest_board_slides():
    rows = (2 ** np.random.default_rng(0).integers(1, 4, (100, 100))).tolist()
    after = load_state("2048", rows).play("down")
    assert (list(map(list, after.rows)), after.score) == naive.slide(rows, "down")


def test_random_play_matches_the_published_figures():
    result = plyground.evaluate("2048", "random", games=40_000).results[0]
    assert result.mean_score == pytest.approx(1095, abs=10)
    assert result.moves / result.games == pytest.approx(118.4, abs=0.8)
    assert result.tile_rates[256] == pytest.approx(0.0785, abs=0.005)


def test_perfect_play_on_2x2_expects_the_published_score():
    @functools.cache
    def expected(state):
        if state.awaits_chance:
            return sum(chance * expected(state.resolve(tile)) for tile, chance in state.outcomes())
        return max((expected(state.play(move)) for move in state.legal_moves), default=state.score)

    assert expected(load_game("2048:size=2x2").start()) == pytest.approx(66.964149, abs=1e-6)


@pytest.mark.parametrize("game", ["2048", "2048:size=3x5,four=0.5"])
def test_the_score_follows_from_the_tiles_and_the_fours(game, tmp_path):
    plyground.evaluate(game, "greedy", games=20, out=tmp_path)
    for record in plyground.load_records(tmp_path):
        *_, last = plyground.replay(record)
        built = sum(tile * (tile.bit_length() - 2) for row in last.rows for tile in row if tile)
        assert record.score == last.score == built - 4 * record.steps.count("4@")


@pytest.mark.parametrize("four", [0, 0.1, 0.6, 1])
def test_new_tiles_have_the_chances_of_the_rules(four):
    after = load_state(f"2048:four={four}", "2 2 4/0 8 0").play("left")
    draws = np.random.default_rng(1).integers(0, 2**64, 20_000, np.uint64).tolist()
    drawn = [after.outcome(bits) for bits in draws]
    chances = {
        f"{t}@{cell}": c / 3
        for cell in ("1,3", "2,2", "2,3")
        for t, c in ((2, 1 - four), (4, four))
        if c
    }
    assert dict(after.outcomes()) == pytest.approx(chances)
    assert {tile: drawn.count(tile) / len(drawn) for tile in set(drawn)} == pytest.approx(
        chances, abs=0.012
    )


@pytest.mark.parametrize("tile", ["2@1,1", "8@1,2", "2@3,1", "2@1,3", "2@0,2", "left"])
def test_an_impossible_new_tile_is_refused(tile):
    with pytest.raises(IllegalMoveError):
        load_state("2048", "2 2/0 0").play("left").resolve(tile)


def test_the_target_tile_ends_the_game_as_a_win():
    state = load_state("2048:target=8", "4 4/0 0").play("left").resolve("2@2,2")
    assert (state.over, state.winner, state.legal_moves, state.to_move) == (True, 1, (), None)
    rates = plyground.evaluate("2048:target=32", "random", games=50).results[0].tile_rates
    assert (rates[32], rates[64]) == (1, 0)


def test_an_afterstate_or_an_impossible_tile_is_no_position():
    state = load_state("2048", "2 2/0 0")
    with pytest.raises(plyground.PositionError, match="awaits its new tile"):
        plyground.hint("2048", state.play("left"))
    with pytest.raises(plyground.PositionError, match="too large"):
        plyground.State2048(state.game, bytes([200, 0, 0, 0]))


def test_states_are_values():
    state = load_state("2048", "2 2/0 4")
    assert state.legal_moves
    copy = pickle.loads(pickle.dumps(state))
    assert (copy, hash(copy)) == (state, hash(state))
    assert load_state("2048:size=2", "2 2 0 4") == state
    with pytest.raises(AttributeError):
        state.score = 1


@pytest.mark.parametrize(
    "options",
    ["size=1x4", "size=4x101", "size=big", "four=1.5", "four=nan", "target=100", "target=4"],
)
def test_impossible_games_are_refused(options):
    with pytest.raises(SpecError, match=f"^{options.split('=')[0]} must be"):
        load_game(f"2048:{options}")

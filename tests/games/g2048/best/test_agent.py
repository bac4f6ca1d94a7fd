from pathlib import Path

import numpy as np
import pytest
from commands import data

import plyground
from plyground import SpecError, evaluate, hint, load_agent, load_state, solve, train
from plyground.games.g2048.best.agent import SHIPPED
from plyground.games.g2048.best.patterns import SHAPE
from plyground.search import pattern_file

TIGHT = np.array([[16384, 8192, 4096, 2048], [32, 256, 512, 1024], [2, 16, 8, 4], [0, 0, 0, 2]])


def chances(board, agent="best"):
    return sorted(move.chance for move in hint("2048", board.tolist(), agent).moves)


def test_a_hint_gives_points_in_proportion_to_the_chance_of_getting_through():
    found = hint("2048", TIGHT.tolist())
    first, last = found.moves[0], found.moves[-1]
    assert 0 < last.chance < 0.7 < first.chance < 0.95
    assert first.value / first.chance == pytest.approx(last.value / last.chance)
    assert 200_000 < first.value < 500_000 < hint("2048").moves[0].value < 1_000_000
    assert load_agent("2048").choose(found.state) == found.best
    assert data("hint", "2048", str(found.state))["moves"][0]["chance"] == first.chance


def test_every_image_of_a_board_is_worth_the_same():
    for image in (TIGHT.T, TIGHT[::-1], np.rot90(TIGHT), np.rot90(TIGHT, 2)):
        assert chances(image, "best:depth=2") == pytest.approx(chances(TIGHT, "best:depth=2"))


def test_larger_tiles_in_the_same_order_are_no_harder():
    for top in (32768, 65536, 2**20):
        assert chances(np.where(TIGHT == 16384, top, TIGHT)) == pytest.approx(
            chances(TIGHT), abs=0.02
        )


def test_most_games_from_the_hardest_stage_make_32768():
    terms = {"games": 100, "max_moves": 150, "positions": [load_state("2048", TIGHT.tolist())]}
    assert evaluate("2048", "best", **terms).results[0].capped > 65


def test_a_timed_search_ends_when_one_move_is_left(monkeypatch):
    agent, rounds = load_agent("2048", "best:time=60"), []
    look = agent.look
    monkeypatch.setattr(agent, "look", lambda *asked: rounds.append(asked[1]) or look(*asked))
    assert agent.choose(load_state("2048", TIGHT.tolist())) == hint("2048", TIGHT.tolist()).best
    assert len(rounds) < 4


def test_record_is_best_with_more_search():
    assert load_agent("2048", "record").policy.care.rounds > load_agent("2048").policy.care.rounds
    assert chances(TIGHT, "record:depth=3") == chances(TIGHT, "best:depth=3")
    with pytest.raises(SpecError, match="record plays 4x4, not 3x3"):
        load_agent("2048:size=3", "record")


@pytest.mark.parametrize("board", ["4 2/0 2", "16 8 4/0 2 2", "16 0/8 2/4 2"])
def test_the_smallest_boards_are_played_exactly_and_toward_any_target(board):
    exact = solve("2048", board)
    for game in ("2048", "2048:target=32"):
        assert hint(game, board).moves[0].value == exact.value


def test_an_upright_board_is_played_by_the_network_of_the_wide_one():
    board = np.array([[256, 128, 16, 2], [4, 8, 32, 0], [2, 0, 0, 0]])
    wide, upright = (hint("2048", each.tolist()).moves for each in (board, board.T))
    assert "points" in wide[0].reason
    assert [move.value for move in wide] == pytest.approx(
        [move.value for move in upright], rel=1e-3
    )


def test_training_learns_resumes_and_gives_a_model_that_best_plays(tmp_path):
    whole = train("2048", "patterns", out=tmp_path / "whole", games=4000, jobs=2)
    train("2048", "patterns", out=tmp_path / "parts", games=4000, minutes=0.001, jobs=1)
    parts = train("2048", "patterns", out=tmp_path / "parts", games=4000, jobs=1, resume=True)
    assert 0 < parts.resumed_from < 4000
    assert parts.model.read_bytes() == whole.model.read_bytes()
    trained, greedy = evaluate("2048", f"{whole.agent},depth=1", "greedy", games=50).results
    assert trained.ci95[0] > 1.5 * greedy.ci95[1]
    with pytest.raises(SpecError, match="plays 4x4, not 3x3"):
        load_agent("2048:size=3", whole.agent)
    with pytest.raises(SpecError, match="patterns is for 4x4, not 3x3"):
        train("2048:size=3", "patterns", out=tmp_path / "small", games=1)


def test_what_ships_is_small_and_a_damaged_copy_is_unpacked_again(tmp_path, monkeypatch):
    shipped = Path(plyground.__file__).parent.rglob("*.safetensors*")
    assert sum(path.stat().st_size for path in shipped) < 60_000_000
    expected = pattern_file.shipped_patterns(SHIPPED, "2048", SHAPE)
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    path = pattern_file.shipping.unpacked_place(SHIPPED)
    path.parent.mkdir()
    path.write_bytes(b"cut short")
    again = pattern_file.shipped_patterns.__wrapped__(SHIPPED, "2048", SHAPE)
    assert np.array_equal(again.rows, expected.rows)

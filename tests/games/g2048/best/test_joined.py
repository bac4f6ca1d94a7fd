import naive
import numpy as np
import pytest
from commands import data, run

import plyground
from plyground import SpecError, hint, load_agent, load_state
from plyground.games.g2048.best import agent as best
from plyground.games.g2048.best import joined
from plyground.games.g2048.endgames import pruned_tables
from plyground.games.g2048.endgames.formations import CERTAIN
from plyground.games.g2048.ntuple import network_file

WALLS = [16384, 8192, 4096, 2048, 1024, 512, 256]
FREE = [32, 4, 8, 16, 2, 2, 0, 0, 0]
TIGHT = np.reshape([*WALLS, *FREE], (4, 4))
CLOCKWISE = {"up": "right", "right": "down", "down": "left", "left": "up"}


def chances(board, agent="best", game="2048"):
    return {move.move: move.chance for move in hint(game, np.array(board).tolist(), agent).moves}


def test_a_hint_says_that_a_table_decided_and_gives_its_chance():
    found = hint("2048", TIGHT.tolist())
    first, values = found.moves[0], [move.value for move in found.moves]
    assert first.chance == max(move.chance or 0 for move in found.moves)
    assert (
        f"endgame table decided, with a {first.chance:.2%} chance of making a 256" in first.reason
    )
    assert list(first.cells) == [divmod(cell, 4) for cell in range(7)]
    assert values == sorted(values, reverse=True)
    assert chances(TIGHT)["down"] == 0
    assert load_agent("2048").choose(found.state) == found.best
    assert data("hint", "2048", str(found.state))["moves"][0]["chance"] == first.chance
    assert f"{first.chance:.2%}" in run("hint", "2048", str(found.state)).stdout


def test_a_shipped_chance_is_the_mean_of_those_a_move_later():
    first = hint("2048", TIGHT.tolist()).moves[0]
    later = naive.spawns(first.after.rows, 0.1)
    mean = sum(share * hint("2048", board).moves[0].chance for board, share in later)
    assert first.chance == pytest.approx(mean, abs=2e-5)


def test_one_table_serves_every_symmetry():
    board, expected = TIGHT, chances(TIGHT)
    for _ in range(4):
        board, expected = np.rot90(board, -1), {CLOCKWISE[m]: c for m, c in expected.items()}
        mirrored = {{"left": "right", "right": "left"}.get(m, m): c for m, c in expected.items()}
        for image, wanted in ((board, expected), (board[:, ::-1], mirrored)):
            assert chances(image) == wanted
            cells = hint("2048", image.tolist()).moves[0].cells
            assert [image[cell] for cell in cells] == WALLS


@pytest.mark.parametrize(
    "position",
    [
        "16384 8192 4096 2048/128 1024 512 256/4 4 2 2/0 2 0 2",
        "16384 8192 4096 2/1024 512 256 2048/64 32 8 128/2 8 4 4",
    ],
)
def test_a_table_goes_on_after_its_tiles_have_slid(position):
    board = np.array(load_state("2048", position).rows)
    for image in (board, board.T, board[::-1], np.rot90(board), np.rot90(board, -1)):
        first = hint("2048", image.tolist()).moves[0]
        assert first.chance == max(filter(None, chances(board).values())) > 0.5
        assert [image[cell] for cell in first.cells] == WALLS


@pytest.mark.parametrize(
    "walls",
    [
        [32768, 16384, 8192, 4096, 2048, 1024, 512],
        [32768, 8192, 4096, 2048, 512, 1024, 256],
        [131072, 65536, 4096, 2048, 1024, 512, 256],
    ],
)
def test_one_table_serves_every_scale(walls):
    assert chances(np.reshape([*walls, *FREE], (4, 4))) == chances(TIGHT)


@pytest.mark.parametrize(
    ("game", "cells"),
    [
        ("2048", [2, 2, 0, 0, 0, 4, *[0] * 10]),
        ("2048", [16384, 8192, 4096, 2048, 512, 512, 256, *FREE]),  # Two walls could merge.
        ("2048", [256, *WALLS[:-1], *FREE]),  # The new tile would have nothing to merge with.
        ("2048:four=0.2", TIGHT),
    ],
)
def test_the_search_decides_where_no_table_holds(game, cells):
    moves = hint(game, np.reshape(cells, (4, 4)).tolist()).moves
    assert all("by search" in move.reason and move.chance is None for move in moves)


def test_a_good_move_is_played_though_the_shipped_table_may_lack_it():
    # The whole table has 98% for up, and 65% for left.
    found = hint("2048", "8192 4096 2048 1024/512 256 4 0/8 0 4 0/2 0 0 2")
    assert found.best == load_agent("2048").choose(found.state) == "up"
    assert ("by search" in found.moves[0].reason) == (found.moves[0].chance is None)


def test_values_fall_with_the_chance_whatever_the_search_says():
    worths = np.array([1000.0, 1100, 1200, 100])
    parts = np.array([CERTAIN, CERTAIN // 3, 0, 0])
    assert joined._in_table_order(worths, parts, 0.4) == pytest.approx([1000, 600, 599, 100])


def test_no_chance_is_given_when_the_table_saw_a_free_tile_halved():
    moves = hint("2048", "65536 32768 16384 8192/4096 2048 1024 512/4 8 32 64/2 0 0 16").moves
    assert all(move.chance is None and "halved" in move.reason for move in moves)


def test_a_timed_search_ends_when_one_move_is_left(monkeypatch):
    agent, rounds = load_agent("2048", "best:time=60"), []
    look = agent.look
    monkeypatch.setattr(agent, "look", lambda *asked: rounds.append(asked[1]) or look(*asked))
    assert agent.choose(load_state("2048", TIGHT.tolist())) == "right"
    assert rounds == [1, 2]


def test_a_kernel_follows_the_tables_as_hints_do(tmp_path):
    start = load_state("2048", TIGHT.tolist())
    seen = []
    terms = {"games": 1, "max_moves": 40, "positions": [start]}
    plyground.evaluate("2048", "best", out=tmp_path, **terms)
    (record,) = plyground.load_records(tmp_path)
    agent, state = load_agent("2048"), start
    for step in record.steps.split(";"):
        if not state.awaits_chance:
            seen.append(agent.analyse(state)[0])
            assert seen[-1].move == step
        state = state.resolve(step) if state.awaits_chance else state.play(step)
    assert sum(move.chance is not None for move in seen) > 20


def test_record_asks_for_the_whole_tables_of_its_game(monkeypatch):
    asked = []
    tables = pruned_tables.shipped_tables()
    monkeypatch.setattr(best, "whole_tables", lambda game, _: asked.append(game.four) or tables)
    assert chances(TIGHT, "record", "2048:four=0.25") == chances(TIGHT)
    with pytest.raises(SpecError, match="record plays 4x4, not 3x3"):
        load_agent("2048:size=3", "record")
    assert asked == [0.25]


def test_what_ships_is_small_and_a_damaged_copy_is_unpacked_again(tmp_path, monkeypatch):
    assert sum(part.SHIPPED.stat().st_size for part in (network_file, pruned_tables)) <= 40_000_000
    expected = pruned_tables.shipped_tables()
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    path = pruned_tables.shipping.unpacked_place(pruned_tables.SHIPPED)
    path.parent.mkdir()
    path.write_bytes(b"cut short")
    for table, wanted in zip(pruned_tables.shipped_tables.__wrapped__(), expected, strict=True):
        assert np.array_equal(table.chances, wanted.chances)

import json
import re

import naive
import numpy as np
import pytest
from commands import run
from hypothesis import given
from hypothesis import strategies as st

from plyground import PositionError, hint, load_game, load_state
from plyground.games.g2048.environment import Env2048

BOARD = "2 2 0 0/0 4 0 0/0 0 0 0/0 0 0 8"
ROWS = [[2, 2, 0, 0], [0, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 8]]
GRID = BOARD.replace("/", "\n")
FLAT = BOARD.replace("/", ",").replace(" ", ",")
SPARSE_CSV = "2,2,,\n,4,,\n,,,\n,,,8\n"


def saved_game(rows, score=0):
    cells = [
        [
            (tile and {"position": {"x": x, "y": y}, "value": tile}) or None
            for y, tile in enumerate(column)
        ]
        for x, column in enumerate(zip(*rows, strict=True))
    ]
    return json.dumps({"grid": {"size": len(rows), "cells": cells}, "score": score, "over": False})


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        GRID,
        f"\ufeff{GRID}\n".replace("\n", "\r\n"),
        f"\n\n{GRID}\n\n".replace("8\n", "8  \n").replace("0\n0 4", "0\n \n0 4"),
        f"My board\nScore: 1234\n{GRID}",
        f"# saved today\n{GRID}",
        f"2048 board\n\n{GRID}",
        "a,b,c,d\n" + GRID.replace(" ", ","),
        *(
            GRID.replace(" ", mark)
            for mark in (",", ", ", ";", "\t", "|", " | ", "/", ",\t", "   ")
        ),
        *(BOARD.replace("/", mark) for mark in (" / ", "|", ";", "; ", ", ", "\t", "/\n", ";\n")),
        *(BOARD.replace(" ", ",").replace("/", mark) for mark in ("/", ";", "|", " ", " / ")),
        *(BOARD.replace("/", " ").replace(" ", mark) for mark in (" ", ",", ";", "/", "\n", "\t")),
        *(BOARD.replace("0", mark) for mark in "._-"),
        *(SPARSE_CSV.replace(",", mark) for mark in ",;\t"),
        SPARSE_CSV.strip().replace("\n", "/"),
        SPARSE_CSV.strip().replace("\n", ","),
        "2 2 0 0\n0 4 0 0\n,,,\n0 0 0 0\n0 0 0 8",
        *(f"{mark * 3}\n{GRID.replace(' ', mark)}\r\n{mark * 3}\r\n{mark * 3}" for mark in ",;\t"),
        ",0,1,2,3\n0,2,2,0,0\n1,0,4,0,0\n2,0,0,0,0\n3,0,0,0,8\n",
        ";A;B;C;D\n1;2;2;;\n2;;4;;\n3;;;;\n4;;;;8\n",
        "   0  1  2  3\n0  2  2  0  0\n1  0  4  0  0\n2  0  0  0  0\n3  0  0  0  8",
        "0,2,2,0,0\n1,0,4,0,0\n2,0,0,0,0\n3,0,0,0,8\n",
        "0,1,2,3\n" + GRID.replace(" ", ","),
        *(
            GRID.replace("\n", f"{note}\n", rows)
            for note in ("  # keep this row", " #easy", "   Score: 120", "\tScore 128", " keep it")
            for rows in (1, 3)
        ),
        SPARSE_CSV.replace("\n", ",keep this row\n", 1),
        f"{BOARD} # easy",
        f"{BOARD}  Score: 4",
        f"{GRID}\nScore 1,024\n",
        f"Game 4 - on Monday\n{GRID}",
        "-----\n| 2 | 2 |   |   |\n-----\n|   | 4 |   |   |\n-----\n| | | | |\n| | | | 8 |\n-----",
        "1100020000000003",
        "0x1100020000000003\n",
        "2\t2 0 0\n0 4\t0 0\n0 0 0 0\n0 0 0 8",
        '"2","2","",""\n"","4","",""\n"","","",""\n"","","","8"',
        "2,2,0,0,\n0,4,0,0,\n0,0,0,0,\n0,0,0,8",
        BOARD + "/",
        f"```text\n{GRID}\n```",
        SPARSE_CSV.strip().replace("\n", "/").replace(",", "\t"),
        f"Board of 3 May,,,\n{SPARSE_CSV}",
        str(ROWS),
        str(tuple(map(tuple, ROWS))),
        json.dumps(ROWS, indent=2),
        str(np.ravel(ROWS).tolist()),
        "[2, 2, 0, 0,\n 0, 4, 0, 0,\n 0, 0, 0, 0,\n 0, 0, 0, 8]",
        "[2 2 0 0; 0 4 0 0; 0 0 0 0; 0 0 0 8]",
        "[2,2,,],[,4,,],[,,,],[,,,8]",
        "{{2,2,0,0},{0,4,0,0},{0,0,0,0},{0,0,0,8}}",
        str(np.array(ROWS)),
        repr(np.array(ROWS, np.int32)),
        str(np.array(ROWS, float)),
        "| 2 | 2 |   |   |\n|---|---|---|---|\n|   | 4 |   |   |\n|   |   |   |   |\n| | | | 8 |",
        "+-+-+-+-+\n|2|2| | |\n| |4| | |\n| | | | |\n| | | |8|\n+-+-+-+-+",
        "┌───────┐\n│2 2 . .│\n│. 4 . .│\n│. . . .│\n│. . . 8│\n└───────┘",
        saved_game(ROWS),
        f"'{saved_game(ROWS)}'",
        json.dumps(saved_game(ROWS)),
    ],
)
def test_ways_to_write_one_board(text):
    assert str(load_state("2048", text)) == BOARD


@given(naive.boards(), st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_any_board_reads_back_from_a_sheet(rows, separator, line_end, spell_empties):
    cells = [[str(tile) if tile or spell_empties else "" for tile in row] for row in rows]
    text = "".join(separator.join(row) + line_end for row in cells)
    sure = len(rows[0]) != 4 or len(rows) <= 4 or spell_empties
    state = load_state("2048" if sure else f"2048:size={len(rows)}x4", text)
    assert list(map(list, state.rows)) == rows
    assert load_state("2048", str(state)) == state


@given(st.text('0248 ,;\t|/[]{}\n.-_"x#+', max_size=30))
def test_any_text_gives_a_board_or_a_position_error(text):
    try:
        state = load_state("2048", text)
    except PositionError:
        return
    assert load_state("2048", str(state)) == state


def test_a_saved_game_keeps_its_score():
    assert load_state("2048", saved_game(ROWS, score=1234)).score == 1234


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 3/0 0", "'3' in row 1 is not a tile"),
        ("2 0/-2 0", "'-2' in row 2 is not a tile"),
        ("1 0/0 0", "'1' in row 1"),
        ("2.5 0/0 0", "'2.5'"),
        (f"{2**41} 0/0 0", "not a tile"),
        ("2 2 o 0\n0 4 0 0\n0 0 0 0", "'o' in row 1"),
        ("x x x x\n0 4 0 0\n0 0 0 0", "'x' in row 1"),
        ("None None 2 4\n0 4 0 0\n0 0 0 0", "'None' in row 1"),
        ("two 2 0 0\n0 4 0 0\n0 0 0 0", "'two' in row 1"),
        ("null,nil,2,4\n0,4,0,0\n0,0,0,0", "'null' in row 1"),
        ("32k 16k 8k 4k\n0 4 0 0\n0 0 0 0", "'32k' in row 1"),
        ("- - x -\n- 4 - -\n- - - -", "'x' in row 1"),
        ("2O48,,,\n,4,,\n,,,8", "'2O48' in row 1"),
        ("2,four,,\n,4,,\n,,,8", "'four' in row 1"),
        (f"My board,,,\n,,,\n{SPARSE_CSV}", "could be a gap or a row of a 5x4"),
        (f"{SPARSE_CSV},,,\n,,,", "could be gaps or rows of a 6x4"),
        ("2,4,8,16\n" * 4 + ",,,", "could be gaps or rows of a 5x4"),
        (f"{BOARD.replace('/', ' ')}\n" * 2, "one 2x16 board or 2 boards of 4x4"),
        (f"Top row 2 2 0 0\n{GRID}", "'Top' in row 1"),
        ("2 2 0 None\n0 4 0 0\n0 0 0 0", "'None' in row 1"),
        ("2 2 0 0\n0 4 0 0\nnull none nil void", "'null' in row 3"),
        ("0 1 2 3\n0 4 0 0\n0 0 0 0\n0 0 2 0", "'1' in row 1"),
        (repr(np.array(ROWS, np.uint8)), "ranks, where 3 is the tile 8"),
        ("x,,,\n,4,,\n,,,8", "'x' in row 1"),
        ("#N/A,2,0,0\n0,4,0,0\n0,0,0,8", "mix two kinds"),
        ("[2][2][ ][ ]\n[ ][4][ ][2]", "brackets is empty"),
        ("[[2,0],[],[0,4]]", "brackets is empty"),
        ("[[[2,0],[0,4]],[[4,0],[0,2]]]", "more than one board"),
        ("[[2,0],[0,4]] [[4,0],[0,2]]", "more than one board"),
        (f"{GRID}\n\n{GRID}", "one 8x4 board or 2 square ones"),
        (BOARD.replace("/", " // "), "row 2 has 0"),
        ("─" * 200_000 + "x", "not a tile"),
        ("2 " * 100_000 + "\n" + ",\n" * 100_000, "too many cells"),
        ("2 2 0\n0 4\n0 0 0", "row 1 has 3 cells and row 2 has 2"),
        ("2 0 0 0 0 4", "6 cells does not make a square"),
        ("2,0,0,\n0,4,0,\n0,0,0,", "could be 3x4 or 3x3"),
        ("2 0/0 0\n4 0/0 0", "mix two kinds of separator"),
        ("[[2,0],[0,0]", "brackets do not match"),
        ("0 0/0 0", "has no tiles"),
        ("", "is empty"),
        ("2 " * 101 + "\n" + "2 " * 101, "is 2x101"),
        ("2 " * 10_201, "too many cells"),
        ("2" * 3_000_000, "at most"),
        ('{"grid": 4}', "not a saved web game"),
        ('{"a":' * 100_000, "not a saved web game"),
        (saved_game(ROWS).replace('"x": 1, "y": 0', '"x": 0, "y": 1'), "position is not as"),
        (saved_game(ROWS, score=-4), "score is not"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_boards_name_their_cause(text, cause):
    with pytest.raises(PositionError, match=cause):
        load_state("2048", text)


def test_a_given_size_settles_or_refuses_a_shape():
    assert str(load_state("2048:size=2x3", "2 0 0 0 0 4")) == "2 0 0/0 0 4"
    assert str(load_state("2048:size=2x2", "2,0,\n0,4,")) == "2 0/0 4"
    assert str(load_state("2048:size=2x3", "2,0,\n0,4,")) == "2 0 0/0 4 0"
    assert str(load_state("2048:size=4x4", f"{SPARSE_CSV},,,\n,,,")) == BOARD
    with pytest.raises(PositionError, match="board is 2x3, but the game's size is 3x2"):
        load_state("2048:size=3x2", "2 0 0/0 0 4")


@pytest.mark.parametrize(
    "cells", [[[2, 0], [0]], [[2, None], [0, 0]], [[[2]]], [[2, 3], [0, 0]], 5]
)
def test_bad_lists_are_refused(cells):
    with pytest.raises(PositionError):
        load_state("2048", cells)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (f"{BOARD}\n{BOARD}\n", 2),
        (f"Late positions\r\n\r\n{BOARD}\r\n\r\n{BOARD}\r\n{BOARD}", 3),
        (GRID, 1),
        (GRID.replace("\n", "\n\n", 1), 1),
        (GRID.replace(" ", "/"), 1),
        (GRID.replace("\n", "\n\n"), 1),
        (f"{GRID}\n\n{GRID}", 2),
        (f"{SPARSE_CSV}\n{SPARSE_CSV}", 2),
        ((BOARD.replace("/", " ") + "\n") * 3, 3),
        (f"{ROWS}\n{ROWS}", 2),
        (f"{BOARD} # easy\n{BOARD}\n", 2),
        (f"{GRID}\n,,,\n{GRID}".replace(" ", ","), 2),
        (f"{GRID}\nScore 0\n{GRID}\nScore 4\n", 2),
        ("0x1100020000000003\n1100020000000003", 2),
        (",".join(["", *map(str, range(16))]) + f"\n0,{FLAT}\n1,{FLAT}\n2,{FLAT}", 3),
        ((BOARD.replace("/", "|") + "\n") * 2, 2),
        (f"{saved_game(ROWS)}\n{saved_game(ROWS)}", 2),
        (json.dumps(json.loads(saved_game(ROWS)), indent=2), 1),
    ],
)
def test_files_of_positions(text, count):
    assert [str(state) for state in load_game("2048").parse_many(text)] == [BOARD] * count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{BOARD}\n2 0/0 0", "Position 2: The board is 2x2"),
        (f"{BOARD}\n{BOARD.replace('8', '9')}", "Position 2: '9'"),
        ("2 0 0 0 0 0 0 0 4\n" * 9, "could hold 3x3 or 9x9"),
        ("2 0 0 0\n" * 4 + "\n" + "2 0 0 0\n" * 3, "Position 2: The board is 3x4"),
        ("2,0,0,0,\n" * 4, "could be 4x5 or 4x4"),
        ("\n\n", "no positions"),
    ],
)
def test_bad_files_of_positions(text, cause):
    with pytest.raises(PositionError, match=cause):
        load_game("2048").parse_many(text)


def test_a_hex_digit_is_a_rank():
    assert load_state("2048", "Fa00000000000001").rows[::3] == ((32768, 1024, 0, 0), (0, 0, 0, 2))


def test_an_observation_is_refused_with_a_conversion_that_works():
    observation = load_state("2048", "4 16/0 4").observation(1)
    with pytest.raises(PositionError, match="Convert it to tiles with") as refusal:
        hint("2048", observation)
    conversion = re.search(r"np\.where.*0\)", str(refusal.value))[0]
    assert str(load_state("2048", eval(conversion))) == "4 16/0 4"


def test_what_the_product_prints_reads_back():
    for command in (["show"], ["hint", "--agent", "greedy"]):
        assert str(load_state("2048", run(*command, "2048", BOARD).stdout)) == BOARD
    environment = Env2048(render_mode="ansi")
    observation, _ = environment.reset(seed=3)
    assert (load_state("2048", environment.render()).observation(1) == observation).all()

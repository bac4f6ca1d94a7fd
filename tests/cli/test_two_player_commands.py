import json

import pytest
from commands import data, run
from two_player import NIM

START = "-" * 27 + "OX------XO" + "-" * 27 + " X"


def test_show():
    assert data("show", "othello", "--", START) == {
        "position": START,
        "to_move": 1,
        "legal": ["d3", "c4", "f5", "e6"],
        "over": False,
        "winner": None,
        "score": [2, 2],
    }
    assert "X has won" in run("show", "tictactoe", "xoo/.x./..x").stdout
    assert "drawn" in run("show", "tictactoe", "xox/xox/oxo").stdout
    assert data("show", "tictactoe", "x../.../.xo")["to_move"] == 2
    assert "3  0  0X 0  0X 0" in run("show", "santorini", "PB3", "PD3").stdout
    assert data("show", NIM, "a3")["position"] == "Nim(heaps=(0, 4, 5), to_move=2)"


def test_hint_gives_the_expected_line():
    words = "tictactoe", "xo./.../...", "--agent", "alphabeta"
    best = data("hint", *words)["moves"][0]
    assert (best["reason"], len(best["line"]), best["reward"]) == ("wins in 5 plies", 5, 0)
    assert f"It expects: {', '.join(best['line'])}." in run("hint", *words).stdout
    assert "more moves are in --json" in run("hint", "santorini", "--agent", "random").stdout
    assert data("hint", "tictactoe", "xxx/oo./...")["best"] is None


def test_solve_and_perft():
    assert data("solve", "tictactoe")["value"] == 0
    assert [data("solve", NIM)[key] for key in ("value", "best")] == [1, "a2"]
    assert "X wins" in run("solve", "tictactoe", "xo./.../...").stdout
    assert data("perft", "othello", 2, "f5") == {"nodes": 14}
    assert data("perft", NIM, 1) == {"nodes": 12}


def test_solve_reads_each_line_of_an_obf_file():
    lines = f"% Two endings\n{'X' * 62}O- X; H8:+64;\r\n{'X' * 62}O- O; PS:-64;\n\n"
    solved = data("solve", "othello", "-", stdin=lines)["solutions"]
    assert [(each["value"], each["best"]) for each in solved] == [(64, "h8"), (-64, "pass")]
    assert "Line 5" in run("solve", "othello", "-", stdin=f"{lines}XO X").stderr


def test_match():
    words = "santorini", "heuristic:label=[red]h", "random", "--games", 6
    pair = data("match", *words)["pairs"][0]
    assert [pair[key] for key in ("a", "wins", "elo", "distinct_games")] == ["[red]h", 6, None, 6]
    shown = run("match", *words, "random", "--sprt").stdout
    for words in ("[red]h against random", "Elo: at least", "SPRT: undecided", "Standings"):
        assert words in shown


def test_training_names_the_match_that_measures_it(tmp_path):
    shown = run("train", "tictactoe", "memory", "--games", 50, "--out", tmp_path).stdout
    command = shown.splitlines()[-1].split()
    assert command[:3] == ["plyground", "match", "tictactoe"]
    assert json.loads(run(*command[1:], "--json").stdout)["pairs"][0]["games"] == 100


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["eval", "othello", "random"], "Use match"),
        (["perft", "2048", "2"], "cannot count the lines of 2048"),
        (["perft", "othello", "500"], "depth must be"),
        (["show", "othello", "f5pa"], "cannot pass"),
        (["show", "nowhere.py:Game"], "There is no file"),
        (["hint", "tictactoe", "--agent", "alphabeta:value=heuristic"], "has no heuristic"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(words, cause):
    result = run(*words, "--json")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr

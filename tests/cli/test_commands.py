import pytest
from commands import data, run

from plyground import load_state

BOARD = "2 2 0 0/0 4 0 0/0 0 0 0/0 0 0 8"


def test_list():
    assert [game["name"] for game in data("list")["games"]] == [
        "2048",
        "tictactoe",
        "santorini",
        "othello",
    ]
    listed = data("list", "2048")
    assert {agent["name"] for agent in listed["agents"]} >= {"best", "ntuple", "chain", "random"}
    methods = [method["name"] for method in listed["methods"]]
    assert methods == ["best", "td", "patterns", "refine", "evolve", "forest"]
    assert all(
        entry["summary"] and "options" in entry for entry in listed["agents"] + listed["methods"]
    )
    assert "restart=0.5" in run("list", "2048").stdout


def test_show():
    assert data("show", "2048", "2 2/0 4") == {
        "position": "2 2/0 4",
        "size": "2x2",
        "to_move": 1,
        "legal": ["right", "down", "left"],
        "over": False,
        "winner": None,
        "score": 0,
    }
    drawn = run("show", "2048", "131072 0 2/0 65536 0").stdout
    assert "2x3 board" in drawn
    assert str(load_state("2048", drawn.split("\n\n")[0])) == "131072 0 2/0 65536 0"


def test_a_position_is_text_a_file_or_standard_input(tmp_path):
    (tmp_path / "b.csv").write_bytes(b"\xef\xbb\xbf2,2,,\r\n,4,,\r\n,,,\r\n,,,8\r\n")
    assert data("show", "2048", tmp_path / "b.csv")["position"] == BOARD
    assert data("show", "2048", "-", stdin=BOARD)["position"] == BOARD
    assert data("show", "2048", *BOARD.split())["position"] == BOARD
    assert data("show", "2048", "--", "- 2/- -")["position"] == "0 2/0 0"


def test_hint():
    hint = data("hint", "2048", BOARD)
    values = [move["value"] for move in hint["moves"]]
    assert (hint["best"], values) == (hint["moves"][0]["move"], sorted(values, reverse=True))
    left = next(move for move in hint["moves"] if move["move"] == "left")
    assert (left["after"], left["reward"]) == ("4 0 0 0/4 0 0 0/0 0 0 0/8 0 0 0", 4)
    assert f"Play {hint['best']}" in run("hint", "2048", BOARD).stdout
    over = data("hint", "2048", "2 4/4 2")
    assert (over["best"], over["moves"]) == (None, [])


def test_a_hint_draws_the_chain_and_names_its_rule():
    words = "2048", "64 32 16 8/0 2 4 4/0 0 2 0/0 0 0 0", "--agent", "chain"
    assert data("hint", *words)["moves"][0]["cells"] == [
        [0, 0],
        [0, 1],
        [0, 2],
        [0, 3],
        [1, 3],
        [1, 2],
    ]
    lines = run("hint", *words).stdout.splitlines()
    assert [line.split()[4:] for line in lines[:2]] == [list("1234"), list("..65")]
    assert "down: ruled out by merge." in lines


def test_solve():
    assert data("solve", "2048:size=2x2")["value"] == pytest.approx(66.964149, abs=5e-7)
    assert "66.964149 points" in run("solve", "2048:size=2x2").stdout
    solved = data("solve", "2048", "16 16/4 8")
    assert (solved["best"] in ("left", "right"), solved["value"] > 32) == (True, True)
    assert [data("solve", "2048", "2 4/4 2")[key] for key in ("value", "best")] == [0, None]


def test_training_names_the_agent_that_plays_its_model(tmp_path):
    shown = run("train", "2048", "evolve:population=9,generations=2", "--out", tmp_path).stdout
    assert f"plyground eval 2048 evolved:model={tmp_path}" in shown
    assert (
        data("eval", "2048", f"evolved:model={tmp_path}", "--scoring-games")["results"][0]["games"]
        == 1
    )


def test_eval():
    output = data("eval", "2048", "greedy", "random", "--games", 30)
    result = output["results"][0]
    assert result["ci95"][0] < result["mean_score"] < result["ci95"][1]
    assert (result["games"], result["tile_rates"]["2"], result["tile_rates"]["2048"]) == (30, 1, 0)
    assert output["differences"][0]["mean_difference"] > 0
    assert data("eval", "2048", "random", "--games", 1)["results"][0]["ci95"] == [None, None]


def test_labels_stay_text():
    table = run(
        "eval", "2048", "random:label=[/bold]:smile:", "random", "random", "--games", 2, "--watch"
    )
    assert "[/bold]:smile:" in table.stdout
    assert "random (2)" in table.stdout
    assert "[/bold]:smile:, game 1" in table.stderr


def test_train(tmp_path):
    words = "2048:size=2x3", "td", "--out", tmp_path
    assert data("train", *words, "--games", 10)["model"] == str(tmp_path / "model.safetensors")
    output = data("train", *words, "--games", 25, "--resume")
    assert (output["games"], output["resumed_from"]) == (25, 10)
    assert output["moves"] > 25 < output["moves_per_second"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["show", "2048", "2 3/0 0"], "'3' in row 1"),
        (["show", "2048", "boards/mine.txt"], "There is no file boards/mine.txt"),
        (["show", "2048", "/"], "Cannot read /"),
        (["solve", "2048"], "4x4 is too large to solve"),
        (["show", "chess"], "Unknown game"),
        (["hint", "2048", "--agent", "ntuple:model=nowhere"], "nowhere"),
        (["eval", "2048", "random", "--games", "0"], "games must be"),
        (["eval", "2048", "random", "--positions", "nowhere"], "Cannot read nowhere"),
        (["eval", "2048", "random", "--out", __file__], "Cannot use the folder"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(words, cause):
    result = run(*words, "--json")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_text_that_is_not_utf8_is_named():
    assert data("show", "2048", "-", stdin=BOARD.encode("utf-16"))["position"] == BOARD

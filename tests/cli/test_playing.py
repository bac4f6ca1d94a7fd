import json
import os
import select
import subprocess
import sys

import pytest
from commands import run
from two_player import NIM

import plyground


def saved(path):
    return json.loads(path.read_text())


def test_a_wrong_move_gets_its_reason_and_another_try():
    moves = "b2\nb2\nzz\na1\nhint\nc1\nundo\nb1\nc3\nb3\n"
    result = run("play", "tictactoe", "human", "human", stdin=moves)
    assert result.exit_code == 0
    for text in ("that cell is taken", "a1 to c3", "says best", "ox./.x./.xo", "X has won"):
        assert text in result.stdout


@pytest.mark.parametrize(
    "typed",
    [
        "d3\nc3\nb3\nb2\nf5\na3\na1\nc1\npass\ne3\n",
        "\ufeffD3 C3\r\n\r\nb3, b2; f5\r\na3 a1 c1 e3",
        "d3c3b3b2f5a3a1c1e3\n",
    ],
)
def test_piped_moves_may_share_lines_and_leave_out_passes(typed, tmp_path):
    run("play", "othello", "human", "human", "--save", tmp_path / "g", stdin=typed)
    assert saved(tmp_path / "g")["steps"] == "d3;c3;b3;b2;f5;a3;a1;c1;pass;e3"


def test_undo_takes_back_the_agents_reply_too(tmp_path):
    run("play", "othello", "heuristic", "--save", tmp_path / "g", stdin="f5\nundo\nd3\n")
    game = saved(tmp_path / "g")
    assert (game["steps"][:3], len(game["steps"])) == ("d3;", 5)
    assert game["players"] == ["human", "heuristic"]


def test_a_game_that_is_saved_and_loaded_goes_on_with_the_same_tiles(tmp_path):
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    run("play", "2048", "--seed", 5, "--save", whole, stdin="left down right up left\n")
    run("play", "2048", "--seed", 5, "--save", parts, stdin="left\ndown\n")
    run("play", "2048", "--load", parts, "--save", parts, stdin="RIGHT\nup\nleft\n")
    assert saved(parts) == saved(whole)
    assert saved(whole)["steps"].count(";") >= 9


def test_saving_replaces_no_other_file(tmp_path):
    (other := tmp_path / "notes").write_text("mine")
    assert run("play", "tictactoe", "--save", other, stdin="b2\n").exit_code == 2
    assert "--overwrite" in run("play", "tictactoe", stdin=f"save {other}\n").stdout
    assert other.read_text() == "mine"


def test_assisting_gives_a_hint_after_each_tile():
    words = "--assist", "--position", "2 2 0/0 0 0", "--hint-agent", "greedy"
    result = run("play", "2048", *words, stdin="left\n2 2 3\nundo\n4 1 2\n")
    assert result.stdout.count("says greedy") == 3
    assert "+8" in result.stdout


def test_agents_play_by_themselves_and_a_users_game_is_played():
    assert "The game is drawn" in run("play", "tictactoe", "perfect", "perfect", stdin="").stdout
    score = plyground.evaluate("2048", "random", games=1, seed=3).results[0].best_score
    assert f"score {score:,}." in run("play", "2048", "random", "--seed", 3, stdin="").stdout
    assert "best played" in run("play", NIM, stdin="a1\n").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["2048", "human", "best"], "takes 1 player"),
        (["2048", "--assist"], "--position"),
        (["othello", "--assist"], "cannot be assisted"),
        (["othello", "bets"], "Did you mean 'best'"),
        (["othello", "--load", "absent.json"], "Cannot read"),
    ],
)
def test_bad_flags_are_refused(words, message):
    result = run("play", *words, stdin="")
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_replay_steps_through_a_game(tmp_path):
    plyground.match("othello", "heuristic", "random", games=2, out=tmp_path)
    states = list(plyground.replay(list(plyground.load_records(tmp_path))[1]))
    output = run("replay", tmp_path, "--game", 1, stdin="\nnext\nback\n20\n").stdout
    shown = [line for line in output.splitlines() if len(line) == 66]
    assert shown == [str(states[ply]) for ply in (0, 1, 2, 1, 20, -1)]
    assert "has no game 7" in run("replay", tmp_path, "--game", 7).stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_arrow_keys_move_on_a_terminal(tmp_path):
    own, theirs = os.openpty()
    words = ["play", "2048", "--position", "0 0 2/0 0 0", "--save", tmp_path / "g"]
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen([sys.executable, "-m", "plyground", *words], env=env, **streams)
    try:
        for keys in (b"\x1b[D", b"\x7f", b"\x1b[B", b"quit\r"):
            seen = b""
            while b"board." not in seen or b"Arrow keys" not in seen.split(b"board.")[-1]:
                assert select.select([own], [], [], 60)[0], seen
                seen += os.read(own, 4096)
            os.write(own, keys)
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(own)
        os.close(theirs)
    assert saved(tmp_path / "g")["steps"].split(";")[::2] == ["down"]


@pytest.mark.parametrize(
    ("game", "typed", "moves"),
    [
        ("tictactoe", "b2 b2 c3\na1\n", ["b2", "a1"]),
        ("santorini", "b3 d3\nC4>C2#\n", ["PB3 PD3"]),
        ("2048", "down\nundo left\nright undo hint quit down\n", ["left"]),
    ],
)
def test_a_line_is_played_as_it_was_meant(game, typed, moves, tmp_path):
    players = (
        ["--position", "0 2 0/0 0 0", "--hint-agent", "greedy"] if game == "2048" else 2 * ["human"]
    )
    run("play", game, *players, "--seed", 1, "--save", tmp_path / "g", stdin=typed)
    assert [step for step in saved(tmp_path / "g")["steps"].split(";") if "@" not in step] == moves


def test_no_flag_is_passed_over_with_a_saved_game(tmp_path):
    path = tmp_path / "g"
    run("play", "2048:size=5", "--seed", 1, "--save", path, stdin="")
    run("play", "2048", "--seed", 7, "--load", path, "--save", path, stdin="")
    assert saved(path)["seed"] == 7
    assert run("play", "2048:size=4", "--load", path, stdin="").exit_code == 2
    assert run("replay", path, "--game", 7, stdin="").exit_code == 2


@pytest.mark.parametrize(("game", "moves"), [("othello", "f5 d6"), (NIM, "a1 b2")])
def test_a_position_given_as_moves_is_saved_as_those(game, moves, tmp_path):
    run("play", game, "human", "human", "--position", moves, "--save", tmp_path / "g", stdin="")
    assert (saved(tmp_path / "g")["start"], saved(tmp_path / "g")["steps"]) == (
        None,
        moves.replace(" ", ";"),
    )

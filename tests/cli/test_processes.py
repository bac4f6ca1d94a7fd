"""What only a real process shows: imports, the warm cache, signals and a full disk."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from two_player import NIM, random_game

import plyground

TRAIN = ["train", "2048", "td:tuples=lines+squares", "--json", "--out"]


@pytest.fixture(autouse=True)
def hear_ctrl_c():
    """A shell ignores SIGINT in a background job, and the commands would inherit that."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def start(*words, **options):
    command = [sys.executable, "-m", "plyground", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes, **options)


def finish(process):
    try:
        output, errors = process.communicate(timeout=180)
    finally:
        process.kill()
    assert "Traceback" not in errors
    return process.returncode, output, errors


def signal_when(process, ready, number):
    deadline = time.monotonic() + 180
    while not ready() and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.02)
    os.killpg(process.pid, number)  # A terminal signals the workers too.
    return finish(process)


def has_lines(path):
    return lambda: path.exists() and b"\n" in path.read_bytes()


def test_help_does_not_load_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "plyground", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "hint" in done.stdout
    assert "numpy" not in done.stderr


def test_only_the_first_run_compiles_and_it_says_so(tmp_path):
    environment = os.environ | {"PLYGROUND_CACHE": str(tmp_path)}
    words = "hint", "2048", "2 0 0/0 4 0/0 0 4", "--agent=greedy", "--json"
    first, second = (finish(start(*words, env=environment)) for _ in "12")
    assert "Compiling" in first[2]
    assert second == (0, first[1], "")


def test_recursive_searches_survive_a_warm_cache():
    agents = "snake", "minimax:depth=3", "expectimax:depth=3", "best"
    here = plyground.evaluate("2048", *agents, games=1, max_moves=30).results
    code, output, errors = finish(
        start("eval", "2048", *agents, "--games=1", "--max-moves=30", "--json")
    )
    assert (code, errors) == (0, "")
    assert [r["mean_score"] for r in json.loads(output)["results"]] == [r.mean_score for r in here]


def test_the_searches_for_two_survive_a_warm_cache():
    agents = "alphabeta:depth=4", "mcts:simulations=50"
    here = plyground.match("othello", *agents, games=4).pairs[0]
    code, output, errors = finish(start("match", "othello", *agents, "--games=4", "--json"))
    assert (code, errors, json.loads(output)["pairs"][0]["wins"]) == (0, "", here.wins)
    ending = random_game("othello", 0)[-17]
    value = plyground.solve("othello", ending).value
    assert json.loads(finish(start("solve", "othello", ending, "--json"))[1])["value"] == value
    assert plyground.perft("othello", 5) == 1396
    assert finish(start("perft", "othello", 5, "--json")) == (0, '{"nodes": 1396}\n', "")


def test_a_model_of_a_users_game_plays_the_same_in_a_new_process(tmp_path):
    agent = plyground.train(NIM, "memory", out=tmp_path, games=300).agent
    here = plyground.match(NIM, agent, "random", jobs=1).pairs[0]
    moved = tmp_path / "moved.py"
    moved.write_text(Path(NIM.removesuffix(":Nim")).read_text())
    words = "match", "moved.py:Nim", agent, "random", "--jobs=2", "--json"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    there = json.loads(finish(start(*words, cwd=tmp_path, env=environment))[1])["pairs"][0]
    assert (there["as_first"], there["wins"]) == (vars(here.as_first), here.wins)


def test_ctrl_c_keeps_a_matchs_games_and_ends_its_agents(tmp_path):
    (tmp_path / "a.py").write_text("def hang(state):\n print('thinking')\n while True: pass")
    agents = "random", "mcts:simulations=5", "a.py:hang", "alphabeta:depth=99"
    words = "match", "othello", *agents, "--games=2", "--jobs=6", "--out=run", "--json"
    log = tmp_path / "run/log.jsonl"
    code, output, _ = signal_when(start(*words, cwd=tmp_path), has_lines(log), signal.SIGINT)
    assert (code, json.loads(output)["pairs"][0]["games"]) == (130, log.read_text().count("\n"))


@pytest.mark.parametrize("words", [("eval", "2048"), ("match", "tictactoe", "random")])
def test_a_worker_that_is_still_starting_does_not_hear_ctrl_c(tmp_path, words):
    (tmp_path / "a.py").write_text("def first(state):\n return state.legal_moves[0]")
    (tmp_path / "sitecustomize.py").write_text(
        "import signal, sys\n"
        "if 'popen_loky' in str(sys.orig_argv):\n"
        "    open('signalled', 'w')\n"
        "    signal.raise_signal(signal.SIGINT)\n"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    process = start(*words, "a.py:first", "--games=2", "--jobs=2", cwd=tmp_path, env=environment)
    assert finish(process)[0] == 0
    assert (tmp_path / "signalled").exists()


def test_a_board_that_begins_with_a_dash_is_no_flag():
    board = str(plyground.load_state("othello", "f5"))
    assert (
        json.loads(finish(start("show", "othello", *board.split(), "--json"))[1])["position"]
        == board
    )


def test_what_an_agent_prints_stays_out_of_the_json(tmp_path):
    (tmp_path / "a.py").write_text(
        "print('hi')\ndef play(s):\n print('move')\n return s.legal_moves[0]"
    )
    code, output, errors = finish(
        start("eval", "2048", "a.py:play", "--games", 2, "--json", cwd=tmp_path)
    )
    assert (code, json.loads(output)["results"][0]["games"]) == (0, 2)
    assert "move" in errors


def test_ctrl_c_keeps_finished_games_and_ends_a_hung_agent(tmp_path):
    (tmp_path / "a.py").write_text("def hang(state):\n while True: pass")
    words = [
        "eval",
        "2048",
        "greedy",
        "a.py:hang",
        "--games",
        1,
        "--jobs",
        2,
        "--out",
        "run",
        "--json",
    ]
    process = start(*words, cwd=tmp_path)
    code, output, errors = signal_when(
        process, has_lines(tmp_path / "run/log.jsonl"), signal.SIGINT
    )
    assert (code, [result["agent"] for result in json.loads(output)["results"]]) == (
        130,
        ["greedy"],
    )
    assert errors.splitlines()[-1].endswith("--resume.")
    assert len(list(plyground.load_records(tmp_path / "run"))) == 1


def test_ctrl_c_ends_a_deep_search(tmp_path):
    words = [
        "eval",
        "2048",
        "greedy",
        "best:depth=12,label=deep",
        "snake:depth=12",
        "minimax:depth=12",
        "montecarlo:playouts=10000000",
        "ntuple:depth=12,cutoff=0",
        "--jobs",
        6,
    ]
    process = start(*words, "--games", 1, "--out", tmp_path)
    assert signal_when(process, has_lines(tmp_path / "log.jsonl"), signal.SIGINT)[0] == 130


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_training_resumes_after_a_signal(tmp_path, number, code):
    process = start(*TRAIN, tmp_path, "--minutes", 5)
    assert signal_when(process, (tmp_path / "checkpoint.safetensors").exists, number)[0] == code
    status, output, _ = finish(start(*TRAIN, tmp_path, "--minutes", 0.002, "--resume"))
    assert status == 0
    assert 0 < json.loads(output)["resumed_from"] < json.loads(output)["games"]
    files = {".lock", "settings.json", "log.jsonl", "checkpoint.safetensors", "model.safetensors"}
    assert {path.name for path in tmp_path.iterdir()} <= files


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


def test_a_disk_that_fills_loses_no_checkpoint(tmp_path):
    assert finish(start(*TRAIN, tmp_path, "--games", 50))[0] == 0
    code, _, errors = finish(
        start(*TRAIN, tmp_path, "--games", 90, "--resume", preexec_fn=limit_file_size)
    )
    assert (code, "Cannot write" in errors) == (2, True)
    assert (
        json.loads(finish(start(*TRAIN, tmp_path, "--games", 90, "--resume"))[1])["resumed_from"]
        == 50
    )


def test_a_disk_that_fills_loses_no_recorded_game(tmp_path):
    expected = plyground.evaluate("2048", "random").results[0].mean_score
    words = ["eval", "2048", "random", "--json", "--out", tmp_path]
    code, _, errors = finish(start(*words, preexec_fn=limit_file_size))
    assert (code, "Cannot write" in errors) == (2, True)
    assert json.loads(finish(start(*words, "--resume"))[1])["results"][0]["mean_score"] == expected


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_game_is_saved_as_it_goes(tmp_path, name):
    file, number = tmp_path / "game.json", getattr(signal, name)
    process = start("play", "tictactoe", "human", "human", "--save", file, stdin=subprocess.PIPE)
    process.stdin.write("b2\na1\n")
    process.stdin.flush()
    code, _, _ = signal_when(process, lambda: file.exists() and "a1" in file.read_text(), number)
    assert (code, json.loads(file.read_text())["steps"]) == (-number, "b2;a1")

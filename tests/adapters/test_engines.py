import os
import shlex
import shutil
import sys
import time

import psutil
import pytest

from plyground import AgentError, SpecError, hint, load_agent, load_records, load_state, match

RHINO = shutil.which("gtp-rhino", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
FLAT = "0000000000000000000000000/1/mortal:B3,D3/mortal:C4,C2"
PRELUDE = """
import json, os, subprocess, sys, time
def say(text): print(text, flush=True)
def note(text): print(text, file=open(sys.argv[1], "a"))
def best(move, trigger="improvement", position=None):
    report = {"type": "best_move", "trigger": trigger, "original_str": position}
    say(json.dumps(report | {"meta": {"action_str": move}}))
note(f"pid {os.getpid()}")
for line in sys.stdin:
    note(line.strip())
    word = line.split()[0]
"""


@pytest.fixture
def fake(tmp_path):
    """Makes the spec of an engine from what it does with each line. Then none may be left."""
    notes = tmp_path / "notes"

    def spec(agent, *lines):
        (tmp_path / "an engine.py").write_text(PRELUDE + "".join(f"    {n}\n" for n in lines))
        command = shlex.join([sys.executable, str(tmp_path / "an engine.py"), str(notes)])
        return f'{agent}command="{command}"'

    spec.heard = lambda: [line for line in notes.read_text().splitlines() if "pid" not in line]
    yield spec
    pids = [int(line[4:]) for line in notes.read_text().splitlines() if line.startswith("pid ")]
    deadline = time.monotonic() + 20  # A killed process ends only when it next gets a core.
    while any(map(is_alive, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(not RHINO, reason="gtp-rhino is not installed")
def test_a_real_engine_plays_whole_games_with_passes(tmp_path):
    pair = match("othello", f"gtp:command={RHINO} -l 1", "random", games=12, out=tmp_path).pairs[0]
    assert (pair.forfeits, pair.wins > 8) == ((0, 0), True)
    assert any("pass" in record.move_list for record in load_records(tmp_path))


def test_a_gtp_engine_is_told_the_game_and_may_refuse_a_pass(fake):
    spec = fake(
        "gtp:", r"say('? no\n' if 'pass' in line else '= F2\r\n\r' if word == 'genmove' else '=\n')"
    )
    assert hint("othello", "d3c3b3b2f5a3a1c1e3", spec).best == "f2"
    assert fake.heard()[:4] == ["boardsize 8", "clear_board", "play black d3", "play white c3"]
    assert fake.heard()[10:12] == ["play black pass", "play white e3"]
    with pytest.raises(SpecError, match="cannot start from a board"):
        hint("othello", str(load_state("othello", "f5")), spec)


def test_the_last_best_move_before_pong_is_played(fake):
    spec = fake(
        "engine:time=0.01,",
        "if word == 'set_position': say('{\"type\": \"started\"}'); time.sleep(0.1)",
        "if word == 'set_position': best('B3>B2^B1')",
        "if word == 'stop': best('B3>B4^A3', 'stop_flag')",
        "if word == 'ping': say('pong')",
    )
    assert hint("santorini", FLAT, spec).best == "B3>B4^A3"
    assert fake.heard() == ["ping", f"set_position {FLAT}", "stop", "ping"]


def test_a_late_report_on_another_position_is_not_played(fake):
    spec = fake(
        "engine:time=0.01,",
        "if word == 'set_position': best('A1>A2#', 'end_of_line', 'an earlier one')",
        "if word == 'set_position': best('B3>B2^B1', position=line.split()[1])",
        "if word == 'stop': best('A1>B1#', 'stop_flag', 'an earlier one')",
        "if word == 'ping': say('pong')",
    )
    assert hint("santorini", FLAT, spec).best == "B3>B2^B1"


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        (
            'note(f\'pid {subprocess.Popen(["sleep", "600"]).pid}\'); time.sleep(600)',
            "no answer in 1 s",
        ),
        ("sys.exit()", "engine that ended"),
        ("say('hello')", "answered 'hello'"),
        ("say('x' * 2**21)", "over 1 MB"),
        ("say('= a1\\n') if word == 'genmove' else best('A1>A1#', 'end_of_line')", "illegal move"),
    ],
    ids=["hangs", "dies", "babbles", "floods", "cheats"],
)
@pytest.mark.parametrize(("game", "agent"), [("othello", "gtp"), ("santorini", "engine")])
def test_a_faulty_engine_forfeits_and_leaves_no_process(fake, game, agent, deed, cause):
    polite = "elif word != 'stop': say('pong' if word == 'ping' else '=\\n')"
    spec = fake(f"{agent}:timeout=1,", f"if word in ('genmove', 'set_position'): {deed}", polite)
    pair = match(game, spec, "random", games=2, jobs=2, openings=0).pairs[0]
    assert (pair.losses, pair.forfeits) == (2, (2, 0))
    assert all(cause in fault for fault in pair.faults)


def test_an_engine_that_dies_at_once_forfeits(fake):
    spec = fake("gtp:", "break")
    assert match("othello", spec, "random", games=2).pairs[0].forfeits == (2, 0)
    with pytest.raises(AgentError, match="engine that ended"):
        hint("othello", None, spec)


def test_a_failure_has_the_end_of_standard_error_however_much_came_before(fake):
    spec = fake("gtp:", r"sys.exit('chatter\n' * 50_000 + 'No \x1b[1mbook.bin')")
    with pytest.raises(AgentError, match=r"chatter \| No \\x1b\[1mbook.bin\) in the") as failure:
        hint("othello", None, spec)
    assert len(str(failure.value)) < 1000
    assert "book.bin" in match("othello", spec, "random", games=1).pairs[0].faults[0]


def test_an_engine_is_found_and_run_in_its_folder(tmp_path):
    (tmp_path / "book").write_text("= d3\n\n")
    (tmp_path / "run").write_text("#!/bin/sh\nwhile read line; do cat book; done\n")
    (tmp_path / "run").chmod(0o755)
    assert hint("othello", None, f'gtp:command=./run,folder="{tmp_path}"').best == "d3"


def test_an_nboard_engine_is_given_a_board_and_may_answer_as_edax_does(fake):
    spec = fake(
        "nboard:depth=4,",
        "if word == 'ping': say('=== A1'); say('pong ' + line.split()[1])",
        "if word == 'go': say('status Thinking'); say('=== d6 -1.00 0.1')",
    )
    assert hint("othello", str(load_state("othello", "f5")), spec).best == "d6"
    *greeting, game, _, go = fake.heard()
    assert (greeting, go) == (["nboard 2", "set depth 4", "ping 1"], "go")
    assert game.endswith("---O*--- ---***-- -------- -------- -------- O];)")


def test_the_move_limit_ends_an_engine_too(fake):
    spec = fake("gtp:", "time.sleep(600) if word == 'genmove' else say('=\\n')")
    assert "overran" in match("othello", spec, "random", games=1, move_limit=0.2).pairs[0].faults[0]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("gtp", "command must be"),
        ("gtp:command=a'b", "command must be"),
        ("gtp:command=nix;ls", "no program"),
        ("gtp:command=ls,folder=nix", "no folder"),
    ],
)
def test_a_wrong_command(spec, cause):
    with pytest.raises(SpecError, match=cause):
        load_agent("othello", spec)

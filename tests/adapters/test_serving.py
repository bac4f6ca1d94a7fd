"""This program as an engine. The commands and answers are those of each protocol's own text."""

import io
import json
import os
import queue
import shlex
import subprocess
import sys
import threading

import pytest

from plyground import RESIGN, AgentError, SpecError, hint, load_records, load_state, match
from plyground.api.engines import serve_engine

FLAT = "0000000000000000000000000/1/mortal:B3,D3/mortal:C4,C2"
BLOCKED = "0400044000000000004400040/1/mortal:A5,E1/mortal:C3,C2"
TO_A_PASS = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]
WIPEOUT = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"]
START = "BO[8 ---------------------------O*------*O--------------------------- *]"
QUICK = "best:depth=2"


def talk(game, *lines, agent=QUICK, protocol=None, seed=0):
    said = []
    serve_engine(game, agent, protocol, seed, io.BytesIO("\n".join(lines).encode()), said.append)
    return said


def plays(moves):
    return [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(moves)]


def ggf(moves):
    turns = "".join(f"{'BW'[ply % 2]}[{move.upper()}//0.1]" for ply, move in enumerate(moves))
    return f"set game (;GM[Othello]PC[NBoard]PB[a]PW[b]RE[?]TI[5:00]TY[8]{START}{turns};)"


@pytest.fixture
def live():
    """An engine that is sent one line at a time: a way to send, and a way to take an answer."""
    reading, writing = os.pipe()
    said, threads = queue.Queue(), []

    def start(game, agent):
        arguments = game, agent, None, 0, io.FileIO(reading, closefd=False), said.put
        threads.append(threading.Thread(target=serve_engine, args=arguments, daemon=True))
        threads[0].start()
        return lambda line: os.write(writing, f"{line}\n".encode()), lambda: said.get(timeout=200)

    yield start
    os.close(writing)
    threads[0].join(200)
    os.close(reading)
    assert not threads[0].is_alive()


def test_gtp_keeps_to_its_syntax():
    answers = {
        "\ufeffprotocol_version": "= 2\n",
        "7\tknown_command\x01 play # A comment.\r": "=7 true\n",
        "known_command Play": "= false\n",
        "8 frobnicate": "?8 unknown command\n",
        "9": "?9 unknown command\n",
        "boardsize 19": "? unacceptable size\n",
        "boardsize": "? syntax error\n",
        "komi 6.5": "= \n",
        "komi much": "? syntax error\n",
        "undo": "? cannot undo\n",
        "play red f5": "? syntax error\n",
        "play white f5": "? illegal move\n",
        "play black a1": "? illegal move\n",
        "play black pass": "? illegal move\n",
        "play BLACK F5": "= \n",
        "final_score": "? cannot score\n",
        "quit": "= \n",
    }
    assert talk("othello", "", "# Nothing.", *answers, "name") == list(answers.values())
    required = "protocol_version name version known_command list_commands quit boardsize"
    required += " clear_board komi play genmove"
    assert set(required.split()) <= set(talk("othello", "list_commands")[0].split())


def test_gtp_takes_a_pass_or_its_absence_and_scores_the_end():
    told = talk("othello", *plays(TO_A_PASS), "genmove b", "play w e3", "showboard")
    assert told[-3:-1] == ["= pass\n", "= \n"]
    assert talk("othello", *plays(TO_A_PASS), "play w e3", "showboard")[-1] == told[-1]
    assert "\n\n" not in told[-1]
    again = talk("othello", *plays(TO_A_PASS), "play w e3", "undo", "play b pass")
    assert again[-1] == "= \n"
    end = talk("othello", *plays(WIPEOUT), "genmove w", "play b pass", "final_score")
    assert end[-3:] == ["= pass\n", "= \n", "= B+64\n"]


def test_a_seed_repeats_a_session_and_each_game_has_its_own_luck():
    game = ["clear_board", *["genmove b", "genmove w"] * 4]
    said = talk("othello", *game, *game, agent="random")
    assert said == talk("othello", *game, *game, agent="random")
    assert said[: len(game)] != said[len(game) :]


def test_nboard_gives_the_agents_values_and_leaves_its_own_move_unplayed():
    said = talk("othello", "nboard 2", "ping 3", ggf(["f5"]), "move D6/1.5/2", "hint 2", "go", "go")
    assert said[:2] == [f"set myname Plyground:{QUICK}", "pong 3"]
    moves = hint("othello", "f5 d6", QUICK).moves
    assert [line for line in said if line.startswith("search")] == [
        f"search {'-'.join(move.line).upper()} {move.value:.2f} 0 2" for move in moves[:2]
    ]
    for line in said[-2:]:
        assert line.startswith(f"=== {moves[0].move.upper()}/{moves[0].value:.2f}/")


def test_nboard_sets_the_depth_only_where_the_user_did_not():
    lines = "nboard 2", "set depth 3", "set contempt 0", "hint 1", "learn"
    for agent, depth in (("best", "3"), (QUICK, "2")):
        *_, search, _, learned = talk("othello", *lines, agent=agent)
        assert (search.split()[-1], learned) == (depth, "learned")


def test_nboard_counts_passes_in_an_analysis_and_marks_proofs():
    said = talk("othello", ggf([*TO_A_PASS, "pa"]), "move E3", "analyze", protocol="nboard")
    assert sorted(int(line.split()[1]) for line in said[1:-1]) == list(range(11))
    assert talk("othello", "nboard 2", ggf(TO_A_PASS), "go")[-1].startswith("=== PA//")
    said = talk("othello", "nboard 2", ggf(WIPEOUT[:-1]), "hint 1", "move c5", "analyze")
    assert {"search C5 1.00 0 100%W", "analysis 9 -64.00"} <= set(said)


@pytest.mark.parametrize("wrong", ["move a1", ggf(["a1"]), "set game f5"])
def test_nboard_says_nothing_of_a_board_that_it_could_not_follow(wrong):
    said = talk("othello", "nboard 2", wrong, "go", "hint 1", ggf([]), "go")
    assert [line.split()[0] for line in said[1:]] == ["status"] * 3 + ["==="]


def test_an_nboard_ping_ends_the_thinking(live):
    send, take = live("othello", "best:time=3000")
    send("nboard 2\nhint 1")
    assert (take().split()[0], take()) == ("set", "status Thinking")
    send("ping 1\ngo\nping 2")
    assert [take(), take(), take()] == ["status", "pong 1", "pong 2"]


def test_a_santorini_report_has_every_field_that_its_readers_need():
    started, report = map(json.loads, talk("santorini", f"set_position {FLAT}"))
    meta, best = report.pop("meta"), hint("santorini", FLAT, QUICK).moves[0]
    move = meta["action_str"]
    assert started == {"type": "started"}
    assert report == {
        "type": "best_move",
        "original_str": FLAT,
        "start_state": FLAT,
        "next_state": str(load_state("santorini", FLAT).play(move)),
        "trigger": "end_of_line",
    }
    assert meta["actions"] == [
        {"type": "select_worker", "value": move[:2]},
        {"type": "move_worker", "value": {"dest": move[3:5], "meta": None}},
        {"type": "build", "value": move[6:]},
    ]
    assert 1 / (1 + 2.71828 ** (-meta["score"] / 400)) == pytest.approx(best.value, abs=0.01)
    assert (meta["calculated_depth"], meta["nodes_visited"]) == (2, None)


def test_santorini_lists_placements_in_both_orders_and_a_blocked_sides_loss(caplog):
    empty = str(load_state("santorini"))
    lines = [f"next_moves {empty}", f"next_moves {BLOCKED}", "next_moves nonsense", "go"]
    _, placing, blocked, lost = map(
        json.loads, talk("santorini", *lines, f"set_position {BLOCKED}")
    )
    assert len(placing["next_states"]) == 25 * 24
    end = {"next_state": BLOCKED.replace("/mortal:C3", "/#mortal:C3")}
    assert blocked["next_states"] == [end | {"actions": [{"type": "no_moves"}]}]
    assert (lost["next_state"], lost["meta"]["score"]) == (end["next_state"], -10_000)
    assert caplog.text.count("Error: ") == 2


@pytest.mark.parametrize("agent", ["best:time=3000", "mcts:time=3000", "alphabeta:time=3000"])
def test_santorini_answers_while_it_thinks_and_reports_when_stopped(live, agent):
    send, take = live("santorini", agent)
    take()
    send(f"set_position {FLAT}\nping")
    assert take() == "pong"
    send(f"stop\nset_position {FLAT}\nstop\nping")
    for report in json.loads(take()), json.loads(take()):
        assert report["trigger"] == "stop_flag"
        assert report["meta"]["action_str"] in load_state("santorini", FLAT).legal_moves
    assert take() == "pong"


def test_an_agent_may_resign_and_its_fault_ends_the_engine(tmp_path):
    (bot := tmp_path / "bot.py").write_text(f"def quits(s): return {RESIGN!r}\ndef fails(s): 1 / 0")
    assert talk("othello", "genmove b", agent=f"{bot}:quits") == ["= resign\n"]
    report = json.loads(talk("santorini", f"set_position {FLAT}", agent=f"{bot}:quits")[1])
    assert report["next_state"].split("/")[3].startswith("#mortal")
    with pytest.raises(AgentError, match=r"ZeroDivisionError.*line 2"):
        talk("othello", "genmove b", agent=f"{bot}:fails")


@pytest.mark.parametrize(
    ("game", "client"), [("othello", "gtp"), ("othello", "nboard"), ("santorini", "engine")]
)
def test_a_match_through_a_protocol_has_the_agents_own_games(tmp_path, game, client):
    """The agent prints, which must not get among its answers."""
    bot = "def play(state):\n    print('= a1')\n    return state.legal_moves[-1]"
    (tmp_path / "bot.py").write_text(bot)
    command = shlex.join([sys.executable, "-m", "plyground", "engine", game, "bot.py:play"])
    outside = f'{client}:command="{command}",folder="{tmp_path}",timeout=200'
    games = []
    for name, agent in (("outside", outside), ("inside", lambda state: state.legal_moves[-1])):
        match(game, agent, "random", games=12, jobs=1, out=tmp_path / name)
        games.append([(game.steps, game.ending) for game in load_records(tmp_path / name)])
    assert games[0] == games[1]
    assert game != "othello" or any("pass" in steps for steps, _ in games[0])


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("2048", {}, "These have: .*othello"),
        ("othello", {"protocol": "uci"}, "Choose from: gtp, nboard"),
        ("othello", {"agent": "bets"}, "Did you mean 'best'"),
    ],
)
def test_what_cannot_be_served_is_refused(game, options, cause):
    with pytest.raises(SpecError, match=cause):
        talk(game, "name", **options)


def test_quit_ends_the_process_though_its_input_stays_open():
    command = [sys.executable, "-m", "plyground", "engine", "othello", "random"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        engine.stdin.write(b"1 quit\n")
        engine.stdin.flush()
        assert (engine.stdout.read().split(), engine.wait()) == ([b"=1"], 0)

"""A label stands for one player, from a run's first game to its last."""

import json
import shutil
from pathlib import Path

import pytest
from two_player import EXAMPLES

import plyground
from plyground import AgentError, FileError, evaluate, load_records, match

FORMATS = Path(__file__).parents[1] / "formats/v1"
PLAYS, RESIGNS = "state.legal_moves[0]", "'resign'"


def write_bot(path, answer, note=""):
    path.write_text(f"{note}\ndef play(state):\n    return {answer}\n")
    return f"{path}:play"


def lines(path):
    return path.read_text().splitlines()


def test_a_changed_agents_games_are_played_again_and_the_others_are_kept(tmp_path, caplog):
    log, aside = tmp_path / "run/log.jsonl", tmp_path / "run/set-aside.jsonl"

    def play(bot, **options):
        agents = f"{bot}:label=bot", "random", "alphabeta:depth=1"
        return match("tictactoe", *agents, games=4, jobs=1, out=log.parent, **options)

    play(write_bot(tmp_path / "bot.py", RESIGNS))
    before = lines(log)
    play(write_bot(tmp_path / "bot.py", RESIGNS, "# Only a comment.\n"), resume=True)
    assert (lines(log), aside.exists(), caplog.text) == (before, False, "")

    pairs = play(write_bot(tmp_path / "bot.py", PLAYS), resume=True).pairs
    assert [(pair.games, pair.resigned) for pair in pairs] == [(4, (0, 0))] * 3
    assert (lines(aside), lines(log)[:4]) == (before[:8], before[8:])
    assert "bot changed since the run began. Games to play again: 8." in caplog.text

    pairs = play(write_bot(tmp_path / "other.py", RESIGNS), resume=True).pairs
    assert ([pair.resigned[0] for pair in pairs], len(lines(aside))) == ([4, 4, 0], 16)


def test_an_object_is_told_by_what_it_holds(tmp_path):
    class Bot(plyground.Agent):
        def __init__(self, resigns):
            self.resigns = resigns

        def choose(self, state):
            return plyground.RESIGN if self.resigns else state.legal_moves[0]

    def resigned(bot, **options):
        return evaluate("2048", bot, games=3, jobs=1, out=tmp_path, **options).results[0].resigned

    assert resigned(Bot(False)) == resigned(Bot(False), resume=True) == 0
    assert not (tmp_path / "set-aside.jsonl").exists()
    assert resigned(Bot(True), resume=True) == 3


def test_an_agent_that_failed_is_mended_and_the_run_resumes(tmp_path):
    options = {"games": 1, "jobs": 1, "out": tmp_path / "run"}
    with pytest.raises(AgentError, match="ZeroDivisionError"):
        evaluate("2048", "random", write_bot(tmp_path / "bot.py", "1 / 0"), **options)
    (kept,) = load_records(tmp_path / "run")
    mended = write_bot(tmp_path / "bot.py", PLAYS)
    assert evaluate("2048", "random", mended, **options, resume=True).missing == 0
    assert next(load_records(tmp_path / "run")) == kept


def test_a_run_plays_the_code_that_it_began_with(tmp_path):
    write_bot(tmp_path / "late_helper.py", PLAYS)
    (tmp_path / "bot.py").write_text(
        "def play(state):\n    import late_helper\n    return late_helper.play(state)\n"
    )

    def save_both(done, total):
        if done:
            write_bot(tmp_path / "bot.py", RESIGNS)
            write_bot(tmp_path / "late_helper.py", RESIGNS)

    agents = "random", "random", f"{tmp_path}/bot.py:play"
    pairs = match("tictactoe", *agents, games=2, jobs=1, progress=save_both).pairs
    assert [(pair.resigned, pair.forfeits) for pair in pairs] == [((0, 0), (0, 0))] * 3


def test_a_run_plays_the_model_that_it_began_with_and_resumes_with_a_new_one(tmp_path):
    model, log = tmp_path / "model", tmp_path / "run/log.jsonl"

    def train(games):
        plyground.train("tictactoe", "memory", games=games, out=model, overwrite=True)

    def retrain(done, total):
        if done == 20:
            train(1)

    def games(**options):
        agents = "random", "random", f"memory:model={model}"
        match("tictactoe", *agents, games=20, jobs=1, out=log.parent, **options)
        return [record.steps for record in load_records(log.parent)]

    train(500)
    undisturbed = games()
    assert games(overwrite=True, progress=retrain) == undisturbed
    assert games(resume=True) != undisturbed
    assert len(lines(log.with_name("set-aside.jsonl"))) == 40


def test_a_run_is_tied_to_what_the_rules_do(tmp_path):
    def play(name, code, **options):
        (tmp_path / name).write_text(code)
        game = f"{tmp_path / name}:Nim"
        return match(game, "random", "random", games=2, jobs=1, out=tmp_path / "run", **options)

    nim = (EXAMPLES / "nim.py").read_text()
    play("nim.py", nim)
    assert play("moved.py", f"# A comment.\n{nim}", resume=True).pairs[0].games == 2
    with pytest.raises(FileError, match="rules of Nim have changed"):
        play("nim.py", nim.replace("else 3 - self.to_move", "else self.to_move"), resume=True)


@pytest.mark.parametrize("written", ["{}+123", "123+{}"])
def test_the_first_releases_name_for_the_shipped_weights_is_the_same_agent(tmp_path, written):
    arguments, options = ("santorini", "best:depth=1", "random"), {"games": 2, "out": tmp_path}
    match(*arguments, **options)
    settings = json.loads((tmp_path / "settings.json").read_text())
    rest, _, weights = settings["agents"][0][1].rpartition("=")
    settings["agents"][0][1] = f"{rest}={written.format(weights)}"
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    match(*arguments, **options, resume=True)
    assert not (tmp_path / "set-aside.jsonl").exists()


def test_other_agents_are_another_run(tmp_path):
    run = shutil.copytree(FORMATS / "match", tmp_path / "run")
    with pytest.raises(FileError, match="'agents' was"):
        match("santorini", "heuristic", "random", games=2, out=run, resume=True)
    assert lines(run / "log.jsonl") == lines(FORMATS / "match/log.jsonl")

import json
import os
import random
import threading

import numpy as np
import pytest

import plyground
from plyground import RESIGN, AgentError, FileError, MoveValue, SpecError, evaluate

SOURCE = """
import dataclasses
import beside

def play(state, side=0):
    return state.legal_moves[side]

@dataclasses.dataclass
class Last:
    side: int = beside.LAST

    def __call__(self, state):
        return state.legal_moves[self.side]

number = 3
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "beside.py").write_text("LAST = -1")
    (tmp_path / "random.py").write_text(SOURCE)
    return tmp_path / "random.py"


def test_functions_and_classes_load_from_a_file_with_options(source):
    specs = [f"{source}:play", f"{source}:play:side=-1,label=last", f"{source}:Last"]
    first, last, instance = evaluate("2048", *specs, games=6).results
    assert last.agent == "last"
    assert first.mean_score != last.mean_score == instance.mean_score


def test_an_agent_loads_from_a_module(source, monkeypatch):
    monkeypatch.syspath_prepend(source.parent)
    source.rename(source.with_name("my_players.py"))
    assert plyground.hint("2048", "0 2/0 0", "my_players:Last").best == "left"


def test_a_function_that_uses_random_repeats_with_any_number_of_workers():
    one, two = (
        evaluate(
            "2048", lambda state: random.choice(state.legal_moves), games=8, jobs=jobs
        ).results[0]
        for jobs in (1, 2)
    )
    assert (one.mean_score, one.moves) == (two.mean_score, two.moves)


def test_resigning_keeps_the_score():
    def quitter(state):
        return RESIGN if state.score >= 20 else state.legal_moves[0]

    result = evaluate("2048", quitter, games=4, jobs=1).results[0]
    assert (result.agent, result.resigned) == ("quitter", 4)
    assert 20 <= result.worst_score <= result.best_score < 60


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (lambda state: "sideways", "returned the illegal move 'sideways'"),
        (lambda state: None, "returned the illegal move None"),
        (
            lambda state: 1 / 0,
            "raised ZeroDivisionError: division by zero",
        ),
        (lambda state: __import__("sys").exit(3), "raised SystemExit"),
    ],
)
def test_a_fault_is_reported_with_its_seed_and_position(agent, cause):
    position = plyground.load_state("2048", seed=7)
    with pytest.raises(
        AgentError, match=f"{cause}.* in the position '{position}', in game 0 of seed 7"
    ):
        evaluate("2048", agent, games=3, seed=7, jobs=1)
    with pytest.raises(AgentError, match=f"{cause}.* in the position '{position}'"):
        plyground.hint("2048", None, agent, seed=7)


def test_a_fault_names_the_line_in_the_users_file(source):
    with pytest.raises(AgentError, match=r"raised IndexError.*\(random.py, line 6\)"):
        evaluate("2048", f"{source}:play:side=9", jobs=1)


def test_a_users_values_become_plain_numbers():
    class Odd(plyground.Agent):
        def choose(self, state):
            return "right"

        def analyse(self, state):
            return [MoveValue("right", np.float32(2)), MoveValue("down", -np.inf)]

    values = [move.value for move in plyground.hint("2048", "2 0/0 0", Odd).moves]
    assert json.dumps(values) == "[2.0, null]"


def test_a_worker_that_dies_is_reported():
    with pytest.raises(AgentError, match="A worker died"):
        evaluate("2048", lambda state: os._exit(1), games=2, jobs=1)


def test_an_agent_that_does_not_pickle_is_reported():
    lock = threading.Lock()
    with pytest.raises(AgentError, match="cannot be sent"):
        evaluate("2048", lambda state: lock, games=2, jobs=1)


@pytest.mark.parametrize(
    ("suffix", "error", "cause"),
    [
        (":paly", SpecError, "Did you mean 'play'"),
        (":number", SpecError, "is not an agent"),
        (":Last:colour=1", SpecError, "Cannot create Last"),
        ("", SpecError, "Name the function"),
        ("x.py:play", FileError, "There is no file"),
    ],
)
def test_a_wrong_name_is_refused_before_the_folder_is_made(source, suffix, error, cause):
    with pytest.raises(error, match=cause):
        evaluate("2048", f"{source}{suffix}", out=source.parent / "run")
    assert not (source.parent / "run").exists()


def test_a_file_that_fails_to_load(source):
    source.write_text("x = 1\nimport no_such_module")
    with pytest.raises(SpecError, match=r"no_such_module.*random.py, line 2"):
        evaluate("2048", f"{source}:play")

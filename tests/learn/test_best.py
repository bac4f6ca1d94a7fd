import logging

import pytest
from two_player import EXAMPLES

from plyground import FileError, PlygroundError, SpecError, evaluate, hint, match, train
from plyground.core.models import load_arrays, save_arrays
from plyground.learn import run
from plyground.learn.strength import verdict

KALAH, NIM = f"{EXAMPLES}/kalah.py:Kalah", f"{EXAMPLES}/nim.py:Nim"


@pytest.fixture(autouse=True)
def short_tests(monkeypatch):
    monkeypatch.setattr(run, "_TEST_SECONDS", 0.01)


def test_it_learns_a_game_with_second_turns_and_explains_its_moves(tmp_path):
    done = train(KALAH, "best", out=tmp_path, games=1000)
    assert (
        match(KALAH, f"{done.agent},depth=2", "alphabeta:depth=2", games=100).pairs[0].ci95[0] > 100
    )
    first = hint(KALAH, None, f"{done.agent},depth=4").moves[0]
    assert -1 < first.value < 1
    assert len(first.line) > 1
    tests = [line for line in done.curve() if "elo_ci95" in line]
    assert (tests[0]["games"], tests[-1]["games"]) == (0, done.games)
    assert "against mcts" in done.verdict
    levels = match(KALAH, f"{done.agent},level=8", f"{done.agent},level=1", games=40)
    assert levels.pairs[0].ci95[0] > 0


def test_it_learns_a_game_for_one_with_chance(tmp_path):
    tiles = f"{EXAMPLES}/tiles.py:Tiles"
    agent = train(tiles, "best", out=tmp_path, games=1500).agent
    assert evaluate(tiles, f"{agent},depth=1", "greedy", games=50).differences[0].ci95[0] > 200


def test_a_seed_gives_one_model_resumed_or_not_with_any_workers(tmp_path):
    method, pig = "best:round_games=20", f"{EXAMPLES}/pig.py:Pig:goal=20"
    whole = train(pig, method, out=tmp_path / "whole", games=80, jobs=1)
    train(pig, method, out=tmp_path / "parts", games=40, jobs=2)
    parts = train(pig, method, out=tmp_path / "parts", games=80, jobs=2, resume=True)
    assert whole.model.read_bytes() == parts.model.read_bytes()


def test_plain_python_learns_too_and_its_model_plays_no_other_game(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "plyground"):
        done = train(NIM, "best", out=tmp_path, games=600, jobs=1)
    assert "@plyground.compiled" in caplog.text
    assert match(NIM, f"{done.agent},depth=1", "random", games=100, jobs=1).pairs[0].ci95[0] > 100
    with pytest.raises(SpecError, match="Nim"):
        hint(KALAH, None, done.agent)

    fields, arrays = load_arrays(done.model, "model")
    fields["inputs"]["patterns"] = [[0, 99]]
    save_arrays(done.model, "model", fields, arrays)
    with pytest.raises(FileError):
        hint(NIM, None, done.agent)


def test_the_verdict_says_when_nothing_was_learned():
    def tested(score):
        return {"test_score": score, "test_score_ci95": [score - 5, score + 5], "test_games": 100}

    assert "nothing was learned" in verdict(tested(50), tested(55))
    assert "nothing was learned" not in verdict(tested(50), tested(60))


ODD_GAME = """
import math
from dataclasses import dataclass
import plyground

@plyground.compiled
@dataclass(frozen=True)
class Odd:
    players = 1
    phase: str = "go"
    best: float = math.inf
    score: float = 0.0
    left: int = 6
    def legal_moves(self):
        return [0, 1] if self.left else []
    def play(self, move):
        gain = 0.0001 * (move == self.left % 2)
        return Odd("onwards" if move else "go", self.best, self.score + gain, self.left - 1)
"""


def test_words_infinities_and_small_scores_until_the_observation_changes(tmp_path):
    (file := tmp_path / "odd.py").write_text(ODD_GAME)
    game, out = f"{file}:Odd", tmp_path / "run"
    train(game, "best", out=out, games=500)
    done = train(game, "best", out=out, games=3000, resume=True)
    assert done.measures["test_score"] == pytest.approx(0.0006)

    file.write_text(f"{ODD_GAME}    def observation(self):\n        return [self.left]\n")
    for work in (
        lambda: hint(game, None, done.agent),
        lambda: train(game, "best", out=out, games=4000, resume=True),
    ):
        with pytest.raises(PlygroundError, match="What a network sees of Odd has changed"):
            work()

import collections
import functools
import json

import numpy as np
import pytest
from dice_and_puzzles import PIG
from two_player import NIM, SMALL_NIM, Again, Endless, outcome, random_game

from plyground import FileError, SpecError, hint, load_agent, load_state, match, train
from plyground.agents.move_table import load_table
from plyground.core.models import load_arrays, save_arrays
from plyground.learn.classifier import FitClassifier, fit_forest


@pytest.mark.parametrize("game", ["tictactoe", NIM, Again], ids=["ttt", "nim", "again"])
def test_selfplay_gives_nothing_away_in_any_line(game, tmp_path):
    training = train(game, "selfplay", out=tmp_path)
    agent = load_agent(game, training.agent)

    @functools.cache
    def worst(state, player):
        """The worst result against any replies, whichever of its best moves the agent takes."""
        if state.over:
            return 0 if state.winner is None else 1 if state.winner == player else -1
        moves = state.legal_moves
        if state.to_move == player:
            ranked = agent.analyse(state)
            moves = [move.move for move in ranked if move.value == ranked[0].value]
            assert agent.choose(state) in moves
        return min(worst(state.play(move), player) for move in moves)

    start = load_state(game)
    due = {None: [0, 0], 1: [1, -1], 2: [-1, 1]}[outcome(start)[0]]
    assert [worst(start, player) for player in (1, 2)] == due
    assert (training.measures["settled"], training.measures["draws"]) == (True, game == "tictactoe")


def test_selfplay_learns_not_to_lose_a_game_that_never_settles(tmp_path):
    training = train(Endless, "selfplay", out=tmp_path, games=5)
    assert (training.games, training.measures["capped"]) == (5, 1)


def test_memory_keeps_the_winners_moves_and_then_plays_them(tmp_path):
    training = train("tictactoe", "memory:random_games=8000", out=tmp_path, games=12_000)
    log = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().splitlines()]
    table = load_table(training.model, "memory", "tictactoe")
    sizes = np.diff([0] + [line["games"] for line in log])
    first_wins = sum(line["first_wins"] * size for line, size in zip(log, sizes, strict=True))
    assert sum(table[".../.../..."].values()) == pytest.approx(first_wins, abs=1)
    assert log[0]["draws"] > 1.5 * log[-1]["draws"]
    assert hint("tictactoe", None, training.agent).best == "b2"

    agent, wins = load_agent("tictactoe", training.agent), table[".../.../..."]
    drawn = collections.Counter(agent.choose(load_state("tictactoe")) for _ in range(5000))
    shares = {move: count / sum(wins.values()) for move, count in wins.items()}
    assert {move: count / 5000 for move, count in drawn.items()} == pytest.approx(shares, abs=0.02)


@pytest.mark.parametrize(
    "method", ["memory:random_games=3000", "classifier:random_games=3000,trees=5"]
)
def test_a_learner_beats_random(method, tmp_path):
    training = train("tictactoe", method, out=tmp_path, games=4000)
    assert match("tictactoe", training.agent, "random", games=400).pairs[0].ci95[0] > 100


@pytest.mark.parametrize(
    "method", ["memory:random_games=20", "selfplay", "classifier:random_games=20,refit=15,trees=2"]
)
def test_a_resumed_run_gives_the_same_model(method, tmp_path):
    whole = train(NIM, method, out=tmp_path / "whole", games=70, seed=3)
    train(NIM, method, out=tmp_path / "parts", games=41, seed=3)
    parts = train(NIM, method, out=tmp_path / "parts", games=70, seed=3, resume=True)
    assert (parts.resumed_from, parts.model.read_bytes()) == (41, whole.model.read_bytes())
    with pytest.raises(
        SpecError, match=r"plays Nim\(heaps=\(3, 4, 5\).*not Nim\(heaps=\(1, 2, 4\)"
    ):
        load_agent(SMALL_NIM, whole.agent)


@pytest.mark.parametrize("method", ["memory", "selfplay"])
def test_a_full_table_stops_the_run_and_loses_nothing(method, tmp_path):
    with pytest.raises(SpecError, match="limit of 200 positions"):
        train("othello", f"{method}:positions=200", out=tmp_path)
    assert len(load_table(tmp_path / "model.safetensors", method, "othello")) >= 200
    assert 0 < train("othello", method, out=tmp_path, games=20, resume=True).resumed_from < 20


def test_the_forest_reads_as_scikit_learn_does(monkeypatch):
    from sklearn.ensemble import RandomForestClassifier

    seen, fit = [], RandomForestClassifier.fit
    monkeypatch.setattr(
        RandomForestClassifier, "fit", lambda *given: seen.append(given) or fit(*given)
    )
    states = [state for seed in range(30) for state in random_game("tictactoe", seed)[:-1]]
    table = {str(s): {move: 1.0 + n for n, move in enumerate(s.legal_moves[:2])} for s in states}
    forest = fit_forest(table, FitClassifier(trees=4, leaves=30), 0, 1)
    model, inputs, *_ = seen[0]
    texts = [text for text, moves in table.items() for _ in moves]
    ours = [[forest.chances(text).get(move, 0) for move in model.classes_] for text in texts]
    assert np.array(ours) == pytest.approx(model.predict_proba(inputs), abs=1e-6)


@pytest.mark.parametrize(
    ("method", "name"), [("memory", "numbers"), ("memory", "text"), ("classifier", "present")]
)
def test_a_damaged_model_is_refused(method, name, tmp_path):
    training = train("tictactoe", method, out=tmp_path, games=20)
    fields, arrays = load_arrays(training.model, "model")
    save_arrays(training.model, "model", fields, arrays | {name: arrays[name][1:].copy()})
    with pytest.raises(FileError, match="damaged"):
        load_agent("tictactoe", training.agent)


def test_memory_learns_a_game_with_chance_and_selfplay_says_that_it_cannot(tmp_path):
    train(PIG, "memory:random_games=400", games=400, out=tmp_path / "memory")
    moves = hint(PIG, "roll 6", f"memory:model={tmp_path / 'memory'}").moves
    assert [move.value > 0 for move in moves] == [True, True]
    with pytest.raises(SpecError, match="chance"):
        train(PIG, "selfplay", out=tmp_path / "selfplay")

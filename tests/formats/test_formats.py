"""Files of each released format version. They are never rewritten, and must open for good."""

import shutil
from pathlib import Path

import pytest
from two_player import NIM

import plyground

VERSION_1 = Path(__file__).parent / "v1"


@pytest.mark.parametrize(
    ("size", "board", "values"),
    [
        (
            "4x4",
            "64 32 8 2/4 16 2 0/2 0 0 0/0 0 0 2",
            {"up": 6196.0, "left": 6120.0, "right": 5464.0, "down": 4796.0},
        ),
        (
            "3x3",
            "32 16 4/2 8 0/0 0 2",
            {"left": 834.375, "up": 824.75, "right": 744.125, "down": 372.875},
        ),
        (
            "5x5",
            "256 64 16 4 2/2 8 0 0 0/0 0 0 0 0/0 0 4 0 0/0 0 0 0 2",
            {"up": 8452.0, "left": 7296.0, "down": 6916.0, "right": 5888.0},
        ),
    ],
)
def test_models_give_the_values_that_they_always_gave(size, board, values):
    agent = f"ntuple:model={VERSION_1 / f'training-{size}'},depth=1"
    moves = plyground.hint("2048", board, agent).moves
    assert {move.move: move.value for move in moves} == pytest.approx(values)


def test_a_training_run_resumes(tmp_path):
    run = shutil.copytree(VERSION_1 / "training-4x4", tmp_path / "run")
    training = plyground.train("2048", "td:tuples=012+45", out=run, games=50, resume=True)
    assert (training.resumed_from, training.games) == (40, 50)


def test_a_refined_model_downgrades_from_its_own_ceiling():
    agent = f"ntuple:model={VERSION_1 / 'refined-4x4.safetensors'},depth=1,downgrade=32768"
    values = {"up": 5860.0, "left": 5768.0, "right": 5256.0, "down": 4868.0}
    for top in (8192, 16384):
        moves = plyground.hint("2048", f"{top} 32 8 2/4 16 2 0/2 0 0 0/0 0 0 2", agent).moves
        assert {move.move: move.value for move in moves} == values


@pytest.mark.parametrize(
    ("name", "spec", "values"),
    [
        (
            "evolve-2x3",
            "evolved:generation=2,pick=median,illegal=skip,model=",
            {"up": 0.4288, "down": 0.2037, "right": -0.13712, "left": -0.55303},
        ),
        (
            "forest-2x3",
            "forest:model=",
            {"down": 18.08376, "left": 18.08376, "up": 14.22897, "right": 13.475},
        ),
        (
            "forest-network-2x3",
            "forest:model=",
            {"down": 76.86973, "up": 71.7746, "left": 68.45142, "right": 67.88723},
        ),
    ],
)
def test_classic_models_give_the_values_that_they_always_gave(name, spec, values):
    moves = plyground.hint("2048", "16 0 4/2 8 0", f"{spec}{VERSION_1 / name}").moves
    assert {move.move: move.value for move in moves} == pytest.approx(values, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "method", "steps", "games"),
    [
        ("evolve-2x3", "evolve:population=6,hidden=2,generations=4", "generation", 18),
        ("forest-2x3", "forest:games=30,leaves=6,trees=4", "trees", 30),
        (
            "forest-network-2x3",
            "forest:games=30,regressor=network,hidden=3,target=score,epochs=4",
            "epochs",
            30,
        ),
    ],
)
def test_a_classic_run_resumes(tmp_path, name, method, steps, games):
    run = shutil.copytree(VERSION_1 / name, tmp_path / "run")
    training = plyground.train("2048:size=2x3", method, out=run, resume=True)
    assert (training.resumed_from, training.measures[steps]) == (games, 4)


def test_records_replay_and_their_run_resumes(tmp_path):
    run = shutil.copytree(VERSION_1 / "evaluation", tmp_path / "run")
    records = list(plyground.load_records(run))
    assert [list(plyground.replay(record))[-1].score for record in records] == [32, 48]
    resumed = plyground.evaluate("2048:size=2x3", "greedy", games=3, out=run, resume=True)
    assert resumed.results[0].games == 3
    assert list(plyground.load_records(run))[:2] == records


@pytest.mark.parametrize(
    ("method", "options", "values"),
    [
        (
            "memory",
            "",
            {"a2": 4.0, "b2": 3.0, "a1": 1.0, "c1": 1.0, "a3": 1.0, "b3": 1.0, "c3": 1.0},
        ),
        ("selfplay", "", {"b3": 1.0}),
        (
            "classifier",
            ":random_games=10,trees=2,leaves=8",
            {
                "a2": 0.5164,
                "b2": 0.1862,
                "a3": 0.119,
                "c2": 0.0595,
                "b3": 0.0595,
                "a1": 0.0422,
                "b1": 0.0172,
            },
        ),
    ],
)
def test_table_learners_play_as_they_did_and_resume(tmp_path, method, options, values):
    run = shutil.copytree(VERSION_1 / f"{method}-tictactoe", tmp_path / "run")
    position = ".oo/x.o/x.x" if method == "selfplay" else None
    moves = plyground.hint("tictactoe", position, f"{method}:model={run}").moves
    assert {m.move: m.value for m in moves if m.value} == pytest.approx(values, abs=1e-4)
    assert (
        plyground.train("tictactoe", method + options, out=run, games=25, resume=True).resumed_from
        == 20
    )


def test_a_model_of_a_users_game_knows_its_positions():
    moves = plyground.hint(NIM, None, f"memory:model={VERSION_1 / 'memory-nim'}").moves
    assert {move.move: move.value for move in moves if move.value} == {"b2": 2.0, "a3": 1.0}


def test_a_match_replays_and_resumes(tmp_path):
    run = shutil.copytree(VERSION_1 / "match", tmp_path / "run")
    records = list(plyground.load_records(run))
    assert [list(plyground.replay(record))[-1].winner for record in records] == [1, 2, 1]
    agents = "heuristic", "random", "mcts:simulations=9", "alphabeta:depth=1"
    assert len(plyground.match("santorini", *agents, games=2, out=run, resume=True).pairs) == 6
    assert list(plyground.load_records(run))[:3] == records


def test_a_rollout_network_plays_as_it_did_and_resumes(tmp_path):
    run = shutil.copytree(VERSION_1 / "rollout-santorini", tmp_path / "run")
    position = "0120000300100000000000004/1/mortal:A5,B3/mortal:D2,C4"
    moves = plyground.hint("santorini", position, f"network:model={run},depth=1,views=8").moves
    assert (moves[0].value, moves[-1].value) == pytest.approx((0.45206, 0.32874), abs=1e-4)
    method = "rollout:round_games=2,layers=1,width=2,test_games=0"
    assert plyground.train("santorini", method, out=run, games=4, resume=True).resumed_from == 2


@pytest.mark.parametrize(
    ("game", "position", "values"),
    [
        ("santorini", "0120000300100000000000004/1/mortal:A5,B3/mortal:D2,C4", (0.49891, 0.49411)),
        ("othello", "f5d6c3", (0.06798, 0.00223)),
    ],
)
def test_a_quantised_network_plays_as_it_did_and_resumes(tmp_path, game, position, values):
    run = shutil.copytree(VERSION_1 / f"nnue-{game}", tmp_path / "run")
    moves = plyground.hint(game, position, f"best:model={run},depth=1").moves
    assert (moves[0].value, moves[-1].value) == pytest.approx(values, abs=1e-4)
    method = "nnue:round_games=2,width=4,nodes=10,test_games=0"
    assert plyground.train(game, method, out=run, games=4, resume=True).resumed_from == 2


@pytest.mark.parametrize(("game", "moves", "score"), [("2048", 3, 12), ("othello", 4, (4, 4))])
def test_a_saved_game_loads(game, moves, score):
    (loaded,) = plyground.review(game, VERSION_1 / f"saved-{game}.json", None).games
    assert (len(loaded.moves), loaded.score) == (moves, score)


def test_a_tuning_resumes(tmp_path):
    run = shutil.copytree(VERSION_1 / "tuning", tmp_path / "run")
    brief = {"games": 1, "max_moves": 200, "resume": True}
    tuning = plyground.tune("2048", "snake:depth=1", out=run, generations=3, **brief)
    assert (tuning.resumed_from, tuning.curve()[2]["weight_r"]) == (2, 0.2283)


def test_a_model_of_best_plays_as_it_did_and_resumes(tmp_path):
    run = shutil.copytree(VERSION_1 / "best-nim", tmp_path / "run")
    moves = plyground.hint(NIM, None, f"best:model={run},depth=1").moves
    assert (moves[0].value, moves[-1].value) == pytest.approx((0.29305, -0.05792), abs=1e-4)
    training = plyground.train(NIM, "best:width=32", out=run, games=9, jobs=1, resume=True)
    assert training.resumed_from == 8


def test_a_pattern_network_plays_as_it_did_and_resumes(tmp_path):
    run = shutil.copytree(VERSION_1 / "patterns-othello", tmp_path / "run")
    moves = plyground.hint("othello", "f5d6c3", f"best:model={run},depth=1").moves
    assert (moves[0].value, moves[-1].value) == pytest.approx((-1.03551, -1.20346), abs=1e-4)
    training = plyground.train("othello", "patterns", out=run, games=501, seed=1, resume=True)
    assert (training.resumed_from, training.games) == (500, 1000)


def test_a_network_of_risk_gives_the_chances_that_it_always_gave():
    agent = f"best:model={VERSION_1 / 'patterns-2048.safetensors'},depth=1"
    moves = plyground.hint("2048", "512 256 8 2/4 16 2 0/2 0 0 0/0 0 0 2", agent).moves
    chances = {"up": 0.83264, "left": 0.83101, "right": 0.80637, "down": 0.67099}
    assert {move.move: move.chance for move in moves} == pytest.approx(chances, abs=1e-4)

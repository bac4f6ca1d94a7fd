import json

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

import plyground
from plyground import FileError, SpecError, evaluate, hint, load_agent, load_game, train
from plyground.core.models import load_arrays, save_arrays
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.forest import regressors
from plyground.games.g2048.classics.forest.method import predict
from plyground.games.g2048.classics.forest.models import forest_value
from plyground.games.g2048.classics.forest.random_games import play_random_games

SMALL = "forest:games=300,rows=4000,leaves=32,hidden=8"
GAME = load_game("2048")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return train(
        "2048", f"{SMALL},trees=3", out=tmp_path_factory.mktemp("run"), seed=5
    ).model.parent


@pytest.fixture(scope="module")
def sample():
    data = play_random_games(GAME, 0, range(100), 2, StopFlag())
    return regressors.Sample(data.ranks, data.targets("length", np.arange(len(data.ranks))), 0)


def predicted(regressor, name, ranks):
    value = forest_value(regressor.arrays(), GAME.shape, {"regressor": name, "target": "length"})
    worths = np.zeros(len(ranks))
    predict(value, GAME.bitboard_rules(), ranks, worths)
    return worths


def test_numpy_opens_the_data_which_is_the_games_of_random(folder, tmp_path):
    evaluate("2048", "random", games=3, seed=5, jobs=1, out=tmp_path)
    with np.load(folder / "forest-data.npz") as file:
        data = dict(file)
    assert json.loads(str(data["header"]))["version"] == 1
    assert data["ranks"].shape == (data["lengths"].sum(), 4, 4) == (len(data["scores"]), 4, 4)
    row = 0
    for number, record in enumerate(plyground.load_records(tmp_path)):
        ending = [data[name][number] for name in ("lengths", "final_scores", "top_tiles")]
        assert ending == [record.moves, record.score, record.top_tile]
        for state, move in zip(
            plyground.replay(record), record.steps.split(";")[2::2], strict=False
        ):
            after = state.play(move)
            assert (data["ranks"][row].tobytes(), data["scores"][row]) == (after.ranks, after.score)
            row += 1
    assert row == data["lengths"][:3].sum()


def test_targets_are_what_was_still_to_come():
    data = play_random_games(GAME, 0, range(2), 1, StopFlag())
    first, second = data.lengths
    rows = np.array([0, first - 1, first])
    assert data.targets("length", rows).tolist() == [first - 1, 0, second - 1]
    assert data.targets("score", rows)[1:].tolist() == [0, data.scores[-1] - data.scores[first]]
    assert data.targets("top", rows).tolist() == [
        2 ** int(data.ranks[n].max()) for n in (first - 1, first - 1, -1)
    ]


def test_the_kernel_predicts_as_the_fitted_trees(sample):
    forest = regressors.RandomForest(64)
    trees = [forest.fit_step(sample._replace(seed=seed)) for seed in range(3)]
    for tree in trees:
        forest.add(tree)
    twin = np.mean([tree.predict(sample.ranks) for tree in trees], axis=0)
    assert np.ptp(twin) > 50
    assert predicted(forest, "forest", sample.ranks) == pytest.approx(twin, 1e-5)


def test_the_kernel_predicts_as_the_fitted_network_which_goes_on_learning(sample):
    network, errors = regressors.NeuralNetwork(8), []
    for _ in range(4):
        network.add(network.fit_step(sample))
        errors.append(np.std(predicted(network, "network", sample.ranks) - sample.targets))
    assert errors == sorted(set(errors), reverse=True)
    arrays, inputs = network.arrays(), regressors._one_hot(sample.ranks)
    twin = MLPRegressor(hidden_layer_sizes=(8,)).partial_fit(inputs, sample.targets)
    twin.coefs_ = [arrays["hidden_weights"], arrays["output_weights"]]
    twin.intercepts_ = [arrays["hidden_biases"], arrays["output_bias"]]
    expected = arrays["units"][0] + arrays["units"][1] * twin.predict(inputs)
    assert predicted(network, "network", sample.ranks) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("steps", ["trees", "regressor=network,epochs"])
def test_a_seed_repeats_on_any_number_of_workers_and_across_a_resume(tmp_path, steps):
    def model(name, count, **arguments):
        training = train("2048", f"{SMALL},{steps}={count}", out=tmp_path / name, **arguments)
        assert training.games == 300
        last_line = json.loads((tmp_path / name / "log.jsonl").read_text().splitlines()[-1])
        return training.model.read_bytes(), last_line["held_out_error"]

    assert model("a", 3, jobs=1) == model("b", 3, jobs=2) != model("c", 1)
    assert model("c", 3, resume=True) == model("a", 3, resume=True)


def test_the_number_of_games_is_a_setting_and_overwriting_replaces_the_data(tmp_path):
    train("2048", "forest:trees=1", games=20, out=tmp_path)
    with pytest.raises(FileError, match="changed settings"):
        train("2048", "forest:trees=1", games=30, out=tmp_path, resume=True)
    assert train("2048", "forest", games=1, minutes=0.001, out=tmp_path, overwrite=True).games == 1
    with np.load(tmp_path / "forest-data.npz") as data:
        assert len(data["lengths"]) == 1


def test_a_model_of_length_beats_random_and_plays_only_legal_moves(tmp_path):
    training = train("2048", "forest:games=3000,target=length,trees=8,rows=50000", out=tmp_path)
    assert training.measures["held_out_error"] < 0.8 * training.measures["error_of_mean"]
    evaluation = evaluate("2048", training.agent, "random", games=300)
    assert evaluation.differences[0].ci95[0] > 0 == evaluation.results[0].capped
    assert hint("2048", "2 4 8 16/0 0 0 0/0 0 0 0/0 0 0 0", training.agent).best == "down"


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [("high", 0, 0), ("low", 0, 10**6), ("cell", 0, 16), ("roots", 1, -1), ("worth", 2, np.nan)],
)
def test_trees_that_would_lead_a_kernel_astray_are_refused(folder, tmp_path, name, place, value):
    fields, arrays = load_arrays(folder / "model.safetensors", "model")
    arrays[name][place] = value
    save_arrays(tmp_path / "model", "model", fields, arrays)
    with pytest.raises(FileError, match="is damaged"):
        load_agent("2048", f"forest:model={tmp_path / 'model'}")


@pytest.mark.parametrize(
    ("game", "method", "cause"),
    [
        ("2048:size=6", "forest", "at most 25 cells"),
        ("2048", "forest:games=10000000", "games may be at most"),
        ("2048", "forest:trees=2000,leaves=60000", "trees x leaves"),
        ("2048", "forest:target=lenght", "Did you mean 'length'"),
    ],
)
def test_bad_settings_leave_no_folder(tmp_path, game, method, cause):
    with pytest.raises(SpecError, match=cause):
        train(game, method, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()

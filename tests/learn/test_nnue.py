import subprocess
import sys

import numba
import numpy as np
import pytest
from two_player import random_game

from plyground import FileError, SpecError, hint, load_agent, load_game, match, train
from plyground.core.models import load_arrays, save_arrays
from plyground.learn import nnue_fitting, nnue_games
from plyground.rules.values import STAGES
from plyground.search.nnue import network_of, quantise

METHOD = "nnue:nodes=30,round_games=400,width=32,test_games=10,uses=30"
GAMES = pytest.mark.parametrize("game", ["santorini", "othello"])


@numba.njit
def look(network, board):
    inputs = network.inputs
    return network.appraise(board), inputs.planes_of(board), inputs.stage_of(board)


def bits_of(planes):
    return np.unpackbits(np.array(planes, "<i8").view(np.uint8), bitorder="little")


def inputs_of(game):
    return load_game(game).declaration.network.inputs


def random_weights(game, width):
    random = np.random.default_rng(1)
    return {
        "rows": random.normal(0, 0.08, (64 * inputs_of(game).words, width)),
        "biases": random.normal(0.3, 0.2, width),
        "outputs": random.normal(0, 0.1, (STAGES, width)),
        "offsets": random.normal(0, 0.1, STAGES),
    }


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    return train("santorini", METHOD, out=tmp_path_factory.mktemp("nnue"), games=1600, jobs=2)


@GAMES
@pytest.mark.parametrize("width", [5, 300])
def test_updated_sums_equal_fresh_ones_and_follow_the_floats(game, width):
    weights = random_weights(game, width)
    arrays = quantise(**weights)
    network, states = network_of(load_game(game), arrays), random_game(game, 4)
    for state in [*states, *states[::-7]]:
        value, planes, stage = look(network, state.board)
        bits = bits_of(planes)
        sums = np.clip(bits @ arrays["rows"].astype(int) + arrays["biases"], 0, 255)
        unit, offset = arrays["scales"][stage]
        assert value == pytest.approx(sums**2 @ arrays["outputs"][stage] * unit + offset)
        shown = bits[None], np.array([stage]), np.eye(STAGES)[[stage]]
        parts = {"outputs": 0, "stage_outputs": weights["outputs"]}
        chance = nnue_fitting._chances(np, weights | parts, shown)[0]
        assert 1 / (1 + np.exp(-value)) == pytest.approx(chance, abs=0.02)


@GAMES
def test_the_symmetries_of_the_inputs_are_the_boards_own(game):
    state, side = random_game(game, 5)[30], inputs_of(game).side
    network = network_of(load_game(game), quantise(**random_weights(game, 5)))
    grid, expected = np.arange(side * side).reshape(side, side), set()
    for cells in (np.rot90(g, n).ravel().tolist() for g in (grid, grid[::-1]) for n in range(4)):
        turned = {
            name: sum((bits >> cell & 1) << to for cell, to in enumerate(cells))
            for name, bits in state.board._asdict().items()
            if name not in ("side", "won")
        }
        board = state.board._replace(**{k: v - (v >> 63 << 64) for k, v in turned.items()})
        expected.add(frozenset(np.flatnonzero(bits_of(look(network, board)[1]))))
    shown = np.flatnonzero(bits_of(look(network, state.board)[1]))
    assert {
        frozenset(places[shown]) for places in nnue_fitting.symmetries(inputs_of(game))
    } == expected
    assert len(expected) == 8


def test_a_label_looks_ahead_but_not_past_a_random_move():
    notes, labels = np.zeros((3, 4)), np.zeros(3, np.float32)
    notes[:, 1] = 1, 0, 1
    nnue_games._label(notes, 0.0, labels)
    assert labels.tolist() == pytest.approx([0.5, 0.5, 0.85])


def test_it_learns_to_beat_the_heuristic(training):
    pair = match("santorini", f"{training.agent},depth=2", "heuristic", games=100, jobs=1).pairs[0]
    assert pair.ci95[0] > 0


def test_it_learns_othello(tmp_path):
    agent = train("othello", METHOD, out=tmp_path, games=800).agent
    assert match("othello", f"{agent},depth=1", "random", games=60, jobs=1).pairs[0].ci95[0] > 100


def test_it_begins_from_a_model_of_the_same_game(training, tmp_path):
    method = f"nnue:nodes=1,round_games=1,width=40,test_games=0,rate=1e-7,model={training.model}"
    wider, state = (
        train("santorini", method, out=tmp_path / "a", games=1),
        random_game("santorini", 1)[6],
    )
    old, new = (
        {each.move: each.value for each in hint("santorini", state, f"{run.agent},depth=1").moves}
        for run in (training, wider)
    )
    assert new == pytest.approx(old, abs=0.01)
    with pytest.raises(FileError, match="not of othello"):
        train("othello", method, out=tmp_path / "b", games=1)


def test_a_resumed_run_gives_the_same_model_with_any_workers(training, tmp_path):
    train("santorini", METHOD, out=tmp_path, games=1, jobs=1)
    resumed = train("santorini", METHOD, out=tmp_path, games=1600, jobs=3, resume=True)
    assert (resumed.resumed_from, resumed.model.read_bytes()) == (400, training.model.read_bytes())


def test_playing_needs_no_jax_and_training_says_what_to_install(tmp_path, monkeypatch):
    code = "import plyground, sys; plyground.hint('santorini', None, 'best:depth=1')"
    subprocess.run([sys.executable, "-c", f"{code}; sys.exit('jax' in sys.modules)"], check=True)
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(SpecError, match=r"pip install .*\[neural\]"):
        train("othello", "nnue:round_games=1", out=tmp_path / "run", games=1)


def test_a_foreign_or_misshapen_model_is_refused(training, tmp_path):
    with pytest.raises(FileError, match="model of 'santorini', not of othello"):
        load_agent("othello", training.agent)
    fields, arrays = load_arrays(training.model, "model")
    for change in ({"rows": arrays["rows"][:-1]}, {"scales": arrays["scales"] * 1e12}):
        save_arrays(tmp_path / "m", "model", fields, arrays | change)
        with pytest.raises(FileError, match="damaged"):
            load_agent("santorini", f"best:model={tmp_path / 'm'}")

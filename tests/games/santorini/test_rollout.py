import subprocess
import sys

import numpy as np
import pytest
from two_player import random_game

from plyground import FileError, SpecError, hint, load_agent, load_state, train
from plyground.core.models import load_arrays, save_arrays
from plyground.core.threads import StopFlag
from plyground.games.santorini.board import SantoriniBoard
from plyground.games.santorini.five_rules import FiveRules
from plyground.games.santorini.rollout import method as rollout
from plyground.games.santorini.rollout.labelling import label_game
from plyground.games.santorini.rollout.network import inputs_of
from plyground.search.rollouts import Player

METHOD = "rollout:round_games=600,test_games=10"


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    return train("santorini", METHOD, out=tmp_path_factory.mktemp("rollout"), games=1200, jobs=2)


def chance(weights, state):
    """The mover's, from the published 51 inputs."""
    mover = state.to_move
    occupants = [0 if not p else 1 if p == mover else -1 for p in np.ravel(state.rows)]
    values = np.array(
        [(3 - 2 * mover) / 4, *(np.ravel(state.heights) - 1) / 2, *4 * np.array(occupants)]
    )
    assert inputs_of(np.array([state.board]))[0].tolist() == values.tolist()
    for layer in range(3):
        values = np.maximum(values @ weights[f"weights_{layer}"] + weights[f"biases_{layer}"], 0)
    return 1 / (1 + np.exp(-(values @ weights["weights_3"] + weights["biases_3"])[0]))


def test_the_published_network_learns(training):
    weights = load_arrays(training.model, "model").arrays
    assert sum(array.size for array in weights.values() if array.ndim == 2) == 7600
    assert training.measures["held_out_error"] < 0.99 * training.measures["error_of_mean"]
    assert training.measures["against_random"] >= 0.9


def test_the_agent_is_minimax_over_the_network(training):
    weights, state = load_arrays(training.model, "model").arrays, random_game("santorini", 1)[13]
    for move in hint("santorini", state, f"{training.agent},views=1").moves[::12]:
        replies = [move.after.play(reply) for reply in move.after.legal_moves]
        worst = min(0 if reply.over else chance(weights, reply) for reply in replies)
        assert move.value == pytest.approx(worst, abs=1e-5)


def test_with_all_views_a_mirrored_position_is_worth_the_same(training):
    positions = (
        "0120000300100000000000004/1/mortal:A5,B3/mortal:D2,C4",
        "0021000300000010000040000/1/mortal:E5,D3/mortal:B2,C4",
    )
    for views, same in ((8, True), (1, False)):
        agent = f"{training.agent},depth=1,views={views}"
        one, other = (hint("santorini", text, agent).moves[0].value for text in positions)
        assert (one == pytest.approx(other, abs=1e-6)) == same


def test_it_draws_among_just_the_moves_within_the_threshold(training):
    state = random_game("santorini", 1)[13]
    moves = hint("santorini", state, f"{training.agent},depth=1").moves
    gap = moves[0].value - (moves[3].value + moves[4].value) / 2
    agent = load_agent("santorini", f"{training.agent},depth=1,threshold={gap}")
    assert {agent.choose(state) for _ in range(80)} == {move.move for move in moves[:4]}
    winning = load_state("santorini", "2300000000000000000000000/1/mortal:A5,E1/mortal:C3,A1")
    careless = load_agent("santorini", f"{training.agent},threshold=1")
    assert {careless.choose(winning) for _ in range(20)} == {"A5>B5#"}


def test_a_label_is_the_movers_share_of_wins():
    room, game = np.zeros(400, np.int32), load_state("santorini")
    players = Player(FiveRules(), 0.25, room), Player(FiveRules(), 0.0, room)
    boards, labels = label_game(*players, 20, 2**63 + 1, StopFlag().array)
    states = [type(game)(game.game, SantoriniBoard(*row)) for row in boards.tolist()]
    for state, after in zip(states, states[1:], strict=False):  # noqa: RUF007
        assert after in map(state.play, state.legal_moves)
    can_win = [any("#" in move for move in state.legal_moves) for state in states]
    assert (can_win[-1], set(labels[can_win])) == (True, {1})
    assert 0 < labels[0] < 1


def test_the_symmetries_are_the_boards_own():
    heights = np.arange(25).reshape(5, 5)
    turned = {
        tuple(np.rot90(g, n).ravel()) for g in (heights, np.fliplr(heights)) for n in range(4)
    }
    inputs = np.array([-1, *range(25), *range(100, 125)])[rollout._INPUT_ORDERS]
    assert {tuple(row) for row in inputs[:, 1:26]} == turned
    assert np.array_equal(inputs[:, 26:], inputs[:, 1:26] + 100)


def test_a_resumed_run_gives_the_same_model_with_any_workers(training, tmp_path):
    train("santorini", METHOD, out=tmp_path, games=1, jobs=1)
    resumed = train("santorini", METHOD, out=tmp_path, games=1200, jobs=3, resume=True)
    assert (resumed.resumed_from, resumed.model.read_bytes()) == (600, training.model.read_bytes())


def test_playing_needs_no_jax_and_training_says_what_to_install(training, tmp_path, monkeypatch):
    code = (
        f"import plyground, sys; plyground.hint('santorini', None, {training.agent + ',depth=1'!r})"
    )
    subprocess.run([sys.executable, "-c", f"{code}; sys.exit('jax' in sys.modules)"], check=True)
    monkeypatch.setitem(sys.modules, "optax", None)
    with pytest.raises(SpecError, match=r"pip install .*\[neural\]"):
        train("santorini", "rollout", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_model_that_does_not_fit_its_settings_is_refused(training, tmp_path):
    fields, arrays = load_arrays(training.model, "model")
    save_arrays(tmp_path / "m", "model", fields, arrays | {"weights_1": arrays["weights_0"]})
    with pytest.raises(FileError, match="damaged"):
        load_agent("santorini", f"network:model={tmp_path / 'm'}")

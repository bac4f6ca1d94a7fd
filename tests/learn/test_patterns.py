import naive
import numpy as np
import pytest
from two_player import random_game

from plyground import FileError, SpecError, hint, load_agent, match, train
from plyground.core import shipping
from plyground.core.models import load_arrays, save_arrays
from plyground.learn.pattern_descent import (
    DescentPace,
    PatternDescent,
    PatternExamples,
    new_weights,
)
from plyground.learn.shrink_patterns import shrink
from plyground.search.pattern_network import ONE, PatternShape

SHAPE = PatternShape(rows=20, patterns=8, stages=2, second=3)
PATTERNS = [3, 19, 0, 7, 11, 3, 5, 12]


def one_step(width, target, of_logarithms=False):
    """A network in floats, and a descent that has taken a step from it."""
    weights = new_weights(SHAPE, width, 1)
    weights.rows[:] = np.random.default_rng(2).integers(-40, 40, len(weights.rows))
    before = weights._replace(rows=weights.rows.astype(float), heads=weights.heads.astype(float))
    examples = PatternExamples(np.uint32([PATTERNS]), np.uint8([1]), np.float32([target]))
    descent = PatternDescent(SHAPE, weights)
    square = descent.learn(
        examples, np.int64([0]), DescentPace(0.1, 1.0, 1.0, 0.0, 9.0, of_logarithms)
    )
    return before, descent, square


def slopes(weights, array):
    def output(place, nudge):
        array[place] += nudge
        value = naive.pattern_output(weights, SHAPE.second, 1, PATTERNS)
        array[place] -= nudge
        return value

    return np.array([(output(k, 1e-6) - output(k, -1e-6)) / 2e-6 for k in range(0, len(array), 7)])


@pytest.mark.parametrize("width", [64, 128])
def test_a_step_follows_the_slope_of_the_plain_network(width):
    before, descent, square = one_step(width, 2.0)
    error = naive.pattern_output(before, SHAPE.second, 1, PATTERNS) - 2
    assert square == pytest.approx(error**2, rel=1e-4)
    moved = descent.snapshot()["floats"].ravel() - before.rows / ONE
    assert moved[::7] == pytest.approx(-0.1 * error * ONE * slopes(before, before.rows), abs=1e-5)
    gradients = descent.snapshot()["moments"][0]
    assert gradients[::7] == pytest.approx(error * slopes(before, before.heads), abs=1e-4)
    assert descent.weights.rows == pytest.approx(before.rows + moved * ONE, abs=0.501)


def test_a_row_stops_at_the_largest_byte_and_does_not_wrap():
    weights = new_weights(SHAPE, 64, 1)
    examples = PatternExamples(np.uint32([PATTERNS]), np.uint8([1]), np.float32([1e6]))
    descent = PatternDescent(SHAPE, weights)
    descent.learn(examples, np.int64([0]), DescentPace(100.0, 1.0, 1.0, 0.0, 9.0, False))
    assert (weights.rows.min(), weights.rows.max()) == (-127, 127)
    assert np.array_equal(descent.model()["rows"], np.rint(descent.snapshot()["floats"] * ONE))


def test_logarithms_are_fitted_by_their_ratio():
    before, _, square = one_step(64, 0.5, of_logarithms=True)
    ratio = np.exp(0.5 - naive.pattern_output(before, SHAPE.second, 1, PATTERNS))
    assert square == pytest.approx((1 - ratio) ** 2, rel=1e-4)


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    return train("othello", "patterns", out=tmp_path_factory.mktemp("patterns"), games=4000, jobs=2)


def values(agent):
    moves = hint("othello", random_game("othello", 1)[20], f"{agent},depth=1").moves
    return {each.move: each.value for each in moves}


def test_a_second_of_training_beats_random(training):
    pair = match("othello", f"{training.agent},depth=1", "random", games=200, jobs=1).pairs[0]
    assert pair.ci95[0] > 150


def test_a_resumed_run_gives_the_same_model_with_any_workers(training, tmp_path):
    first = train("othello", "patterns", out=tmp_path, games=4000, minutes=0.001, jobs=1)
    resumed = train("othello", "patterns", out=tmp_path, games=4000, jobs=3, resume=True)
    assert first.games == resumed.resumed_from > 0
    assert resumed.model.read_bytes() == training.model.read_bytes()


def test_it_begins_from_a_model_of_the_same_game(training, tmp_path):
    method = f"patterns:depth=2,rate=0.001,model={training.model}"
    later = train("othello", method, out=tmp_path / "a", games=1)
    assert values(later.agent) == pytest.approx(values(training.agent), abs=0.3)
    fields, arrays = load_arrays(training.model, "model")
    save_arrays(tmp_path / "m", "model", fields | {"game": "2048"}, arrays)
    with pytest.raises(FileError, match="model of '2048', not of othello"):
        train("othello", f"patterns:model={tmp_path / 'm'}", out=tmp_path / "b", games=1)
    with pytest.raises(SpecError, match="width must be a multiple of 64"):
        train("othello", "patterns:width=100", out=tmp_path / "b", games=1)


def test_a_shrunk_network_is_smaller_and_says_nearly_the_same(training, tmp_path):
    shrink(training.model.parent, tmp_path / "small.xz", least=2)
    shipping.decompress(tmp_path / "small.xz", tmp_path / "small")
    assert (tmp_path / "small.xz").stat().st_size < training.model.stat().st_size / 4
    assert values(f"best:model={tmp_path / 'small'}") == pytest.approx(
        values(training.agent), abs=1
    )


def test_a_misshapen_model_is_refused(training, tmp_path):
    fields, arrays = load_arrays(training.model, "model")
    for change in (
        {"rows": arrays["rows"][:, :32].copy()},
        {"rows": arrays["rows"][:-1]},
        {"rows": arrays["rows"].astype(np.int16)},
        {"numbers": arrays["numbers"] + np.uint32(10**6)},
        {"heads": arrays["heads"] * np.float32(1e9)},
        {"heads": arrays["heads"][:-1]},
    ):
        save_arrays(tmp_path / "m", "model", fields, arrays | change)
        with pytest.raises(FileError, match="damaged"):
            load_agent("othello", f"best:model={tmp_path / 'm'}")

import json

import naive
import numpy as np
import pytest

from plyground import FileError, SpecError, evaluate, load_game, train
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.games.g2048.ntuple import td_kernel
from plyground.games.g2048.ntuple.network import Network
from plyground.games.g2048.ntuple.td import TemporalDifference
from plyground.games.g2048.ntuple.tuples import TupleSet
from plyground.games.g2048.rules.boards import Size
from plyground.learn import run

SMALL = "td:tuples=lines+squares"


def log_of(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


def model_of(folder):
    return (folder / "model.safetensors").read_bytes()


def naive_game(game, network, sums, stream, error_unit):
    """One game with no restarts, learned backwards with lambda 0.5 at rate 1."""
    after, path = game.start().resolve(game.start().outcome(stream.draw())), []
    while not (state := after.resolve(after.outcome(stream.draw()))).over:
        options = [state.play(move) for move in state.legal_moves]
        after = max(options, key=lambda a: a.score + naive.network_worth(network, a.rows))
        path.append((after.rows, after.score - state.score))
    target = 0.0
    for rows, reward in reversed(path):
        indexes, bits = naive.network_indexes(network.tuples, rows), stream.draw()
        error = target - naive.network_worth(network, rows)
        errors, sizes = sums[:, indexes]
        ratio = (abs(errors) + 1).astype(np.float32) / (sizes + 1).astype(np.float32)
        step = np.float32(1 / len(indexes) * error / network.unit)
        moved = network.weights[indexes] + np.floor(step * ratio + np.float32(bits % 2**32 / 2**32))
        counted = int(np.floor(error / error_unit + (bits >> 32) / 2**32))
        halve = sizes + abs(counted) > 32767
        sums[:, indexes] = (errors + counted) >> halve, (sizes + abs(counted)) >> halve
        network.weights[indexes] = moved
        target = reward + 0.5 * target + 0.5 * float(moved.sum()) * network.unit


@pytest.mark.parametrize("size", ["4x4", "3x3"])
def test_the_kernel_learns_as_its_naive_twin(size):
    game = load_game(f"2048:size={size}")
    method = TemporalDifference(tuples="lines+squares", restart=0, late=0)
    trainer = method.trainer(game, 0, 1, StopFlag())
    learner = trainer._workers[0][1]
    tuples = TupleSet.parse("lines+squares", game.shape)
    twin = Network(tuples, np.zeros(tuples.weight_count, np.int16), learner.network.unit)
    sums = np.zeros((2, tuples.weight_count), np.int64)
    for number in range(6):
        trainer.play(number, number + 1, 60)
        with np.errstate(over="ignore"):
            stream = Stream(int(td_kernel.game_seed(learner.seed, number)))
        naive_game(game, twin, sums, stream, learner.coherence.error_unit)
    assert twin.weights.any()
    assert np.array_equal(learner.network.weights, twin.weights)
    assert np.array_equal(learner.coherence.sums, sums[1] << 16 | sums[0] & 0xFFFF)


@pytest.mark.parametrize(("size", "mean"), [("4x4", 15_000), ("3x3", 1000)])
def test_a_short_run_learns(small_models, size, mean):
    spec = f"ntuple:model={small_models[size]},depth=1"
    assert evaluate(f"2048:size={size}", spec, seed=9).results[0].ci95[0] > mean


@pytest.mark.parametrize(
    "game", ["2048:size=2x2", "2048:size=2x3,four=0", "2048:size=5x5", "2048:target=256"]
)
def test_other_games_train_with_all_workers(game, tmp_path):
    training = train(game, SMALL if "target" in game else "td", out=tmp_path, games=150)
    assert (
        training.games == sum(sum(line["top_tiles"].values()) for line in log_of(tmp_path)) == 150
    )
    assert (
        evaluate(game, f"ntuple:model={tmp_path},depth=1", "random").differences[0].mean_difference
        > 0
    )


def test_restarts_and_late_starts_add_moves(tmp_path):
    def moves(restart, late):
        method = f"{SMALL},restart={restart},late={late}"
        return train("2048", method, out=tmp_path, games=200, jobs=1, overwrite=True).moves

    assert moves(1, 0) > 1.3 * moves(0, 0) < moves(0, 1)


def test_one_worker_repeats_exactly_and_so_does_a_resumed_run(tmp_path):
    for name, seed in (("a", 4), ("b", 4), ("c", 5)):
        train("2048", f"{SMALL},games=300", out=tmp_path / name, seed=seed, jobs=1)
    assert model_of(tmp_path / "a") == model_of(tmp_path / "b") != model_of(tmp_path / "c")
    train("2048", SMALL, out=tmp_path / "d", games=120, seed=4, jobs=1)
    with (tmp_path / "d" / "log.jsonl").open("a") as log:
        log.write('{"games": 999}\n{"torn')
    resumed = train("2048", SMALL, out=tmp_path / "d", games=300, seed=4, jobs=1, resume=True)
    assert (resumed.resumed_from, resumed.games) == (120, 300)
    assert model_of(tmp_path / "d") == model_of(tmp_path / "a")
    assert max(line["games"] for line in log_of(tmp_path / "d")) == 300


def test_checkpoints_are_written_while_a_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(run, "FIRST_CHECKPOINT_SECONDS", 0.01)

    def crash(training):
        if (tmp_path / "checkpoint.safetensors").exists():
            raise RuntimeError

    with pytest.raises(RuntimeError):
        train("2048", SMALL, out=tmp_path, games=10**6, progress=crash)
    resumed = train("2048", SMALL, out=tmp_path, minutes=0.002, resume=True)
    counts = [line["games"] for line in log_of(tmp_path)]
    assert resumed.resumed_from in counts
    assert counts == sorted(set(counts))


def test_resuming_starts_afresh_without_a_checkpoint(tmp_path):
    train("2048", SMALL, out=tmp_path, games=20)
    (tmp_path / "checkpoint.safetensors").unlink()
    with pytest.raises(FileError, match="has a model but no checkpoint"):
        train("2048", SMALL, out=tmp_path, games=10, resume=True)
    (tmp_path / "model.safetensors").unlink()
    assert train("2048", SMALL, out=tmp_path, games=10, resume=True).resumed_from == 0
    assert log_of(tmp_path)[-1]["games"] == 10


def test_resuming_refuses_changed_settings_and_damage(tmp_path):
    train("2048", SMALL, out=tmp_path, games=5)
    with pytest.raises(FileError, match="changed settings"):
        train("2048", f"{SMALL},rate=0.5", out=tmp_path, games=9, resume=True)
    checkpoint = tmp_path / "checkpoint.safetensors"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-9])
    with pytest.raises(FileError, match=r"checkpoint\.safetensors is cut short"):
        train("2048", SMALL, out=tmp_path, games=9, resume=True)


@pytest.mark.parametrize(
    ("game", "method", "arguments"),
    [
        ("2048", "td", {"games": 0}),
        ("2048", "td", {"minutes": 0}),
        ("2048", "td", {"minutes": float("nan")}),
        ("2048", "td:games=5", {"games": 6}),
        ("2048", "td:rate=9", {}),
        ("2048:size=9", "td", {}),
    ],
)
def test_bad_settings_leave_no_folder(tmp_path, game, method, arguments):
    with pytest.raises(SpecError):
        train(game, method, out=tmp_path / "run", **arguments)
    assert not (tmp_path / "run").exists()


def test_every_small_size_has_default_tuples_within_two_gigabytes():
    for size in (Size(r, c) for r in range(2, 19) for c in range(2, 19) if r * c <= 36):
        tuples = TemporalDifference().for_game(load_game(f"2048:size={size}")).tuples
        assert TupleSet.parse(tuples, size).weight_count * 6 < 10**9

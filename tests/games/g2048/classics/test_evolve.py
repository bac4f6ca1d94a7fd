import json

import naive
import numpy as np
import pytest
from hypothesis import given, settings

from plyground import (
    RESIGN,
    FileError,
    SpecError,
    evaluate,
    hint,
    load_agent,
    load_records,
    replay,
    train,
)
from plyground.core.models import load_arrays, save_arrays
from plyground.games.g2048.classics.evolve.breeding import Breeding, next_generation
from plyground.games.g2048.classics.evolve.lineage import load_lineage

SMALL = "evolve:population=60"
PUBLISHED = Breeding(
    survival=0.5, elite=1, crossover=0.7, mutation=0, spread=1, pressure=1, nudge=0
)


def log_of(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folders = {}
    for inputs, more in (("raw", ""), ("log", ",illegal=skip,trials=3,fitness=score")):
        folders[inputs] = tmp_path_factory.mktemp(inputs)
        train("2048", f"{SMALL},generations=12,inputs={inputs}{more}", out=folders[inputs])
    return folders


def naive_outputs(genes, shown):
    parts = np.split(genes.astype(float), np.cumsum([16, 16, 128, 8, 32]))
    hidden = np.tanh(np.tanh(parts[0] * shown + parts[1]) @ parts[2].reshape(16, 8) + parts[3])
    return dict(zip(naive.MOVES, np.tanh(hidden @ parts[4].reshape(8, 4) + parts[5]), strict=True))


@pytest.mark.parametrize("inputs", ["raw", "log"])
@settings(max_examples=40)
@given(naive.boards(4, 4, top_rank=14))
def test_the_network_is_the_published_one(runs, inputs, rows):
    genes = load_lineage(runs[inputs] / "model.safetensors").genomes[4, 1]
    assert genes.shape == (204,)
    tiles = np.ravel(rows)
    outputs = naive_outputs(genes, tiles if inputs == "raw" else np.log2(np.maximum(tiles, 1)))
    legal = {move: outputs[move] for move in naive.slides(rows)}
    found = hint("2048", rows, f"evolved:model={runs[inputs]},generation=5,pick=median")
    assert {move.move: move.value for move in found.moves} == pytest.approx(legal, abs=1e-5)
    if legal:
        wanted = max(outputs if inputs == "raw" else legal, key=outputs.get)
        assert found.best == (wanted if wanted in legal else RESIGN)


def test_an_illegal_choice_resigns_and_keeps_the_score(runs, tmp_path):
    spec = f"evolved:model={runs['raw']}"
    strict, lenient = evaluate("2048", spec, f"{spec},illegal=skip", games=50).results
    assert (strict.resigned > 40, strict.mean_score > 0, lenient.resigned) == (True, True, 0)
    for name, watch in (("kernel", None), ("python", lambda *seen: None)):
        evaluate("2048", spec, games=20, out=tmp_path / name, jobs=1, watch=watch)
    kernel, python = (list(load_records(tmp_path / name)) for name in ("kernel", "python"))
    assert [(r.steps, r.ending) for r in kernel] == [(r.steps, r.ending) for r in python]


@pytest.mark.parametrize("inputs", ["raw", "log"])
@pytest.mark.parametrize(("generation", "pick"), [(1, "best"), (7, "median"), (12, "best")])
def test_any_generation_replays_its_scoring_games(runs, inputs, generation, pick):
    line = log_of(runs[inputs])[generation - 1]
    spec = f"evolved:model={runs[inputs]},generation={generation},pick={pick}"
    replayed = evaluate("2048", spec, scoring_games=True)
    assert (replayed.seed, line["generation"]) == (line[f"{pick}_seed"], generation)
    assert round(replayed.results[0].mean_score, 1) == line[f"{pick}_score"]


def test_fitness_is_ten_top_tiles_and_the_sum(runs, tmp_path):
    evaluate("2048", f"evolved:model={runs['raw']}", scoring_games=True, out=tmp_path)
    *_, end = replay(next(load_records(tmp_path)))
    assert log_of(runs["raw"])[-1]["best_fitness"] == 10 * end.top_tile + np.sum(end.rows)


def test_a_seed_repeats_on_any_number_of_workers_and_across_a_resume(tmp_path):
    def model(name, generations, **arguments):
        method = f"{SMALL},generations={generations}"
        return train("2048", method, out=tmp_path / name, **arguments).model.read_bytes()

    assert model("a", 6, jobs=1) == model("b", 6, jobs=5) != model("c", 6, seed=1)
    model("d", 2)
    assert model("d", 6, resume=True) == model("a", 6, resume=True)
    assert [line["generation"] for line in log_of(tmp_path / "d")] == [1, 2, 3, 4, 5, 6]


def test_budgets(tmp_path):
    assert train("2048", SMALL, out=tmp_path, games=130).games == 180
    timed = train("2048", SMALL, out=tmp_path, minutes=0.001, resume=True)
    assert timed.games > timed.resumed_from == 180
    assert evaluate("2048", timed.agent, games=1).results[0].games == 1


def test_evolution_improves_play(tmp_path):
    train("2048", "evolve:population=300,generations=60", out=tmp_path)
    first, last = (f"evolved:model={tmp_path},generation={n},pick=median" for n in (1, 60))
    assert evaluate("2048", last, first, games=200).differences[0].ci95[0] > 100


def test_half_survive_with_the_best_and_children_cross_once():
    genomes, fitness = np.arange(100, dtype=np.float32).repeat(20).reshape(100, 20), np.ones(100)
    fitness[[7, *range(50, 100)]] = 3.1, *[3] * 50
    shares, crossed = [], []
    for seed in range(100):
        bred = next_generation(PUBLISHED, genomes, fitness, np.random.default_rng(seed))
        survivors, children = bred[:50], bred[50:]
        assert (survivors == survivors[:, :1]).all()
        assert (survivors[0, 0], len(set(survivors[:, 0]))) == (7, 50)
        assert set(children.ravel()) <= set(survivors[:, 0])
        cuts = np.count_nonzero(np.diff(children), axis=1)
        assert cuts.max() == 1
        shares.append([np.mean(part >= 50) for part in (survivors, children)])
        crossed.append(cuts.mean())
    # Fit agents have three times the weight, which triples their odds from survivors to parents.
    kept, parents = np.mean(shares, axis=0)
    assert kept == pytest.approx(0.67, abs=0.02)
    assert parents == pytest.approx(3 * kept / (1 + 2 * kept + 0.04), abs=0.02)
    assert np.mean(crossed) == pytest.approx(0.68, abs=0.03)


@pytest.mark.parametrize(("nudge", "low", "high"), [(0, -1, 1), (0.5, 4.5, 5.5)])
def test_only_children_mutate(nudge, low, high):
    genomes, breeding = (
        np.full((200, 100), 5, np.float32),
        PUBLISHED._replace(mutation=0.1, nudge=nudge),
    )
    bred = next_generation(breeding, genomes, np.zeros(200), np.random.default_rng(0))
    changed = bred[bred != 5]
    assert (bred[:100] == 5).all()
    assert (len(changed), changed.min(), changed.max()) == pytest.approx((1000, low, high), 0.1)


@pytest.mark.parametrize(
    ("game", "method", "cause"),
    [
        ("2048:size=7", "evolve", "at most 36 cells"),
        ("2048", "evolve:population=1", "from 2 to"),
        ("2048", "evolve:population=900000", "population may be at most 164,482"),
        ("2048", "evolve:generations=900000", "generations may be at most 82,241"),
        ("2048", "evolve:population=5,elite=5", "less than the population"),
        ("2048", "evolve:fitness=points", "Choose from: tiles, score, moves"),
    ],
)
def test_bad_settings_leave_no_folder(tmp_path, game, method, cause):
    with pytest.raises(SpecError, match=cause):
        train(game, method, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_the_agent_says_what_is_wrong(runs, small_models, tmp_path):
    spec = f"evolved:model={runs['raw']}"
    for game, agent, cause in (
        ("2048", "evolved", "needs a model"),
        ("2048", f"{spec},generation=13", "from 1 to 12, not 13"),
        ("2048:size=3", spec, "plays 4x4, not 3x3"),
        ("2048", f"evolved:model={small_models['4x4']}", "its method is 'td'"),
        ("2048", f"ntuple:model={runs['raw']}", "its method is 'evolve'"),
    ):
        with pytest.raises((SpecError, FileError), match=cause):
            load_agent(game, agent)
    for game, agent, arguments, cause in (
        ("2048", "random", {}, "has no scoring games"),
        ("2048", spec, {"seed": 3}, "are fixed"),
        ("2048:four=0", spec, {}, "were games of 2048, not"),
    ):
        with pytest.raises(SpecError, match=cause):
            evaluate(game, agent, scoring_games=True, **arguments)
    fields, arrays = load_arrays(runs["raw"] / "model.safetensors", "model")
    save_arrays(tmp_path / "wide", "model", fields | {"size": "5x5"}, arrays)
    with pytest.raises(FileError, match="is damaged"):
        load_agent("2048:size=5", f"evolved:model={tmp_path / 'wide'}")

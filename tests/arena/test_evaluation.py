import dataclasses
import multiprocessing
import random
import shutil
import tracemalloc
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
import rich.console
import scipy.stats

import plyground
from plyground import AgentError, FileError, SpecError, evaluate, load_records
from plyground.arena.intervals import mean_interval
from plyground.cli.evaluation_view import evaluation_view
from plyground.core.folder import open_run, read_settings


def without_speed(evaluation):
    results = [dataclasses.replace(result, moves_per_second=0) for result in evaluation.results]
    return dataclasses.replace(evaluation, results=results)


def test_results_do_not_depend_on_the_workers_or_on_being_watched():
    def run(**where):
        return without_speed(evaluate("2048", "random", "greedy", games=60, seed=3, **where))

    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        elsewhere = run(executor=pool)
    assert run(jobs=1) == run(jobs=3) == run(watch=lambda *seen: None) == elsewhere


def test_agents_meet_the_same_luck_and_seeds_differ(tmp_path):
    evaluate("2048", "random", "greedy", games=30, out=tmp_path)
    openings = {"random": {}, "greedy": {}}
    for record in load_records(tmp_path):
        openings[record.agent][record.number] = tuple(record.steps.split(";")[:2])
    assert openings["random"] == openings["greedy"]
    assert len(set(openings["random"].values())) > 20
    assert (
        len({evaluate("2048", "random", seed=seed).results[0].mean_score for seed in (0, 1)}) == 2
    )


def test_statistics_agree_with_the_records(tmp_path):
    evaluation = evaluate("2048", "greedy", "random", games=50, out=tmp_path)
    records = sorted(load_records(tmp_path), key=lambda record: (record.agent, record.number))
    greedy, chance = np.reshape([record.score for record in records], (2, 50))
    result, gap = evaluation.results[0], evaluation.differences[0]
    assert result.ci95 == pytest.approx(scipy.stats.ttest_1samp(greedy, 0).confidence_interval())
    assert gap.ci95 == pytest.approx(scipy.stats.ttest_rel(greedy, chance).confidence_interval())
    assert (result.mean_score, result.median_score) == (greedy.mean(), np.median(greedy))
    assert (result.best_game, result.worst_score) == (greedy.argmax(), greedy.min())
    assert result.tile_rates[256] == np.mean([record.top_tile >= 256 for record in records[:50]])
    assert result.moves == sum(record.moves for record in records[:50])


def test_an_interval_never_claims_certainty():
    assert mean_interval(np.array([5]), 5) == (None, None)
    assert mean_interval(np.zeros(30), 100) == (-10, 10)


def test_a_capped_game_is_reported():
    result = evaluate("2048:size=8", "random", games=3, max_moves=50).results[0]
    assert (result.capped, result.moves) == (3, 150)


def test_positions_are_used_in_turn_and_replay(tmp_path):
    starts = ["2 0 0/0 0 0/0 0 512", "4 4 0/0 0 0/0 0 0"]
    (tmp_path / "starts.txt").write_text("\n".join(starts))
    evaluate("2048", "random", games=5, positions=tmp_path / "starts.txt", out=tmp_path / "run")
    for record in load_records(tmp_path / "run"):
        first, *_, last = plyground.replay(record)
        assert (str(first), last.score, last.over) == (
            starts[record.number % 2],
            record.score,
            True,
        )


@pytest.mark.parametrize("kept", [0, 0.003, 0.5, 0.999, 1])
def test_a_run_cut_anywhere_resumes_to_the_same_results(tmp_path, kept):
    whole = evaluate("2048", "random", "greedy", games=80, out=tmp_path)
    log = tmp_path / "log.jsonl"
    log.write_bytes(log.read_bytes()[: int(kept * log.stat().st_size)])
    resumed = evaluate("2048", "random", "greedy", games=80, out=tmp_path, resume=True)
    assert without_speed(resumed) == without_speed(whole)
    games = [(record.agent, record.number) for record in load_records(tmp_path)]
    assert len(games) == len(set(games)) == 160


def test_games_before_a_fault_are_kept(tmp_path):
    class Tires(plyground.Agent):
        games = 0

        def reset(self, seed):
            self.games += 1

        def choose(self, state):
            return "oops" if self.games > 3 else state.legal_moves[0]

    with pytest.raises(AgentError, match="in game 3"):
        evaluate("2048", Tires, jobs=1, out=tmp_path)
    assert [record.number for record in load_records(tmp_path)] == [0, 1, 2]


def test_a_folder_is_protected(tmp_path):
    evaluate("2048", "random", games=2, out=tmp_path)
    before = (tmp_path / "log.jsonl").read_bytes()
    with pytest.raises(FileError, match="already holds a run"):
        evaluate("2048", "random", games=2, out=tmp_path)
    with pytest.raises(FileError, match="'seed' was 0 and is now 1"):
        evaluate("2048", "random", games=2, seed=1, out=tmp_path, resume=True)
    with (
        open_run(tmp_path, read_settings(tmp_path), resume=True, overwrite=False),
        pytest.raises(FileError, match="in use"),
    ):
        evaluate("2048", "random", out=tmp_path, overwrite=True)
    assert (tmp_path / "log.jsonl").read_bytes() == before
    evaluate("2048", "greedy", games=1, out=tmp_path, overwrite=True)
    assert [record.agent for record in load_records(tmp_path)] == ["greedy"]


def test_another_programs_settings_are_never_replaced(tmp_path):
    (tmp_path / "settings.json").write_text('{"theme": "dark"}')
    with pytest.raises(FileError, match="not a Plyground run"):
        evaluate("2048", "random", out=tmp_path, overwrite=True)
    assert (tmp_path / "settings.json").read_text() == '{"theme": "dark"}'


def test_overwriting_never_removes_a_model(small_models, tmp_path):
    run = shutil.copytree(small_models["4x4"], tmp_path / "run")
    with pytest.raises(FileError, match="holds a run that is no evaluation"):
        evaluate("2048", f"ntuple:model={run}", out=run, overwrite=True)
    (run / "settings.json").unlink()
    with pytest.raises(FileError, match="of no known run"):
        evaluate("2048", "random", out=run, overwrite=True)
    assert (run / "model.safetensors").exists()


@pytest.mark.parametrize("line", ["garbage\n", "{}\n", "[1]\n", None])
def test_a_damaged_log_is_refused(tmp_path, line):
    evaluate("2048", "random", games=2, out=tmp_path)
    log = tmp_path / "log.jsonl"
    log.write_text((line or log.read_text()) + log.read_text())
    with pytest.raises(FileError, match=r"log\.jsonl is damaged"):
        evaluate("2048", "random", games=2, out=tmp_path, resume=True)


def test_memory_grows_by_one_small_row_a_game():
    def peak(games):
        tracemalloc.start()
        evaluate("2048:size=2", "random", games=games, jobs=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10)
    assert peak(60_000) - peak(20_000) < 40_000 * 100


@pytest.mark.parametrize(
    "arguments",
    [
        {"games": 0},
        {"games": 1.5},
        {"games": 10**9},
        {"jobs": 0},
        {"seed": -1},
        {"max_moves": 0},
        {"resume": True},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(SpecError, match=next(iter(arguments))):
        evaluate("2048", "random", **arguments)


def test_watching_a_users_agent_leaves_the_callers_generators_alone():
    def draw(state):
        return random.choice(state.legal_moves)

    seen, before = [], (random.getstate(), np.random.get_state()[1].tolist())
    result = evaluate("2048", draw, games=2, jobs=1, watch=lambda *glimpse: seen.append(glimpse))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
    assert len(seen) == result.results[0].moves


def test_a_sampled_watch_shows_true_states_of_the_same_games(tmp_path):
    seen = []
    watch = {"watch": lambda agent, *glimpse: seen.append(glimpse), "watch_sampled": True}
    watched = evaluate("2048", "greedy", games=40, jobs=1, out=tmp_path, **watch)
    assert without_speed(watched) == without_speed(evaluate("2048", "greedy", games=40))
    states = {r.number: set(plyground.replay(r)) for r in load_records(tmp_path)}
    assert all(state in states[number] for number, state in seen)
    assert (seen[-1][0], seen[-1][1].over) == (39, True)
    assert len(seen) < watched.results[0].moves / 10


def test_the_terminal_says_how_games_ended_and_how_many_are_missing():
    whole = evaluate("2048", "random", games=6, max_moves=5)
    results = [dataclasses.replace(whole.results[0], missing=54)]
    console = rich.console.Console(record=True, width=100)
    console.print(evaluation_view(dataclasses.replace(whole, results=results, missing=54)).drawing)
    shown = {" ".join(line.split()) for line in console.export_text().splitlines()}
    assert {"Ended by --max-moves 6", "Missing 54"} < shown
    assert "Partial. Games that were not played: 54." in shown

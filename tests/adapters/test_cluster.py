"""A real scheduler and two workers on loopback. The workers cannot see the user's files."""

import dataclasses
import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import distributed
import psutil
import pytest
from commands import data, run

import plyground
from plyground.adapters import cluster as adapter
from plyground.core.processes import kill_tree

ROOT = Path(__file__).parents[2]
PLAYER = """
import os, random, time
from helper import pick

def play(state):
    time.sleep(0.0002)
    return pick(random, state.legal_moves)

def nth(state, place=1.0):
    return state.legal_moves[round(place) % len(state.legal_moves)]

def worth(state):
    return pick(random.Random(str(state)), range(9))
"""


class Farm:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        self.client = distributed.Client(scheduler_file=str(self.file), timeout=120)
        self.address = json.loads(self.file.read_text())["address"]

    def start(self, *words):
        shared = "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", self.file
        command = [sys.executable, "-m", "dask", *words, *shared]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))

    def add_worker(self):
        self.start("worker", "--nthreads", "2", "--local-directory", self.folder)


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    farm = Farm(tmp_path_factory.mktemp("farm"))
    try:
        farm.add_worker()
        farm.add_worker()
        farm.client.wait_for_workers(2, timeout=120)
        yield farm
    finally:
        farm.client.close()
        for process in farm.processes:
            kill_tree(process.pid)
            process.wait()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The user's files vanish as soon as they have been read for sending. Gives each such read."""
    files, reads, read = tmp_path / "files", [], adapter._read
    shutil.copytree(ROOT / "tests/formats/v1/training-3x3", files / "model")
    shutil.copy(ROOT / "examples/nim.py", files)
    (files / "player.py").write_text(PLAYER)
    (files / "helper.py").write_text("def pick(luck, moves):\n    return luck.choice(moves)\n")

    def read_and_hide(paths):
        reads.append(contents := read(paths))
        files.rename(tmp_path / "hidden")
        return contents

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(adapter, "_read", read_and_hide)
    return reads


def games_in(folder):
    untimed = (dataclasses.asdict(record) for record in plyground.load_records(folder))
    return sorted(str(record | {"seconds": 0, "slowest": 0}) for record in untimed)


def test_a_match_of_a_users_files_is_the_local_one_and_leaves_nothing(farm, home):
    agents = "files/player.py:play", "alphabeta:depth=1,value=files/player.py:worth"
    words = "match", "files/nim.py:Nim", *agents, "--games", 12, "--jobs", 1
    data(*words, "--out", "here")
    pair = data(*words, "--out", "there", "--cluster", farm.address)["pairs"][0]
    assert (games_in("there"), pair["forfeits"]) == (games_in("here"), [0, 0])
    assert not list(farm.folder.rglob("*.py"))
    pids = farm.client.run(lambda: __import__("os").getpid()).values()
    children = [child for pid in pids for child in psutil.Process(pid).children()]
    assert all("resource_tracker" in " ".join(child.cmdline()) for child in children)


def test_a_tuning_of_a_users_files_is_the_local_one(farm, home):
    words = "tune", "files/nim.py:Nim", "files/player.py:nth", "--generations", 2, "--games", 4
    here = data(*words, "--out", "here", "--jobs", 1)
    there = data(*words, "--out", "there", "--cluster", farm.address)
    assert all(there[key] == here[key] for key in ("agent", "weights", "gain", "ci95"))


@pytest.mark.parametrize("method", ["nnue:width=4,nodes=10", "rollout:layers=1,width=4"])
def test_self_play_gives_the_same_model_anywhere(farm, method, tmp_path):
    with ThreadPoolExecutor(3) as threads:
        venues = {
            "a": {},
            "b": {"executor": farm.client.get_executor()},
            "c": {"executor": threads},
        }
        spec = f"{method},round_games=6,test_games=2,games=12"
        runs = [
            plyground.train("santorini", spec, out=tmp_path / k, **v) for k, v in venues.items()
        ]
    assert len({training.model.read_bytes() for training in runs}) == 1


def test_a_lost_worker_loses_no_game_and_counts_none_twice(farm, home):
    def kill_one(done, total):
        if done > total / 3 and farm.processes[1].poll() is None:
            kill_tree(farm.processes[1].pid)
            farm.processes[1].wait()

    agents = "ntuple:model=files/model,depth=1", "files/player.py:play"
    plyground.evaluate("2048:size=3", *agents, games=200, out="here")
    plyground.evaluate(
        "2048:size=3", *agents, games=200, out="there", cluster=farm.address, progress=kill_one
    )
    assert games_in("there") == games_in("here")
    assert len(farm.client.nthreads()) == 1
    ((_, contents),) = home
    assert sorted(Path(name).name for name in contents) == [
        "helper.py",
        "model.safetensors",
        "player.py",
    ]


def test_a_method_for_one_machine_refuses_a_cluster(tmp_path):
    result = run("train", "2048", "td", "--out", tmp_path, "--cluster", "127.0.0.1:1")
    assert (result.exit_code, "one machine" in result.stderr) == (2, True)


def test_a_lost_scheduler_ends_the_run_with_a_message_and_it_resumes(farm, tmp_path, monkeypatch):
    def kill_it(done, total):
        if done and farm.processes[0].poll() is None:
            farm.client.close()
            kill_tree(farm.processes[0].pid)
            farm.processes[0].wait()
            time.sleep(0.1)

    monkeypatch.setattr(adapter, "CONNECT_SECONDS", 1)
    options = {"games": 3000, "out": tmp_path}
    with pytest.raises(plyground.ClusterError, match="was lost"):
        plyground.evaluate("2048", "random", **options, cluster=farm.address, progress=kill_it)
    with pytest.raises(plyground.ClusterError, match="No Dask scheduler answers"):
        plyground.evaluate("2048", "random", **options, cluster=farm.address, resume=True)
    assert plyground.evaluate("2048", "random", **options, resume=True).results[0].games == 3000

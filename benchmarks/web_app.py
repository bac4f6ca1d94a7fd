"""How quickly the server answers, alone and beside a long search, and how fast it can be watched.

python benchmarks/web_app.py
"""

import contextlib
import itertools
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import httpx

NIM = f"{Path(__file__).parents[1]}/examples/nim.py:Nim:heaps='(30,40,50,60)'"
MOVES = 200


def new_game(api: httpx.Client, game: str, **options: object) -> dict:
    return api.post("games", json={"game": game, "seed": 1, **options}).raise_for_status().json()


def answer_times(api: httpx.Client, game: str, **options: object) -> list[float]:
    view, times = new_game(api, game, **options), []
    for turn in range(MOVES):
        if view["over"]:
            view = api.post(f"games/{view['id']}/seek", json={"ply": 0}).json()
        began, move = time.perf_counter(), view["legal"][turn % len(view["legal"])]
        answer = api.post(f"games/{view['id']}/steps", json={"steps": [move]})
        times.append(1000 * (time.perf_counter() - began))
        view = answer.raise_for_status().json()
    return times


@contextlib.contextmanager
def searching(api: httpx.Client, game: str) -> Iterator[None]:
    path = f"games/{new_game(api, game)['id']}"
    api.post(f"{path}/hint", json={"name": "mcts", "time": 0.01})  # Compiles it.
    asked = {"json": {"name": "mcts", "time": 10}}
    search = threading.Thread(target=api.post, args=[f"{path}/hint"], kwargs=asked)
    search.start()
    yield
    assert search.is_alive(), "The search ended before the moves did."
    api.post(f"{path}/stop")
    search.join()


def latencies(api: httpx.Client) -> None:
    nim = api.get("menu").json()[-1]["name"]
    print("| Beside | Game | Median, ms | 99th percentile, ms |\n|---|---|---|---|")
    for title, rival in (("Nothing", None), ("A compiled search", "othello"), ("A plain one", nim)):
        for game, size in (("2048", "4x4"), ("2048", "100x100"), ("santorini", None)):
            with searching(api, rival) if rival else contextlib.nullcontext():
                times = answer_times(api, game, size=size)
            median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
            print(f"| {title} | {game} {size or ''} | {median:.1f} | {slow:.1f} |", flush=True)


def watching(api: httpx.Client) -> None:
    print("\n| Agent | Moves | Seconds |\n|---|---|---|")
    for agent in ({"name": "ntuple", "depth": 1}, {"name": "best"}):
        moves, seconds = 0, 0.0
        for seed in itertools.takewhile(lambda _: moves < 15_000, itertools.count()):  # noqa: B023
            path = f"games/{new_game(api, '2048', seed=seed)['id']}/agent-moves"
            view = api.post(path, json={"players": [agent]}).json()  # Compiles it.
            began = time.perf_counter()
            while not view["over"] and moves + view["length"] < 15_000:
                view = api.post(path, json={"players": [agent], "count": 5000}).json()
            moves, seconds = moves + view["length"], seconds + time.perf_counter() - began
        print(f"| {agent['name']} | {moves:,} | {seconds:.1f} |", flush=True)


def main() -> None:
    command = [sys.executable, "-m", "plyground", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen([*command, "--game", NIM], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            with httpx.Client(base_url=f"{address}api", timeout=200, trust_env=False) as api:
                latencies(api)
                watching(api)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()

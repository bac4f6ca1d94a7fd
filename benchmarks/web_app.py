"""How quickly the server answers a move: in short games and long, alone and beside other work.

python benchmarks/web_app.py
"""

import contextlib
import itertools
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

NIM = f"{Path(__file__).parents[1]}/examples/nim.py:Nim:heaps='(30,40,50,60)'"
MOVES, LONG_GAME, SIDE_LINES = 200, 15_000, 300


def new_game(api: httpx.Client, game: str, **options: object) -> dict:
    return api.post("games", json={"game": game, "seed": 1, **options}).raise_for_status().json()


def post(api: httpx.Client, view: dict, action: str, **body: object) -> dict:
    return api.post(f"games/{view['id']}/{action}", json=body).raise_for_status().json()


def long_game(api: httpx.Client, game: str, **options: object) -> dict:
    """A main line of `LONG_GAME` moves, which `SIDE_LINES` lines of three moves leave."""
    view, draw = new_game(api, game, **options), random.Random(0)
    players = [{"name": "random"}] * len(view["players"])
    while (left := LONG_GAME - view["length"]) > 0:
        assert not view["over"], "The game ended early."
        view = post(api, view, "agent-moves", players=players, count=min(left, 5000))
    while view["side_lines"] < SIDE_LINES:
        view = post(api, view, "seek", ply=draw.randrange(LONG_GAME), main=True)
        view = post(api, view, "steps", steps=[draw.choice(view["legal"])])
        view = post(api, view, "agent-moves", players=players, count=2)
    return view


def answer_times(api: httpx.Client, view: dict) -> list[float]:
    """In a long game, every other move is at the end, and the rest are anywhere in the past."""
    draw, times = random.Random(1), []
    is_long = view["side_lines"] >= SIDE_LINES
    for turn in range(MOVES):
        if is_long or view["over"]:
            ply = (draw.randrange(LONG_GAME) if turn % 2 else 10**9) if is_long else 0
            view = post(api, view, "seek", ply=ply, main=True)
        began = time.perf_counter()
        view = post(api, view, "steps", steps=[draw.choice(view["legal"])])
        times.append(1000 * (time.perf_counter() - began))
    return times


@contextlib.contextmanager
def searching(api: httpx.Client, game: str) -> Iterator[None]:
    path = f"games/{new_game(api, game)['id']}"
    api.post(f"{path}/hint", json={"name": "mcts", "time": 0.01})  # Compiles it.
    done = threading.Event()

    def search() -> None:
        while not done.is_set():
            api.post(f"{path}/hint", json={"name": "mcts", "time": 10}).raise_for_status()

    with ThreadPoolExecutor() as pool:
        searches = pool.submit(search)
        try:
            yield
        finally:
            done.set()
            api.post(f"{path}/stop")
        searches.result()


@contextlib.contextmanager
def reviewing(api: httpx.Client, view: dict) -> Iterator[None]:
    post(api, view, "hint", name="ntuple", depth=1)  # Compiles it.
    post(api, view, "review?threshold=100", name="ntuple", time=1)
    yield
    path = f"games/{view['id']}/review"
    assert api.get(path).json()["running"], "The review ended before the moves did."
    api.delete(path)


def latencies(api: httpx.Client) -> None:
    nim, reviewed = api.get("menu").json()[-1]["name"], new_game(api, "2048")
    reviewed = post(api, reviewed, "steps", steps=["left", "up", "right"] * 300, skip_illegal=True)
    games = {
        "2048": new_game(api, "2048"),
        "2048, 100x100": new_game(api, "2048", size="100x100"),
        "Santorini": new_game(api, "santorini"),
        f"2048, 8x8, {LONG_GAME:,} moves": long_game(api, "2048", size="8x8"),
    }
    others = {
        "Nothing": contextlib.nullcontext,
        "A compiled search": lambda: searching(api, "othello"),
        "A search in plain Python": lambda: searching(api, nim),
        "A review": lambda: reviewing(api, post(api, reviewed, "seek", ply=0)),
    }
    print(f"| Beside | {' | '.join(games)} |\n|---|{'---|' * len(games)}")
    for title, other in others.items():
        cells = []
        for view in games.values():
            with other():
                times = answer_times(api, post(api, view, "seek", ply=0))
            cells.append(
                f"{statistics.median(times):.1f}, {statistics.quantiles(times, n=100)[-1]:.1f}"
            )
        print(f"| {title} | {' | '.join(cells)} |", flush=True)
    print("Milliseconds: the median, and the 99th percentile.")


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
    token = secrets.token_hex()
    with (
        tempfile.TemporaryDirectory() as data,
        subprocess.Popen(
            [*command, "--game", NIM],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PLYGROUND_DATA": data, "PLYGROUND_TOKEN": token},
        ) as server,
    ):
        try:
            address = re.search(r"http\S+/", server.stdout.readline())[0]
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=f"{address}api", headers=headers, timeout=200, trust_env=False
            ) as api:
                latencies(api)
                watching(api)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()

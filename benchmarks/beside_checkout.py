"""The speed of this checkout beside another, such as the last release, on one thread.

python benchmarks/beside_checkout.py PATH_TO_CHECKOUT

Each has a process of its own, and they take turns at the same seeded work.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

TURNS = 7


def serve() -> None:
    """Answer each job's name with its seconds."""
    import plyground

    def search(game: str, spec: str, position: str) -> Callable[[], object]:
        agent, state = plyground.load_agent(game, spec), plyground.load_state(game, position)
        return lambda: (agent.reset(0), agent.choose(state))

    def train() -> float:
        with tempfile.TemporaryDirectory() as out:
            return plyground.train("2048", "td:tuples=4x6", out=out, games=600, jobs=1).seconds

    jobs = {
        "td": train,
        "2048 best": lambda: plyground.evaluate("2048", "best", games=1, max_moves=9000, jobs=1),
        "mcts": search("othello", "mcts:simulations=200000", "f5d6c3"),
        "othello best": search("othello", "best:nodes=2000000", "f5d6c3"),
        "santorini best": search("santorini", "best:nodes=2000000", "PB3 PD3, PC4 PC2"),
    }
    print(",".join(jobs), flush=True)
    for line in sys.stdin:
        began, done = time.perf_counter(), jobs[line.strip()]()
        print(done if isinstance(done, float) else time.perf_counter() - began, flush=True)


def start(checkout: Path) -> "subprocess.Popen[str]":
    variables, pipe = os.environ | {"PYTHONPATH": str(checkout / "src")}, subprocess.PIPE
    command = [sys.executable, __file__, "--serve"]
    return subprocess.Popen(command, env=variables, stdin=pipe, stdout=pipe, text=True, bufsize=1)


def compare(other: Path) -> None:
    with start(Path(__file__).parents[1]) as ours, start(other) as theirs:
        sides = ours, theirs
        jobs = [side.stdout.readline() for side in sides][0].strip().split(",")  # noqa: RUF015

        def seconds(side: "subprocess.Popen[str]", job: str) -> float:
            print(job, file=side.stdin)
            return float(side.stdout.readline())

        for job in jobs:
            for side in sides:  # Both compile at once.
                print(job, file=side.stdin)
            for side in sides:
                side.stdout.readline()
            ratios = [seconds(theirs, job) / seconds(ours, job) for _ in range(TURNS)]
            spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
            print(f"{job}: {statistics.median(ratios):.2f} times as fast ({spread})", flush=True)


if __name__ == "__main__":
    serve() if sys.argv[1] == "--serve" else compare(Path(sys.argv[1]))

"""Two workers against one, in moves a second by the wall clock.

python benchmarks/scaling_2048.py
"""

import statistics
import tempfile
import time

import plyground

ROUNDS = 5


def training(jobs: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return plyground.train("2048", "td", out=folder, minutes=0.05, jobs=jobs).moves_per_second


def playing(agent: str, games: int, jobs: int) -> float:
    began = time.perf_counter()
    evaluation = plyground.evaluate("2048", agent, games=games * jobs, max_moves=3000, jobs=jobs)
    return evaluation.results[0].moves / (time.perf_counter() - began)


JOBS = {
    "`train 2048 td`": training,
    "`eval 2048 ntuple:depth=1`": lambda jobs: playing("ntuple:depth=1", 300, jobs),
    "`eval 2048 best`": lambda jobs: playing("best", 3, jobs),
}


def main() -> None:
    print("| Job | One worker | Two workers | Ratio (range) |\n|---|---|---|---|")
    for name, speed in JOBS.items():
        speed(1)  # Compiles.
        pairs = [(speed(1), speed(2)) for _ in range(ROUNDS)]
        one, two = (statistics.median(speeds) for speeds in zip(*pairs, strict=True))
        ratios = [second / first for first, second in pairs]
        print(
            f"| {name} | {one:,.0f} | {two:,.0f} | {statistics.median(ratios):.2f} "
            f"({min(ratios):.2f} to {max(ratios):.2f}) |",
            flush=True,
        )


if __name__ == "__main__":
    main()

"""Train the classic 2048 learners, and measure every classic player. It takes about 20 minutes.

python benchmarks/methods_2048.py FOLDER

The runs are left in FOLDER. No seed here was used to choose a setting.
"""

import argparse
import time
from pathlib import Path

from scipy.stats import binomtest

import plyground

TRAINING_SEED, SEED = 3000, 3002
IMPROVED = "population=200,trials=10,fitness=score,inputs=log,illegal=skip"
# Each method, and its minutes if it has no end of its own.
LEARNERS = {
    "evolve": None,
    f"evolve:{IMPROVED}": 1,
    f"evolve:{IMPROVED},pressure=4,mutation=0.02,nudge=0.5": 1,
    "forest": None,
    "forest:target=length": None,
    "forest:target=score": None,
    "forest:regressor=network": None,
    "forest:regressor=network,target=length": None,
}
PLAYERS = {
    "random": 2000,
    "greedy": 2000,
    "chain": 2000,
    "snake": 300,
    "expectimax": 100,
    "minimax": 100,
    "montecarlo": 100,
    "snake:search=expectimax": 50,
    "snake:search=minimax": 50,
    "ntuple:depth=1": 1000,
}
TILES = (2048, 4096, 8192)


def share(result: plyground.Result, tile: int) -> str:
    count = round(result.tile_rates.get(tile, 0) * result.games)
    low, high = binomtest(count, result.games).proportion_ci(method="wilson")
    return f"{count / result.games:.0%} ({100 * low:.0f} to {100 * high:.0f})" if count else ""


def measure(name: str, agent: str, games: int, training: str = "") -> None:
    result = plyground.evaluate("2048", agent, games=games, seed=SEED).results[0]
    mean = "{:,.0f} ({:,.0f} to {:,.0f})".format(result.mean_score, *result.ci95)
    shares = (share(result, tile) for tile in TILES)
    cells = f"`{name}`", training, f"{games:,}", mean, *shares, f"{result.moves_per_second:,.0f}"
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    headings = "Agent or method", "Training", "Games", "Mean score", *map(str, TILES), "Moves/s"
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for agent, games in PLAYERS.items():
        measure(agent, agent, games)
    for number, (method, minutes) in enumerate(LEARNERS.items()):
        began, out = time.perf_counter(), folder / str(number)
        training = plyground.train("2048", method, out=out, minutes=minutes, seed=TRAINING_SEED)
        measure(method, training.agent, 2000, f"{time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main()

"""Search for the weights of a heuristic, by an evolution strategy over games at depth 2.

python benchmarks/tune_2048.py minimax|expectimax

It starts from the weights in the source, and prints the mean of each round and the weights reached.
All candidates of a round play the same games, and each round has new ones.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import numpy as np

import plyground
from plyground.core.threads import StopFlag
from plyground.games.g2048 import episodes
from plyground.search.effort import Effort
from plyground.search.expectimax import expectimax
from plyground.search.minimax import minimax
from plyground.values import row_table, smoothness

GAME, STOP = plyground.load_game("2048"), StopFlag()
CANDIDATES, PARENTS = 16, 5
STEP, POWER_STEP, SHRINK = 0.5, 0.1, 0.96
# The first weight sets the scale. Games at depth 2 end too early to say what a death should cost.
FIXED = {"expectimax": ("empty", "death"), "minimax": ("against_slope",)}
WEIGHTS = {"expectimax": row_table.Weights, "minimax": smoothness.Weights}


def mean_score(agent, weights, seeds):
    if agent == "minimax":
        policy = minimax(smoothness.smoothness_for(GAME.shape, weights), 2, STOP)
    else:
        policy = expectimax(row_table.row_table(weights), Effort(2, cutoff=0), STOP)
    games = episodes.new_games(GAME, seeds, seeds)
    for _ in episodes.play_out(GAME.bitboard_rules(), policy, games, 10**6, STOP):
        pass
    return games.scores.mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("agent", choices=WEIGHTS)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--games", type=int, default=100)
    options = parser.parse_args()
    kind, random = WEIGHTS[options.agent], np.random.default_rng(0)
    centre = np.log(kind())
    steps = np.array([POWER_STEP if name.endswith("power") else STEP for name in kind._fields])
    steps *= [name not in FIXED[options.agent] for name in kind._fields]
    with ThreadPoolExecutor() as pool:
        for _ in range(options.rounds):
            points = centre + steps * random.normal(size=(CANDIDATES, len(centre)))
            candidates = [kind(*np.exp(point).tolist()) for point in points]
            seeds = random.integers(2**63, size=options.games).tolist()
            scores = list(pool.map(mean_score, repeat(options.agent), candidates, repeat(seeds)))
            centre, steps = points[np.argsort(scores)[-PARENTS:]].mean(axis=0), steps * SHRINK
            reached = kind(*(float(f"{weight:.3g}") for weight in np.exp(centre)))
            print(f"{np.mean(scores):8,.0f} {reached}", flush=True)


if __name__ == "__main__":
    main()

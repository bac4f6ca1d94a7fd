"""Search for the weights of `minimax`, by an evolution strategy over games at depth 2.

python benchmarks/tune_minimax_2048.py

It starts from the weights in the source, and prints the mean of each round and the weights reached.
All candidates of a round play the same games, and each round has new ones.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import numpy as np

import plyground
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.smoothness import SmoothnessWeights, smoothness_for
from plyground.games.g2048.rules import episodes
from plyground.games.g2048.search.minimax import minimax

GAME, STOP = plyground.load_game("2048"), StopFlag()
ROUNDS, CANDIDATES, PARENTS, GAMES, SHRINK = 14, 16, 5, 60, 0.96
# In logarithms. The first weight stays, and sets the scale.
STEPS = SmoothnessWeights(against_slope=0, slope_power=0.1, roughness=0.5, empty=0.5, top=0.5)


def mean_score(point, seeds):
    value = smoothness_for(GAME.shape, SmoothnessWeights(*np.exp(point).tolist()))
    games = episodes.new_games(GAME, seeds, seeds)
    for _ in episodes.play_out(GAME.bitboard_rules(), minimax(value, 2, STOP), games, 10**6, STOP):
        pass
    return games.scores.mean()


def main():
    centre, steps, random = np.log(SmoothnessWeights()), np.array(STEPS), np.random.default_rng(0)
    with ThreadPoolExecutor() as pool:
        for _ in range(ROUNDS):
            points = centre + steps * random.normal(size=(CANDIDATES, len(centre)))
            seeds = random.integers(2**63, size=GAMES).tolist()
            scores = list(pool.map(mean_score, points, repeat(seeds)))
            centre, steps = points[np.argsort(scores)[-PARENTS:]].mean(axis=0), steps * SHRINK
            reached = SmoothnessWeights(*(float(f"{weight:.3g}") for weight in np.exp(centre)))
            print(f"{np.mean(scores):8,.0f} {reached}", flush=True)


if __name__ == "__main__":
    main()

"""The Elo interval's coverage and the sequential test's errors, in matches of known strength.

An opening favours one side by a normal amount, which ties the two games of a pair together.

python benchmarks/statistics_of_matches.py
"""

import functools

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

from plyground.arena.matches import elo

MATCHES, TESTS = 4000, 2000
# The margin by which a game must be won, and the spread of the openings, both in Elo.
KINDS = {"no draws": (0, 0), "few draws, uneven openings": (20, 250), "many draws": (250, 80)}


def pair_chances(lead: float, margin: float, spread: float) -> np.ndarray:
    """The chances of 0 to 4 half points in a pair, with a mean score that `lead` in Elo means."""
    biases = spread * norm.ppf((np.arange(200) + 0.5) / 200)

    def game(edge: float) -> list[float]:
        win, loss = elo.score_of(edge - margin), elo.score_of(-edge - margin)
        return [loss, max(1 - win - loss, 0), win]

    def chances(edge: float) -> np.ndarray:
        return np.mean([np.convolve(game(edge + b), game(edge - b)) for b in biases], axis=0)

    target = elo.score_of(lead)
    return chances(brentq(lambda edge: chances(edge) @ np.arange(5) / 4 - target, -2000, 2000))


def coverage(random: np.random.Generator, chances: np.ndarray, lead: float, games: int) -> float:
    intervals = map(elo.elo_interval, random.multinomial(games // 2, chances, MATCHES).tolist())
    covered = [(a is None or a <= lead) and (b is None or lead <= b) for a, b in intervals]
    return float(np.mean(covered))


def verdict(random: np.random.Generator, chances: np.ndarray, accepted) -> tuple[str, int]:
    counts = [0] * 5
    while True:
        for result in random.choice(5, 100, p=chances):
            counts[result] += 1
            if found := accepted(tuple(counts)):
                return found, 2 * sum(counts)


def main() -> None:
    random, sizes = np.random.default_rng(4001), (40, 100, 1000)
    print(f"| Games are | Lead | {' | '.join(f'{n} games' for n in sizes)} |\n" + "|---" * 5 + "|")
    for name, kind in KINDS.items():
        for lead in (0, 50, 200):
            chances = pair_chances(lead, *kind)
            shares = (f"{coverage(random, chances, lead, games):.1%}" for games in sizes)
            print(f"| {name} | {lead} | {' | '.join(shares)} |", flush=True)
    print("\n| Games are | Test | True lead | Wrong | Mean games |\n" + "|---" * 5 + "|")
    for test in (elo.Sprt(0, 20, 0.05), elo.Sprt(0, 100, 0.05), elo.Sprt(0, 50, 0.01)):
        accepted = functools.lru_cache(2**18)(test.accepted)
        for name in list(KINDS)[1:]:
            for truth, lead in (("elo0", test.elo0), ("elo1", test.elo1)):
                chances = pair_chances(lead, *KINDS[name])
                found, games = zip(
                    *(verdict(random, chances, accepted) for _ in range(TESTS)), strict=True
                )
                wrong = np.mean(np.array(found) != truth)
                named = f"{test.elo0} or {test.elo1}, at {test.error_rate:.0%}"
                print(
                    f"| {name} | {named} | {lead} | {wrong:.1%} | {np.mean(games):,.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()

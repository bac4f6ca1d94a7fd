"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

import statistics
from collections.abc import Mapping, Sequence

import plyground

SCORES = {
    "best_score": "The best, in the game that made it best",
    "best_fresh_score": "The best, in fresh games",
    "median_fresh_score": "The median, in fresh games",
}
VARIANTS = {
    "As published": "trials=1",
    "Fitness from 5 games": "trials=5",
    "Fitness is the score": "fitness=score",
    "Fitness is the moves": "fitness=moves",
    "Mutation 0.0001": "mutation=0.0001",
    "Mutation 0.01": "mutation=0.01",
    "Mutation 0.1": "mutation=0.1",
}


def run(study: plyground.Study) -> None:
    """Evolving a network for 2048.

    Alex Baucom bred 1,500 small networks for 1,000 generations, each judged by one game. It took
    two days. He wanted fitness from several games, other formulas and other mutation rates. Runs
    settle at different levels, so his is repeated here, as is each variant on a smaller budget.
    """
    repeats, generations, population = study.size((5, 1000, 1500), (2, 40, 100))
    method = f"evolve:generations={generations},population={population}"
    curves = [
        plyground.train("2048", method, **study.arguments("published size")).curve()
        for _ in range(repeats)
    ]
    window = max(generations // 50, 1)
    caption = (
        f"The best and the median agent, as means over {window} generations of {repeats} runs."
    )
    axes = study.plot("luck", caption, "Generation", "Score")
    for key, label in SCORES.items():
        ends = range(window, generations + 1, window)
        means = [average(key, *(curve[end - window : end] for curve in curves)) for end in ends]
        axes.plot(ends, means, label=label, markevery=5)

    lasts = [curve[-generations // 10 :] for curve in curves]
    middles = [curve[generations * 45 // 100 : generations * 55 // 100] for curve in curves]
    usually = (0.5, None)
    for what, published, tile, parts, key in (
        ("At the end, the best", 0.1, 512, lasts, "best_top_tile"),
        ("Half way, the best", usually, 256, middles, "best_top_tile"),
        ("Half way, the median", usually, 64, middles, "median_top_tile"),
        ("At the end, the median", usually, 128, lasts, "median_top_tile"),
        ("At the end, the best in fresh games", usually, 128, lasts, "best_fresh_top_tile"),
    ):
        # Neighbouring generations are kin, so the interval is over whole runs.
        shares = [statistics.fmean(line[key] == tile for line in part) for part in parts]
        mean, (low, high) = study.mean(shares)
        ours = mean, (max(low or 0, 0), min(high or 0, 1))
        study.compare(f"{what}: generations with top tile {tile}", published, ours, "%")
    rows = [[n, *(average(key, last) for key in SCORES)] for n, last in enumerate(lasts, 1)]
    study.table("Mean scores in the last tenth of each run.", ["Run", *SCORES.values()], rows)
    scored, fresh, median = (average(key, *lasts) for key in SCORES)
    study.say(
        f"In the last tenth of the runs, the best agent scored {scored:,.0f} in its own game and "
        f"{fresh:,.0f} in fresh ones, where the median agent scored {median:,.0f}."
    )

    repeats, generations, population = study.size((5, 200, 300), (2, 10, 40))
    scores = {}
    for name, options in VARIANTS.items():
        method = f"evolve:generations={generations},population={population},{options}"
        runs = [plyground.train("2048", method, **study.arguments(name)) for _ in range(repeats)]
        lasts = [run.curve()[-generations // 10 :] for run in runs]
        scores[name] = study.mean([average("best_fresh_score", last) for last in lasts])
    caption = (
        f"The best agent's fresh games after {generations} generations of {population}. "
        f"Each interval is over {repeats} runs."
    )
    study.intervals("variants", caption, "Mean score", scores)
    ceiling = scores["As published"][1][1] or 0
    better = [name for name, (_, (low, _)) in scores.items() if (low or 0) > ceiling]
    study.say(
        f"Variants that are clearly better than the published one: {'; '.join(better) or 'none'}."
    )


def average(key: str, *curves: Sequence[Mapping[str, float]]) -> float:
    return statistics.fmean(line[key] for curve in curves for line in curve)

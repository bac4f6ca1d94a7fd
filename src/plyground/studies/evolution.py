"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

import statistics

import plyground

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
    two days. He wanted fitness from several games, other formulas and other mutation rates. Here
    the published run is made once, and each variant several times on a smaller budget.
    """
    generations, population = study.size((1000, 1500), (40, 100))
    method = f"evolve:generations={generations},population={population}"
    training = plyground.train("2048", method, **study.arguments("as published"))
    curve, window = training.curve(), max(generations // 50, 1)
    caption = f"The best and the median agent, as means over {window} generations."
    axes = study.plot("luck", caption, "Generation", "Score")
    for key, label in (
        ("best_score", "The best, in the game that made it best"),
        ("best_fresh_score", "The best, in fresh games"),
        ("median_fresh_score", "The median, in fresh games"),
    ):
        ends = range(window, generations + 1, window)
        means = [statistics.fmean(line[key] for line in curve[end - window : end]) for end in ends]
        axes.plot(ends, means, label=label, markevery=5)

    # Neighbouring generations are kin, so these intervals speak of this one run.
    last, middle = (
        curve[-generations // 10 :],
        curve[generations * 45 // 100 : generations * 55 // 100],
    )
    lucky = study.share(sum(line["best_top_tile"] >= 512 for line in last), len(last))
    study.compare("Late generations whose best made 512", 0.1, lucky, "%")
    for what, tile, lines, key in (
        ("Half way, the best", 256, middle, "best_top_tile"),
        ("Half way, the median", 64, middle, "median_top_tile"),
        ("At the end, the median", 128, last, "median_top_tile"),
        ("At the end, the best in fresh games", 128, last, "best_fresh_top_tile"),
    ):
        reached = study.share(sum(line[key] == tile for line in lines), len(lines))
        study.compare(f"{what}: generations with top tile {tile}", (0.5, None), reached, "%")
    scored, fresh, median = (
        statistics.fmean(line[key] for line in last)
        for key in ("best_score", "best_fresh_score", "median_fresh_score")
    )
    study.say(
        f"In the last tenth of the run, the best agent scored {scored:,.0f} in its own game and "
        f"{fresh:,.0f} in fresh ones, where the median agent scored {median:,.0f}."
    )

    repeats, generations, population = study.size((5, 200, 300), (2, 10, 40))
    scores = {}
    for name, options in VARIANTS.items():
        method = f"evolve:generations={generations},population={population},{options}"
        runs = [plyground.train("2048", method, **study.arguments(name)) for _ in range(repeats)]
        ends_of_runs = [run.curve()[-generations // 10 :] for run in runs]
        scores[name] = study.mean(
            [statistics.fmean(line["best_fresh_score"] for line in end) for end in ends_of_runs]
        )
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

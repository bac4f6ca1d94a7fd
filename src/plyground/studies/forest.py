"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

import collections
from collections.abc import Sequence

import numpy as np

import plyground

TILES = (32, 64, 128, 256, 512)


def run(study: plyground.Study) -> None:
    """A random forest for 2048.

    A Wolfram Language study fitted a forest from the boards of 70,000 random games to their top
    tiles, and played by it. Its authors wanted next: more data, the length of a game as the
    target, a neural network, and a greedy control.
    """
    published, games = study.size((70_000, 2000), (1000, 60))
    budget = study.size("trees=50", "trees=4,epochs=2,rows=10000")

    def trained(name: str, options: str) -> str:
        training = plyground.train("2048", f"forest:{budget},{options}", **study.arguments(name))
        return f"{training.agent},label={name}"

    forest, arguments = trained("forest", f"games={published}"), study.arguments("beside random")
    pair = plyground.evaluate("2048", forest, "random", games=games, **arguments)
    records = list(plyground.load_records(arguments["out"]))
    published_plots(study, records)
    tops = [record.top_tile for record in records if record.agent == "forest"]
    usual = study.share(sum(top in (64, 128) for top in tops), games)
    study.compare("The forest's games that ended at 64 or 128", (0.5, None), usual, "%")
    above = study.share(sum(top > 512 for top in tops), games)
    study.compare("Its games that went above 512", 0, above, "%")
    moves = {(record.agent, record.number): record.moves for record in records}
    longer = study.mean([moves["forest", n] - moves["random", n] for n in range(games)])
    study.compare("Moves more than in random play", (0, None), longer)
    control = pair.results[1]
    study.compare("Mean score of random play", 1095, (control.mean_score, control.ci95))

    counts = study.size((700, 7000, 210_000), (100,))
    sized = [trained(f"forest of {count} games", f"games={count}") for count in counts]
    others = [
        trained("length as the target", f"games={published},target=length"),
        trained("neural network", f"games={published},regressor=network"),
    ]
    agents = [forest, *sized, *others, "greedy", "random"]
    done = plyground.evaluate("2048", *agents, games=games, **study.arguments("next steps"))
    scores = {result.agent: (result.mean_score, result.ci95) for result in done.results}
    study.intervals("next-steps", f"The next steps, {games:,} games each.", "Mean score", scores)
    points = sorted(zip((published, *counts), done.results, strict=False), key=lambda p: p[0])
    axes = study.plot("data", "Strength against training games.", "Training games", "Mean score")
    spans = [result.mean_score - (result.ci95[0] or 0) for _, result in points]
    axes.errorbar([n for n, _ in points], [r.mean_score for _, r in points], spans, label="forest")
    for result, dashes in zip(done.results[-2:], ("--", ":"), strict=True):
        axes.axhline(result.mean_score, color="grey", linestyle=dashes, label=result.agent)
    axes.set_xscale("log")
    ahead = [gap.a for gap in done.differences if gap.b == "greedy" and (gap.ci95[0] or 0) > 0]
    behind = [gap.a for gap in done.differences if gap.b == "greedy" and (gap.ci95[1] or 0) < 0]
    study.say(f"Clearly stronger than the greedy control: {'; '.join(ahead) or 'none'}.")
    study.say(f"Clearly weaker than it: {'; '.join(behind) or 'none'}.")


def published_plots(study: plyground.Study, records: Sequence[plyground.Record]) -> None:
    lengths = study.plot("lengths", "The length of a game.", "Moves", "Games", panels=2)
    tops = study.plot("top-tiles", "The top tile.", "Top tile", "Games", panels=2)
    by_top = study.plot(
        "lengths-by-tile", "The length, by top tile.", "Top tile", "Moves", panels=2
    )
    caption = "The move at which the top tile first appeared."
    firsts = study.plot("first-moves", caption, "Top tile", "Move", panels=2)
    bins, labels = (
        np.linspace(0, max(record.moves for record in records), 30).tolist(),
        list(map(str, TILES)),
    )
    for panel, agent in enumerate(("random", "forest")):
        own = [record for record in records if record.agent == agent]
        lengths[panel].hist([record.moves for record in own], bins, log=True)
        counts = collections.Counter(record.top_tile or 0 for record in own)
        tops[panel].bar([str(tile) for tile in sorted(counts)], [counts[t] for t in sorted(counts)])
        groups = [[record for record in own if record.top_tile == tile] for tile in TILES]
        by_top[panel].boxplot([[r.moves for r in group] for group in groups], tick_labels=labels)
        firsts[panel].boxplot([[*map(first_move, group)] for group in groups], tick_labels=labels)
        for axes in (lengths, tops, by_top, firsts):
            axes[panel].set_title(agent)
    for left, right in (lengths, tops, by_top, firsts):
        limits = [*left.get_ylim(), *right.get_ylim()]
        left.set_ylim(min(limits), max(limits))
        right.set_ylim(min(limits), max(limits))


def first_move(record: plyground.Record) -> int:
    states = enumerate(plyground.replay(record))
    return next(move for move, state in states if state.top_tile == record.top_tile)

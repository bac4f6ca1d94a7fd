"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

from collections.abc import Sequence

import plyground

FULL = ("snake", "minimax", "montecarlo", "expectimax", "ntuple:depth=1", "ntuple", "best")
QUICK = ("snake:depth=2", "minimax:depth=2", "montecarlo:playouts=5", "expectimax:depth=1")
# The share of games that made a tile, as reported of the programs that these agents follow.
PUBLISHED = {"minimax": (2048, 0.9), "expectimax": (16384, 0.94), "snake": (4096, 0.4)}


def run(study: plyground.Study, agents: Sequence[object] = ()) -> None:
    """Every 2048 agent on the same games.

    Each plays at its default setting. That of expectimax searches far less deep than the program
    whose figure was published. The two learners are trained here, on a small budget. An agent that
    builds large tables plays only if it is named with --agent.
    """
    methods = {
        "evolved": study.size("evolve:generations=200", "evolve:generations=5,population=50"),
        "forest": study.size("forest:games=10000,trees=20", "forest:games=200,trees=2,rows=5000"),
    }
    learned = [
        f"{plyground.train('2048', method, **study.arguments(name)).agent},label={name}"
        for name, method in methods.items()
    ]
    searchers = study.size(FULL, (*QUICK, "ntuple:depth=1", "best:depth=2"))
    players, games = ["random", "greedy", "chain", *learned, *searchers, *agents], study.size(30, 4)
    done = plyground.evaluate("2048", *players, games=games, **study.arguments("all agents"))
    results = sorted(done.results, key=lambda result: -result.mean_score)
    speeds = {result.agent: result.moves_per_second for result in results}
    # A few quick games are mostly overhead, so those agents are timed again on many.
    quick = [
        p for p, r in zip(players, done.results, strict=True) if r.moves < r.moves_per_second / 20
    ]
    if quick:
        timed = plyground.evaluate("2048", *quick, games=games * 50, jobs=1).results
        speeds |= {result.agent: result.moves_per_second for result in timed}
    tiles = (2048, 8192, 16384)
    rows = [
        (
            r.agent,
            (r.mean_score, r.ci95),
            *(r.tile_rates[tile] for tile in tiles),
            *(speeds[r.agent], r.capped, r.resigned),
        )
        for r in results
    ]
    shares = [f"{tile} %" for tile in tiles]
    headings = ["Agent", "Mean score", *shares, "Moves a second", "Capped", "Resigned"]
    study.table(f"The same {games} games for each.", headings, rows)

    caption = "Strength against time a move. Up and to the left is better."
    axes = study.plot("frontier", caption, "Microseconds a move", "Mean score")
    for rank, result in enumerate(results, 1):
        place = 1e6 / speeds[result.agent], result.mean_score
        span = result.mean_score - (result.ci95[0] or 0)
        bars = axes.errorbar(*place, span, linestyle="none", markersize=5, capsize=2)
        bars.lines[0].set_label(f"{rank}. {result.agent}".replace("$", r"\$"))
        axes.annotate(str(rank), place, xytext=(5, 2), textcoords="offset points", fontsize=9)
    axes.set(xscale="log", yscale="log")
    axes.margins(x=0.08)

    frontier = [
        result.agent
        for rank, result in enumerate(results)
        if all(speeds[result.agent] > speeds[better.agent] for better in results[:rank])
    ]
    study.say(f"{results[0].agent} scored most: {results[0].mean_score:,.0f} on average.")
    study.say(f"No agent is both stronger and faster than any of: {', '.join(frontier)}.")
    for result in results:
        if result.agent == "random":
            study.compare("random: the mean score", 1095, (result.mean_score, result.ci95))
        if result.agent in PUBLISHED:
            tile, published = PUBLISHED[result.agent]
            ours = study.share(result.tile_rates[tile] * games, games)
            study.compare(f"{result.agent}: games that made {tile}", published, ours, "%")

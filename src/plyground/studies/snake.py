"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

import plyground


def run(study: plyground.Study) -> None:
    """The snake heuristic for 2048.

    Nicola Pezzotti scored a board by its tiles along a winding path, each counting r times the one
    before, and tried three ratios on 8 paths and on 2. He named minimax and expectimax over the
    same score as the next step.
    """
    depth = study.size(4, 2)
    settings = [f"snake:r={r},paths={n},depth={depth}" for n in (8, 2) for r in (0.125, 0.25, 0.5)]
    games = study.size(200, 10)
    six = plyground.evaluate("2048", *settings, games=games, **study.arguments("six settings"))
    scores = {result.agent: (result.mean_score, result.ci95) for result in six.results}
    study.intervals("settings", f"The six settings, {games} games each.", "Mean score", scores)

    his = six.results[1]
    study.compare("Mean score, 8 paths at r = 0.25", 42_000, scores[his.agent])
    made_4096 = study.share(his.tile_rates[4096] * games, games)
    study.compare("Games that made 4096 at that setting", 0.4, made_4096, "%")
    best = max(six.results, key=lambda result: result.mean_score)
    gaps = [gap for gap in six.differences if best.agent in (gap.a, gap.b)]
    clear = sum(low * high > 0 for low, high in (gap.ci95 for gap in gaps) if low and high)
    study.say(f"{best.agent} scored most, and clearly more than {clear} of the other five.")

    depths = study.size((2, 3, 4), (1, 2))
    searches = ("path", "minimax", "expectimax")
    agents = [f"snake:search={search},depth={depth}" for search in searches for depth in depths]
    games = study.size(30, 6)
    searched = plyground.evaluate("2048", *agents, games=games, **study.arguments("searches"))
    scores = {result.agent: (result.mean_score, result.ci95) for result in searched.results}
    caption = f"His own search, minimax and expectimax over the same score, {games} games each."
    study.intervals("searches", caption, "Mean score", scores)
    deepest = agents[len(depths) - 1 :: len(depths)]
    for gap in searched.differences:
        if gap.a == deepest[0] and gap.b in deepest:
            low, high = gap.ci95[0] or 0, gap.ci95[1] or 0
            verdict = "weaker" if low > 0 else "stronger" if high < 0 else "not clearly different"
            study.say(
                f"Against his own search, {gap.b} is {verdict}: {-gap.mean_difference:+,.0f} "
                f"points ({-high:+,.0f} to {-low:+,.0f})."
            )

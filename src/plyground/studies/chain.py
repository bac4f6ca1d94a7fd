"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

import collections

import plyground

RULES = ("only", "safety", "corner", "merge", "feed", "tidy", "lean")


def run(study: plyground.Study) -> None:
    """The chain of rules for 2048.

    The "Two by Two" blog plays by rules alone, on a board of any size. It gave no scores, so the
    only known figure here is that of random play, as a control. The rules feed, tidy and lean are
    this project's answer to what its author left open.
    """
    sizes, cap = study.size((3, 4, 5, 6, 8, 16, 32, 100), (3, 4, 8)), study.size(50_000, 2000)
    results = []
    for size in sizes:
        games = study.size(2000 if size < 5 else 200 if size < 6 else 8, 8)
        arguments = study.arguments(f"{size}x{size}")
        done = plyground.evaluate(
            f"2048:size={size}", "chain", games=games, max_moves=cap, **arguments
        )
        results.append(done.results[0])
    rows = [
        [f"{n}x{n}", each.games, (each.mean_score, each.ci95), each.capped, each.moves_per_second]
        for n, each in zip(sizes, results, strict=True)
    ]
    headings = ["Board", "Games", "Mean score", f"Still alive at {cap:,} moves", "Moves a second"]
    study.table("Strength and cost by board size.", headings, rows)
    caption = "The mean score, and the cost of a move, by board size."
    score, cost = study.plot("sizes", caption, "Side of the board", "Mean score", panels=2)
    score.loglog(sizes, [each.mean_score for each in results])
    cost.loglog(sizes, [1e6 / each.moves_per_second for each in results])
    cost.set_ylabel("Microseconds a move")
    for axes in (score, cost):
        axes.set_xticks(sizes)
    endless = [n for n, each in zip(sizes, results, strict=True) if each.capped == each.games]
    if endless:
        study.say(f"From {endless[0]}x{endless[0]} on, every game was alive after {cap:,} moves.")

    arguments, agent = study.arguments("deciding rules"), plyground.load_agent("2048", "chain")
    plyground.evaluate("2048", "chain", games=study.size(100, 5), **arguments)
    counts = [
        collections.Counter(
            agent.analyse(state)[0].reason.split(":")[0]
            for state in plyground.replay(record)
            if not state.over
        )
        for record in plyground.load_records(arguments["out"])
    ]
    shares = {rule: study.mean([100 * n[rule] / n.total() for n in counts]) for rule in RULES}
    caption = f"How often each rule decides on 4x4, over {len(counts)} games."
    study.intervals("rules", caption, "Percent of a game's moves", shares)
    study.say(f"The rule that decides most moves is {max(RULES, key=lambda r: shares[r][0] or 0)}.")

    games, variants = study.size(4000, 200), [f"chain:without={rule}" for rule in RULES[1:-1]]
    arguments = study.arguments("rules left out")
    done = plyground.evaluate("2048", "chain", *variants, "random", games=games, **arguments)
    gaps = dict(zip(RULES[1:-1], done.differences, strict=False))
    worths = {rule: (gap.mean_difference, gap.ci95) for rule, gap in gaps.items()}
    caption = f"What each rule is worth on 4x4: the points lost without it, in {games:,} games."
    study.intervals("worth", caption, "Points", worths)
    useful = [rule for rule, gap in gaps.items() if (gap.ci95[0] or 0) > 0]
    others = [rule for rule in gaps if rule not in useful]
    study.say(f"Rules that clearly gain: {', '.join(useful) or 'none'}.")
    study.say(f"Rules that show no gain: {', '.join(others) or 'none'}.")
    control = done.results[-1]
    study.compare("Mean score of random play", 1095, (control.mean_score, control.ci95))

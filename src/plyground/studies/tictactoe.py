"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

from collections.abc import Mapping

from matplotlib.axes import Axes

import plyground

RESULTS = {"first_wins": "X wins", "second_wins": "O wins", "draws": "Draws"}
PUBLISHED = {"first_wins": 16_574, "second_wins": 10_471, "draws": 2955}  # Of 30,000.


def run(study: plyground.Study) -> None:
    """Two players that remember their wins at tic-tac-toe.

    In a Wolfram Language study, two players kept the moves of the games that they won, first at
    random and then against each other. Its test for a win read the wrong cell in two rows, so its
    figures are expected to differ. Its authors wanted the pair to learn to draw.
    """
    games, arguments = study.size(30_000, 2000), study.arguments("random play")
    match = plyground.match("tictactoe", "random", "random", games=games, openings=0, **arguments)
    one, two = match.pairs[0].as_first, match.pairs[0].as_second
    counts = one.wins + two.losses, one.losses + two.wins, one.draws + two.draws
    for key, count in zip(RESULTS, counts, strict=True):
        ours = study.share(count, games)
        study.compare(f"Random play: {RESULTS[key]}", PUBLISHED[key] / 30_000, ours, "%")

    sizes = study.size((0, 100, 2000, 6000, 14_000, 30_000, 60_000, 120_000), (0, 100, 2000))
    shares, agents, learning = [], {}, study.size(1000, 100)
    for size in sizes:
        method, arguments = f"memory:random_games={size}", study.arguments(f"{size} random games")
        if size:
            plyground.train("tictactoe", method, games=size, **arguments)
        done = plyground.train(
            "tictactoe", method, games=size + learning, resume=size > 0, **arguments
        )
        totals, before = dict.fromkeys(RESULTS, 0.0), size
        for line in done.curve():
            if line["games"] > size:
                totals = {key: totals[key] + line[key] * (line["games"] - before) for key in totals}
                before = line["games"]
        shares.append({key: study.share(count, learning) for key, count in totals.items()})
        agents[size] = done.agent
    caption = f"Results of {learning:,} learning games, against the random games before them."
    axes = study.plot("wins", caption, "Random games", "In 100 games")
    for key, label in RESULTS.items():
        axes.plot(sizes, [100 * (share[key][0] or 0) for share in shares], label=label)
    rows = [[size, *share.values()] for size, share in zip(sizes, shares, strict=True)]
    study.table(caption, ["Random games", *(f"{label} %" for label in RESULTS.values())], rows)
    size = study.size(30_000, 2000)
    for key in ("first_wins", "second_wins"):
        ours = shares[sizes.index(size)][key]
        study.compare(f"After {size:,} random games: {RESULTS[key]}", 0.5, ours, "%")

    def wins(*moves: str) -> dict[str, float]:
        hint = plyground.hint("tictactoe", list(moves), agents[size])
        return {move.move: move.value or 0 for move in hint.moves}

    firsts = wins()
    replies = {cell: sum(wins(first).get(cell, 0) for first in firsts) for cell in firsts}
    caption = f"The share of remembered wins that began in each cell, after {size:,} random games."
    left, right = study.plot("openings", caption, "", "", panels=2)
    heat_map(left, "X's first move", firsts)
    heat_map(right, "O's reply", replies)
    first, reply = (max(counts, key=counts.__getitem__) for counts in (firsts, replies))
    study.say(f"The favourite first move is {first} and the reply {reply}. Published: a1 and a2.")

    budget = study.size(10**6, 3000)
    pair = plyground.train("tictactoe", "selfplay", games=budget, **study.arguments("selfplay"))
    caption = "The pair that learns from losses and draws too, in test games at its best."
    axes = study.plot("draws", caption, "Training games", "In 100 games")
    for key, label in RESULTS.items():
        points = [(line["games"], 100 * line[key]) for line in pair.curve()]
        axes.plot(*zip(*points, strict=True), label=label)
    arguments = study.arguments("against perfect")
    test = plyground.match("tictactoe", pair.agent, "perfect", games=500, openings=0, **arguments)
    study.say(
        f"After {pair.games:,} games the pair drew {pair.measures['draws']:.0%} of its test games, "
        f"and lost {test.pairs[0].losses} of 500 to perfect play."
    )


def heat_map(axes: Axes, title: str, counts: Mapping[str, float]) -> None:
    total = sum(counts.values())
    grid = [[counts[f"{column}{row}"] / total for column in "abc"] for row in "123"]
    axes.imshow(grid, cmap="Blues", vmin=0, vmax=1.6 * max(map(max, grid)))
    for row, shares in enumerate(grid):
        for column, share in enumerate(shares):
            axes.text(column, row, f"{share:.1%}", ha="center", va="center")
    axes.set_xticks(range(3), list("abc"))
    axes.set_yticks(range(3), list("123"))
    axes.set_title(title)

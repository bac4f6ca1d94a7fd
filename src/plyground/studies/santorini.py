"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

import collections
import itertools
from collections.abc import Sequence

import plyground

RULES = ("win", "block", "height", "centre", "distance")


def run(study: plyground.Study, model: str | None = None, agents: Sequence[object] = ()) -> None:
    """A ladder of Santorini players.

    Max Berner wrote a heuristic of five rules, and a network that learns from playouts. He ran out
    of time before the network played well, and published no figure of strength to set beside these.
    """
    if model is None:
        games = study.size(40_000, 200)
        method = f"rollout:games={games},round_games={min(games, 2000)},test_games=0"
        model = str(plyground.train("santorini", method, **study.arguments("rollout")).model)
        study.say(f"The network learned from {games:,} games. Ten minutes give a stronger one.")
    ladder = [
        "random",
        "heuristic",
        f'network:model="{model}",depth=1,label=network at one ply',
        f'network:model="{model}",depth=2,label=network at two plies',
        f"best:nodes={study.size(20_000, 500)}",
        *agents,
    ]
    games = study.size(200, 10)
    match = plyground.match("santorini", *ladder, games=games, **study.arguments("ladder"))
    rank(study, match, games)

    games, worths = study.size(1000, 20), {}
    for rule in RULES:
        rival, arguments = f"heuristic:without={rule}", study.arguments(f"without {rule}")
        pair = plyground.match("santorini", "heuristic", rival, games=games, **arguments).pairs[0]
        worths[rule] = pair.elo, pair.ci95
    caption = f"What each rule is worth: the heuristic against itself without it, {games:,} games."
    study.intervals("rules", caption, "Elo", worths)
    useful = [rule for rule, (_, (low, _)) in worths.items() if (low or 0) > 0]
    harmful = [rule for rule, (_, (_, high)) in worths.items() if (high or 0) < 0]
    study.say(f"Rules that clearly gain: {', '.join(useful) or 'none'}.")
    study.say(f"Rules that clearly lose, at their weights here: {', '.join(harmful) or 'none'}.")


def rank(study: plyground.Study, match: plyground.Match, games: int) -> None:
    """Forfeits say nothing of strength, so an agent that forfeited most games has no rank."""
    forfeits = collections.Counter[str]()
    for pair in match.pairs:
        forfeits.update(dict(zip((pair.a, pair.b), pair.forfeits, strict=True)))
    names, order = {}, []
    for each in reversed(match.standings):
        lost = f"forfeited {forfeits[each.agent]:,} of {each.games:,} games"
        names[each.agent] = f"{each.agent} ({lost})" if forfeits[each.agent] else each.agent
        if 2 * forfeits[each.agent] > each.games:
            study.say(f"{each.agent} has no rank: it {lost}.")
        else:
            order.append(each.agent)
    rows = [
        (
            f"{p.a} against {p.b}",
            *(p.wins, p.losses, p.distinct_games),
            " and ".join(map(str, p.forfeits)),
            (p.elo, p.ci95),
        )
        for p in match.pairs
    ]
    headings = ["Pairing", "Wins", "Losses", "Distinct games", "Forfeits", "Elo"]
    study.table(f"Every pairing, {games} games each.", headings, rows)
    leads = {(pair.a, pair.b): (pair.elo, pair.ci95) for pair in match.pairs}
    for (a, b), (elo, (low, high)) in list(leads.items()):
        leads[b, a] = (elo and -elo, (high and -high, low and -low))
    steps = {f"{names[b]} over {names[a]}": leads[b, a] for a, b in itertools.pairwise(order)}
    study.intervals("ladder", "Each player's lead over the one below it.", "Elo", steps)
    study.say(f"From weakest to strongest: {', '.join(names[agent] for agent in order)}.")
    _, (low, high) = leads["network at two plies", "heuristic"]
    verdict = "beats" if (low or 0) > 0 else "loses to" if (high or 0) < 0 else "is level with"
    study.say(
        f"At two plies the network {verdict} the heuristic, as far as {games} games can tell."
    )

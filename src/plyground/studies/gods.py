"""Copy this file, change it, and run it with: plyground study my_copy.py --out DIR"""

import collections
import itertools

import plyground

GODS = (
    *("mortal", "apollo", "artemis", "athena", "atlas", "demeter"),
    *("hephaestus", "hermes", "minotaur", "pan", "prometheus"),
)


def run(study: plyground.Study, model: str | None = None) -> None:
    """How each of Santorini's simple gods does against each, moving first and second.

    The agent best plays both sides, from workers that are placed at random. Each placement is
    played twice, with a little more search for one side and then for the other. The two games
    are alike, so the intervals count them as one. A stronger player may rank the gods otherwise.
    """
    gods, pairs, nodes = study.size(GODS, GODS[:3]), study.size(50, 2), study.size(2000, 100)
    pairings, arguments = list(itertools.product(gods, gods)), study.arguments("pairings")
    best = f'best:model="{model}",' if model else "best:"
    plyground.match(
        "santorini:gods=any",
        f"{best}nodes={nodes}",
        f"{best}nodes={nodes * 3 // 2}",
        games=2 * pairs * len(pairings),
        positions=[f"{'0' * 25}/1/{first}/{second}" for first, second in pairings],
        openings=2,
        **arguments,
    )
    wins = collections.Counter[tuple[str, str]]()
    for record in plyground.load_records(arguments["out"]):
        wins[plyground.load_state("santorini", record.start).gods] += record.winner == 1

    shares = {a: {b: share(study, wins[a, b], 2 * pairs) for b in gods} for a in gods}
    caption = f"The first player's share of {2 * pairs} games in each pairing."
    study.heat_map("pairings", caption, "Second player", "First player", shares)

    games, rows = 2 * pairs * (len(gods) - 1), []
    for god in gods:
        first = sum(wins[god, rival] for rival in gods if rival != god)
        second = games - sum(wins[rival, god] for rival in gods if rival != god)
        both = share(study, first + second, 2 * games)
        rows.append((god, both, share(study, first, games), share(study, second, games)))
    rows.sort(key=lambda row: -row[1][0])
    headings = ["God", "In all %", "Moving first %", "Moving second %"]
    study.table(f"Each god's wins in {2 * games:,} games against the others.", headings, rows)
    study.say(f"From most wins to fewest: {', '.join(row[0] for row in rows)}.")
    alike, (low, high) = share(study, sum(wins[god, god] for god in gods), 2 * pairs * len(gods))
    study.say(f"With like gods, the first player wins {alike:.0%} ({low:.0%} to {high:.0%}).")


def share(
    study: plyground.Study, wins: int, games: int
) -> tuple[float, tuple[float | None, float | None]]:
    return wins / games, study.share(wins / 2, games // 2)[1]

"""How often agents get from late positions to 32768, which tells them apart sooner than games do.

python benchmarks/survival_2048.py POSITIONS_FILE AGENT... [--games 1000] [--seed 0]

If the file is not there, it is first filled with boards that hold about 16384, 8192 and 4096. Every
agent starts from the same boards with the same luck, and is compared with the first, game by game.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import plyground
from plyground.core.threads import StopFlag
from plyground.games.g2048.rules import episodes

# A move adds 2.2 to the sum of the tiles. These lead to about 28,800, and on past 32,768.
MOVES_BEFORE, MOVES_TO_SURVIVE = 13_100, 1_900


def save_late_positions(path: Path, games: int, seed: int) -> None:
    game, agent = plyground.load_game("2048"), plyground.load_agent("2048", "best:depth=1")
    seeds = np.random.default_rng(seed).integers(2**63, size=games).tolist()
    played = episodes.new_games(game, seeds, seeds)
    list(episodes.play_out(agent.rules, agent.policy, played, MOVES_BEFORE, StopFlag()))
    ranks = played.ranks[played.statuses == episodes.CAPPED].astype(int).reshape(-1, 4, 4)
    boards = (plyground.load_state(game, tiles.tolist()) for tiles in (ranks > 0) << ranks)
    path.write_text("".join(f"{board}\n" for board in boards))


def percent(values: np.ndarray) -> str:
    return f"{values.mean():.1%} ± {1.96 * values.std(ddof=1) / len(values) ** 0.5:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("positions", type=Path)
    parser.add_argument("agents", nargs="+")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not options.positions.exists():
        save_late_positions(options.positions, 2 * options.games, options.seed)
    terms = {"games": options.games, "seed": options.seed, "max_moves": MOVES_TO_SURVIVE}
    with tempfile.TemporaryDirectory() as folder:
        results = plyground.evaluate(
            "2048", *options.agents, positions=options.positions, out=folder, **terms
        ).results
        survived = {agent: np.zeros(options.games) for agent in options.agents}
        for record in plyground.load_records(folder):
            survived[record.agent][record.number] = record.ending == "capped"
    print("| Agent | Survived | More than the first | Moves/s |\n" + "|---" * 4 + "|")
    for result in results:
        own, first = survived[result.agent], survived[options.agents[0]]
        gain = "" if own is first else percent(own - first)
        print(f"| `{result.agent}` | {percent(own)} | {gain} | {result.moves_per_second:,.0f} |")


if __name__ == "__main__":
    main()

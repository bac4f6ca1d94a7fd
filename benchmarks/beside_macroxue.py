"""An agent beside macroxue/2048-ai with its small tables: mean score and moves a second.

python benchmarks/beside_macroxue.py PATH_TO_ITS_2048 --depth 3 --agent best --games 200

Run the peer once beforehand, so that it saves its tables beside itself. The two take turns, each
on both cores. Speeds are for one core and leave out loading. The peer deals its own tiles, so the
games are not paired.
"""

import argparse
import json
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
from scipy import stats

import plyground
from plyground.arena.intervals import mean_interval

CORES = 2
PEER_GAME = re.compile(r"score (\d+) max (\d+) .*\ngame# \d+ moves (\d+) .* moves/s ([\d.]+)")


class Played(NamedTuple):
    score: int
    top_tile: int
    moves: int
    seconds: float


def peer_turn(peer: Path, depth: int, first_seed: int, games: int) -> list[Played]:
    def run(core: int) -> str:
        words = [peer, f"-d{depth}", f"-i{games // CORES}", str(first_seed + core * games // CORES)]
        return subprocess.check_output(words, cwd=peer.parent, text=True)

    with ThreadPoolExecutor(CORES) as pool:
        found = PEER_GAME.findall("".join(pool.map(run, range(CORES))))
    if len(found) != games:
        raise SystemExit(f"The peer reported {len(found)} of {games} games.")
    return [Played(*map(int, game[:3]), int(game[2]) / float(game[3])) for game in found]


def own_turn(agent: str, seed: int, games: int) -> list[Played]:
    with tempfile.TemporaryDirectory() as folder:
        plyground.evaluate("2048", agent, games=games, seed=seed, jobs=CORES, out=folder)
        records = plyground.load_records(folder)
        return [Played(game.score, game.top_tile, game.moves, game.seconds) for game in records]


def turn(options: argparse.Namespace, seed: int) -> list[list[Played]]:
    name = quote(f"{options.agent}-{options.depth}-{options.turn}-{seed}.json", safe="")
    if options.keep and (options.keep / name).exists():
        return json.loads((options.keep / name).read_text())
    played = [
        own_turn(options.agent, seed, options.turn),
        peer_turn(options.peer.resolve(), options.depth, seed, options.turn),
    ]
    if options.keep:
        options.keep.mkdir(exist_ok=True)
        (options.keep / name).write_text(json.dumps(played))
    return played


def row(name: str, games: list[Played]) -> str:
    scores, tops, moves, seconds = np.array(games).T
    low, high = mean_interval(scores, scores.max())
    shares = " | ".join(f"{np.mean(tops >= tile):.0%}" for tile in (16384, 32768, 65536))
    mean = f"{scores.mean():,.0f} ({low:,.0f} to {high:,.0f})"
    return f"| {name} | {len(games)} | {mean} | {shares} | {moves.sum() / seconds.sum():,.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("peer", type=Path)
    parser.add_argument("--depth", type=int, default=3)
    parser.add_argument("--agent", default="best")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--turn", type=int, default=50, help="Games a turn: an even number.")
    parser.add_argument("--seed", type=int, default=8501)
    parser.add_argument("--keep", type=Path, help="A folder for the turns, to go on after a stop.")
    options = parser.parse_args()
    ours, theirs = [], []
    for seed in range(options.seed, options.seed + options.games, options.turn):
        own, peers = turn(options, seed)
        ours += map(Played._make, own)
        theirs += map(Played._make, peers)
        print(row(f"`{options.agent}`", ours))
        print(row(f"macroxue, depth {options.depth}", theirs))
        scores = ([game.score for game in games] for games in (ours, theirs))
        low, high = stats.ttest_ind(*scores, equal_var=False).confidence_interval()
        print(f"Lead: {(low + high) / 2:,.0f} ({low:,.0f} to {high:,.0f})\n", flush=True)


if __name__ == "__main__":
    main()

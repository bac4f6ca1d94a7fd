"""Training and greedy play beside moporgic/TDL2048, in moves a second.

python benchmarks/speed_2048.py PATH_TO_ITS_2048_PROGRAM

Both programs train a network from nothing for the same number of games, with the same tuples and
threads and with temporal coherence, and then play greedily with it. They take turns, so that a
change in the machine's speed falls on both. Start-up and saving are left out for both.
"""

import argparse
import collections
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import plyground

BLOCK = re.compile(r"^\d+/\d+ (\d+)ms ([\d.]+)ops(.*)$", re.MULTILINE)
GAMES_A_BLOCK = 100


def peer_speed(program: Path, *arguments: str) -> float:
    """Its log gives each block's time and speed, and the thread that played it."""
    log = subprocess.run([program, *arguments], capture_output=True, text=True, check=True).stdout
    moves, seconds = 0.0, collections.Counter[str]()
    for milliseconds, speed, thread in BLOCK.findall(log):
        moves += int(milliseconds) / 1000 * float(speed)
        seconds[thread] += int(milliseconds) / 1000
    return moves / max(seconds.values())


def peer(program: Path, tuples: str, jobs: int, games: int, folder: Path) -> dict[str, float]:
    common = ["-n", f"{tuples}patt", "-p", str(jobs)]
    blocks, weights = f"{games // GAMES_A_BLOCK}x{GAMES_A_BLOCK}", str(folder / "peer.w")
    return {
        "train": peer_speed(program, *common, "-t", blocks, "-a", "1.0", "-o", weights),
        "play": peer_speed(program, *common, "-e", blocks, "-i", weights),
    }


def ours(tuples: str, jobs: int, games: int, folder: Path) -> dict[str, float]:
    method = f"td:tuples={tuples},restart=0,late=0"
    training = plyground.train("2048", method, out=folder, games=games, jobs=jobs, overwrite=True)
    agent = f"ntuple:model={training.model},depth=1"
    loaded = plyground.load_agent("2048", agent)  # While it lives, the model is not read again.
    plyground.evaluate("2048", agent, games=2)
    began = time.perf_counter()
    played = plyground.evaluate("2048", agent, games=games, jobs=jobs, seed=1).results[0]
    del loaded
    return {
        "train": training.moves_per_second,
        "play": played.moves / (time.perf_counter() - began),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("peer", type=Path)
    parser.add_argument("--tuples", nargs="+", default=["4x6"])
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| Tuples | Threads | Job | Plyground | TDL2048+ | Ratio (range) |\n" + "|---" * 6 + "|")
    for tuples in options.tuples:
        for jobs in (1, 2):
            with tempfile.TemporaryDirectory() as name:
                run = tuples, jobs, options.games, Path(name)
                rounds = [(ours(*run), peer(options.peer, *run)) for _ in range(options.rounds)]
            for job in ("train", "play"):
                speeds = [statistics.median(pair[side][job] for pair in rounds) for side in (0, 1)]
                ratios = [mine[job] / theirs[job] for mine, theirs in rounds]
                print(
                    f"| {tuples} | {jobs} | {job} | {speeds[0]:,.0f} | {speeds[1]:,.0f} "
                    f"| {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) |",
                    flush=True,
                )


if __name__ == "__main__":
    main()

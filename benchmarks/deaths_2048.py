"""Where an agent lost its 4x4 games, and whether a far deeper search would have saved them.

python benchmarks/deaths_2048.py EVALUATION_FOLDER [--games 100] [--moves 100] [--judge AGENT]

The judge looks at the last moves of some games. A move's *cost* is the chance of getting through
that the judge's own move has, less that of the one played.
"""

import argparse
import collections
from pathlib import Path

import numpy as np

import plyground
from plyground.games.g2048.best.patterns import LARGE_TILE

MERGING = 40  # A stage lasts so far into the next, while its large tiles merge.


def last_stage(record: plyground.Record) -> int:
    new_tiles = (step.partition("@")[0] for step in record.steps.split(";") if "@" in step)
    return max(sum(map(int, new_tiles)) - MERGING, 0) // LARGE_TILE


def print_stages(records: list[plyground.Record]) -> None:
    ends = [*map(last_stage, records)]
    lost = collections.Counter(end.bit_count() for end in ends)
    begun = collections.Counter(stage.bit_count() for end in ends for stage in range(end + 1))
    print("| Large tiles | Stages begun | Lost | Share |\n" + "|---" * 4 + "|")
    for tiles, count in sorted(begun.items()):
        print(f"| {tiles} | {count:,} | {lost[tiles]} | {lost[tiles] / count:.2%} |")


def costs(record: plyground.Record, judge: plyground.Agent, count: int) -> list[float]:
    states = list(collections.deque(plyground.replay(record), count + 1))[:-1]
    moves = [step for step in record.steps.split(";") if "@" not in step][-len(states) :]
    found = []
    for state, move in zip(states, moves, strict=True):
        chances = {each.move: each.chance or 0 for each in judge.analyse(state)}
        found.append(max(chances.values()) - chances[move])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("run", type=Path)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--moves", type=int, default=100)
    parser.add_argument("--judge", default="best:depth=10")
    options = parser.parse_args()
    records = [record for record in plyground.load_records(options.run) if record.ending == "over"]
    print_stages(records)
    judge = plyground.load_agent("2048", options.judge)
    judged = [costs(each, judge, options.moves) for each in records[: options.games]]
    print(f"\nOf {len(judged)} lost games:")
    for least in (0.002, 0.01, 0.05):
        count = sum(max(game) >= least for game in judged)
        print(f"  {count} had a move that cost {least:.1%} or more")
    print(f"A game's last moves together cost {np.mean([*map(sum, judged)]):.2%} on average.")


if __name__ == "__main__":
    main()

"""Santorini's gods beside JPricey/santorini-ai: the positions that can follow, in random games.

python benchmarks/rules_of_gods.py PATH_TO_SANTORINI_AI santorini_gods.json
"""

import argparse
import collections
import json
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import plyground


def random_positions(seed: int) -> Iterator[Any]:
    """Wins are mostly passed over, so that late positions are common."""
    luck = random.Random(seed)
    while True:
        state = plyground.load_state("santorini:gods=any")
        while not state.over:
            if "?" not in state.gods:
                yield state
            quiet = [move for move in state.legal_moves if not move.endswith("#")]
            state = state.play(
                luck.choice(quiet if quiet and luck.random() < 0.9 else state.legal_moves)
            )


def without_loser(position: str) -> str:
    """When the Minotaur wins by a push, that engine leaves the pushed worker under him."""
    parts = position.split("/")
    return "/".join(parts[:2] + [side for side in parts[2:] if "#" in side or "#" not in position])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("counts", type=Path)
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    known, right = json.loads(options.counts.read_text())["positions"], 0
    for case in known:
        moves = plyground.load_state("santorini", case["fen"]).legal_moves
        counts = len(moves), sum(move.endswith("#") for move in moves)
        right += counts == (case["successors"], case["wins"])
    print(f"{right} of {len(known)} counts are right")

    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    differing = collections.Counter[str]()
    with subprocess.Popen([options.engine], bufsize=1, **pipes) as engine:
        assert engine.stdin
        assert engine.stdout
        engine.stdout.readline()
        for _, state in zip(range(options.positions), random_positions(options.seed), strict=False):
            print(f"next_moves {state}", file=engine.stdin)
            listed = {
                each["next_state"] for each in json.loads(engine.stdout.readline())["next_states"]
            }
            theirs = {text.replace(":/", "/").rstrip(":") for text in listed}
            ours = [str(state.play(move)) for move in state.legal_moves]
            if state.gods[state.to_move - 1] == "minotaur":
                theirs, ours = set(map(without_loser, theirs)), list(map(without_loser, ours))
            if sorted(theirs) != sorted(ours):
                differing[state.gods[state.to_move - 1]] += 1
                print(f"{state}: only one lists {sorted({*theirs} ^ {*ours})[:3]}")
        print("quit", file=engine.stdin)
    print(f"{differing.total()} of {options.positions:,} positions differ {dict(differing)}")


if __name__ == "__main__":
    main()

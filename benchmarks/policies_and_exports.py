"""A JAX network's games with and without `batched`, and the time and memory of `export`.

python benchmarks/policies_and_exports.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import plyground

GAMES, MORE, WIDTH = 1000, 10, 256
# The games that make about ten million moves.
EXPORTS = {"2048": (["random"], 85_000), "othello": (["random", "random:label=other"], 166_000)}


def network(game: str, inputs: int, actions: int, batched: bool) -> plyground.Agent:
    """Its weights are whole numbers, so that no rounding can make the two ways differ."""
    import jax

    luck = np.random.default_rng(0)
    first, second = (luck.integers(-2, 3, s) * 1.0 for s in ((inputs, WIDTH), (WIDTH, actions)))

    @jax.jit
    def policy(observations: Any, masks: Any) -> Any:
        hidden = jax.nn.relu(observations.reshape(*masks.shape[:-1], -1) @ first)
        return jax.numpy.where(masks, hidden @ second, -np.inf).argmax(axis=-1)

    return plyground.policy_agent(game, policy, batched=batched)


def play(game: str, agents: list[Any], games: int, out: Path, **options: Any) -> float:
    began = time.perf_counter()
    contest = plyground.evaluate if len(agents) == 1 else plyground.match
    contest(game, *agents, games=games, out=out, **options)
    return time.perf_counter() - began


def batching(game: str, sizes: tuple[int, int], rivals: list[str], folder: Path) -> None:
    seconds, steps = [], []
    for batched in (False, True):
        agents, out = [network(game, *sizes, batched), *rivals], folder / f"{game}-{batched}"
        play(game, agents, 10, out, jobs=1)  # So that compiling is not counted.
        seconds.append(play(game, agents, GAMES, out, jobs=1, overwrite=True))
        steps.append(sorted(record.steps for record in plyground.load_records(out)))
    same = "the same" if steps[0] == steps[1] else "DIFFERENT"
    seconds.append(play(game, agents, MORE * GAMES, out, jobs=1, overwrite=True) / MORE)
    single, batched, longer = (GAMES / each for each in seconds)
    print(f"{game}: {single:.0f} games a second, batched {batched:.0f}. The games are {same}.")
    print(f"  {longer:.0f} in a run {MORE} times as long, where starting JAX counts for less.")


def exporting(game: str, agents: list[str], games: int, folder: Path) -> None:
    play(game, agents, games, run := folder / f"{game}-{games}")
    command = [sys.executable, "-m", "plyground", "export", str(run), "--out", f"{run}.npz"]
    began = time.perf_counter()
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE) as child:
        assert child.stdout
        moves, peak = json.load(child.stdout)["moves"], os.wait4(child.pid, 0)[2].ru_maxrss >> 10
    print(f"{game}: {moves:,} moves in {time.perf_counter() - began:.0f} s, peak {peak} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for game, (agents, games) in EXPORTS.items():
            for share in (10, 1):
                exporting(game, agents, games // share, Path(name))
        batching("2048", (16, 4), [], Path(name))
        batching("othello", (128, 65), ["random"], Path(name))

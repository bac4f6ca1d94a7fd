"""How training on two workers depends on the time that a write takes to reach the other core.

python benchmarks/sharing_2048.py

One run trains on one worker and on two in turn. A virtual machine's cores move between the host's
chiplets, so the delay is measured around each turn on two, and the turns are grouped by it.
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

import plyground
from plyground.core.intrinsics import is_set
from plyground.core.threads import StopFlag
from plyground.games.g2048.ntuple.td import TemporalDifference
from plyground.learn.run import MAX_GAMES

PAIRS, SECONDS = 80, 0.4
HANDOVERS = 20_000
FAR_NANOSECONDS = 130


@numba.njit(nogil=True)
def hand_over(flag, mine):
    for _ in range(HANDOVERS):
        while is_set(flag) != mine:
            pass
        flag[0] = not mine


def delay() -> float:
    flag = np.zeros(1, np.uint8)
    with ThreadPoolExecutor(2) as pool:
        began = time.perf_counter()
        list(pool.map(hand_over, (flag, flag), (False, True)))
        return (time.perf_counter() - began) / HANDOVERS / 2 * 1e9


def main() -> None:
    trainer = TemporalDifference().trainer(plyground.load_game("2048"), 0, 2, StopFlag())
    workers, games, turns = trainer._workers, 0, []

    def speed(jobs: int) -> float:
        nonlocal games
        trainer._workers, began = workers[:jobs], time.perf_counter()
        done = trainer.play(games, MAX_GAMES, SECONDS)
        games += done.games
        return done.moves / (time.perf_counter() - began)

    delay()
    for _ in range(PAIRS):
        one, before, two, after = speed(1), delay(), speed(2), delay()
        turns.append((min(before, after), max(before, after), two / one))
    groups = {
        "Near": [turn for turn in turns if turn[1] < FAR_NANOSECONDS],
        "Far": [turn for turn in turns if turn[0] >= FAR_NANOSECONDS],
        "All": turns,
    }
    print("| Cores | Turns | Delay, ns | Two workers against one |\n|---|---|---|---|")
    for name, group in groups.items():
        if group:
            nanoseconds, _, ratio = map(statistics.median, zip(*group, strict=True))
            print(f"| {name} | {len(group)} | {nanoseconds:.0f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()

"""How closely `time=` is kept, with two games going on at once.

python benchmarks/clock_two_player.py
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import plyground

NIM = f"{Path(__file__).parents[1]}/examples/nim.py:Nim:heaps='(9,10,11,12)'"
MOVES = {0.01: 300, 0.1: 100}  # For each worker.


def move_times(game: str, name: str, seconds: float) -> list[float]:
    agent, times = plyground.load_agent(game, f"{name}:time={seconds}"), []
    state = start = plyground.load_state(game)
    while len(times) < MOVES[seconds]:
        began = time.perf_counter()
        move = agent.choose(state)
        times.append(time.perf_counter() - began)
        state = state.play(move if random.random() < 0.7 else random.choice(state.legal_moves))
        state = start if state.over else state
    return times


def main() -> None:
    print("| Game | Agent | time | Moves | Within 10% + 5 ms | Slowest, ms |\n" + "|---" * 6 + "|")
    for game in ("othello", "santorini", NIM):
        workers = 1 if game == NIM else 2  # A match gives each plain search its own process.
        for name in ("alphabeta", "mcts", "best")[: 2 if game == NIM else 3]:
            for seconds in MOVES:
                with ThreadPoolExecutor(workers) as pool:
                    jobs = [pool.submit(move_times, game, name, seconds) for _ in range(workers)]
                times = [taken for job in jobs for taken in job.result()]
                within = sum(taken <= 1.1 * seconds + 0.005 for taken in times) / len(times)
                cells = "Nim" if game == NIM else game, name, seconds, len(times), f"{within:.1%}"
                print(f"| {' | '.join(map(str, cells))} | {max(times) * 1000:.1f} |", flush=True)


if __name__ == "__main__":
    main()

"""A user's 2048 value beside the built-in one under `expectimax`, in moves a second.

python benchmarks/own_value_2048.py

Each plays the first moves of the same deals on one thread, timed by the processor's clock.
"""

import argparse
import tempfile
import time
from pathlib import Path

import plyground
from plyground.agents.playing import Deal, Terms
from plyground.core.threads import StopFlag

EXAMPLE = Path(__file__).parents[1] / "examples" / "heuristic_2048.py"


def speed(spec: str, max_moves: int, seconds: float) -> float:
    agent, start = plyground.load_agent("2048", spec), plyground.load_game("2048").start()
    agent.play_batch([Deal(start, 0, 0)], Terms(5, False, StopFlag()))  # Compiles.
    began, seed, moves = time.process_time(), 0, 0
    while (spent := time.process_time() - began) < seconds:
        seed += 1
        (game,) = agent.play_batch([Deal(start, seed, seed)], Terms(max_moves, False, StopFlag()))
        moves += game.moves
    return moves / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--depth", type=int, default=3)
    parser.add_argument("--moves", type=int, default=1000, help="The most in a game.")
    parser.add_argument("--seconds", type=float, default=3)
    options = parser.parse_args()
    search = f"expectimax:depth={options.depth}"
    with tempfile.TemporaryDirectory() as folder:
        unmarked = Path(folder, "unmarked.py")
        unmarked.write_text(EXAMPLE.read_text().replace("@plyground.compiled", ""))
        specs = {
            "Built in": search,
            "The example, marked": f"{search},value='{EXAMPLE}:worth'",
            "The example, unmarked": f"{search},value='{unmarked}:worth'",
        }
        speeds = {name: speed(spec, options.moves, options.seconds) for name, spec in specs.items()}
    print("| Value | Moves a second | Times slower |\n|---|---|---|")
    for name, each in speeds.items():
        print(f"| {name} | {each:,.0f} | {speeds['Built in'] / each:,.1f} |")


if __name__ == "__main__":
    main()

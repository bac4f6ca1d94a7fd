"""Solve the first problems of an .obf file on one thread, and check each against its scores.

python benchmarks/endgame_othello.py FILE.obf [COUNT]
"""

import re
import sys
import time
from pathlib import Path

import plyground


def main() -> None:
    lines = [line for line in Path(sys.argv[1]).read_text().splitlines() if ";" in line]
    plyground.solve("othello", f"{'X' * 62}O- X")  # Loads the kernels.
    total = 0.0
    print("| Line | Empty cells | Value | Seconds |\n|---|---|---|---|")
    for number, line in enumerate(lines[: int(sys.argv[2]) if sys.argv[2:] else None], 1):
        scores = {move.lower(): int(n) for move, n in re.findall(r"(\w\w):([-+]\d+)", line)}
        began = time.perf_counter()
        solution = plyground.solve("othello", line)
        seconds = time.perf_counter() - began
        total += seconds
        if not solution.value == scores.get(solution.best) == max(scores.values()):
            sys.exit(f"Line {number}: {solution.best} at {solution.value} is wrong.")
        print(f"| {number} | {line.count('-', 0, 64)} | {solution.value:+.0f} | {seconds:.2f} |")
    print(f"| All | | | {total:.2f} |")


if __name__ == "__main__":
    main()

"""Solve the first problems of an .obf file on one thread, and check each against its scores.

python benchmarks/endgame_othello.py FILE.obf [COUNT [PATH_TO_SCRZEBRA]]

Zebra's solver takes its turn after each problem. It runs in its own folder, beside its data.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import plyground


def zebra_seconds(program: Path, line: str) -> float:
    """By its own clock, which leaves out starting. Its table has as many entries as ours."""
    with tempfile.TemporaryDirectory() as folder:
        (problem := Path(folder) / "problem").write_text(f"{line.partition(';')[0]}\n")
        words = [program, "-n", "1", "-h", "23", "-script", problem, Path(folder) / "answer"]
        log = subprocess.check_output(words, cwd=program.parent, text=True)
    return float(re.search(r"Total time: +([\d.]+)", log)[1])


def main() -> None:
    lines = [line for line in Path(sys.argv[1]).read_text().splitlines() if ";" in line]
    lines = lines[: int(sys.argv[2]) if sys.argv[2:] else None]
    plyground.solve("othello", f"{'X' * 62}O- X")  # Loads the kernels.
    total = peer_total = 0.0
    print("| Line | Empty cells | Value | Seconds | Zebra |\n|---|---|---|---|---|")
    for number, line in enumerate(lines, 1):
        scores = {move.lower(): int(n) for move, n in re.findall(r"(\w\w):([-+]\d+)", line)}
        began = time.perf_counter()
        solution = plyground.solve("othello", line)
        seconds = time.perf_counter() - began
        if not solution.value == scores.get(solution.best) == max(scores.values()):
            sys.exit(f"Line {number}: {solution.best} at {solution.value} is wrong.")
        peer = zebra_seconds(Path(sys.argv[3]).resolve(), line) if sys.argv[3:] else float("nan")
        total, peer_total = total + seconds, peer_total + peer
        problem = f"{number} | {line.count('-', 0, 64)} | {solution.value:+.0f}"
        print(f"| {problem} | {seconds:.2f} | {peer:.1f} |", flush=True)
    print(f"| All | | | {total:.2f} | {peer_total:.1f} |")


if __name__ == "__main__":
    main()

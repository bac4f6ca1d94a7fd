"""Solve the first problems of an .obf file on one thread, and check each against its scores.

python benchmarks/endgame_othello.py FILE.obf [COUNT [PATH_TO_EDAX]]

Edax is run in its own folder, where it finds data/eval.dat.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import plyground


def edax_seconds(program: Path, lines: list[str]) -> float:
    """By its own clock, which leaves out starting."""
    with tempfile.TemporaryDirectory() as folder:
        (problems := Path(folder) / "problems.obf").write_text("\n".join([*lines, ""]))
        command = [program, "-n", "1", "-l", "60", "-book-usage", "off", "-solve", problems]
        done = subprocess.run(
            command, cwd=program.parent, capture_output=True, text=True, check=True
        )
    minutes, seconds = re.search(r"nodes in +(\d+):([\d.]+)", done.stdout).groups()
    return 60 * int(minutes) + float(seconds)


def main() -> None:
    lines = [line for line in Path(sys.argv[1]).read_text().splitlines() if ";" in line]
    lines = lines[: int(sys.argv[2]) if sys.argv[2:] else None]
    plyground.solve("othello", f"{'X' * 62}O- X")  # Loads the kernels.
    total = 0.0
    print("| Line | Empty cells | Value | Seconds |\n|---|---|---|---|")
    for number, line in enumerate(lines, 1):
        scores = {move.lower(): int(n) for move, n in re.findall(r"(\w\w):([-+]\d+)", line)}
        began = time.perf_counter()
        solution = plyground.solve("othello", line)
        seconds = time.perf_counter() - began
        total += seconds
        if not solution.value == scores.get(solution.best) == max(scores.values()):
            sys.exit(f"Line {number}: {solution.best} at {solution.value} is wrong.")
        print(f"| {number} | {line.count('-', 0, 64)} | {solution.value:+.0f} | {seconds:.2f} |")
    print(f"| All | | | {total:.2f} |")
    if sys.argv[3:]:
        peer = edax_seconds(Path(sys.argv[3]).resolve(), lines)
        print(f"Edax: {peer:.2f} s. Plyground takes {total / peer:.1f} times as long.")


if __name__ == "__main__":
    main()

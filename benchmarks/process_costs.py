"""Time and peak memory of whole commands, and how soon Ctrl-C ends them. For Linux and macOS.

python benchmarks/process_costs.py
"""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time

BOARD = "2 2 0 0/0 4 0 0/0 0 0 0/0 0 0 8"
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def run(words: list[str], interrupt_after: float | None = None) -> tuple[float, float]:
    """Seconds from the start, or from Ctrl-C, to the end; and peak resident megabytes."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", "plyground", *words], **quiet)
    if interrupt_after:
        time.sleep(interrupt_after)
        process.send_signal(signal.SIGINT)
    began = time.perf_counter()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != (130 if interrupt_after else 0):
        sys.exit(f"plyground {' '.join(words)} exited with {process.returncode}")
    return time.perf_counter() - began, usage.ru_maxrss * MAXRSS_BYTES / 1e6


def report(name: str, runs: list[tuple[float, float]]) -> None:
    seconds, megabytes = zip(*runs, strict=True)
    print(f"| {name} | {statistics.median(seconds):.2f} | {max(megabytes):,.0f} |", flush=True)


def main() -> None:
    # A shell's background job ignores Ctrl-C, and the commands would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print("| Command | Seconds | Peak MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLYGROUND_CACHE"] = folder
        report("`--help`", [run(["--help"]) for _ in range(9)])
        report("`hint 2048 BOARD`, empty cache", [run(["hint", "2048", BOARD])])
        report("`hint 2048 BOARD`, warm", [run(["hint", "2048", BOARD]) for _ in range(5)])
        play = ["eval", "2048", "best"]
        run([*play, "--games", "1", "--max-moves", "1"])
        for jobs in ("2", "8"):
            words = [*play, "--jobs", jobs]
            report(f"`eval 2048 best --jobs {jobs}`, from Ctrl-C at 6 s", [run(words, 6)])
        run(["eval", "2048", "random", "--games", "1"])
        for games in ("10000", "500000"):
            words = ["eval", "2048", "random", "--games", games]
            report(f"`{' '.join(words)}`", [run(words)])
        train = ["train", "2048", "td", "--out", f"{folder}/run", "--overwrite"]
        report("`train 2048 td`, from Ctrl-C at 3 s, compiling", [run(train, 3)])
        report("`train 2048 td`, from Ctrl-C at 25 s", [run(train, 25)])


if __name__ == "__main__":
    main()

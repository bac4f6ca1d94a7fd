"""The example Connect Four, marked `compiled`, beside OpenSpiel's C++ and beside itself unmarked.

python benchmarks/compiled_games.py

All is on one thread, and the two sides of a ratio take turns.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pyspiel

import plyground
from plyground.core.threads import StopFlag
from plyground.search import mcts
from plyground.search.board_value import Indifferent
from plyground.search.deepening import Deepening, Limits

EXAMPLES = Path(__file__).parents[1] / "examples"
OPENINGS = [], [3, 3, 2], [3, 2, 4, 4, 1, 3], [0, 6, 3, 3, 3, 2, 4, 5, 2], [3, 3, 3, 3, 2, 4, 2, 2]
SIMULATIONS, NODES, PLAIN_NODES = 20_000, 2_000_000, 20_000


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def show(what: str, pairs: list[tuple[float, float]]) -> None:
    ours, theirs = (statistics.median(speeds) for speeds in zip(*pairs, strict=True))
    ratios = [one / other for one, other in pairs]
    spread = f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
    print(f"{what}: {ours:,.0f} a second beside {theirs:,.0f}. Ratio {spread}")


def tree_search(spec: str) -> None:
    game, twin = plyground.load_game(spec), pyspiel.load_game("connect_four")
    ours, pairs = plyground.load_agent(game, f"mcts:simulations={SIMULATIONS}"), []
    playouts = pyspiel.RandomRolloutEvaluator(1, 0)
    theirs = pyspiel.MCTSBot(twin, playouts, 2**0.5, SIMULATIONS, 1000, True, 0, False)
    for moves in OPENINGS:
        state, other = plyground.load_state(game, moves), twin.new_initial_state()
        for move in moves:
            other.apply_action(move)
        began = time.perf_counter()
        peer = theirs.mcts_search(other).explore_count / (time.perf_counter() - began)
        spent = seconds(ours.analyse, state)
        pairs.append((ours.tree.counts[mcts.SIMULATIONS] / spent, peer))  # A proof ends either.
    show("mcts, beside OpenSpiel's bot", pairs)


def alpha_beta(*specs: str) -> None:
    def speed(spec: str, nodes: int, moves: list[int]) -> float:
        state = plyground.load_state(spec, moves)
        limits, compiled = Limits(nodes=nodes), state.game.has_kernel_board
        search = Deepening(Indifferent(), limits, StopFlag(), compiled)
        search.prepare(state)
        began = time.perf_counter()
        return search.run(state, 0).nodes / (time.perf_counter() - began)

    marked, plain = specs
    pairs = [(speed(marked, NODES, each), speed(plain, PLAIN_NODES, each)) for each in OPENINGS]
    show("alphabeta, beside the unmarked class", pairs)


def first_answer(file: Path, source: str) -> None:
    command = [sys.executable, "-m", "plyground", "hint", f"{file}:ConnectFour", "--agent", "mcts"]
    times = []
    for needed in (4, 5, 3, 4):
        file.write_text(source.replace("count >= 4", f"count >= {needed}"))
        times.append(seconds(lambda: subprocess.run(command, check=True, capture_output=True)))
    print(f"From an edit to the first hint: {statistics.median(times[1:]):.1f} s")


def solving() -> None:
    began = time.perf_counter()
    chance = (plyground.solve(f"{EXAMPLES}/pig.py:Pig").value + 1) / 2
    print(f"Pig: the first player wins {chance:.4%}, in {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    example = EXAMPLES / "connect_four.py"
    tree_search(f"{example}:ConnectFour")
    with tempfile.TemporaryDirectory() as folder:
        unmarked = Path(folder, "unmarked.py")
        unmarked.write_text(example.read_text().replace("@plyground.compiled", ""))
        alpha_beta(f"{example}:ConnectFour", f"{unmarked}:ConnectFour")
        first_answer(Path(folder, "edited.py"), example.read_text())
    solving()

"""How strong the method best makes the example games, with its default settings.

python benchmarks/learning.py FOLDER [GAME...] [--positions connect_four.json]

Each training starts with an empty cache, and its minutes include compiling. The perfect player of
Connect Four is the package bitbully, and is left out if that is not installed.
"""

import argparse
import importlib.util
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import plyground

EXAMPLES = Path(__file__).parents[1] / "examples"
GAMES = {
    "connect_four": "ConnectFour",
    "breakthrough": "Breakthrough",
    "kalah": "Kalah",
    "dots_and_boxes": "DotsAndBoxes",
    "einstein": "Einstein",
    "pig": "Pig",
    "tiles": "Tiles",
    "reversi": "Reversi",
}
SEED, COMPILING_MINUTES = 7301, 0.7


def spec_of(name: str) -> str:
    return f"{EXAMPLES / name}.py:{GAMES[name]}"


def train(name: str, folder: Path, minutes: float, *flags: str) -> str:
    command = [sys.executable, "-m", "plyground", "train", spec_of(name), "best", "--json", *flags]
    command += ["--minutes", f"{minutes - COMPILING_MINUTES}", "--out", f"{folder / name}"]
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as cache:
        variables = os.environ | {"PLYGROUND_CACHE": cache}
        done = json.loads(
            subprocess.check_output(command, env=variables, stderr=subprocess.DEVNULL)
        )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    spent = (time.perf_counter() - began) / 60
    print(f"{name}: {done['games']:,} games in {spent:.1f} minutes. Peak so far {peak} MB.")
    return str(done["agent"])


def play(game: str, agent: Any, rival: Any, games: int, **options: Any) -> None:
    pair = plyground.match(game, agent, rival, games=games, seed=SEED, **options).pairs[0]
    ends = ["" if elo is None else f"{1 / (1 + 10 ** (-elo / 400)):.1%}" for elo in pair.ci95]
    results = f"{pair.wins}-{pair.draws}-{pair.losses}"
    print(f"  against {pair.b}: {results}, {pair.score:.1%} ({' to '.join(ends)})")


def keep_results(agents: list[str], file: Path) -> None:
    game, cases = plyground.load_game(spec_of("connect_four")), json.loads(file.read_text())
    for spec in agents:
        agent, kept = plyground.load_agent(game, spec), 0
        for case in cases["positions"]:
            agent.reset(SEED)
            kept += int(agent.choose(plyground.load_state(game, case["moves"]))) in case["keep"]
        share, (low, high) = plyground.Study.share(kept, len(cases["positions"]))
        print(f"  {spec} keeps {kept} results: {share:.1%} ({low:.1%} to {high:.1%})")


def face_the_solver(spec: str, games: int) -> None:
    """The solver draws lots among the replies that lose most slowly, or draw, or win soonest."""
    import bitbully

    game, solver = plyground.load_game(spec_of("connect_four")), bitbully.BitBully()
    agent, luck, lines = plyground.load_agent(game, spec), random.Random(SEED), []
    for number in range(games):
        state, board, line = game.start(), bitbully.Board(), []
        agent.reset(number)
        while not state.over:
            if state.to_move == 1:
                line.append(int(agent.choose(state)))
            else:
                scores = solver.score_all_moves(board)
                line.append(luck.choice([c for c in scores if scores[c] == max(scores.values())]))
            board.play(line[-1])
            state = state.play(line[-1])
        lines.append((state.winner, tuple(line)))
    wins, draws, losses = (sum(winner == side for winner, _ in lines) for side in (1, None, 2))
    low, high = plyground.Study.share(wins, games)[1]
    print(f"  first against the solver: {wins}-{draws}-{losses}, wins {low:.0%} to {high:.0%}")
    print(f"  distinct games: {len(set(lines))}")


class ReversiInOthello(plyground.Agent):
    """A player of the example Reversi, seated at the built-in Othello."""

    def __init__(self, model: str) -> None:
        self._game = plyground.load_game(spec_of("reversi"))
        self._agent = plyground.load_agent(self._game, f"best:model={model},time=0.1")

    def choose(self, state: Any) -> str:
        if len(state.legal_moves) == 1:
            return str(state.legal_moves[0])
        position = self._game.kind(np.array(state.rows, np.int8), state.to_move)
        row, column = map(int, self._agent.choose(self._game.state_of(position))[1:-1].split(","))
        return f"{'abcdefgh'[column]}{row + 1}"


def measure(name: str, folder: Path, positions: Path | None) -> None:
    game, agent = spec_of(name), train(name, folder, 10 if name == "connect_four" else 4)
    if name == "connect_four":
        agent += ",time=0.1"
        if positions:
            keep_results([agent, "mcts:time=0.1", "alphabeta:time=0.1"], positions)
        if importlib.util.find_spec("bitbully"):
            face_the_solver(agent, 100)
        play(game, agent, "mcts:time=0.1", 400)
    elif name == "pig":
        play(game, f"{agent},depth=3", "perfect", 10_000, openings=0)
    elif name == "tiles":
        result = plyground.evaluate(game, f"{agent},depth=3", games=300, seed=SEED).results[0]
        print("  mean {:,.0f} ({:,.0f} to {:,.0f})".format(result.mean_score, *result.ci95))
    else:
        play(game, f"{agent},time=0.01", "mcts:time=0.01", 200)
    if name == "reversi":
        train(name, folder, 6, "--resume")
        seated = f"{__file__}:ReversiInOthello:model={folder / name}"
        play("othello", seated, "alphabeta:time=0.1", 100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--positions", type=Path, help="Connect Four's, with the moves that keep.")
    options = parser.parse_args()
    for each in options.games:
        measure(each, options.folder, options.positions)

"""Perft, tree search beside OpenSpiel's, the search of best, and tic-tac-toe, on one thread.

python benchmarks/speed_two_player.py [santorini_perft.json]
"""

import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyspiel

import plyground
from plyground.core.threads import StopFlag
from plyground.search import mcts
from plyground.search.deepening import Limits, SelectiveDeepening
from plyground.search.selective import new_guide

OTHELLO = 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800
SANTORINI = "0000000000000000000000000/1/mortal:B3,D3/mortal:C4,C2"
ODDS = {"X": 737 / 1260, "O": 363 / 1260, "draw": 160 / 1260}
SIMULATIONS, TURNS = 20_000, 9


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - began


def perft(cases: list[dict[str, Any]]) -> None:
    counts = [("othello", None, OTHELLO), *(("santorini", c["fen"], c["perft"]) for c in cases)]
    for game, position, expected in counts:
        found = [plyground.perft(game, depth + 1, position) for depth in range(len(expected))]
        if found != list(expected):
            sys.exit(f"{game} {position}: {found}, not {expected}")
    print(f"{sum(len(expected) for *_, expected in counts)} perft counts are right.")
    print(f"Othello perft 11: {timed(plyground.perft, 'othello', 11)[1]:.2f} s")
    plyground.perft("santorini", 1)
    leaves, seconds = timed(plyground.perft, "santorini", 5, SANTORINI)
    print(f"Santorini perft 5: {leaves / seconds / 1e6:,.0f} million leaves a second")


def tree_search() -> None:
    """Both search the same positions in turn: UCT with proofs, and one random playout a leaf."""
    game = pyspiel.load_game("othello")
    peer = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 0), 1.4, SIMULATIONS, 1000, True, 0, False
    )
    ours = plyground.load_agent("othello", f"mcts:simulations={SIMULATIONS}")
    state, theirs = plyground.load_state("othello"), game.new_initial_state()
    ours.choose(state)  # Loads the kernels.
    luck, speeds = random.Random(0), []
    for _ in range(TURNS):
        seconds = timed(ours.analyse, state)[1]
        root, peer_seconds = timed(peer.mcts_search, theirs)
        speeds.append(
            (ours.tree.counts[mcts.SIMULATIONS] / seconds, root.explore_count / peer_seconds)
        )
        for _ in range(4):
            action = luck.choice(theirs.legal_actions())
            state = state.play(theirs.action_to_string(action))
            theirs.apply_action(action)
    own, other = map(statistics.median, zip(*speeds, strict=True))
    ratios = [first / second for first, second in speeds]
    print(
        f"mcts: {own:,.0f} simulations a second, OpenSpiel {other:,.0f}. "
        f"Ratio {statistics.median(ratios):.0f} ({min(ratios):.0f} to {max(ratios):.0f})"
    )


def network_search(name: str) -> None:
    """A tenth of a second for each position of a game that it plays against itself."""
    game = plyground.load_game(name)
    network = game.declaration.agents["best"]().network(game)
    guide = new_guide(network, game.declaration.network.pruning)
    search = SelectiveDeepening(guide, Limits(seconds=0.1), StopFlag(), True, game.most_moves)
    state = game.start()
    search.prepare(state)
    nodes, seconds, depths = 0, 0.0, []
    while not state.over:
        found, taken = timed(search.run, state)
        nodes, seconds, state = (
            nodes + found.nodes,
            seconds + taken,
            state.play(found.moves[0].move),
        )
        depths += [] if found.exact else [found.depth]
    depth = statistics.median(depths)
    print(f"best in {name}: {nodes / seconds / 1e6:.1f} million nodes a second, depth {depth:.0f}")


def tictactoe() -> None:
    plyground.match("tictactoe", "random", "random", games=2)
    games = 10**6
    match, seconds = timed(
        plyground.match, "tictactoe", "random", "random", games=games, openings=0, jobs=1, seed=4001
    )
    first, second = match.pairs[0].as_first, match.pairs[0].as_second
    counts = first.wins + second.losses, first.losses + second.wins, first.draws + second.draws
    print(f"A million random games: {seconds:.2f} s")
    for (name, odds), count in zip(ODDS.items(), counts, strict=True):
        margin = 1.96 * (odds * (1 - odds) / games) ** 0.5
        print(f"  {name}: {count / games:.4f} +- {margin:.4f}, exactly {odds:.4f}")
    for method in ("selfplay", "memory", "classifier"):
        with tempfile.TemporaryDirectory() as folder:
            training, seconds = timed(plyground.train, "tictactoe", method, out=folder, jobs=1)
        print(f"{method}: {training.games:,} games in {seconds:.1f} s, {training.measures}")


if __name__ == "__main__":
    perft(json.loads(Path(sys.argv[1]).read_text()) if sys.argv[1:] else [])
    tree_search()
    network_search("santorini")
    network_search("othello")
    tictactoe()

"""`expectimax` beside nneonneo/2048-ai at equal depth and cut-off, in moves a second.

python benchmarks/expectimax_2048.py PATH_TO_ITS_2048.so

Both search the same boards, taken from one game, in turn and on one thread. The peer has one
setting: it looks max(4, distinct tiles - 1) of its own moves ahead, with a cut-off of 0.0001.
"""

import argparse
import collections
import ctypes
import os
import sys
import time

import plyground

SAME_EFFORT = "expectimax:offset=1,most=12,cutoff=0.0001,margin=0"
PEER_MOVES = ("up", "down", "left", "right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("peer")
    parser.add_argument("--boards", type=int, default=300)
    options = parser.parse_args()
    peer = ctypes.CDLL(options.peer)
    peer.init_tables()
    peer.find_best_move.argtypes = [ctypes.c_uint64]
    # The peer prints every search, so its output goes nowhere and ours to a copy of the real one.
    report = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    game = []
    plyground.evaluate("2048", "best", games=1, max_moves=8000, watch=lambda *s: game.append(s[2]))
    ours = plyground.load_agent("2048", SAME_EFFORT)
    ours.analyse(game[0])
    turns = collections.defaultdict(list)
    for state in game[: -1 : len(game) // options.boards]:
        packed = sum(rank << 4 * cell for cell, rank in enumerate(state.ranks))
        began = time.perf_counter()
        move = ours.analyse(state)[0]
        between = time.perf_counter()
        agreed = PEER_MOVES[peer.find_best_move(packed)] == move.move
        turn = between - began, time.perf_counter() - between, agreed
        depth = int(move.reason.split()[-1])
        turns["4 to 6" if depth < 7 else "7 and 8" if depth < 9 else "9 and over"].append(turn)
        turns["All"].append(turn)
    print(
        "| Depth | Boards | Plyground | Peer | Ratio | Same move |\n" + "|---" * 6 + "|",
        file=report,
    )
    for name, group in sorted(turns.items()):
        count, (mine, theirs, same) = len(group), map(sum, zip(*group, strict=True))
        speeds = f"{count / mine:,.0f} | {count / theirs:,.0f} | {theirs / mine:.2f}"
        print(f"| {name} | {count} | {speeds} | {same / count:.0%} |", file=report, flush=True)


if __name__ == "__main__":
    main()

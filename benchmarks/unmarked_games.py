"""The searches on a class without `@plyground.compiled`, beside bare loops over the same class.

python benchmarks/unmarked_games.py

Each bare loop does the same job as plainly as it can be written, with no check. Both sides are
measured in calls of the class's `play` in a second of processor time, on one thread.
"""

import math
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

import plyground

ROUNDS = 15
DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


class Counted:
    plays: ClassVar = [0]


@dataclass(frozen=True)
class ConnectFour(Counted):
    """An array, copied at each move."""

    board: Any = field(default_factory=lambda: np.zeros((6, 7), np.int8))
    to_move: int = 1
    winner: int | None = None

    def legal_moves(self) -> list[int]:
        return [column for column in range(7) if self.board[0, column] == 0]

    def play(self, column: int) -> "ConnectFour":
        self.plays[0] += 1
        board, row = self.board.copy(), 5
        while board[row, column]:
            row -= 1
        board[row, column] = self.to_move
        won = any(run(board, row, column, down, right) >= 4 for down, right in DIRECTIONS)
        return ConnectFour(board, 3 - self.to_move, self.to_move if won else None)


def run(board: Any, row: int, column: int, down: int, right: int) -> int:
    length = 1
    for sign in (1, -1):
        r, c = row + sign * down, column + sign * right
        while 0 <= r < 6 and 0 <= c < 7 and board[r, c] == board[row, column]:
            length, r, c = length + 1, r + sign * down, c + sign * right
    return length


@dataclass(frozen=True)
class BitFour(Counted):
    """The same game in two numbers, whose moves cost so little that all else shows."""

    own: int = 0
    taken: int = 0
    to_move: int = 1
    winner: int | None = None

    def legal_moves(self) -> list[int]:
        return [column for column in range(7) if not self.taken >> (7 * column + 5) & 1]

    def play(self, column: int) -> "BitFour":
        self.plays[0] += 1
        taken = self.taken | self.taken + (1 << 7 * column)
        mine, winner = self.own | taken ^ self.taken, None
        for shift in (1, 6, 7, 8):
            pairs = mine & mine >> shift
            if pairs & pairs >> 2 * shift:
                winner = self.to_move
        return BitFour(mine ^ taken, taken, 3 - self.to_move, winner)


def bare_playouts(first: Any, count: int) -> None:
    luck = random.Random(0)
    for _ in range(count):
        position = first
        while position.winner is None and (moves := position.legal_moves()):
            position = position.play(luck.choice(moves))


def bare_perft(position: Any, depth: int) -> int:
    moves = position.legal_moves() if position.winner is None else []
    if depth == 1 or not moves:
        return len(moves) or 1
    return sum(bare_perft(position.play(move), depth - 1) for move in moves)


def bare_alphabeta(position: Any, depth: int, alpha: float, beta: float) -> float:
    if position.winner is not None:
        return -1
    if depth == 0 or not (moves := position.legal_moves()):
        return 0
    for move in moves:
        alpha = max(alpha, -bare_alphabeta(position.play(move), depth - 1, -beta, -alpha))
        if alpha >= beta:
            break
    return alpha


def speed(work: Callable[[], object]) -> float:
    plays, began = Counted.plays[0], time.process_time()
    work()
    return (Counted.plays[0] - plays) / (time.process_time() - began)


def compare(kind: type) -> None:
    game, first = plyground.load_game(kind), kind()
    state = game.start()
    tree = plyground.load_agent(game, "mcts:simulations=1000")
    deep = plyground.load_agent(game, "alphabeta:depth=8")
    jobs: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "mcts": (lambda: tree.choose(state), lambda: bare_playouts(first, 1000)),
        "perft": (lambda: plyground.perft(game, 6), lambda: bare_perft(first, 6)),
        "alphabeta": (
            lambda: deep.choose(state),
            lambda: bare_alphabeta(first, 9, -math.inf, math.inf),
        ),
    }
    for name, (search, bare) in jobs.items():
        pairs = []
        for seed in range(ROUNDS):
            deep.reset(seed)  # It forgets its table.
            pairs.append((speed(search), speed(bare)))
        ours, theirs = (statistics.median(speeds) for speeds in zip(*pairs, strict=True))
        share = statistics.median(one / other for one, other in pairs)
        print(f"{kind.__name__:12} {name:10} {ours:9,.0f} beside {theirs:9,.0f}: {share:.2f}")


if __name__ == "__main__":
    compare(ConnectFour)
    compare(BitFour)

"""Slow, obvious twins for the games of two, and small games written as a user would."""

import functools
import random
from dataclasses import dataclass
from pathlib import Path

import plyground

EXAMPLES = Path(__file__).parents[1] / "examples"
NIM = f"{EXAMPLES}/nim.py:Nim"
SMALL_NIM = f"{NIM}:heaps='(1,2,4)'"


@dataclass(frozen=True)
class Again:
    """Take one to three sticks, and the last wins. Whoever takes two moves again."""

    sticks: int = 9
    to_move: int = 1
    winner: int | None = None

    def legal_moves(self):
        return [taken for taken in (1, 2, 3) if taken <= self.sticks]

    def play(self, taken):
        left = self.sticks - taken
        mover = self.to_move if taken == 2 else 3 - self.to_move
        return Again(left, mover, None if left else self.to_move)


@dataclass(frozen=True)
class Endless:
    """Wait for ever, or give up."""

    to_move: int = 1
    winner: int | None = None
    moves: tuple = ("wait", "quit")

    @property
    def legal_moves(self):
        return self.moves

    def play(self, move):
        return Endless(3 - self.to_move, 3 - self.to_move if move == "quit" else None, self.moves)


def random_game(game, seed):
    """Every state of one game."""
    luck, states = random.Random(seed), [plyground.load_state(game)]
    while not states[-1].over:
        states.append(states[-1].play(luck.choice(states[-1].legal_moves)))
    return states


@functools.cache
def outcome(state):
    """The winner with best play, and the plies until then."""
    if state.over:
        return state.winner, 0
    ends = [outcome(state.play(move)) for move in state.legal_moves]
    wins = [plies for winner, plies in ends if winner == state.to_move]
    if wins:
        return state.to_move, min(wins) + 1
    if any(winner is None for winner, _ in ends):
        return None, 0
    return 3 - state.to_move, max(plies for _, plies in ends) + 1


def minimax(state, depth, worth, player, ply=0):
    """The score for `player`, in the units of alphabeta."""
    if state.over:
        return 0 if state.winner is None else (1e9 - ply) * (1 if state.winner == player else -1)
    if depth == 0:
        return worth(state) * (1 if state.to_move == player else -1)
    scores = [minimax(state.play(m), depth - 1, worth, player, ply + 1) for m in state.legal_moves]
    return max(scores) if state.to_move == player else min(scores)


def cells(grid):
    return {(r, c): value for r, row in enumerate(grid) for c, value in enumerate(row)}


def distance(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def santorini_moves(state):
    heights, workers = cells(state.heights), cells(state.rows)
    free = [cell for cell in heights if not workers[cell] and heights[cell] < 4]

    def name(cell):
        return f"{'ABCDE'[cell[1]]}{5 - cell[0]}"

    own = [cell for cell in workers if workers[cell] == state.to_move]
    if not own:
        return {f"P{name(a)} P{name(b)}" for a in free for b in free if a < b}
    moves = set()
    for origin in own:
        for to in free:
            if distance(origin, to) == 1 and heights[to] <= heights[origin] + 1:
                step = f"{name(origin)}>{name(to)}"
                if heights[to] == 3 > heights[origin]:
                    moves.add(f"{step}#")
                else:
                    moves |= {f"{step}^{name(b)}" for b in [*free, origin] if distance(to, b) == 1}
    return moves


def santorini_worth(state):
    if any(move.endswith("#") for move in state.legal_moves):
        return 1e6
    heights, workers = cells(state.heights), cells(state.rows)

    def side(player):
        own, other = ([c for c in workers if workers[c] == p] for p in (player, 3 - player))
        return sum(
            100 * heights[cell]
            - 15 * distance(cell, (2, 2))
            + 10 * min(distance(cell, o) for o in other)
            for cell in own
        )

    return side(state.to_move) - side(3 - state.to_move)


def othello_worth(state):
    board = cells(state.rows)
    corners = [(r, c) for r in (0, 7) for c in (0, 7)]
    empty = [cell for cell in board if not board[cell]]

    def cell_worth(cell):
        edge = bool({0, 7} & set(cell))
        if cell in corners:
            return 80
        if any(distance(cell, corner) == 1 and not board[corner] for corner in corners):
            return -15 if edge else -35
        return 3 * edge

    def side(player):
        own = [cell for cell in board if board[cell] == player]
        turn = plyground.load_state("othello", f"{str(state)[:64]} {' XO'[player]}")
        frontier = sum(any(distance(cell, disc) == 1 for disc in own) for cell in empty)
        held = sum(map(cell_worth, own)) + max(0, 12 - len(empty)) * len(own)
        return held + 8 * len(set(turn.legal_moves) - {"pass"}) - 3 * frontier

    return side(state.to_move) - side(3 - state.to_move)

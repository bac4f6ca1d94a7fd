"""Seeded random games, which show what a user's rules do and what their positions look like."""

import bisect
import hashlib
import itertools
from collections.abc import Iterator

from plyground.core.seeding import Stream
from plyground.rules.user.board import UserBoard

# Saved models and runs hold a digest, so these numbers and all that it reads are a format.
_DIGEST_STEPS, _DIGEST_GAMES, _STEPS_A_GAME = 4000, 200, 2000


def random_boards(first: UserBoard, steps: int, games: int) -> Iterator[UserBoard]:
    """The positions of the same games every time, in whatever order the class lists its moves."""
    return itertools.islice(_boards(first, games), steps)


def digest_of_rules(first: UserBoard) -> str:
    """It changes with what the rules do in these games, and not with how they are written."""
    digest = hashlib.blake2b(digest_size=8)
    for board in random_boards(first, _DIGEST_STEPS, _DIGEST_GAMES):
        mover = board.mover() if board.move_count() else 0
        steps = [f"{name} {weight:.6f}" for name, weight, _ in _weighted_steps(board)]
        facts = [board.text(), mover, board.result(), f"{board.points():.9g}", *steps]
        digest.update(f"{';'.join(map(str, facts))}\n".encode(errors="surrogatepass"))
    return digest.hexdigest()


def _boards(first: UserBoard, games: int) -> Iterator[UserBoard]:
    stream = Stream(0)
    for _ in range(games):
        board = first
        for _ in range(_STEPS_A_GAME):
            yield board
            if board.is_over():
                break
            steps = _weighted_steps(board)
            totals = list(itertools.accumulate(weight for _, weight, _ in steps))
            point = stream.draw() * 2.0**-64 * totals[-1]
            board = board.after(steps[bisect.bisect(totals, point, hi=len(steps) - 1)][2])


def _weighted_steps(board: UserBoard) -> list[tuple[str, float, int]]:
    """Each step's text, its probability or else 1, and its place."""
    names = board.step_names()
    weights = board.chances() if board.awaits_chance() else [1.0] * len(names)
    return sorted(zip(names, weights, range(len(names)), strict=True))

"""Solving a small game by listing every position and working back from the ends.

Positions may repeat: one from which neither side can force a win is a draw.
"""

from typing import Any, NamedTuple

from plyground.core.errors import GameError, Interrupted, SpecError, excerpt
from plyground.core.threads import StopFlag

MAX_POSITIONS = 200_000
MAX_MOVES = 3_000_000


class Verdict(NamedTuple):
    """Who wins with best play, if anyone, and in how many plies against the longest defence."""

    winner: int | None = None
    plies: int = 0


class TooLargeError(SpecError):
    pass


def solve_from(root: Any, stop: StopFlag, most: int = MAX_POSITIONS) -> dict[str, Verdict]:
    """A verdict for each position that can follow `root`. Raises `TooLargeError` past `most`."""
    states, places, moves = [root], {str(root): 0}, 0
    parents: list[list[int]] = [[]]
    for place, state in enumerate(states):
        if stop:
            raise Interrupted(None)
        moves += len(state.legal_moves)
        if len(states) > most or moves > MAX_MOVES * most // MAX_POSITIONS:
            raise TooLargeError(
                f"This game is too large to solve: the limit is {most:,} positions, with "
                f"{MAX_MOVES * most // MAX_POSITIONS:,} moves between them. "
                "Try a later position, or ask mcts or alphabeta for a hint."
            )
        for move in state.legal_moves:
            child = state.play(move)
            if (found := places.setdefault(str(child), len(states))) == len(states):
                states.append(child)
                parents.append([])
            elif (set(child.legal_moves), child.winner) != (
                set(states[found].legal_moves),
                states[found].winner,
            ):
                raise GameError(
                    f"{excerpt(child, 200)} came twice with different moves or winners. "
                    "Keep all that matters in the position's own fields."
                )
            parents[found].append(place)

    hopes = [len(state.legal_moves) for state in states]  # The moves not yet known to lose.
    verdicts = [Verdict(state.winner) for state in states]
    decided = [place for place, verdict in enumerate(verdicts) if verdict.winner]
    for place in decided:  # In order of plies, so the first win is the fastest.
        winner, plies = verdicts[place]
        for parent in parents[place]:
            if not verdicts[parent].winner:
                hopes[parent] -= 1
                if states[parent].to_move == winner or not hopes[parent]:
                    verdicts[parent] = Verdict(winner, plies + 1)
                    decided.append(parent)
    return dict(zip(places, verdicts, strict=True))

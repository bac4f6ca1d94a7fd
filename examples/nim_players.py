"""An agent and a value function for nim.py."""

from functools import reduce
from operator import xor


def worth(state):
    """For the side to move. Bouton showed that it loses if the heaps' exclusive or is zero."""
    return 1 if reduce(xor, state.heaps) else -1


def greedy(state):
    """Take as many sticks as possible."""
    return min(state.legal_moves, key=lambda move: sum(state.play(move).heaps))

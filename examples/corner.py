"""Two agents in plain Python.

plyground eval 2048 examples/corner.py:play examples/corner.py:Roomy greedy
"""

from plyground import Agent, MoveValue


def play(state):
    """Keep the tiles in the bottom left corner for as long as that is legal."""
    return next(move for move in ("down", "left", "right", "up") if move in state.legal_moves)


class Roomy(Agent):
    """Leave as many cells empty as possible. `analyse` gives `hint` a value for each move."""

    def choose(self, state):
        return self.analyse(state)[0].move

    def analyse(self, state):
        values = [
            MoveValue(move, sum(row.count(0) for row in state.play(move).rows), "empty cells")
            for move in state.legal_moves
        ]
        return sorted(values, key=lambda value: -value.value)

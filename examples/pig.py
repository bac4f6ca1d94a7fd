from dataclasses import dataclass, replace

import plyground


@plyground.compiled
@dataclass(frozen=True)
class Pig:
    """Roll a die as often as you dare, and hold to bank what you rolled. A 1 loses what is not
    banked and ends your turn. Whoever reaches the goal wins."""

    goal: int = 100
    banked: tuple = (0, 0)
    at_stake: int = 0
    to_move: int = 1
    awaits_chance: bool = False

    def legal_moves(self):
        return ["roll", "hold"] if self.at_stake else ["roll"]

    def play(self, move):
        if move == "roll":
            return replace(self, awaits_chance=True)
        return self.end_turn(self.at_stake)

    def outcomes(self):
        return [(face, 1 / 6) for face in range(1, 7)]

    def resolve(self, face):
        if face == 1:
            return self.end_turn(0)
        return replace(self, at_stake=self.at_stake + face, awaits_chance=False)

    def end_turn(self, points):
        one, two = self.banked
        banked = (one + points, two) if self.to_move == 1 else (one, two + points)
        return Pig(self.goal, banked, 0, 3 - self.to_move)

    def winner(self):
        reached = self.banked[self.to_move - 1] + self.at_stake >= self.goal
        return self.to_move if reached else None

    def __str__(self):
        return f"Banked: {self.banked[0]} and {self.banked[1]}. At stake: {self.at_stake}."

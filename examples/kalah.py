from dataclasses import dataclass

import plyground

STORE = {1: 6, 2: 13}
HOUSES = {1: range(6), 2: range(7, 13)}


@plyground.compiled
@dataclass(frozen=True)
class Kalah:
    """Sow the seeds of one of your houses, one to a pit, past your rival's store. End in your store
    to move again. End in an empty house of yours to capture what faces it. When one side is empty,
    whoever has more seeds wins."""

    pits: tuple = (4, 4, 4, 4, 4, 4, 0) * 2
    to_move: int = 1

    def legal_moves(self):
        if self.is_finished():
            return []
        return [house for house in HOUSES[self.to_move] if self.pits[house]]

    def play(self, house):
        pits, mover, rival = list(self.pits), self.to_move, 3 - self.to_move
        seeds, pits[house], pit = pits[house], 0, house
        while seeds:
            pit = (pit + 1) % 14
            if pit != STORE[rival]:
                pits[pit] += 1
                seeds -= 1
        if pit in HOUSES[mover] and pits[pit] == 1 and pits[12 - pit]:
            pits[STORE[mover]] += 1 + pits[12 - pit]
            pits[pit] = pits[12 - pit] = 0
        return Kalah(tuple(pits), mover if pit == STORE[mover] else rival)

    def is_finished(self):
        return not any(self.pits[:6]) or not any(self.pits[7:13])

    @property
    def winner(self):
        if not self.is_finished() or sum(self.pits[:7]) == sum(self.pits[7:]):
            return None
        return 1 if sum(self.pits[:7]) > sum(self.pits[7:]) else 2

    def __str__(self):
        far = " ".join(f"{seeds:2}" for seeds in self.pits[12:6:-1])
        near = " ".join(f"{seeds:2}" for seeds in self.pits[:6])
        return f"   {far}\n{self.pits[13]:2}{self.pits[6]:21}\n   {near}"

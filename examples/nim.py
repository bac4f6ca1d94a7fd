from dataclasses import dataclass


@dataclass(frozen=True)
class Nim:
    """Take any number of sticks from one heap. Whoever takes the last stick wins."""

    heaps: tuple = (3, 4, 5)
    to_move: int = 1

    @property
    def legal_moves(self):  # "b2" takes two sticks from the second heap.
        return [f"{chr(97 + h)}{n + 1}" for h, size in enumerate(self.heaps) for n in range(size)]

    def play(self, move):
        heap, taken = ord(move[0]) - 97, int(move[1:])
        heaps = tuple(size - taken * (h == heap) for h, size in enumerate(self.heaps))
        return Nim(heaps, 3 - self.to_move)

    @property
    def winner(self):
        return None if any(self.heaps) else 3 - self.to_move

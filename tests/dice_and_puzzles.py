"""Games with chance and games for one, written as a user would."""

import itertools
from dataclasses import dataclass, replace

from two_player import EXAMPLES

PIG = f"{EXAMPLES}/pig.py:Pig:goal=20"
PEGS = f"{EXAMPLES}/pegs.py:Pegs"


@dataclass(frozen=True)
class ShutTheBox:
    """Roll two dice, one after the other, and shut tiles that add up to them."""

    players = 1
    tiles: tuple = (1, 2, 3, 4, 5, 6, 7, 8, 9)
    dice: tuple = ()
    score: int = 0

    def awaits_chance(self):
        return bool(self.tiles) and len(self.dice) < 2

    def outcomes(self):
        return [(face, 1 / 6) for face in range(1, 7)]

    def resolve(self, face):
        return replace(self, dice=(*self.dice, face))

    def legal_moves(self):
        sets = (each for size in range(1, 5) for each in itertools.combinations(self.tiles, size))
        return [each for each in sets if sum(each) == sum(self.dice)]

    def play(self, shut):
        tiles = tuple(tile for tile in self.tiles if tile not in shut)
        return ShutTheBox(tiles, (), self.score + sum(shut))


BOX = f"{__file__}:ShutTheBox"

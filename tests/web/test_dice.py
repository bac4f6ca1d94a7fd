import itertools
from dataclasses import dataclass, replace

import pytest

import plyground
from plyground.web.dice import rolls_dice

FACES = range(1, 7)


def game_with(possible):
    @dataclass(frozen=True)
    class Draws:
        players = 1
        score: int = 0
        awaits_chance: bool = False

        def legal_moves(self):
            return ["draw"] * (self.score < 3)

        def play(self, move):
            return replace(self, awaits_chance=True)

        def outcomes(self):
            return [(outcome, 1 / len(possible)) for outcome in possible]

        def resolve(self, outcome):
            return Draws(self.score + 1)

    return plyground.load_game(Draws)


@pytest.mark.parametrize(
    ("possible", "dice"),
    [
        (FACES, True),
        (range(1, 5), True),
        (list(itertools.combinations_with_replacement(FACES, 2)), True),
        (range(1, 11), False),
        (range(2, 13), False),
        ((1, 2), False),
        (list(itertools.product((1, 2, 3), (2, 4))), False),
        (("heads", "tails"), False),
    ],
)
def test_only_faces_are_dice(possible, dice):
    rolls_dice.cache_clear()  # All these games have one first position, and so are equal.
    assert rolls_dice(game_with(possible)) is dice

"""Small games and agents whose best weights are known."""

from dataclasses import dataclass, replace

import plyground


@dataclass(frozen=True)
class Offers:
    """Five offers of 0 to 9 points come one by one. Take one, or wait for the next."""

    players = 1
    left: int = 5
    offer: int = 0
    score: int = 0
    awaits_chance: bool = True

    def legal_moves(self):
        return ["take", "wait"] if self.left else []

    def play(self, move):
        if move == "take":
            return Offers(0, 0, self.offer, False)
        return Offers(self.left - 1, 0, 0, self.left > 1)

    def outcomes(self):
        return [(offer, 0.1) for offer in range(10)]

    def resolve(self, offer):
        return replace(self, offer=offer, awaits_chance=False)


def picky(state, least=1):
    """Best with `least` above 6 and up to 7, where it scores 7.4. From 1 it scores 5."""
    return "take" if state.offer >= least or state.left == 1 else "wait"


def fussy(state, least=1.0, name="x, y", careful=True, depth=2):
    if least < 0:
        raise ValueError("negative")
    return picky(state, least)


def counting(state, least=1):
    return picky(state, len(range(least)))


def broken(state, least=1.0):
    raise KeyError("always")


def plain(state):
    return "take"


class Picky(plyground.Agent):
    def __init__(self, least=1.0):
        self.least = least

    def choose(self, state):
        return picky(state, self.least)


def discs(state, corners=-1.0, mobility=1.0):
    """An Othello value that starts by giving corners away."""
    if state.over:
        return 0
    cells, own = str(state)[:64], "XO"[state.to_move - 1]
    held = sum((cells[at] == own) - (cells[at] not in (own, "-")) for at in (0, 7, 56, 63))
    return 10 * corners * held + mobility * len(state.legal_moves)


def grabbing(state, corners=-1.0, mobility=1.0):
    return min(state.legal_moves, key=lambda move: discs(state.play(move), corners, mobility))

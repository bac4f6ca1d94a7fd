"""Users' games with chance and for one, as states."""

import collections
import pickle
from dataclasses import dataclass, replace
from fractions import Fraction

import pytest
from dice_and_puzzles import BOX, PEGS, PIG, ShutTheBox

import plyground
from plyground import GameError, IllegalMoveError, check_game
from plyground.core.seeding import Stream


@pytest.mark.parametrize("game", [PIG, PEGS, BOX], ids=lambda game: game[-8:])
def test_the_examples_are_sound(game):
    assert check_game(game, games=5) == []


def test_while_chance_is_due_nobody_moves_and_the_game_goes_on():
    state = plyground.load_state(PIG, "roll")
    assert (state.legal_moves, state.to_move, state.over) == ((), None, False)
    assert state.outcomes() == [(str(face), 1 / 6) for face in range(1, 7)]
    assert state.resolve(4) == state.resolve("4") == plyground.load_state(PIG, "roll, 4")
    assert pickle.loads(pickle.dumps(state)) == state.game.parse(str(state)) == state
    with pytest.raises(IllegalMoveError, match="chance must act first"):
        state.play("hold")
    with pytest.raises(IllegalMoveError, match="cannot happen"):
        state.resolve(7)
    with pytest.raises(IllegalMoveError, match="No chance is due"):
        state.resolve(4).resolve(4)
    with pytest.raises(plyground.PositionError, match="until chance gives: 1, 2"):
        plyground.hint(PIG, "roll", "random")


def test_chance_may_come_first_and_twice_in_a_row():
    assert plyground.load_game(BOX).start().resolve(3).awaits_chance
    assert plyground.load_state(BOX, "1 2").legal_moves == ("(3,)", "(1, 2)")
    assert plyground.load_state(BOX, "1 2 (1,2)").score == 3
    dealt = [plyground.load_state(BOX, seed=seed).dice for seed in (*range(8), 0)]
    assert (len(set(dealt)) > 3, dealt[0]) == (True, dealt[-1])


def test_a_game_for_one_is_over_without_a_move_or_chance():
    state = plyground.load_state(BOX, ShutTheBox((9,), (1, 1), 36))
    assert (state.over, state.winner, state.score, state.top_tile) == (True, None, 36, None)
    assert not isinstance(state, plyground.TwoPlayerState)
    assert isinstance(plyground.load_state(PIG), plyground.TwoPlayerState)


@dataclass(frozen=True)
class Toss:
    """One toss of `coin`, and then one move."""

    players = 1
    coin: tuple = (("heads", 0.5), ("tails", 0.5))
    side: str = ""
    score: int = 0

    @property
    def awaits_chance(self):
        return not self.side

    def outcomes(self):
        return self.coin

    def resolve(self, side):
        return replace(self, side=side)

    def legal_moves(self):
        return [] if self.score else ["take"]

    def play(self, move):
        return replace(self, score=1)


def test_outcomes_come_as_often_as_their_probabilities_say():
    coin = ("a", Fraction(1, 8)), ("never", 0), ("b", 0.75), ("a", 0.125)
    state, stream = plyground.load_game(Toss(coin)).start(), Stream(1)
    drawn = collections.Counter(state.outcome(stream.draw()) for _ in range(4000))
    assert (set(drawn), drawn["b"]) == ({"a", "b"}, pytest.approx(3000, abs=100))
    assert (state.outcome(0), state.outcome(2**64 - 1)) == ("a", "a")


@pytest.mark.parametrize(
    ("coin", "cause"),
    [
        ((("heads", 0.5), ("tails", 0.4)), "add up to 0.9, not 1"),
        ((("heads", 1.5), ("tails", -0.5)), "below 0"),
        ((("heads", float("nan")),), "add up to nan"),
        ((), "add up to 0"),
        ((1, 2, 3), "pairs of an outcome and its probability"),
        ((("", 1.0),), "empty"),
    ],
)
def test_faulty_outcomes_are_named(coin, cause):
    with pytest.raises(GameError, match=cause):
        plyground.load_game(Toss(coin))


def test_chance_that_never_ends_is_named():
    @dataclass(frozen=True)
    class Stuck(Toss):
        def resolve(self, side):
            return self

    assert "resolve() must make it false" in check_game(Stuck)[0]


def test_a_game_fills_in_its_declaration():
    declaration = plyground.load_game(BOX).declaration
    assert (declaration.title, declaration.rules) == ("ShutTheBox", ShutTheBox.__doc__)

import copy
import dataclasses
import random
from typing import NamedTuple

import numpy as np
import pytest
from two_player import NIM, Again, Endless

import plyground
from plyground import GameError, PositionError, SpecError, check_game, load_state


def again(**members):
    def play(self, taken):
        return type(self)(**vars(Again.play(self, taken)))

    return dataclasses.dataclass(frozen=True)(type("Broken", (Again,), {"play": play} | members))


class Mutating:
    def __init__(self):
        self.left, self.to_move, self.winner = [1, 2], 1, None

    def legal_moves(self):
        return list(self.left)

    def play(self, move):
        self.left.remove(move)
        return self


class Bag(NamedTuple):
    """Its drawing leaves the mover out, and its set has no fixed order."""

    words: frozenset = frozenset({"one", "two", "three"})
    to_move: int = 1
    winner: None = None

    def legal_moves(self):
        return self.words

    def play(self, move):
        return Bag(self.words - {move}, 3 - self.to_move)

    def __str__(self):
        return f"{len(self.words)} words"


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (Mutating, "changed the position"),
        (type("Empty", (), {"play": 1, "to_move": 1, "winner": None}), "has no `legal_moves`"),
        (again(play=lambda self, move: None), "returned None, not a new position"),
        (again(play=lambda self, move: 1 / 0), "raised ZeroDivisionError"),
        (again(play=lambda self, move: type(self)(random.getrandbits(60))), "no randomness"),
        (again(play=lambda self, move: type(self)(3, 0)), "to_move is 0, not 1 or 2"),
        (again(play=lambda self, move: type(self)(3, 1, "X")), "winner is 'X'"),
        (again(play=lambda self, move: type(self)(3, 1, True)), "winner is True"),
        (again(play=lambda self, move: type(self)(object())), "no text that lasts"),
        (again(legal_moves=lambda self: [1, 1]), "repeats a move"),
        (again(legal_moves=lambda self: ["a;b"]), "semicolon"),
        (again(legal_moves=lambda self: None), "raised TypeError"),
        (again(legal_moves=lambda self: range(10**12)), "limit of 4096"),
        (again(legal_moves=lambda self: []), "over in its first position"),
        (again(legal_moves=lambda self: random.sample([1, 3], 2)[: self.sticks]), "two different"),
        (Endless(moves=("wait",)), "not over after 1,000 moves"),
    ],
)
def test_check_game_says_what_is_wrong(game, cause):
    assert any(cause in fault for fault in check_game(game, games=20))


def test_a_position_is_its_fields_in_a_fixed_order():
    state = load_state(Bag, "TWO")
    assert str(state) == "Bag(words=frozenset(['one', 'three']), to_move=2, winner=None)"
    assert (state.legal_moves, state.diagram()) == (("one", "three"), "2 words")
    assert load_state(Bag, str(state)) == state == load_state(Bag, state.original)
    assert check_game(Bag) == []


def test_a_state_has_the_users_fields_and_takes_the_users_moves():
    assert load_state(Again).play(2).play("3").sticks == 4
    assert load_state(NIM, "a1, B2").heaps == (2, 2, 5)
    assert load_state(f"{NIM}:heaps='(7,8)'").heaps == (7, 8)


class Base:
    __slots__ = ("to_move",)


class Grid(Base):
    """An array, an inherited slot, and a constructor that takes no fields."""

    winner = None

    def __init__(self):
        self.position, self.to_move = np.zeros((2, 2), np.int8), 1

    def legal_moves(self):
        return zip(*np.where(self.position == 0), strict=True)

    def play(self, cell):
        after = copy.deepcopy(self)
        after.position[cell], after.to_move = self.to_move, 3 - self.to_move
        return after


def test_any_kind_of_field_is_kept_and_read_back_as_its_own_type():
    state = load_state(Grid).play((0, 1))
    assert str(state) == "Grid(to_move=2, position=[[0, 1], [0, 0]])"
    read = load_state(Grid, str(state))
    assert (read.legal_moves, read.position.dtype) == (("(0, 0)", "(1, 0)", "(1, 1)"), np.int8)
    assert load_state(NIM, "Nim(heaps=[1, 2])") == load_state(NIM, "Nim(heaps=(1, 2))")
    extra = again(__post_init__=lambda self: object.__setattr__(self, "half", self.sticks // 2))
    assert load_state(extra, str(load_state(extra, "3"))).half == 3


def test_a_class_may_read_its_own_notation():
    game = again(parse=classmethod(lambda cls, text: cls(int(text))))
    assert load_state(game, "4").sticks == 4
    drawn = again(parse=classmethod(lambda cls, text: cls(text.count("#"))))
    assert load_state(drawn, "##\n.#").sticks == 3
    with pytest.raises(PositionError, match="ValueError"):
        load_state(game, "four")


@pytest.mark.parametrize(
    "text", ["Nim(heaps=print('ran'))", "Nim(colour=1)", "Nim(heaps=3)", "Nim(to_move=3)", "z9"]
)
def test_a_position_is_checked_and_runs_no_code(text, capsys):
    with pytest.raises(PositionError):
        load_state(NIM, text)
    assert not capsys.readouterr().out


def test_a_fault_of_the_game_is_not_blamed_on_an_agent():
    game = again(
        play=lambda self, move: type(self)(self.sticks - move) if self.sticks > 5 else None
    )
    with pytest.raises(GameError, match="returned None"):
        plyground.match(game, "mcts", "random", games=2, jobs=1, openings=0)
    with pytest.raises(GameError, match="returned None"):
        plyground.hint(game, None, "alphabeta")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (NIM.removesuffix(":Nim"), "Name the class"),
        (f"{NIM}m", "Did you mean 'Nim'"),
        (f"{NIM}:piles=3", "Cannot create the first position"),
        (3.5, "is not a game"),
    ],
)
def test_a_wrong_spec(spec, cause):
    with pytest.raises(SpecError, match=cause):
        plyground.load_game(spec)

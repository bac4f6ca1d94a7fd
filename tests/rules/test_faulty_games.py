"""A faulty game gets an error and no answer, whether the fault shows at once or late."""

import random
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from two_player import Again

import plyground
from plyground import GameError, check_game
from plyground.rules.user.game import UserGame

LATE = 30  # No random game comes this far, since "stop" ends it.


@dataclass(frozen=True)
class Ladder:
    """Climb or stop. Each subclass has a fault on the rung `slip` and above."""

    slip: int = 3
    rung: int = 0
    to_move: int = 1
    winner: int | None = None

    def legal_moves(self):
        return ["climb", "stop"]

    def play(self, move):
        if move == "stop" or self.rung == LATE + 200:
            return replace(self, winner=3 - self.to_move)
        after = replace(self, rung=self.rung + 1, to_move=3 - self.to_move)
        return self.slipped(after) if self.rung >= self.slip else after


@dataclass(frozen=True)
class SharesAList(Ladder):
    marks: tuple = field(default_factory=lambda: ([], []))

    def slipped(self, after):
        after.marks[1].append(self.rung)
        return after


@dataclass(frozen=True)
class SharesAnArray(Ladder):
    marks: np.ndarray = field(default_factory=lambda: np.zeros((2, 2)))

    def slipped(self, after):
        after.marks[0, 1] += 1
        return after


class Hand:
    def __init__(self):
        self.cards = 0


@dataclass(frozen=True)
class SharesAnObject(Ladder):
    hand: Hand = field(default_factory=Hand)

    def slipped(self, after):
        after.hand.cards += 1
        return after


@dataclass(frozen=True)
class RollsADie(Ladder):
    face: int = 0

    def slipped(self, after):
        return replace(after, face=random.getrandbits(60))


FAULTS = [
    (SharesAList, "changed the position"),
    (SharesAnArray, "changed the position"),
    (SharesAnObject, "changed the position"),
    (RollsADie, r"outcomes\(\) and resolve\(outcome\)"),
]


@pytest.mark.parametrize(("game", "cause"), FAULTS)
def test_a_fault_that_random_games_show_stops_any_work(game, cause):
    for work in (plyground.load_game, plyground.solve, lambda game: plyground.perft(game, 1)):
        with pytest.raises(GameError, match=cause):
            work(game)


def climb(state):
    return "climb"


@pytest.mark.parametrize(("game", "cause"), FAULTS)
@pytest.mark.parametrize(
    "work",
    [
        lambda game: plyground.perft(game, 100),
        plyground.solve,
        lambda game: plyground.hint(game, None, "alphabeta:depth=100"),
        lambda game: plyground.hint(game, None, "mcts:simulations=5000"),
        lambda game: plyground.load_state(game, ["climb"] * (LATE + 1)),
    ],
    ids=["perft", "solve", "alphabeta", "mcts", "moves"],
)
def test_a_fault_that_only_the_work_meets_stops_it_then(game, cause, work):
    checked = plyground.load_game(game(slip=LATE))
    with pytest.raises(GameError, match=cause):
        work(checked)


def test_a_match_logs_no_move_that_would_not_replay():
    game, climber = plyground.load_game(f"{__file__}:RollsADie:slip={LATE}"), f"{__file__}:climb"
    with pytest.raises(GameError, match="two different positions"):
        plyground.match(game, climber, climber, games=2, jobs=1, openings=0)


def test_a_move_may_be_tried_on_the_position_and_taken_back():
    @dataclass(frozen=True)
    class Tidy(Ladder):
        pieces: dict = field(default_factory=lambda: {"a": 1, "b": 2})

        def slipped(self, after):
            key = next(iter(self.pieces))
            self.pieces[key] = self.pieces.pop(key)
            return after

    assert check_game(Tidy(slip=0), games=10) == []


def test_asking_for_the_moves_may_not_change_the_position():
    @dataclass(frozen=True)
    class Counts(Ladder):
        asked: list = field(default_factory=list)

        def legal_moves(self):
            self.asked.append(0)
            return ["stop"]

    with pytest.raises(GameError, match="No method may change a position"):
        plyground.load_game(Counts)


def test_state_outside_the_fields_is_noticed():
    depths = {}

    class Remembers:
        winner = None

        def __init__(self, to_move=1, depth=0):
            self.to_move, depths[self] = to_move, depth

        def legal_moves(self):
            return range(3 - depths[self])

        def play(self, move):
            return Remembers(3 - self.to_move, depths[self] + 1)

    with pytest.raises(GameError, match="came twice"):
        plyground.load_game(Remembers)
    with pytest.raises(GameError, match="came twice"):
        plyground.solve(UserGame(Remembers()))


def test_a_first_position_may_not_be_shuffled():
    @dataclass(frozen=True)
    class Dealt(Again):
        seal: float = field(default_factory=random.random)

    assert "two different first positions" in check_game(Dealt)[0]


@pytest.mark.parametrize("mover", [1, 2])
def test_a_player_who_never_moves(mover):
    @dataclass(frozen=True)
    class Hog(Again):
        def play(self, taken):
            return Hog(self.sticks - taken, self.to_move)

    assert check_game(Hog(to_move=mover))[0].startswith(f"Player {3 - mover} never moves")
    with pytest.raises(GameError, match="never moves"):
        plyground.solve(Hog(to_move=mover))


def test_a_game_that_is_won_in_one_move_is_sound():
    assert plyground.solve(Again(sticks=1)).value == 1


def test_all_missing_members_are_named_at_once():
    (fault,) = check_game(type("Bare", (), {"play": None, "awaits_chance": False}))
    named = fault.split("`")[1::2]
    assert named == ["to_move", "legal_moves", "winner", "outcomes", "resolve"]

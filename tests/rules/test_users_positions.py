"""The text of a user's position reads back, and their rules have a digest."""

import collections
import enum
import math
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from two_player import EXAMPLES, NIM, Again

import plyground
from plyground import FileError, PositionError, SpecError, load_game, load_state
from plyground.rules.game import game_title

Cell = collections.namedtuple("Cell", "row column")


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Purse:
    def __init__(self, start):
        self.coins = [start]


@dataclass(frozen=True)
class Crown:
    cell: Cell


def holding(first, later):
    """A game whose field `held` is `first`, and `later` after a move."""

    @dataclass(frozen=True)
    class Holder(Again):
        held: object = None

        def play(self, taken):
            return replace(self, held=later, **vars(super().play(taken)))

    return Holder(held=first)


def types_in(value):
    inner = vars(value) if isinstance(value, Purse | Crown) else value
    if isinstance(inner, dict):
        return type(value), [types_in(item) for pair in inner.items() for item in pair]
    nested = isinstance(value, tuple | list | set | frozenset | collections.deque)
    return type(value), [types_in(item) for item in value] if nested else []


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (Cell(0, 0), Cell(1, 2)),
        (None, Cell(1, 2)),
        ([], [Crown(Cell(1, 2)), None]),
        ((Purse(0), Purse(0)), (Purse(1), Purse(2))),
        ((Colour.RED, [1]), (Colour.BLUE, [(2,)])),
        ({}, {Cell(0, 1): {Colour.RED}}),
        (collections.Counter(), collections.Counter("aab")),
        (collections.deque(), collections.deque([1, 2], 5)),
        ([np.zeros(2, np.int8)], [np.array([1, -2], np.int8)]),
        (np.array(["."]), np.array(["king"])),
        (math.inf, -math.inf),
        (Fraction(1), Fraction(2, 6)),
        (Decimal(1), Decimal("1.5")),
        (bytearray(2), bytearray(b"x.")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_fields_are_read_back_as_the_objects_that_they_were(first, later):
    game = load_game(holding(first, later))
    state = load_state(game, "1")
    read = load_state(game, str(state))
    assert (read, types_in(read.held)) == (state, types_in(later))


@pytest.mark.parametrize(
    "held", ["[1.5]", "[300]", "print('ran')", "open('x')", "Colour.GREEN", "Colour.__class__"]
)
def test_a_field_that_the_game_could_not_hold_is_refused(held, capsys):
    game = holding(np.zeros(1, np.int8), np.ones(1, np.int8))
    with pytest.raises(PositionError):
        load_state(game, f"Holder(sticks=9, to_move=1, winner=None, held={held})")
    assert not capsys.readouterr().out


@dataclass(frozen=True)
class Purses(Again):
    held: tuple = (Purse(0), Cell(0, 0))

    def play(self, taken):
        purse, cell = self.held
        held = Purse(purse.coins[0] + taken), cell._replace(row=cell.row + 1)
        return Purses(held=held, **vars(super().play(taken)))


def test_a_match_from_positions_that_hold_objects_replays_and_is_reviewed(tmp_path):
    game = f"{__file__}:Purses"
    plyground.match(game, "random", "mcts", games=4, positions=["1", "3"], jobs=1, out=tmp_path)
    for record in plyground.load_records(tmp_path):
        assert list(plyground.replay(record, game))[-1].winner == record.winner
    assert len(plyground.review(game, tmp_path, agent="perfect").games) == 4


def test_a_game_goes_by_its_class_and_its_docstring_is_its_rules():
    nim = load_game(NIM)
    assert [game_title(name) for name in (nim, str(nim), "2048:size=3x3")] == [
        "Nim",
        "Nim",
        "2048:size=3x3",
    ]
    assert nim.declaration.rules.startswith("Take any number of sticks")
    assert load_game(holding(0, 1)).declaration.rules == Again.__doc__


def test_the_digest_that_saved_models_hold_stays_the_same():
    assert load_game(NIM).rules_digest == "a937fbb3f1663e4e"
    assert load_game(f"{EXAMPLES}/pig.py:Pig").rules_digest == "63326223dae29734"


@pytest.mark.parametrize("method", ["memory", "selfplay", "classifier"])
def test_a_model_and_its_run_are_tied_to_what_the_rules_do(method, tmp_path):
    def nim(name, old, new):
        source = (EXAMPLES / "nim.py").read_text()
        assert old in source
        (tmp_path / name).write_text(source.replace(old, new))
        return f"{tmp_path / name}:Nim"

    run = tmp_path / "run"
    agent = plyground.train(NIM, method, games=20, out=run).agent
    flipped = nim("flipped.py", "else 3 - self.to_move", "else self.to_move")
    with pytest.raises(SpecError, match="other rules of Nim"):
        plyground.hint(flipped, None, agent)
    with pytest.raises(FileError, match="rules of Nim have changed"):
        plyground.train(flipped, method, games=40, out=run, resume=True)
    moved = nim("moved.py", "for n in range(size)]", "for n in range(size)][::-1]  # Most first.")
    assert plyground.hint(moved, None, agent).best
    assert plyground.train(moved, method, games=40, out=run, resume=True).resumed_from == 20

import inspect

import idioms
import numpy as np
import pytest
from two_player import EXAMPLES

import plyground
from plyground import AgentError, AlphaBeta, Expectimax2048, GameError, hint
from plyground.rules.compiled.values import ArrayFunction, _worth

RANDOM = np.random.default_rng(0)
BOARDS = [2 ** RANDOM.integers(1, 7, (4, 4)) * (RANDOM.random((4, 4)) < 0.7) for _ in range(40)]
FOUR = f"{EXAMPLES}/connect_four.py:ConnectFour"


@pytest.mark.parametrize(
    "name", [name for name, _ in inspect.getmembers(idioms, inspect.isfunction)]
)
def test_usual_python_means_the_same(name):
    function = getattr(idioms, name)
    compiled = ArrayFunction(function, {}, BOARDS[:20], function)
    with compiled.running():
        worths = [_worth(compiled.call, board) for board in BOARDS[20:]]
    assert worths == pytest.approx([function(board) for board in BOARDS[20:]])


def centre(state, weight=1.0):
    column = state.board[:, 3]
    return weight * ((column == state.to_move).sum() - (column == 3 - state.to_move).sum())


@plyground.compiled
def marked_centre(state, weight=1.0):
    return centre(state, weight)


def test_a_marked_value_searches_as_the_plain_one_does():
    plain, marked = (hint(FOUR, "3 2", AlphaBeta(3, value=f)) for f in (centre, marked_centre))
    assert [(m.move, m.value) for m in plain.moves] == [(m.move, m.value) for m in marked.moves]
    assert plain.best == "3"


@plyground.compiled
def short_table(board):
    return np.arange(4096)[board.max()]


def test_a_fault_on_a_board_that_no_comparison_met_is_pythons_error():
    with pytest.raises(AgentError, match=r"IndexError.*test_values.py, line"):
        hint("2048", "2048 2048/0 2", Expectimax2048(short_table, 1))


@plyground.compiled
def huge(board):
    return int(board.max()) * 2**62 % 7


def test_integers_that_need_more_than_64_bits_are_refused():
    with pytest.raises(GameError, match=r"test_values.py, line \d+.*64 bits"):
        hint("2048", "2 2/0 2", Expectimax2048(huge, 1))

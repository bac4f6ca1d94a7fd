import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import plyground
from plyground.web.positions import position_view

PEGS = f"{Path(__file__).parents[2]}/examples/pegs.py:Pegs"
NUMBERS = itertools.count()


def placing(name_of, shape=(3, 4), empty=0, pieces=(1, 2), places=None):
    """A game of filling a board. `places` gives the cells that can be filled next."""

    @dataclass(frozen=True)
    class Placing:
        board: tuple = ((empty,) * shape[1],) * shape[0]
        to_move: int = 1

        def cells(self):
            free = [cell for cell in np.ndindex(shape) if self.board[cell[0]][cell[1]] == empty]
            return {name_of(*cell): cell for cell in (places(free) if places else free)}

        def legal_moves(self):
            return list(self.cells())

        def play(self, move):
            (row, column), rows = self.cells()[move], list(map(list, self.board))
            rows[row][column] = pieces[self.to_move - 1]
            return replace(self, board=tuple(map(tuple, rows)), to_move=3 - self.to_move)

        def winner(self):
            return None

    Placing.__name__ += str(next(NUMBERS))  # Games with the same name and start are one game.
    return plyground.load_game(Placing)


def grid_after(game, move):
    return position_view(game.start().play(move), game.start()).grid


@pytest.mark.parametrize(
    "name_of",
    [
        lambda row, column: (row, column),
        lambda row, column: (column + 1, row + 1),
        lambda row, column: row * 4 + column,
        lambda row, column: row * 4 + column + 1,
        lambda row, column: f"{'abcd'[column]}{3 - row}",
    ],
)
def test_a_move_that_names_a_cell_is_pressed_there(name_of):
    game = placing(name_of)
    grid = grid_after(game, name_of(0, 1))
    assert (grid.presses, grid.changed, grid.cells[0]) == ("cells", [(0, 1)], ["", "X", "", ""])
    assert len(grid.moves) == 11
    for move in grid.moves:
        assert grid_after(game, move.move).changed == move.cells


@pytest.mark.parametrize(
    "game",
    [
        {"name_of": lambda row, column: column},
        {"name_of": lambda row, column: column, "places": reversed},
        {"name_of": lambda row, column: row, "places": reversed, "shape": (4, 3)},
    ],
    ids=["top row first", "bottom row first", "column by column"],
)
def test_a_dropped_piece_is_drawn_at_the_bottom_however_the_board_is_stored(game):
    grid = grid_after(placing(**game, empty=".", pieces="RY"), 1)
    assert (grid.presses, grid.changed) == ("columns", [(2, 1)])
    assert (grid.cells[2], grid.owners[2]) == (["", "R", "", ""], [0, 1, 0, 0])
    assert {move.move: move.cells for move in grid.moves}["3"] == [(0, 3), (1, 3), (2, 3)]


def test_moves_that_only_look_like_cells_keep_their_buttons():
    grid = grid_after(placing(lambda row, column: (row * 4 + column) * 5 % 12), 0)
    assert (grid.presses, grid.moves, grid.owners[0][0]) == (None, [], 1)


def test_a_jump_in_a_game_for_one_is_a_pair_of_cells():
    game = plyground.load_game(PEGS)
    view = position_view(game.start())
    assert (view.score, view.grid.presses) == (0, "pairs")
    assert (view.grid.cells[1], view.grid.owners[1]) == ([""] * 5, [1, 1, 0, 0, 0])
    assert [move.cells for move in view.grid.moves] == [[(2, 0), (0, 0)], [(2, 2), (0, 0)]]

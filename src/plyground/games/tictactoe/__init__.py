"""Tic-tac-toe. X and O mark cells in turn, X first, and three in a line win.

a1 b1 c1      0 1 2
a2 b2 c2      3 4 5      Each side's marks are nine bits, and a move is its cell's number.
a3 b3 c3      6 7 8
"""

from plyground.agents.general_best import GeneralBest
from plyground.agents.perfect_play import PerfectPlay
from plyground.games.tictactoe.game import TicTacToe, TicTacToeState, movers_marks_first
from plyground.rules.board_arrays import BoardArrays
from plyground.rules.declaration import Declaration, OpenSpielTwin
from plyground.rules.symmetry import Symmetries, named_cells

GAME = TicTacToe
GAME.declaration = Declaration(
    name="tictactoe",
    title="Tic-tac-toe",
    rules=(
        "X and O take turns to mark an empty cell, X first. Three of one's own marks in a row, a "
        "column or a diagonal win. If the board fills up without that, the game is a draw."
    ),
    notation="A move is a cell: its column a to c, then its row 1 to 3 from the top, as in b2.",
    page_module="tictactoe",
    page_fields=("rows",),
    agents={"best": GeneralBest, "perfect": PerfectPlay},
    symmetries=Symmetries(lambda state: state.observation(1), named_cells("123", "abc")),
    observe=TicTacToeState.observation,
    arrays=lambda game: BoardArrays(game, movers_marks_first),
    openspiel=OpenSpielTwin("tic_tac_toe", TicTacToeState.some_history),
)

"""Othello. A disc must outflank a line of the other side's discs, which then change colour.

A side with no move passes, and the game ends when neither can move. Empty cells then go to the
winner. Black is X, and moves first.

       a b c d e f g h
    1  0 1 2 3 4 5 6 7       A board is two 64-bit sets, of the mover's discs and of the other's.
    2  8 9 . . . . . .       A move is its cell's number, or 64 for a pass.
    4  . . . O X . . .
    5  . . . X O . . .
    8  . . . . . . . 63
"""

from plyground.agents.alphabeta import Heuristic
from plyground.games.othello.edax_text import EDAX_TEXT
from plyground.games.othello.endgame_agent import solve_othello
from plyground.games.othello.game import Othello, OthelloState
from plyground.games.othello.ggf import GGF
from plyground.games.othello.gtp import Gtp, GtpSession
from plyground.games.othello.heuristic import CellsAndMobility
from plyground.games.othello.nboard import NBoard, NBoardSession
from plyground.games.othello.network import NETWORK, OthelloBest
from plyground.games.othello.quest import QUEST
from plyground.games.othello.self_play import OthelloPatterns
from plyground.games.othello.sgf import SGF
from plyground.games.othello.wthor import WTHOR
from plyground.learn.nnue import FitNnue
from plyground.rules.board_arrays import first_fields
from plyground.rules.declaration import Declaration, MethodOffer, OpenSpielTwin
from plyground.rules.symmetry import Symmetries, named_cells
from plyground.rules.values import Measure, in_unit

GAME = Othello
GAME.declaration = Declaration(
    name="othello",
    title="Othello",
    rules=(
        "Black moves first. Place a disc so that a straight line of the other side's discs lies "
        "between it and another disc of yours. Every disc caught that way, in any direction, turns "
        "to your colour. A side with no such move must pass. When neither side can move, the one "
        "with more discs wins, and the empty cells are added to its count."
    ),
    notation="A move is a cell: its column a to h, then its row 1 to 8 from the top, as in f5.",
    page_module="othello",
    page_fields=("rows",),
    agents={"best": OthelloBest, "heuristic": Heuristic, "gtp": Gtp, "nboard": NBoard},
    methods={
        "nnue": MethodOffer(FitNnue, "best"),
        "patterns": MethodOffer(OthelloPatterns, "best"),
    },
    best_method="patterns",
    solver=solve_othello,
    heuristic=Measure(
        CellsAndMobility(), in_unit("cells held and mobility (80 a corner)", mistake=80)
    ),
    network=NETWORK,
    score_unit="discs",
    symmetries=Symmetries(lambda state: state.observation(1), named_cells("12345678", "abcdefgh")),
    file_formats=(WTHOR, GGF, SGF, QUEST, EDAX_TEXT),
    fen=OthelloState.fen,
    protocols={"gtp": GtpSession, "nboard": NBoardSession},
    observe=OthelloState.observation,
    arrays=first_fields(2),
    openspiel=OpenSpielTwin("othello", OthelloState.history_codes),
)

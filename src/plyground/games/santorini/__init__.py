"""Santorini, by Gordon Hamilton.

Player 1 places two workers, and then player 2. A turn moves a worker to a free neighbouring cell,
at most one level up and never onto a dome, and builds on a free neighbour of that. Moving up to
level 3 wins, with no build. A side with no move loses.

       A  B  C  D  E
    5  0  1  2  3  4        A board is 25-bit sets: each side's workers, and the cells that are at
    4  5  6  7  8  9        least 1, 2, 3 and 4 high. The fourth level is a dome.
    3 10 11 12 13 14
    2 15 16 17 18 19        A move is three cells of five bits each: from, to and build. In place
    1 20 21 22 23 24        of the build, 25 marks a win. A placement has 26 in place of from.

The folder `gods` has a board of its own, so that the base game pays nothing for their powers.
"""

import dataclasses

from plyground.games.santorini import five_rules
from plyground.games.santorini.engine import SantoriniAi, SantoriniAiSession
from plyground.games.santorini.game import Santorini, SantoriniWithGods
from plyground.games.santorini.gods.network import GODS_NETWORK, GodsBest
from plyground.games.santorini.gods.powers import POWERS
from plyground.games.santorini.gods.state import GodsState
from plyground.games.santorini.heuristic_agent import SomeRules
from plyground.games.santorini.network import NETWORK, SantoriniBest
from plyground.games.santorini.rollout.agent import RolloutPlayer
from plyground.games.santorini.rollout.method import Rollout
from plyground.games.santorini.solver import solve_santorini
from plyground.games.santorini.state import SantoriniState
from plyground.learn.nnue import FitNnue
from plyground.rules.board_arrays import first_fields
from plyground.rules.declaration import Declaration, MethodOffer, Powers
from plyground.rules.symmetry import Symmetries, named_cells
from plyground.rules.values import Measure

GAME = Santorini
GAME.declaration = Declaration(
    name="santorini",
    title="Santorini",
    rules=(
        "Each player first places two workers. On your turn, step one worker to a free cell beside "
        "it, diagonals included: at most one level up, or any way down. That worker then builds "
        "a level on a free cell beside it. A fourth level is a dome: nobody steps or builds there. "
        "Step up to level 3 to win. A player who cannot move loses."
    ),
    notation=(
        "Columns are A to E, and rows 1 to 5 from the bottom. PC4 PC3 places two workers. "
        "B3>B4^A3 steps from B3 to B4 and builds on A3, and B3>B4# is a winning step."
    ),
    page_module="santorini",
    page_fields=("rows", "heights"),
    powers=Powers(
        POWERS,
        lambda gods: Santorini.from_text("santorini", {"gods": "+".join(gods)}),
        lambda state: state.ways if state.game.gods else None,
    ),
    agents={
        "best": SantoriniBest,
        "heuristic": SomeRules,
        "network": RolloutPlayer,
        "engine": SantoriniAi,
    },
    methods={"nnue": MethodOffer(FitNnue, "best"), "rollout": MethodOffer(Rollout, "network")},
    best_method="nnue",
    solver=solve_santorini,
    heuristic=Measure(five_rules.FiveRules(), five_rules.MEANING),
    network=NETWORK,
    symmetries=Symmetries(lambda state: state.observation(1), named_cells("54321", "ABCDE")),
    protocols={"json": SantoriniAiSession},
    observe=SantoriniState.observation,
    arrays=first_fields(6),
)
SantoriniWithGods.declaration = dataclasses.replace(
    GAME.declaration,
    notation=(
        f"{GAME.declaration.notation} With a god, write each step after > and each build after ^, "
        "as in B3>B4>B5^A5, B3>B4^A3^A4 or B3^A2>B4^A3. An X after a build makes it a dome, and + "
        "joins the walks of Hermes's two workers."
    ),
    agents={"best": GodsBest, "heuristic": SomeRules, "engine": SantoriniAi},
    methods={"nnue": MethodOffer(FitNnue, "best")},
    network=GODS_NETWORK,
    observe=GodsState.observation,
    action=GodsState.action_of,
    arrays=None,
)

"""2048, by Gabriele Cirulli.

A game starts with two tiles. A move slides every tile toward one wall. Equal neighbours merge,
starting at that wall and each at most once, and the score grows by every merged tile. A move must
change the board. A 2, or sometimes a 4, then appears in an empty cell chosen uniformly. The game
ends when no move is legal, or when the optional target tile is made.

    2 2 0 0                4 0 0 0
    0 4 4 4   -- left ->   8 4 0 0    +12
    0 0 0 0                0 0 0 0
    0 0 0 8                8 0 0 0

A cell holds a *rank*: 0 when empty, k for the tile 2**k. Cells are numbered row by row from the
top left.
"""

from plyground.games.g2048.best.agent import Best, BestWithMoreSearch
from plyground.games.g2048.best.self_play import Patterns2048
from plyground.games.g2048.classics.baselines import Greedy2048, Random
from plyground.games.g2048.classics.chain.agent import Chain
from plyground.games.g2048.classics.evolve.agent import Evolved
from plyground.games.g2048.classics.evolve.method import Evolve
from plyground.games.g2048.classics.forest.agent import Forest
from plyground.games.g2048.classics.forest.method import FitForest
from plyground.games.g2048.classics.searches import Expectimax2048, Minimax2048, MonteCarlo
from plyground.games.g2048.classics.snake.agent import Snake
from plyground.games.g2048.exact.agent import Perfect, solve_state
from plyground.games.g2048.ntuple.agent import NTuple
from plyground.games.g2048.ntuple.refine import Refinement
from plyground.games.g2048.ntuple.td import TemporalDifference
from plyground.games.g2048.rules.arrays import Arrays2048
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.rules.kernel_rules import MOVES
from plyground.games.g2048.rules.milestones import milestones
from plyground.games.g2048.terminal import draw_board
from plyground.rules.declaration import Declaration, Environment, MethodOffer
from plyground.rules.symmetry import Symmetries

GAME = Game2048
GAME.declaration = Declaration(
    name="2048",
    title="2048",
    rules=(
        "Slide all the tiles up, right, down or left. Two equal tiles that meet merge into their "
        "sum, which is added to your score. After each move a new 2, or sometimes a 4, appears in "
        "an empty cell. Play goes on past 2048, until no move would change the board."
    ),
    notation="A move is its direction. The new tile 2@1,3 is a 2 in row 1, column 3.",
    page_module="2048",
    page_fields=("rows",),
    read_outcome=State2048.read_outcome,
    agents={
        "best": Best,
        "record": BestWithMoreSearch,
        "ntuple": NTuple,
        "expectimax": Expectimax2048,
        "minimax": Minimax2048,
        "montecarlo": MonteCarlo,
        "snake": Snake,
        "chain": Chain,
        "evolved": Evolved,
        "forest": Forest,
        "perfect": Perfect,
        "greedy": Greedy2048,
        "random": Random,
    },
    methods={
        "td": MethodOffer(TemporalDifference, "ntuple"),
        "patterns": MethodOffer(Patterns2048, "best"),
        "refine": MethodOffer(Refinement, "ntuple"),
        "evolve": MethodOffer(Evolve, "evolved"),
        "forest": MethodOffer(FitForest, "forest"),
    },
    best_method="td",
    solver=solve_state,
    score_unit="points",
    symmetries=Symmetries(lambda state: state.observation(1), State2048.step_names),
    observe=State2048.observation,
    arrays=Arrays2048,
    environment=Environment(
        "Plyground/2048-v0",
        f"{__name__}.environment:Env2048",
        f"{__name__}.environment:VectorEnv2048",
    ),
    draw=draw_board,
    keys={move: move for move in MOVES},
    milestones=milestones,
)

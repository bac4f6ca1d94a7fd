"""What `best` plays by on a board that is not 4x4."""

from plyground.agents.agent import Agent
from plyground.core.threads import StopFlag
from plyground.games.g2048.best.order import order_for
from plyground.games.g2048.exact.agent import Perfect2048Agent
from plyground.games.g2048.ntuple.agent import NTuple
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.game import Game2048
from plyground.games.g2048.search.agent import SearchingAgent
from plyground.games.g2048.search.effort import Effort, depth_by_size, depth_limit
from plyground.games.g2048.search.expectimax import expectimax
from plyground.rules.units import POINTS_TO_COME, Unit

_SOLVED_AT_ONCE = 6  # Cells.
# Found by play, for each shipped network. Lines go deep only while the board is crowded.
_EFFORTS = {
    Size(3, 3): Effort(6, cutoff=0.02, margin=60),
    Size(3, 4): Effort(6, cutoff=0.03, margin=200),
    Size(5, 5): Effort(3, cutoff=0.17),
}
_ORDER = Unit("order of the tiles (0 would be perfect)", POINTS_TO_COME.mistake, relative=True)


def player_of_another_size(
    game: Game2048, depth: int | None, seconds: float | None, stop: StopFlag
) -> Agent:
    if game.shape.cells <= _SOLVED_AT_ONCE:
        return Perfect2048Agent(game, stop, heeds_target=False)
    if usual := _EFFORTS.get(Size(*sorted(game.shape))):
        if depth or seconds:
            return NTuple(None, depth, seconds, margin=usual.margin).build(game, stop)
        return NTuple(None, usual.depth, None, usual.cutoff, usual.margin).build(game, stop)
    depth = depth_limit(depth, seconds, depth_by_size(game.shape))
    # No cut-off: this value drifts from move to move, so lines must end at one depth.
    effort = Effort(depth, seconds, cutoff=0)
    return SearchingAgent(
        game, expectimax(order_for(game.shape), effort, stop), _ORDER, effort, stop
    )

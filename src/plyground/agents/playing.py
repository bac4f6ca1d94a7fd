"""Playing one game move by move, and the contract of agents that play faster in batches."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from plyground.agents.agent import Agent, check_move
from plyground.core.errors import AgentError, describe_exception
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.rules.game import RESIGN, STEP_SEPARATOR, SoloState, State, settle

Ending = Literal["over", "capped", "resigned"]
USUAL_MAX_MOVES = 200_000


class Deal(NamedTuple):
    """All that fixes a game, apart from the agent."""

    start: SoloState
    chance_seed: int
    agent_seed: int


class Playthrough(NamedTuple):
    """A finished game. `steps` is its moves and chance outcomes, if they were asked for."""

    score: int
    moves: int
    top_tile: int
    ending: Ending
    steps: str


@dataclass(frozen=True)
class Terms:
    """How the games of a batch are played."""

    max_moves: int
    record: bool
    stop: StopFlag


class BatchAgent(Agent):
    """An agent that plays whole games inside a kernel, exactly as `play_game` would."""

    @abstractmethod
    def play_batch(self, deals: Sequence[Deal], terms: Terms) -> list[Playthrough]:
        """Play the deals in order. If stopped, return those that were finished."""


def play_game(
    agent: Agent, deal: Deal, terms: Terms, watch: Callable[[SoloState], None] | None = None
) -> Playthrough | None:
    """Play one game, or return None if stopped. An `AgentError` names the position."""
    steps: list[str] | None = [] if terms.record else None
    chance = Stream(deal.chance_seed)
    state = settle(deal.start, chance, steps)
    moves = 0
    ending: Ending = "over"
    try:
        agent.reset(deal.agent_seed)
    except (Exception, SystemExit) as error:
        raise fault(error, state) from error
    while not state.over:
        if moves == terms.max_moves:
            ending = "capped"
            break
        try:
            move = check_move(state, agent.choose(state))
        except (Exception, SystemExit) as error:
            raise fault(error, state) from error
        if terms.stop:
            return None
        if move == RESIGN:
            ending = "resigned"
            break
        if steps is not None:
            steps.append(move)
        state = settle(state.play(move), chance, steps)
        moves += 1
        if watch:
            watch(state)
    return Playthrough(state.score, moves, state.top_tile, ending, STEP_SEPARATOR.join(steps or ()))


def fault(error: BaseException, state: State) -> AgentError:
    """What an agent did wrong and where, worded to follow the agent's name."""
    what = str(error) if isinstance(error, AgentError) else f"raised {describe_exception(error)}"
    return AgentError(f"{what} in the position '{state}'")

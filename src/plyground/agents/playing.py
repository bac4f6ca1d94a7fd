"""Playing one game move by move, and the contract of agents that play faster in batches."""

import random
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from plyground.agents.agent import Agent, check_move
from plyground.core.errors import AgentError, GameError, describe_exception
from plyground.core.seeding import Stream
from plyground.core.threads import StopFlag
from plyground.rules.game import RESIGN, STEP_SEPARATOR, SoloState, State, settle

Ending = Literal["over", "capped", "resigned"]
MAX_SOLO_MOVES = 200_000
GLIMPSE_SECONDS = 0.05


class Deal(NamedTuple):
    """All that fixes a game, apart from the agent, and the game's number in its run."""

    start: SoloState
    chance_seed: int
    agent_seed: int
    number: int = 0


class Playthrough(NamedTuple):
    """A finished game. `steps` is its moves and chance outcomes, if they were asked for."""

    score: float
    moves: int
    top_tile: int | None
    ending: Ending
    steps: str


@dataclass(frozen=True)
class Terms:
    """How the games of a batch are played.

    `watch` gets a game's number and its state: from `play_game` after every move, and from a
    kernel about every `GLIMPSE_SECONDS`.
    """

    max_moves: int
    record: bool
    stop: StopFlag
    watch: Callable[[int, SoloState], None] | None = None


class BatchAgent(Agent):
    """An agent that plays whole games inside a kernel, exactly as `play_game` would."""

    @abstractmethod
    def play_batch(self, deals: Sequence[Deal], terms: Terms) -> list[Playthrough]:
        """Play the deals in order. If stopped, return those that were finished."""


def play_game(agent: Agent, deal: Deal, terms: Terms) -> Playthrough | None:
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
        except GameError:
            raise  # The game's fault is not the agent's.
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
        if terms.watch:
            terms.watch(deal.number, state)
    return Playthrough(state.score, moves, state.top_tile, ending, STEP_SEPARATOR.join(steps or ()))


def seed_global_generators(seed: int) -> None:
    """A plain function has no other way to repeat. Only for a process that does nothing else."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


def fault(error: BaseException, state: State) -> AgentError:
    """What an agent did wrong and where, worded to follow the agent's name."""
    what = str(error) if isinstance(error, AgentError) else f"raised {describe_exception(error)}"
    return AgentError(f"{what} in the position '{state}'")

"""Agents that choose in many games at once, as a network does best."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Agent
from plyground.agents.playing import Deal, Playthrough, Terms, fault
from plyground.core.errors import AgentError, describe_exception
from plyground.rules.arrays import GameArrays, Masks, Numbers
from plyground.rules.game import STEP_SEPARATOR, Game, State

GAMES_IN_STEP = 1024


class InStepAgent(Agent):
    """It keeps nothing from move to move, and `act` gives each row the move that `choose` would."""

    @abstractmethod
    def arrays(self, game: Game) -> GameArrays:
        """Raises `SpecError` for a game that is not its own."""

    @abstractmethod
    def act(self, observations: NDArray[Any], masks: Masks) -> Numbers: ...


def warm_up(arrays: GameArrays, start: State) -> None:
    """Compile, so that no clock counts that."""
    games = arrays.lockstep([start], [0])
    live = np.flatnonzero(games.movers)
    if len(live):
        games.play(live, games.observe(live)[1].argmax(axis=1))


class Answers(NamedTuple):
    """An action for each row, but for those in `faults`, which follow the agent's name."""

    actions: Numbers
    faults: dict[int, str]


def ask_in_step(agent: InStepAgent, observations: NDArray[Any], masks: Masks) -> Answers:
    """If the agent raises, each half of the rows is asked apart, to find those that it fails in."""
    try:
        actions = agent.act(observations, masks)
    except (Exception, SystemExit) as error:
        if len(masks) == 1 or isinstance(error, AgentError):
            what = error if isinstance(error, AgentError) else f"raised {describe_exception(error)}"
            rows = range(len(masks))
            return Answers(np.zeros(len(rows), np.int64), dict.fromkeys(rows, str(what)))
    else:
        inside = actions.clip(0, masks.shape[1] - 1)
        wrong = np.flatnonzero((inside != actions) | (masks[np.arange(len(masks)), inside] == 0))
        what = "returned the action {}, which is not in its mask,"
        return Answers(actions, {row: what.format(actions[row]) for row in wrong.tolist()})
    half = len(masks) // 2
    first = ask_in_step(agent, observations[:half], masks[:half])
    second = ask_in_step(agent, observations[half:], masks[half:])
    faults = first.faults | {half + row: what for row, what in second.faults.items()}
    return Answers(np.concatenate([first.actions, second.actions]), faults)


def play_in_step(
    agent: InStepAgent, deals: Sequence[Deal], terms: Terms
) -> tuple[list[Playthrough], AgentError | None]:
    """The games of `play_game`, up to the first that was stopped or failed, and any such fault."""
    starts, luck = [deal.start for deal in deals], [deal.chance_seed for deal in deals]
    games = agent.arrays(starts[0].game).lockstep(starts, luck)
    moves, count, error = np.zeros(len(deals), np.int64), len(deals), None
    for _ in range(terms.max_moves):
        if not len(live := np.flatnonzero(games.movers[:count])):
            break
        if terms.stop:
            count, error = int(live[0]), None
            break
        actions, faults = ask_in_step(agent, *games.observe(live))
        if faults:
            row = min(faults)
            count, live, actions = int(live[row]), live[:row], actions[:row]
            error = fault(AgentError(faults[row]), games.state(count))
        games.play(live, actions)
        moves[live] += 1
        if terms.watch and len(live):
            terms.watch(deals[live[-1]].number, games.state(live[-1]))
    played = []
    for game, state in enumerate(map(games.state, range(count))):
        steps = STEP_SEPARATOR.join(games.steps(game)) if terms.record else ""
        result = state.score, int(moves[game]), state.top_tile
        played.append(Playthrough(*result, "capped" if games.movers[game] else "over", steps))
    return played, error

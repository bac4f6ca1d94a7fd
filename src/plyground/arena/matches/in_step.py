"""Games of a match that advance together, between agents that choose in step or at random."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.in_step import Answers
from plyground.agents.playing import fault
from plyground.core.errors import AgentError, Interrupted
from plyground.core.seeding import INCREMENT, mix
from plyground.core.threads import StopFlag
from plyground.rules.arrays import Lockstep, Masks, Numbers

Side = Callable[[NDArray[Any], Masks], Answers] | None  # None is the agent `random`.


class InStepCounts(NamedTuple):
    """For each game and player, the moves and their shares of the time. A game in `faults` was
    forfeited by the player to move."""

    moves: Numbers
    seconds: NDArray[np.float64]
    slowest: NDArray[np.float64]
    faults: dict[int, str]


def play_sides(
    games: Lockstep,
    sides: Sequence[Side],
    first_sides: Numbers,
    streams: NDArray[np.uint64],
    moves_left: Numbers,
    stop: StopFlag,
) -> InStepCounts:
    """Play to the end. `first_sides` says which side is player 1 in each game, and `streams` has
    each player's seed. Both `streams` and `moves_left` are used up. Raises `Interrupted`."""
    shape = streams.shape
    tally = InStepCounts(np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape), {})
    while (going := (games.movers > 0) & (moves_left > 0)).any():
        if stop:
            raise Interrupted(None)
        # The side with the most games moves, so that both colours come to share a call.
        movers = (games.movers - 1) ^ first_sides
        side = int(np.bincount(movers[going], minlength=2).argmax())
        live, began = np.flatnonzero(going & (movers == side)), time.perf_counter()
        seats = live, games.movers[live] - 1
        if ask := sides[side]:
            actions, faults = ask(*games.observe(live))
        else:
            streams[seats] += np.uint64(INCREMENT)
            actions, faults = games.random_actions(live, mix(streams[seats])), {}
        share = (time.perf_counter() - began) / len(live)
        for row, what in faults.items():
            game = int(live[row])
            tally.faults[game] = str(fault(AgentError(what), games.state(game)))
            moves_left[game] = 0
        live, actions = np.delete(live, [*faults]), np.delete(actions, [*faults])
        seats = live, games.movers[live] - 1
        tally.moves[seats] += 1
        tally.seconds[seats] += share
        tally.slowest[seats] = np.maximum(tally.slowest[seats], share)
        moves_left[live] -= 1
        games.play(live, actions)
    return tally

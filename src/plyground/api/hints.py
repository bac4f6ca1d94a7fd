"""Asking an agent about one position."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plyground import catalog
from plyground.api.lookup import checked_seed, load_state
from plyground.core.agent import RESIGN, Agent, MoveValue, check_move
from plyground.core.errors import AgentError, GameError
from plyground.core.game import State
from plyground.core.pairing import prepared
from plyground.core.playing import fault
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag, interruptible


@dataclass(frozen=True)
class MoveHint:
    """A legal move. `value` is in the unit that `reason` names, or None if the agent gives none.

    `after` is the state before any chance, and `reward` is what the move itself scores. `cells`
    are those that the reason speaks of, as (row, column) from 0. `line` is the play that a search
    expects, beginning with this move.
    """

    move: str
    value: float | None
    reason: str
    after: Any
    reward: int
    cells: Sequence[tuple[int, int]] = ()
    line: Sequence[str] = ()


@dataclass(frozen=True)
class Hint:
    """Every legal move, best first. `best` is None when the game is over."""

    state: Any
    agent: str
    best: str | None
    moves: Sequence[MoveHint]


def hint(game: Any, position: Any = None, agent: Any = "best", *, seed: int = 0) -> Hint:
    """Ask an agent about a position, given as `load_state` takes it."""
    stop = StopFlag()

    def work() -> Hint:
        state = load_state(game, position, seed=seed)
        entrant = catalog.find_agent(state.game, agent)
        player = entrant.recipe.build(state.game, stop)
        with prepared(player, state):
            try:
                values = [] if state.over else _analysis(player, state, seed)
            except GameError:
                raise
            except (Exception, SystemExit) as error:
                what = f"{entrant.label} {fault(error, state)}, with seed {seed}."
                raise AgentError(what) from error
        moves = []
        for value in values:
            if value.move != RESIGN:
                after = state.play(value.move)
                reward = after.score - state.score if state.game.players == 1 else 0
                moves.append(MoveHint(**vars(value), after=after, reward=reward))
        return Hint(state, entrant.label, values[0].move if values else None, moves)

    checked_seed(seed)
    return interruptible(work, stop)


def _analysis(player: Agent, state: State, seed: int) -> list[MoveValue]:
    player.reset(stream_seed(seed, 0, "agent"))
    values = list(player.analyse(state))
    if not values:
        check_move(state, None)
    numbers = [math.nan if value.value is None else float(value.value) for value in values]
    return [
        MoveValue(
            check_move(state, value.move),
            number if math.isfinite(number) else None,
            str(value.reason),
            tuple((int(row), int(column)) for row, column in getattr(value, "cells", ())),
            tuple(map(str, getattr(value, "line", ()))),
        )
        for value, number in zip(values, numbers, strict=True)
    ]

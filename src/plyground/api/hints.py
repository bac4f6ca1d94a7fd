"""Asking an agent about one position."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from plyground import catalog
from plyground.agents.agent import Agent, Entrant, MoveValue, Preparing, check_move
from plyground.agents.playing import fault
from plyground.api.lookup import checked_seed, load_state
from plyground.core.errors import AgentError, GameError, PositionError, some_of
from plyground.core.notebook import Tabular, flat
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag, interruptible
from plyground.rules.game import RESIGN, State
from plyground.rules.symmetry import Symmetries
from plyground.rules.units import Unit


@dataclass(frozen=True)
class MoveHint:
    """A legal move. `value` is in the unit that `reason` names, or None if the agent gives none.

    `after` is the state before any chance, and `reward` is what the move itself scores. `cells`
    are those that the reason speaks of, as (row, column) from 0. `line` is the play that a search
    expects, beginning with this move. `chance` is that of living through 2048's next few hundred
    moves, if the agent knows it.
    """

    move: str
    value: float | None
    reason: str
    after: Any
    reward: int
    cells: Sequence[tuple[int, int]] = ()
    line: Sequence[str] = ()
    chance: float | None = None


@dataclass(frozen=True)
class Hint(Tabular):
    """Every legal move, best first. `best` is None when the game is over.

    `unit` is the scale of the values, if the agent says.
    """

    state: Any
    agent: str
    best: str | None
    moves: Sequence[MoveHint]
    unit: Unit | None = None

    def _rows(self) -> list[dict[str, Any]]:
        return [flat(vars(move) | {"line": " ".join(move.line)}) for move in self.moves]

    def _repr_html_(self) -> str:
        return f"{self.state._repr_html_()}{super()._repr_html_()}"


def hint(game: Any, position: Any = None, agent: Any = "best", *, seed: int = 0) -> Hint:
    """Ask an agent about a position, given as `load_state` takes it."""
    stop = StopFlag()

    def work() -> Hint:
        state = load_state(game, position, seed=seed)
        with closing(Adviser(catalog.find_agent(state.game, agent), seed, stop)) as adviser:
            return adviser.hint(state)

    checked_seed(seed)
    return interruptible(work, stop)


class Adviser:
    """An agent that is asked about one state after another of one game, in one thread at a time.

    It is built when it is first asked. Its faults raise `AgentError`.
    """

    def __init__(self, entrant: Entrant, seed: int, stop: StopFlag) -> None:
        self.label, self.stop, self._recipe, self._seed = entrant.label, stop, entrant.recipe, seed
        self._agent: Agent | None = None
        self._playing = False

    def prepare(self, state: Any) -> Agent:
        self._agent = self._agent or self._recipe.build(state.game, self.stop)
        if isinstance(self._agent, Preparing):
            self._agent.prepare(state)
        return self._agent

    def begin(self, seed: int) -> None:
        """The next choice is the first of another game."""
        self._seed, self._playing = seed, False

    def choose(self, state: Any) -> str:
        """A legal move or `RESIGN`. In 2048 these are the choices of game 0 of the seed."""
        agent = self.prepare(state)
        try:
            if not self._playing:
                side = "" if state.game.is_solo else f" {state.to_move}"
                agent.reset(stream_seed(self._seed, 0, f"agent{side}"))
                self._playing = True
            return check_move(state, agent.choose(state))
        except (Exception, SystemExit) as error:
            self._blame(error, state)

    def hint(self, state: Any) -> Hint:
        if state.awaits_chance:
            outcomes = some_of(name for name, _ in state.outcomes())
            raise PositionError(f"Nobody is to move in '{state}' until chance gives: {outcomes}.")
        agent, self._playing = self.prepare(state), False
        try:
            values = [] if state.over else _analysis(agent, state, self._seed)
        except (Exception, SystemExit) as error:
            self._blame(error, state)
        moves = []
        for value in values:
            if value.move != RESIGN:
                after = state.play(value.move)
                reward = after.score - state.score if state.game.is_solo else 0
                moves.append(MoveHint(**vars(value), after=after, reward=reward))
        unit = agent.value_unit if isinstance(agent.value_unit, Unit) else None
        if unit and unit.symmetric and (symmetries := state.game.declaration.symmetries):
            moves = _with_images_alike(moves, symmetries)
        return Hint(state, self.label, values[0].move if values else None, moves, unit)

    def close(self) -> None:
        if isinstance(self._agent, Preparing):
            self._agent.close()

    def _blame(self, error: BaseException, state: State) -> NoReturn:
        if isinstance(error, GameError):
            raise error
        raise AgentError(f"{self.label} {fault(error, state)}, with seed {self._seed}.") from error


def _with_images_alike(moves: Sequence[MoveHint], symmetries: Symmetries) -> list[MoveHint]:
    """Moves that leave mirror images of one board are one choice, which a search meets by several
    ways and with unequal care. Each is told as the one that the agent ranks first."""
    images: dict[object, list[MoveHint]] = {}
    for move in moves:
        images.setdefault((move.reward, symmetries.key(move.after)), []).append(move)
    alike = []
    for first, *others in images.values():
        alike.append(first)
        for other in others:
            rest = symmetries.carried(first.line[1:], first.after, other.after)
            line = (other.move, *rest) if first.line else ()
            alike.append(
                replace(first, move=other.move, after=other.after, cells=other.cells, line=line)
            )
    return alike


def value_texts(values: Sequence[float | None], unit: Unit | None) -> list[str]:
    """Values in few characters, all with the same decimals. A proven result is a word."""

    def proven(value: float) -> bool:
        return unit is not None and unit.proves(value)

    plain = [float(value) for value in values if value is not None and not proven(value)]
    largest = max(map(abs, plain), default=0)
    whole = largest >= 1000 or all(value.is_integer() for value in plain)
    decimals = 0 if whole else 3 if largest <= 1 else 1

    def text(value: float) -> str:
        if not proven(value):
            return f"{value:z,.{decimals}f}"
        return "win" if value > 0 else "loss"

    return ["" if value is None else text(value) for value in values]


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
            None if (chance := getattr(value, "chance", None)) is None else float(chance),
        )
        for value, number in zip(values, numbers, strict=True)
    ]

"""What a player is, and the recipe from which each worker builds its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from plyground.core.errors import AgentError, excerpt, some_of
from plyground.core.threads import StopFlag
from plyground.rules.game import RESIGN, State
from plyground.rules.units import Unit


@dataclass(frozen=True)
class MoveValue:
    """An agent's opinion of a move: more is better for the mover, in the unit `reason` names.

    `cells` are the cells that the reason speaks of, in order, as (row, column) counted from 0.
    `line` is the play that a search expects, beginning with this move. `chance` is the exact chance
    of reaching the goal that the reason names, if a table knows it.
    """

    move: str
    value: float | None
    reason: str = ""
    cells: Sequence[tuple[int, int]] = ()
    line: Sequence[str] = ()
    chance: float | None = None


class Agent(ABC):
    """A player. One instance plays one game at a time, so it may keep state between moves."""

    value_unit: Unit | None = None  # The scale of the values that `analyse` gives, if it is known.
    draws_lots = False  # Whether its games vary. If not, a match may need longer openings.

    def reset(self, seed: int) -> None:  # noqa: B027
        """Begin a new game. Draw any randomness from `seed`, so that the game repeats."""

    @abstractmethod
    def choose(self, state: Any) -> str:
        """Return one of `state.legal_moves`, or `RESIGN`."""

    def analyse(self, state: Any) -> list[MoveValue]:
        """Every legal move, best first. By default the chosen move leads and none has a value."""
        chosen = check_move(state, self.choose(state))
        others = [MoveValue(move, None) for move in state.legal_moves if move != chosen]
        return [MoveValue(chosen, None, "chosen by the agent"), *others]


class FunctionAgent(Agent):
    """A plain function from state to move."""

    def __init__(self, function: Callable[[Any], str]) -> None:
        self._function = function

    def choose(self, state: Any) -> str:
        return self._function(state)


class Explaining(Agent):
    """An agent that learns a move's value in choosing it."""

    @abstractmethod
    def explain(self, move: str) -> MoveValue:
        """The move that it has just chosen, with its value unless it was forced."""


class Preparing(Agent):
    """An agent with slow work to do once, which no clock should count."""

    @abstractmethod
    def prepare(self, state: State) -> None:
        """Get ready for games from `state`. Raises `SpecError` if it cannot play them."""

    def close(self) -> None:
        """Let go of what was prepared, if that would outlive the agent."""


@contextmanager
def prepared(agent: Agent, state: State) -> Iterator[Agent]:
    if not isinstance(agent, Preparing):
        yield agent
        return
    with closing(agent):
        agent.prepare(state)
        yield agent


class Recipe(Protocol):
    """A picklable way to build an agent."""

    @property
    def runs_in_threads(self) -> bool:
        """Whether its agent adds no plain Python of a user's or of another library.

        Such code would hold the GIL, share `random` and ignore the stop flag, so it gets a process.
        """

    @property
    def identity(self) -> str:
        """Text that changes when the agent would play differently, as far as can be told."""

    def build(self, game: Any, stop: StopFlag) -> Agent:
        """An agent ready to play `game`, which gives up its search when `stop` is set."""


@dataclass(frozen=True)
class Entrant:
    """A recipe, and the name that it goes by in results."""

    label: str
    recipe: Recipe


def check_move(state: State, answer: object) -> str:
    """An agent's answer as a legal move or a resignation. Raises `AgentError`."""
    move = state.spell(answer)
    if not isinstance(move, str) or (move != RESIGN and move not in state.legal_moves):
        legal = some_of(state.legal_moves)
        raise AgentError(f"returned the illegal move {excerpt(answer)} (legal: {legal})")
    return move

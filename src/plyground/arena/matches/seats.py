"""An agent at the table: in this process, or in one of its own where a move can be ended."""

import math
import time
from collections.abc import Callable
from typing import Any, Literal, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Entrant, Preparing, check_move
from plyground.agents.in_step import Answers, InStepAgent, ask_in_step
from plyground.agents.playing import fault, seed_global_generators
from plyground.arena.hosts import Host, HostDiedError, HostOverranError
from plyground.core.errors import AgentError, GameError
from plyground.core.threads import StopFlag
from plyground.rules.arrays import GameArrays, Masks
from plyground.rules.game import Game, State

_Argument = TypeVar("_Argument")
_Answer = TypeVar("_Answer")
Offence = Literal["illegal", "crashed", "overtime"]
_GRACE_SECONDS = 0.25  # For the messages to and fro. The agent's own clock decides a close call.
_RESET_SECONDS = 10.0
_seated: list["LocalSeat"] = []  # In the host of a `ProcessSeat`, its one agent.


class ForfeitError(AgentError):
    """Its arguments are an `Offence`, and what happened, worded to follow the agent's name."""


class Seat(Protocol):
    def prepare(self, state: State) -> None:
        """Get ready for a game from `state`, off the clock. Raises `PlygroundError`."""

    def reset(self, state: State, seed: int) -> None:
        """Raises `ForfeitError`."""

    def choose(self, state: State) -> tuple[str, float]:
        """A legal move or a resignation, and the seconds it took. Raises `ForfeitError`."""

    def arrays(self) -> GameArrays | None:
        """Those that its agent reads, if that chooses in step. It must be prepared."""

    def act(self, observations: NDArray[Any], masks: Masks) -> Answers:
        """Only for an agent that has `arrays`."""

    def close(self) -> None: ...


class LocalSeat:
    def __init__(self, entrant: Entrant, game: Game, stop: StopFlag) -> None:
        self.agent, self._game = entrant.recipe.build(game, stop), game
        self._is_users = not entrant.recipe.runs_in_threads

    def prepare(self, state: State) -> None:
        if state.legal_moves:
            state.play(state.legal_moves[0])  # Loads the game's kernels.
        if isinstance(self.agent, Preparing):
            self.agent.prepare(state)

    def reset(self, state: State, seed: int) -> None:
        if self._is_users:
            seed_global_generators(seed)
        _guarded(self.agent.reset, seed, state)

    def choose(self, state: State) -> tuple[str, float]:
        began = time.perf_counter()
        answer = _guarded(self.agent.choose, state, state)
        seconds = time.perf_counter() - began
        return _legal(state, answer), seconds

    def arrays(self) -> GameArrays | None:
        return self.agent.arrays(self._game) if isinstance(self.agent, InStepAgent) else None

    def act(self, observations: NDArray[Any], masks: Masks) -> Answers:
        assert isinstance(self.agent, InStepAgent)
        return ask_in_step(self.agent, observations, masks)

    def close(self) -> None:
        if isinstance(self.agent, Preparing):
            self.agent.close()


def _legal(state: State, answer: object) -> str:
    try:
        return check_move(state, answer)
    except AgentError as error:
        raise ForfeitError("illegal", str(fault(error, state))) from None


def _guarded(method: Callable[[_Argument], _Answer], argument: _Argument, state: State) -> _Answer:
    try:
        return method(argument)
    except GameError:
        raise  # The game's fault is not the agent's.
    except (Exception, SystemExit) as error:
        raise ForfeitError("crashed", str(fault(error, state))) from None


class ProcessSeat:
    """A `LocalSeat` in a process, which is replaced if it dies or overruns `move_limit`."""

    def __init__(
        self, entrant: Entrant, game: Game, stop: StopFlag, move_limit: float | None
    ) -> None:
        self._entrant, self._game, self._stop = entrant, game, stop
        self._limit = move_limit or math.inf
        self._host, self._is_taken = Host(), False

    def prepare(self, state: State) -> None:
        try:
            if not (self._is_taken and self._host.running):
                self._host.call(_sit_down, self._game, self._entrant, stop=self._stop)
                self._is_taken = True
            self._host.call(_ask, "prepare", state, stop=self._stop)
        except HostDiedError:
            raise AgentError(f"The process of {self._entrant.label} died as it started.") from None

    def reset(self, state: State, seed: int) -> None:
        self._call(self._limit + _RESET_SECONDS, "reset", state, seed)

    def choose(self, state: State) -> tuple[str, float]:
        move, seconds = self._call(self._limit + _GRACE_SECONDS, "choose", state)
        if seconds > self._limit:
            raise self._overtime(state)
        return _legal(state, move), seconds  # The agent may have changed its copy of the state.

    def arrays(self) -> GameArrays | None:
        return cast(GameArrays | None, self._host.call(_ask, "arrays", stop=self._stop))

    def act(self, observations: NDArray[Any], masks: Masks) -> Answers:
        if not self._host.running:
            self.prepare(self._game.start())
        try:
            return cast(Answers, self._host.call(_ask, "act", observations, masks, stop=self._stop))
        except HostDiedError:
            faults = dict.fromkeys(range(len(masks)), "ended its process")
            return Answers(np.zeros(len(masks), np.int64), faults)

    def close(self) -> None:
        self._host.close()

    def _call(self, seconds: float, method: str, state: State, *more: object) -> Any:
        try:
            return self._host.call(_ask, method, state, *more, stop=self._stop, seconds=seconds)
        except HostOverranError:
            raise self._overtime(state) from None
        except HostDiedError:
            raise ForfeitError("crashed", f"ended its process in the position '{state}'") from None

    def _overtime(self, state: State) -> ForfeitError:
        what = f"overran the limit of {self._limit:g} s a move in the position '{state}'"
        return ForfeitError("overtime", what)


def _sit_down(game: Game, entrant: Entrant) -> None:
    _seated[:] = [LocalSeat(entrant, game, StopFlag())]


def _ask(method: str, *arguments: object) -> object:
    return getattr(_seated[0], method)(*arguments)

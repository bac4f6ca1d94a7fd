"""An agent at the table: in this process, or in one of its own where a move can be ended."""

import math
import pickle
import random
import time
from typing import Any, Literal, Protocol

import numpy as np

from plyground.agents.agent import Entrant, Preparing, check_move
from plyground.agents.playing import fault
from plyground.arena.workers import settle_in
from plyground.core.errors import (
    AgentError,
    GameError,
    Interrupted,
    PlygroundError,
    describe_exception,
)
from plyground.core.processes import kill_tree, packed, shield_from_ctrl_c
from plyground.core.remote import COPIES
from plyground.core.threads import POLL_SECONDS, StopFlag
from plyground.rules.game import State

Offence = Literal["illegal", "crashed", "overtime"]
_GRACE_SECONDS = 0.25  # For the messages to and fro. The agent's own clock decides a close call.
_RESET_SECONDS = 10.0


class ForfeitError(Exception):
    """Its arguments are an `Offence`, and what happened, worded to follow the agent's name."""


class Seat(Protocol):
    def prepare(self, state: State) -> None:
        """Get ready for a game from `state`, off the clock. Raises `PlygroundError`."""

    def reset(self, state: State, seed: int) -> None:
        """Raises `ForfeitError`."""

    def choose(self, state: State) -> tuple[str, float]:
        """A legal move or a resignation, and the seconds it took. Raises `ForfeitError`."""

    def close(self) -> None: ...


class LocalSeat:
    def __init__(self, entrant: Entrant, game: Any, stop: StopFlag) -> None:
        self.agent, self._is_users = (
            entrant.recipe.build(game, stop),
            not entrant.recipe.runs_in_threads,
        )

    def prepare(self, state: State) -> None:
        state.play(state.legal_moves[0])  # Loads the game's kernels.
        if isinstance(self.agent, Preparing):
            self.agent.prepare(state)

    def reset(self, state: State, seed: int) -> None:
        if self._is_users:  # A plain function has no other way to repeat.
            random.seed(seed)
            np.random.seed(seed % 2**32)
        _guarded(self.agent.reset, seed, state)

    def choose(self, state: State) -> tuple[str, float]:
        began = time.perf_counter()
        answer = _guarded(self.agent.choose, state, state)
        seconds = time.perf_counter() - began
        return _legal(state, answer), seconds

    def close(self) -> None:
        if isinstance(self.agent, Preparing):
            self.agent.close()


def _legal(state: State, answer: object) -> str:
    try:
        return check_move(state, answer)
    except AgentError as error:
        raise ForfeitError("illegal", str(fault(error, state))) from None


def _guarded(method: Any, argument: object, state: State) -> Any:
    try:
        return method(argument)
    except GameError:
        raise  # The game's fault is not the agent's.
    except (Exception, SystemExit) as error:
        raise ForfeitError("crashed", str(fault(error, state))) from None


class ProcessSeat:
    """A `LocalSeat` in a process, which is replaced if it dies or overruns `move_limit`."""

    def __init__(
        self, entrant: Entrant, game: Any, stop: StopFlag, move_limit: float | None
    ) -> None:
        self._entrant, self._game, self._stop = entrant, game, stop
        self._limit = move_limit or math.inf
        self._process: Any = None
        self._start()

    def prepare(self, state: State) -> None:
        if not self._process:
            self._start()
        try:
            self._call(math.inf, "prepare", state)
        except ForfeitError:
            raise AgentError(f"The process of {self._entrant.label} died as it started.") from None

    def reset(self, state: State, seed: int) -> None:
        self._call(self._limit + _RESET_SECONDS, "reset", state, seed)

    def choose(self, state: State) -> tuple[str, float]:
        move, seconds = self._call(self._limit + _GRACE_SECONDS, "choose", state)
        if seconds > self._limit:
            raise self._overtime(state)
        return _legal(state, move), seconds  # The agent may have changed its copy of the state.

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            kill_tree(process.pid)
            process.join()

    def _start(self) -> None:
        from loky.backend import get_context

        shield_from_ctrl_c()
        context = get_context("loky")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,))
        process.start()
        self._process = process
        theirs.close()
        self._pipe.send(dict(COPIES.get()))
        self._pipe.send_bytes(packed((self._game, self._entrant)))

    def _call(self, seconds: float, method: str, state: State, *more: object) -> Any:
        deadline = time.perf_counter() + seconds
        try:
            self._pipe.send_bytes(packed((method, state, *more)))
            while not self._pipe.poll(min(POLL_SECONDS, seconds)):
                if self._stop:
                    raise Interrupted(None)
                if time.perf_counter() > deadline:
                    self.close()
                    raise self._overtime(state)
            answer = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            raise ForfeitError("crashed", f"ended its process in the position '{state}'") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _overtime(self, state: State) -> ForfeitError:
        what = f"overran the limit of {self._limit:g} s a move in the position '{state}'"
        return ForfeitError("overtime", what)


def check_sendable(entrant: Entrant) -> None:
    try:
        packed(entrant)
    except (TypeError, pickle.PicklingError):
        raise AgentError(
            f"{entrant.label} holds something that cannot be sent to a worker process."
        ) from None


def _unpacked(message: bytes) -> Any:
    try:
        return pickle.loads(message)
    except Exception as error:
        raise AgentError(
            f"A worker cannot load an agent or its game: {describe_exception(error)}. "
            "Put it in a file, and name it as file.py:Name."
        ) from None


def _serve(pipe: Any) -> None:
    settle_in()
    seat = None
    try:
        COPIES.set(pipe.recv())
        setting = pipe.recv_bytes()
        while True:
            message = pipe.recv_bytes()
            try:
                if not seat:
                    game, entrant = _unpacked(setting)
                    seat = LocalSeat(entrant, game, StopFlag())
                method, *arguments = _unpacked(message)
                pipe.send(getattr(seat, method)(*arguments))
            except (ForfeitError, PlygroundError) as error:
                pipe.send(error)
    except (EOFError, BrokenPipeError):
        pass  # The referee has gone.

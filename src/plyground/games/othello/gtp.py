"""Othello engines that speak the Go Text Protocol, version 2."""

import re
from dataclasses import dataclass
from typing import Any

from plyground.agents.agent import Agent
from plyground.agents.engine import Engine, EngineAgent, EngineRecipe, nonsense
from plyground.core.errors import SpecError
from plyground.core.threads import StopFlag
from plyground.rules.game import RESIGN

_COLOURS = ("black", "white")
_MOVE = re.compile(rf"[a-h][1-8]|pass|{RESIGN}")


@dataclass(frozen=True)
class Gtp(EngineRecipe):
    """An outside engine that speaks GTP, such as gtp-rhino."""

    def build(self, game: Any, stop: StopFlag) -> Agent:
        return _GtpAgent(self, game, stop)


class _GtpAgent(EngineAgent):
    """GTP cannot set up a board, so the engine is told each move of the game."""

    _told: tuple[str, ...] | None = None  # The moves on the engine's board.

    def greet(self, engine: Engine) -> None:
        self._told = None
        _command(engine, "boardsize 8")

    def prepare(self, state: Any) -> None:
        _history(state)
        super().prepare(state)

    def ask(self, engine: Engine, state: Any) -> str:
        if state.legal_moves == ("pass",):
            return "pass"
        history = _history(state)
        if self._told is None or history[: len(self._told)] != self._told:
            _command(engine, "clear_board")
            self._told = ()
        for ply in range(len(self._told), len(history)):
            # Some engines pass by themselves and refuse to be told, and others must be told.
            _command(engine, f"play {_COLOURS[ply % 2]} {history[ply]}", history[ply] == "pass")
        question = f"genmove {_COLOURS[len(history) % 2]}"
        move = _command(engine, question).lower()
        if not _MOVE.fullmatch(move):
            raise nonsense(move, question)
        self._told = (*history, move)
        return move


def _history(state: Any) -> tuple[str, ...]:
    if state.history is None:
        raise SpecError("A GTP engine cannot start from a board. Give the moves that reach it.")
    return tuple(state.history)


def _command(engine: Engine, question: str, may_fail: bool = False) -> str:
    """The first line of the answer, which ends at an empty line."""
    engine.send(question)
    while not (answer := engine.receive()):
        pass
    if answer[0] != "=" and not (may_fail and answer[0] == "?"):
        raise nonsense(answer, question)
    while engine.receive():
        pass
    return answer[1:].strip()

"""The Go Text Protocol, version 2, for Othello: as a client of engines, and as an engine."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from plyground.agents.agent import Agent
from plyground.agents.engine import Engine, EngineAgent, EngineRecipe, nonsense
from plyground.agents.sessions import Session
from plyground.core.errors import SpecError, printable
from plyground.core.threads import StopFlag
from plyground.core.version import VERSION
from plyground.games.othello.game import OthelloState
from plyground.rules.game import RESIGN

_COLOURS = ("black", "white")
_MOVE = re.compile(rf"[a-h][1-8]|pass|{RESIGN}")
_PLAYERS = {"black": 1, "b": 1, "white": 2, "w": 2}
_VERTEX = re.compile(r"[a-z][0-9]{1,2}|pass")
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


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


class _RefusalError(Exception):
    """A command failed. The argument is the protocol's own phrase, where it has one."""


class GtpSession(Session[OthelloState]):
    """A side with no move may be told to pass, or be left out. a1 is as in any transcript."""

    _earlier: tuple[OthelloState, ...] = ()  # Before each command that made a move.

    def hear(self, line: str) -> None:
        words = _CONTROLS.sub("", line).partition("#")[0].split()
        number = words.pop(0) if words and words[0].isascii() and words[0].isdigit() else ""
        if not (words or number):
            return
        name, *arguments = words or [""]
        try:
            if name not in self._commands:
                raise _RefusalError("unknown command")
            count, command = self._commands[name]
            if len(arguments) != count:
                raise _RefusalError("syntax error")
            self._say(f"={number} {command(*arguments) or ''}\n")
        except _RefusalError as refusal:
            self._say(f"?{number} {refusal}\n")

    @functools.cached_property
    def _commands(self) -> dict[str, tuple[int, Callable[..., str | None]]]:
        """Each with the number of its arguments. Those after genmove are optional in GTP."""
        return {
            "protocol_version": (0, lambda: "2"),
            "name": (0, lambda: f"Plyground {printable(self._thinker.label)}"),
            "version": (0, lambda: VERSION),
            "known_command": (1, lambda name: str(name in self._commands).lower()),
            "list_commands": (0, lambda: "\n".join(self._commands)),
            "quit": (0, self._quit),
            "boardsize": (1, self._boardsize),
            "clear_board": (0, self._clear_board),
            "komi": (1, _komi),
            "play": (2, self._play),
            "genmove": (1, self._genmove),
            "reg_genmove": (1, lambda colour: self._choice(self._turn_of(colour))),
            "undo": (0, self._undo),
            "showboard": (0, lambda: f"\n{self._state.diagram()}"),
            "final_score": (0, self._final_score),
            "list_games": (0, lambda: "Othello"),
            "set_game": (1, _set_game),
        }

    def _quit(self) -> None:
        self.ended = True

    def _boardsize(self, size: str) -> None:
        if size != "8":
            raise _RefusalError("unacceptable size" if size.isdigit() else "syntax error")
        self._clear_board()

    def _clear_board(self) -> None:
        self._state, self._earlier = self._game.start(), ()
        self._thinker.new_game()

    def _turn_of(self, colour: str) -> OthelloState:
        """The position in which that side is to move, or the game's last."""
        if colour.lower() not in _PLAYERS:
            raise _RefusalError("syntax error")
        if self._state.to_move in (None, _PLAYERS[colour.lower()]):
            return self._state
        if self._state.legal_moves != ("pass",):
            raise _RefusalError("illegal move")
        return self._state.play("pass")

    def _play(self, colour: str, vertex: str) -> None:
        if not _VERTEX.fullmatch(vertex := vertex.lower()):
            raise _RefusalError("syntax error")
        state = self._turn_of(colour)
        if vertex in state.legal_moves:
            state = state.play(vertex)
        elif not (vertex == "pass" and state.over):
            raise _RefusalError("illegal move")
        self._state, self._earlier = state, (*self._earlier, self._state)

    def _choice(self, state: OthelloState) -> str:
        if state.over or state.legal_moves == ("pass",):
            return "pass"
        if not (choice := self._thinker.choice(state)):
            raise _RefusalError("interrupted")
        return choice.move

    def _genmove(self, colour: str) -> str:
        if (move := self._choice(self._turn_of(colour))) != RESIGN:
            self._play(colour, move)
        return move

    def _undo(self) -> None:
        if not self._earlier:
            raise _RefusalError("cannot undo")
        self._state, self._earlier = self._earlier[-1], self._earlier[:-1]

    def _final_score(self) -> str:
        if not self._state.over:
            raise _RefusalError("cannot score")
        black, white = self._state.score
        return "0" if black == white else f"{'B' if black > white else 'W'}+{abs(black - white)}"


def _komi(points: str) -> None:
    """GTP has an engine take any komi, though Othello has none."""
    try:
        float(points)
    except ValueError:
        raise _RefusalError("syntax error") from None


def _set_game(name: str) -> None:
    """Boards that play several games, as Quarry does, ask this first."""
    if name.lower() not in ("othello", "reversi"):
        raise _RefusalError("unsupported game")

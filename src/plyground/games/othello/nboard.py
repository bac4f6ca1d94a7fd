"""The NBoard protocol, version 2, by Chris Welty: as a client of engines, and as an engine.

A position is sent as a game in GGF, and a value is in discs, for the side to move. An engine's own
move stays off its board until it is told it. `ping` ends all thinking, so that whatever comes after
the `pong` is about the present position.
"""

import itertools
import math
import re
import time
from dataclasses import dataclass
from typing import ClassVar

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.engine import Engine, EngineAgent, EngineRecipe, nonsense
from plyground.agents.search_agent import depth_named
from plyground.agents.sessions import Session
from plyground.core.errors import FileError, IllegalMoveError, excerpt, printable
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.othello.board import CELLS
from plyground.games.othello.endgame_agent import SOLVED
from plyground.games.othello.game import Othello, OthelloState
from plyground.games.othello.ggf import GGF
from plyground.rules.formats.written import GameFile, PlayedGame, checked
from plyground.rules.game import RESIGN

_CHOICE = re.compile(r"===\s*([a-h][1-8]|pa)", re.IGNORECASE)
_COMMAND = re.compile(r"(?:set\s+)?(\S*)\s*(.*)", re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass(frozen=True)
class NBoard(EngineRecipe):
    """An outside engine that speaks the NBoard protocol, such as NTest or Edax."""

    depth: int | None = option(None, "The depth to ask it for. Default: its own.", (1, 60))

    def build(self, game: Othello, stop: StopFlag) -> Agent:
        return _NBoardAgent(self, game, stop)


class _NBoardAgent(EngineAgent):
    def __init__(self, recipe: NBoard, game: Othello, stop: StopFlag) -> None:
        super().__init__(recipe, game, stop)
        self._depth, self._pings = recipe.depth, itertools.count(1)

    def greet(self, engine: Engine) -> None:
        engine.send("nboard 2")
        if self._depth:
            engine.send(f"set depth {self._depth}")
        self._catch_up(engine)

    def ask(self, engine: Engine, state: OthelloState) -> str:
        if state.legal_moves == ("pass",):
            return "pass"
        start = state if state.history is None else state.game.start()
        assert GGF.write
        game = GGF.write(PlayedGame(start, state.history or (), state.history or (), state))
        engine.send(f"set game {game.strip()}")
        self._catch_up(engine)
        engine.send("go")
        while not (answer := engine.receive()).startswith("==="):
            pass
        if not (found := _CHOICE.match(answer)):
            raise nonsense(answer, "go")
        return found[1]

    def _catch_up(self, engine: Engine) -> None:
        number = next(self._pings)
        engine.send(f"ping {number}")
        while engine.receive().split() != ["pong", str(number)]:
            pass


class NBoardSession(Session[OthelloState]):
    """The protocol has no way to refuse. A fault is shown as the status, and after a game or a move
    that cannot be read, nothing is said of any position until another game is set."""

    OPENER: ClassVar = "nboard"

    _passed: tuple[OthelloState, ...] = ()  # The game's positions before the present one.
    _fault = ""

    def interrupts(self, word: str) -> bool:
        return word in ("ping", "quit")

    def hear(self, line: str) -> None:
        found = _COMMAND.fullmatch(line)
        assert found
        number = int(found[2]) if _NUMBER.fullmatch(found[2]) else 0
        match found[1]:
            case "nboard":
                name = "_".join(printable(self._thinker.label).split())  # It must be one word.
                self._say(f"set myname Plyground:{name}")
            case "depth" if number:
                self._thinker.limit_depth(number)
            case "game":
                self._set_game(found[2])
            case "move" if not self._fault:
                self._move(found[2].partition("/")[0])
            case "go" | "hint" | "analyze" if self._fault:
                self._say(f"status {self._fault}")
            case "go":
                self._go()
            case "hint":
                self._hint(number or 1)
            case "analyze":
                self._analyze()
            case "ping":
                self._say(f"pong {number}")
            case "learn":
                self._say("learned")
            case "quit":
                self.ended = True

    def _set_game(self, text: str) -> None:
        written = next(iter(GGF.read(self._game, GameFile.of_text(text, "The game"))), None)
        try:
            if not written:
                raise FileError(f"{excerpt(text)} is not a game in GGF.")
            game = checked(self._game, 1, written)
        except FileError as error:
            self._refuse(error)
            return
        self._thinker.new_game()
        assert isinstance(game.start, OthelloState)
        self._state, self._passed, self._fault = game.start, (), ""
        for move in game.moves:
            self._move(move)

    def _move(self, move: str) -> None:
        try:
            if self._state.legal_moves == ("pass",) and self._state.spell(move) != "pass":
                self._move("pass")
            self._state, self._passed = self._state.play(move), (*self._passed, self._state)
        except IllegalMoveError as error:
            self._refuse(error)

    def _refuse(self, error: Exception) -> None:
        self._fault = printable(error)
        self._say(f"status {self._fault}")

    def _go(self) -> None:
        began = time.perf_counter()
        choice = MoveValue("pass", None) if self._state.over else self._thinker.choice(self._state)
        if not choice or self._thinker.stop:
            return
        # The protocol has no resignation.
        move = self._state.legal_moves[0] if choice.move == RESIGN else choice.move
        value = "" if choice.value is None else f"{self._discs(choice):z.2f}"
        self._say(f"=== {_written(move)}/{value}/{time.perf_counter() - began:.2f}")

    def _hint(self, count: int) -> None:
        self._say("status Thinking")
        for value in self._thinker.values(self._state)[:count]:
            line = "-".join(map(_written, value.line or [value.move]))
            self._say(f"search {line} {self._discs(value):z.2f} 0 {self._depth(value)}")
        self._say("status")

    def _analyze(self) -> None:
        self._say("status Analysing")
        for made, state in reversed(list(enumerate([*self._passed, self._state]))):
            if state.over:
                self._say(f"analysis {made} {state.final_result:.2f}")
            elif values := self._thinker.values(state):
                self._say(f"analysis {made} {self._discs(values[0]):z.2f}")
        self._say("status")

    def _discs(self, value: MoveValue) -> float:
        """A value that has limits is stretched to those of a score. A proven win is 1 or more."""
        unit, number = self._thinker.unit, value.value or 0.0
        if unit and unit.proves(number):
            return math.copysign(1, number)
        if unit and value.value is not None and math.isfinite(unit.limits[1] - unit.limits[0]):
            return CELLS * (number - unit.even) / (unit.limits[1] - unit.even)
        return number

    def _depth(self, value: MoveValue) -> str:
        """NBoard's own marks for an exact score and for a proven win or loss, or else the plies."""
        if self._thinker.unit and self._thinker.unit.proves(value.value):
            return "100%W"
        return "100%" if value.reason == SOLVED else str(depth_named(value.reason))


def _written(move: str) -> str:
    return move[:2].upper()

"""The JSON lines of JPricey/santorini-ai: as a client of engines, and as an engine.

After `set_position` the engine reports each better move that it finds, until `stop`. The last one
before it answers a `ping` is its choice. Its search runs in a thread of its own, so a report on the
position before may still come after that.
"""

import json
import logging
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.builtin import TIME_LIMITS
from plyground.agents.engine import Engine, EngineAgent, EngineRecipe, nonsense
from plyground.agents.search_agent import depth_named
from plyground.agents.sessions import Session
from plyground.core.errors import AgentError, PositionError, excerpt
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.santorini.board import CELL_NAMES, cells_of
from plyground.games.santorini.gods.ways import PRESS
from plyground.games.santorini.notation import UNNAMED
from plyground.games.santorini.state import SantoriniState
from plyground.rules.game import RESIGN
from plyground.rules.units import Unit

_LOGGER = logging.getLogger(__name__)
_WIN, _MOST_UNPROVEN, _POINTS_A_LOG_ODDS, _LEAST_CHANCE = 10_000, 8999, 400, 1e-9
_KINDS = {"": "select_worker", ">": "move_worker", "^": "build"}
_NO_MOVES: list[dict[str, Any]] = [{"type": "no_moves"}]


@dataclass(frozen=True)
class SantoriniAi(EngineRecipe):
    """An outside engine that speaks the protocol of JPricey/santorini-ai."""

    time: float = option(0.1, "Seconds a move.", TIME_LIMITS)

    def build(self, game: Any, stop: StopFlag) -> Agent:
        return _Agent(self, game, stop)


class _Agent(EngineAgent):
    def __init__(self, recipe: SantoriniAi, game: Any, stop: StopFlag) -> None:
        super().__init__(recipe, game, stop)
        self._seconds = recipe.time

    def greet(self, engine: Engine) -> None:
        _last_report(engine, None, None)

    def ask(self, engine: Engine, state: Any) -> str:
        if UNNAMED in state.gods:
            raise AgentError("has an engine, which cannot choose a god")
        position, deadline = str(state), time.monotonic() + self._seconds
        engine.send(f"set_position {position}")
        report = None
        while not (report and report.get("trigger") == "end_of_line"):  # It has proved the result.
            line = engine.receive_before(deadline)
            if line is None and report:
                break
            # Past its time, an engine that has named no move yet is waited for.
            report = _report(engine.receive() if line is None else line, position) or report
        engine.send("stop")
        return str(_last_report(engine, position, report)["meta"]["action_str"])


def _last_report(engine: Engine, position: str | None, report: Any) -> Any:
    engine.send("ping")
    while (line := engine.receive()) != "pong":
        report = _report(line, position) or report
    return report


def _report(line: str, position: str | None) -> Any:
    """A message that names a best move in this position, or None for any other."""
    try:
        message = json.loads(line)
        if message["type"] != "best_move" or message.get("original_str") not in (None, position):
            return None
        if isinstance(message["meta"]["action_str"], str):
            return message
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise nonsense(line, f"set_position {position}" if position else "ping")


class SantoriniAiSession(Session[SantoriniState]):
    """It reports once on a position: when the agent has chosen, or when it is stopped.

    A command that cannot be obeyed is answered on standard error alone, as that engine does.
    """

    def greet(self) -> None:
        self._say(json.dumps({"type": "started"}))

    def interrupts(self, word: str) -> bool:
        return word in ("set_position", "stop", "quit")

    def is_aside(self, word: str) -> bool:
        return word in ("ping", "next_moves")

    def hear(self, line: str) -> None:
        match line.split():
            case ["ping", *_]:
                self._say("pong")
            case ["stop", *_]:
                pass
            case ["quit", *_]:
                self.ended = True
            case ["set_position" | "next_moves" as command, text]:
                try:
                    state = self._unfinished(text)
                except PositionError as error:
                    _LOGGER.warning("Error: %s", error)
                    return
                news = self._best_move(state) if command == "set_position" else _next_moves(state)
                if news:
                    self._say(json.dumps(news | {"original_str": text, "start_state": str(state)}))
            case _:
                _LOGGER.warning(
                    "Error: %s is not set_position FEN, next_moves FEN, ping, stop or quit.",
                    excerpt(line),
                )

    def _unfinished(self, text: str) -> SantoriniState:
        """There a side with no move has not lost until it has made the move `no_moves`."""
        state: SantoriniState = self._game.parse(text)
        if state.board.won:
            raise PositionError(f"The game is over in {state}.")
        if UNNAMED in state.gods:
            raise PositionError(f"A side has yet to choose its god in {state}.")
        return state

    def _best_move(self, state: SantoriniState) -> dict[str, Any] | None:
        began = time.perf_counter()
        choice = self._thinker.choice(state) if state.legal_moves else MoveValue(RESIGN, None)
        if not choice:
            return None
        if choice.move == RESIGN:
            following, actions, score = _lost(state), _NO_MOVES, -_WIN
        else:
            following = state.play(choice.move)
            actions = next(_actions(state, following, _ways(state)[choice.move]))
            score = _WIN if following.board.won else _score(choice.value, self._thinker.unit)
        meta = {
            "score": score,
            "calculated_depth": depth_named(choice.reason),
            "nodes_visited": None,
            "elapsed_seconds": round(time.perf_counter() - began, 6),
            "actions": actions,
            "action_str": choice.move,
        }
        # After either of these triggers, no better move is waited for.
        trigger = "stop_flag" if self._thinker.stop else "end_of_line"
        return {"type": "best_move", "next_state": str(following), "trigger": trigger, "meta": meta}


def _next_moves(state: SantoriniState) -> dict[str, Any]:
    """A turn comes once for each order in which a person may press its cells."""
    turns = [
        (after, actions)
        for move, ways in _ways(state).items()
        for after in [state.play(move)]
        for actions in _actions(state, after, ways)
    ]
    following = [
        {"next_state": str(after), "actions": actions}
        for after, actions in turns or [(_lost(state), _NO_MOVES)]
    ]
    return {"type": "next_moves", "next_states": following}


def _ways(state: SantoriniState) -> Mapping[str, Sequence[str]]:
    if state.board.own:
        return state.ways
    return {move: [move, " ".join(move.split()[::-1])] for move in state.legal_moves}


def _actions(
    state: SantoriniState, after: SantoriniState, ways: Sequence[str]
) -> Iterator[list[dict[str, Any]]]:
    """There Artemis takes both steps at once, and Prometheus builds before he picks his worker."""
    rivals, moved = state.board.other, after.board.own
    forced = [
        CELL_NAMES[cell] for bits in (rivals & ~moved, moved & ~rivals) for cell in cells_of(bits)
    ]
    meta = {"type": "move_enemy_worker", "value": dict(zip(("from", "to"), forced, strict=False))}
    for way in ways:
        presses = PRESS.findall(way)
        marks = "".join(mark or "." for mark, _, _ in presses)
        if marks.startswith(".^"):
            presses[:2] = presses[1::-1]
        actions: list[dict[str, Any]] = []
        for mark, cell, dome in presses:
            kind = _KINDS[mark] if state.board.own else "place_worker"
            step = {"dest": cell, "meta": meta if forced else None}
            actions.append({"type": kind, "value": step if mark == ">" else cell})
            actions += [{"type": "dome", "value": cell}] if dome else []
        if ">>" not in marks:
            yield actions


def _lost(state: SantoriniState) -> SantoriniState:
    return replace(state, board=state.board._replace(won=-state.board.side))


def _score(value: float | None, unit: Unit | None) -> int:
    """400 times the log-odds of winning, if the unit has limits. Past 9,000 it would be a proof."""
    if value is None:
        return 0
    if unit and unit.proves(value):
        return _WIN if value > 0 else -_WIN
    if unit and math.isfinite(span := unit.limits[1] - unit.limits[0]):
        chance = min(max((value - unit.limits[0]) / span, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
        value = _POINTS_A_LOG_ODDS * math.log(chance / (1 - chance))
    return round(min(max(value, -_MOST_UNPROVEN), _MOST_UNPROVEN))

"""Santorini engines that speak the JSON lines of JPricey/santorini-ai.

After `set_position` the engine reports each better move that it finds, until `stop`. The last one
before it answers a `ping` is its choice. Its search runs in a thread of its own, so a report on the
position before may still come after that.
"""

import json
import time
from dataclasses import dataclass
from typing import Any

from plyground.agents.agent import Agent
from plyground.agents.builtin import TIME_LIMITS
from plyground.agents.engine import Engine, EngineAgent, EngineRecipe, nonsense
from plyground.core.options import option
from plyground.core.threads import StopFlag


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

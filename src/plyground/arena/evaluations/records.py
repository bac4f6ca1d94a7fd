"""Games as lines of an evaluation's log."""

import dataclasses
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from plyground.agents.playing import Ending
from plyground.core.folder import Log
from plyground.rules.game import STEP_SEPARATOR, Game, SoloState

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Record:
    """One game, which replays with neither its agent nor its seed.

    `start` is a position, or None for a new game. `steps` is every move and chance outcome, with
    semicolons between. `seconds` is the game's share, by moves, of the time that its batch took.
    """

    game: str
    agent: str
    number: int
    score: int
    moves: int
    top_tile: int
    ending: Ending
    seconds: float
    start: str | None
    start_score: int
    steps: str


def replay_record(record: Record, game: Game) -> Iterator[SoloState]:
    state = game.start() if record.start is None else game.parse(record.start)
    state = state.with_score(record.start_score)
    for step in filter(None, record.steps.split(STEP_SEPARATOR)):
        if not state.awaits_chance:
            yield state
        state = state.resolve(step) if state.awaits_chance else state.play(step)
    yield state


_TYPES = {field.name: field.type for field in dataclasses.fields(Record)} | {"ending": str}


def record_entry(record: Record) -> dict[str, Any]:
    """A line names its version and its game, so that it can be read without its folder."""
    return {"version": FORMAT_VERSION, **vars(record)}


def record_of(entry: Mapping[str, Any]) -> Record | None:
    """The record that a line holds, if it holds one."""
    typed = all(isinstance(entry.get(name, ...), kind) for name, kind in _TYPES.items())  # type: ignore[arg-type]
    if not typed or entry["ending"] not in typing.get_args(Ending):
        return None
    return Record(**{name: entry[name] for name in _TYPES})


def read_records(log: Log) -> Iterator[tuple[Record, int]]:
    """Each record, and the size of the log up to its end."""
    return log.records(FORMAT_VERSION, record_of)

"""Games as lines of a match's log."""

import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from plyground.core.folder import Log
from plyground.rules.game import STEP_SEPARATOR, Game, State

FORMAT_VERSION = 1
Ending = Literal["over", "capped", "resigned", "illegal", "crashed", "overtime"]
ENDINGS: tuple[Ending, ...] = typing.get_args(Ending)


@dataclass(frozen=True)
class MatchRecord:
    """One game of a match, which replays with neither its agents nor its seed.

    `players`, `moves`, `seconds` and `slowest` are of player 1 and player 2. `start` is a position,
    or None for a new game. `steps` is every move, with semicolons between, and the first `opening`
    of them were random. `fault` says why a game was forfeited.
    """

    game: str
    number: int
    players: tuple[str, str]
    winner: int | None
    ending: Ending
    fault: str | None
    start: str | None
    opening: int
    moves: tuple[int, int]
    seconds: tuple[float, float]
    slowest: tuple[float, float]
    steps: str

    @property
    def move_list(self) -> list[str]:
        return self.steps.split(STEP_SEPARATOR) if self.steps else []


_TYPES: dict[str, Any] = {
    "game": str,
    "number": int,
    "winner": int | None,
    "ending": str,
    "fault": str | None,
    "start": str | None,
    "opening": int,
    "steps": str,
}
_PAIRS: dict[str, Any] = {"players": str, "moves": int, "seconds": float, "slowest": float}


def replay_match_record(record: MatchRecord, game: Game) -> Iterator[State]:
    state = game.start() if record.start is None else game.parse(record.start)
    yield state
    for move in record.move_list:
        state = state.play(move)
        yield state


def record_entry(record: MatchRecord) -> dict[str, Any]:
    return {"version": FORMAT_VERSION, **vars(record)}


def match_record_of(entry: Mapping[str, Any]) -> MatchRecord | None:
    """The record that a line holds, if it holds one."""
    if not (
        all(isinstance(entry.get(name, ...), kind) for name, kind in _TYPES.items())
        and all(_is_pair(entry.get(name), kind) for name, kind in _PAIRS.items())
        and entry["ending"] in ENDINGS
        and entry["winner"] in (1, 2, None)
    ):
        return None
    pairs: dict[str, Any] = {name: tuple(entry[name]) for name in _PAIRS}
    return MatchRecord(**{name: entry[name] for name in _TYPES}, **pairs)


def read_match_records(log: Log) -> Iterator[tuple[MatchRecord, int]]:
    """Each record, and the size of the log up to its end."""
    return log.records(FORMAT_VERSION, match_record_of)


def _is_pair(value: object, kind: type) -> bool:
    return isinstance(value, list) and [type(item) for item in value] == [kind, kind]

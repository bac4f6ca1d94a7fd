"""The log of a tuning run: a line for each generation, and one for each final test."""

import collections
import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from plyground.core.errors import FileError
from plyground.core.folder import Log
from plyground.learn.tuning.judges import FinalTest

KIND = "tuning"
_Number = Annotated[float, Field(allow_inf_nan=False)]
_Place = Annotated[float, Field(gt=-1e9, lt=1e9)]


@dataclass(frozen=True)
class LogLine:
    """Where the run stood. `games` and `seconds` count all its sittings."""

    generation: int
    games: int
    seconds: _Number
    weights: dict[str, int | _Number]

    def entry(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


@dataclass(frozen=True)
class GenerationLine(LogLine):
    """`weights` are the centre, which got `score`. Each of the `points` is a candidate."""

    score: _Number | None
    points: list[list[_Place]]
    scores: list[_Number | None]


@dataclass(frozen=True)
class FinalLine(LogLine):
    """`weights` are the winner. `agent` is its spec, if the agent was given as one."""

    agent: str | None
    unit: str
    test: FinalTest


def read_lines(log: Log) -> Iterator[tuple[GenerationLine | FinalLine, int]]:
    """Each line, and the size of the log up to its end. Raises `FileError`."""
    adapter = TypeAdapter[GenerationLine | FinalLine](GenerationLine | FinalLine)
    for number, (entry, size) in enumerate(log.entries(), 1):
        try:
            yield adapter.validate_python(entry), size
        except ValidationError:
            raise FileError(f"{log.path} is damaged at line {number}.") from None


def curve_rows(log: Log) -> Iterator[dict[str, float]]:
    """A row for each generation. A centre that failed has no `score`."""
    for line, _ in read_lines(log):
        if isinstance(line, GenerationLine):
            cost = {"generation": line.generation, "games": line.games, "seconds": line.seconds}
            score = {} if line.score is None else {"score": line.score}
            yield cost | score | {f"weight_{name}": value for name, value in line.weights.items()}


def last_line(log: Log) -> GenerationLine | FinalLine | None:
    """A test speaks for a run only while no generation has followed it."""
    lines = collections.deque(read_lines(log), maxlen=1)
    return lines[0][0] if lines else None

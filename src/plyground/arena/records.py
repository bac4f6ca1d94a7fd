"""Games as lines of a log: writing them, checking them and reading them back."""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, StrictFloat, StrictInt, TypeAdapter, ValidationError

from plyground.core.folder import Log

_Record = TypeVar("_Record")
RECORD_VERSION = 1
_RECORDS_AT_ONCE = 2000

# The types of records' fields. Numbers fit the arrays in which scores are kept.
Text = Annotated[str, Field(strict=True)]
Count = Annotated[int, Field(strict=True, ge=0, lt=2**31)]
Tile = Annotated[int, Field(strict=True, ge=0, lt=2**63)]
Score = Annotated[StrictInt | StrictFloat, Field(gt=-1e300, lt=1e300)]
Seconds = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]


class StrayGameError(Exception):
    """A log's game, whose number is the argument, is repeated or is not of the run."""


def log_entry(record: object) -> dict[str, Any]:
    """A line names its version and its game, so that it can be read without its folder."""
    return {"version": RECORD_VERSION, **vars(record)}


class RecordFormat(Generic[_Record]):
    """The lines of one kind of run. `agents` gives the labels of those who played a game."""

    def __init__(self, kind: type[_Record], agents: Callable[[_Record], Sequence[str]]) -> None:
        self._kind, self.agents = kind, agents

    def record_of(self, entry: Mapping[str, Any]) -> _Record | None:
        """The record that a line holds, if it holds one."""
        try:
            return self._adapter.validate_python(entry)
        except ValidationError:
            return None

    def read(self, log: Log) -> Iterator[tuple[_Record, int]]:
        """Each record, and the size of the log up to its end."""
        return log.records(RECORD_VERSION, self.record_of)

    def recall(self, log: Log, enter: Callable[[list[_Record]], None]) -> int:
        """Give a log's records to `enter`, some at a time. Returns the size of its whole lines."""
        size, lines = 0, self.read(log)
        while some := list(itertools.islice(lines, _RECORDS_AT_ONCE)):
            try:
                enter([record for record, _ in some])
            except StrayGameError as stray:
                raise log.stray(*stray.args) from None
            size = some[-1][1]
        return size

    @functools.cached_property
    def _adapter(self) -> TypeAdapter[_Record]:
        return TypeAdapter(self._kind)

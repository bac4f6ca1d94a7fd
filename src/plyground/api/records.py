"""Reading the games of an evaluation or a match back."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plyground import catalog
from plyground.api.lookup import load_game
from plyground.arena.evaluations import schedule as evaluation
from plyground.arena.evaluations.records import Record, read_records, replay_record
from plyground.arena.matches import schedule as matches
from plyground.arena.matches.records import MatchRecord, read_match_records, replay_match_record
from plyground.core import folder
from plyground.core.errors import FileError, SpecError

_READERS: dict[object, Any] = {evaluation.KIND: read_records, matches.KIND: read_match_records}


def load_records(run: str | Path) -> Iterator[Any]:
    """Each `Record` of an evaluation's folder, or each `MatchRecord` of a match's."""
    kind = str(folder.read_settings(Path(run)).get("kind"))
    if kind not in _READERS:
        raise FileError(f"{run} is not the folder of an evaluation or a match.")
    return (record for record, _ in _READERS[kind](folder.Log(Path(run) / folder.LOG)))


def replay(record: Record | MatchRecord, game: object = None) -> Iterator[Any]:
    """Each state of a recorded game in which a move was made, and the last one.

    A record never loads code, so a user's own `game` must be given.
    """
    rules = rules_of(record, game)
    if isinstance(record, MatchRecord):
        return replay_match_record(record, rules)
    return replay_record(record, rules)


def rules_of(record: Record | MatchRecord, game: object) -> Any:
    rules = catalog.find_recorded_game(record.game) if game is None else load_game(game)
    if game is not None and str(rules) != record.game:
        raise SpecError(f"This is a record of {record.game}, not of {rules}.")
    return rules

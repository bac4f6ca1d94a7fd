"""One game as a file, whoever played it: a saved game, or a line of a run's log."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr, ValidationError

from plyground.api.records import load_records
from plyground.arena.evaluations import records
from plyground.arena.matches.records import MatchRecord, match_record_of
from plyground.arena.records import RECORD_VERSION
from plyground.core.errors import FileError, SpecError, excerpt, printable, some_of
from plyground.core.files import header, read_header
from plyground.rules.game import Game
from plyground.rules.stoppage import Stoppage

FORMAT_VERSION = 2
MAX_SIDE_LINES = 10_000
_KIND = "game"
_LONGEST_LABEL = 5000
_Count = Annotated[int, Field(ge=0, lt=2**31)]


class SideLine(NamedTuple):
    """It leaves the line numbered `parent` when the game has had `after` steps.

    The main line is number 0, and the side lines count from 1.
    """

    parent: _Count
    after: _Count
    steps: str


class Spot(NamedTuple):
    """A place in a line, `after` so many steps from the start of the game."""

    line: _Count
    after: _Count


@dataclass(frozen=True)
class SavedGame:
    """The first four are as in a `Record`, and `steps` is the main line. `seed` gives the luck if
    the game goes on, unless it is played elsewhere, with `assist`. `players` are labels.

    `viewed` is None for the end of the main line. The first `opening` moves were random.
    `number` and `record` are those of a line of a run's log, and are not saved.
    """

    game: str
    start: str | None
    start_score: int
    steps: str
    seed: int = 0
    assist: bool = False
    players: Sequence[str] = ()
    number: int | None = None
    opening: int = 0
    stoppage: Stoppage | None = None
    side_lines: Sequence[SideLine] = ()
    viewed: Spot | None = None
    record: records.Record | MatchRecord | None = None

    def check_game(self, rules: Game, path: Path | str) -> None:
        if not rules.covers(self.game):
            raise FileError(f"{path} holds a game of {excerpt(self.game)}, not of {rules}.")

    def text(self) -> str:
        fields = {name: getattr(self, name) for name in _SavedFields.model_fields}
        fields["side_lines"] = [line._asdict() for line in self.side_lines]
        fields["viewed"] = self.viewed and self.viewed._asdict()
        fields["stoppage"] = self.stoppage and vars(self.stoppage)
        return header(_KIND, FORMAT_VERSION, fields) + "\n"


class _SavedFields(BaseModel):
    """The file. Those with defaults are not in version 1."""

    game: StrictStr
    start: StrictStr | None
    start_score: Annotated[StrictInt, Field(ge=0, lt=2**63)]
    steps: StrictStr
    seed: Annotated[StrictInt, Field(ge=0, lt=2**64)]
    assist: StrictBool
    players: list[object]
    opening: _Count = 0
    side_lines: Annotated[list[SideLine], Field(max_length=MAX_SIDE_LINES)] = []
    viewed: Spot | None = None
    stoppage: Stoppage | None = None


def is_json(text: str) -> bool:
    return bool(re.match(r'\ufeff?\s*\{\s*"', text))


def read_saved_games(text: str, name: str) -> Iterator[SavedGame]:
    """One JSON object, or one on each line. Raises `FileError`."""
    text = text.removeprefix("\ufeff")
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) < 2 or _parsed(lines[0][1]) is None:
        yield _read_one(text, name)
    else:
        yield from (_read_one(line, f"Line {number} of {name}") for number, line in lines)


def read_saved_game(text: str, name: str) -> SavedGame:
    games = read_saved_games(text, name)
    first = next(games)
    if next(games, None):
        raise FileError(f"{name} holds more than one game. Give one of its lines.")
    return first


def games_of_run(run: str | Path) -> Iterator[SavedGame]:
    return map(saved_game_of, load_records(run))


def game_of_run(run: str | Path, number: int, agents: Sequence[str]) -> SavedGame:
    """The first game of that number in which all of `agents` played."""
    labels: dict[str, None] = {}
    for saved in games_of_run(run):
        if saved.number == number and set(agents) <= set(saved.players):
            return saved
        labels |= dict.fromkeys(saved.players)
    whose = f" of {' and '.join(agents)}" if agents else ""
    raise SpecError(
        f"{run} has no game {number}{whose}. "
        f"Games are numbered from 0, and its agents are: {some_of(labels)}."
    )


def record_in(line: str | bytes) -> records.Record | MatchRecord | None:
    """The record that a line of a log holds, if it holds one that this release reads."""
    entry = _parsed(line) or {}
    if entry.get("version", 1) != RECORD_VERSION:
        return None
    return records.record_of(entry) or match_record_of(entry)


def _parsed(text: str | bytes) -> dict[str, Any] | None:
    try:
        entry = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) else None


def _read_one(text: str, name: str) -> SavedGame:
    entry = _parsed(text) or {}
    if "format" not in entry and entry.get("version", 1) != RECORD_VERSION:
        raise FileError(f"{name} is of a newer format. Upgrade Plyground.")
    if record := records.record_of(entry) or match_record_of(entry):
        return saved_game_of(record)
    try:
        fields = vars(_SavedFields.model_validate(read_header(text, _KIND, FORMAT_VERSION, name)))
    except ValidationError as error:
        part = error.errors()[0]["loc"][0]
        raise FileError(f"{name} is damaged: its '{part}' is missing or out of range.") from None
    labels, stoppage = tuple(map(_label, fields["players"][:2])), fields["stoppage"]
    if stoppage and stoppage.detail:
        stoppage = replace(stoppage, detail=_label(stoppage.detail))
    fields.update(players=labels, stoppage=stoppage)
    return SavedGame(**fields)


def saved_game_of(record: records.Record | MatchRecord) -> SavedGame:
    if isinstance(record, MatchRecord):
        score, players, opening = 0, list(record.players), record.opening
    else:
        # Without tiles a score may be any number, and the text of the position holds it.
        score = int(record.start_score) if record.top_tile else 0
        players, opening = [record.agent], 0
    return SavedGame(
        record.game,
        record.start,
        score,
        record.steps,
        players=tuple(map(_label, players)),
        number=record.number,
        opening=opening,
        stoppage=_stoppage_of(record),
        record=record,
    )


def _stoppage_of(record: records.Record | MatchRecord) -> Stoppage | None:
    if record.ending == "over":
        return None
    if isinstance(record, MatchRecord):
        return Stoppage(record.ending, record.winner, record.fault and _label(record.fault))
    return Stoppage(record.ending)


def _label(text: object) -> str:
    return printable(text)[:_LONGEST_LABEL]

"""One game as a file, whoever played it: a saved game, or a line of a run's log."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground.api.records import load_records
from plyground.arena.evaluations import records
from plyground.arena.matches.records import MatchRecord, match_record_of
from plyground.core.errors import FileError, SpecError, excerpt, printable, some_of
from plyground.core.files import header, read_header
from plyground.rules.stoppage import Stoppage

FORMAT_VERSION = 1
_KIND = "game"
_TYPES: dict[str, Any] = {
    "game": str,
    "start": str | None,
    "start_score": int,
    "steps": str,
    "seed": int,
    "assist": bool,
    "players": list,
}


@dataclass(frozen=True)
class SavedGame:
    """The first four are as in a `Record`. `seed` gives the tiles if the game goes on, unless it
    is played elsewhere, with `assist`. `players` are labels.

    `number`, `opening` and `stoppage` are those of a run's record, and are not saved.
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

    def check_game(self, rules: Any, path: Path) -> None:
        """Plain 2048 stands for every size."""
        any_size = rules.players == 1 and rules.size is None
        if str(rules) not in (self.game, self.game.partition(":")[0] if any_size else None):
            raise FileError(f"{path} holds a game of {excerpt(self.game)}, not of {rules}.")

    def text(self) -> str:
        return header(_KIND, FORMAT_VERSION, {name: getattr(self, name) for name in _TYPES}) + "\n"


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
    return map(_of_record, load_records(run))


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


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        entry = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) else None


def _read_one(text: str, name: str) -> SavedGame:
    entry = _parsed(text) or {}
    if "format" not in entry and entry.get("version", 1) != records.FORMAT_VERSION:
        raise FileError(f"{name} is of a newer format. Upgrade Plyground.")
    if record := records.record_of(entry) or match_record_of(entry):
        return _of_record(record)
    fields = read_header(text, _KIND, FORMAT_VERSION, name)
    if not all(isinstance(fields.get(key, ...), kind) for key, kind in _TYPES.items()) or not (
        0 <= fields["seed"] < 2**64 and 0 <= fields["start_score"] < 2**63
    ):
        raise FileError(f"{name} is damaged: a part of the game is missing or out of range.")
    fields["players"] = tuple(map(printable, fields["players"][:2]))
    return SavedGame(**{key: fields[key] for key in _TYPES})


def _of_record(record: records.Record | MatchRecord) -> SavedGame:
    if isinstance(record, MatchRecord):
        score, players, opening = 0, list(record.players), record.opening
    else:
        score, players, opening = record.start_score, [record.agent], 0
    return SavedGame(
        record.game,
        record.start,
        score,
        record.steps,
        players=tuple(map(printable, players)),
        number=record.number,
        opening=opening,
        stoppage=_stoppage_of(record),
    )


def _stoppage_of(record: records.Record | MatchRecord) -> Stoppage | None:
    if record.ending == "over":
        return None
    if isinstance(record, MatchRecord):
        return Stoppage(record.ending, record.winner, record.fault and printable(record.fault))
    return Stoppage(record.ending)

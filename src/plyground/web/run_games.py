"""The games of an evaluation or a match, to sort, filter and page through while the run goes on."""

import collections
import io
import itertools
import threading
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, Literal

import numpy as np

from plyground.api.runs import EVALUATION, MATCH, Run
from plyground.api.saved import SavedGame, record_in, saved_game_of
from plyground.arena.evaluations.records import Record
from plyground.arena.matches.records import MatchRecord
from plyground.core.errors import FileError, printable
from plyground.core.files import reporting
from plyground.rules.stoppage import OFFENCES
from plyground.web.errors import Refusal
from plyground.web.replies import RunRecordEntry, RunRecordPage
from plyground.web.run_index import IndexedRun

PAGE = 50
Order = Literal["index", "score", "moves"]
_MOST_LOGS = 8


class _LogIndex:
    """Where each game lies in a log, and what it is sorted by. Only new lines are read."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._clear()

    def _clear(self) -> None:
        self._offsets, self._last_line = array("q", [0]), b""
        self.columns = {"score": array("d"), "moves": array("d")}
        self.games_of = collections.defaultdict[str, "array[int]"](lambda: array("q"))

    def catch_up(self, file: BinaryIO) -> None:
        file.seek(self._offsets[-1] - len(self._last_line))
        if file.read(len(self._last_line)) != self._last_line:  # Resuming cut the log.
            self._clear()
            file.seek(0)
        for line in file:
            if not line.endswith(b"\n"):
                return
            entry = record_entry(len(self), self._record_of(line, len(self), file))
            self._offsets.append(self._offsets[-1] + len(line))
            self.columns["score"].append(entry.score or 0)
            self.columns["moves"].append(entry.moves)
            for label in dict.fromkeys(entry.players):
                self.games_of[label].append(entry.index)
            self._last_line = line

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def record(self, file: BinaryIO, index: int) -> Record | MatchRecord:
        file.seek(self._offsets[index])
        return self._record_of(file.readline(), index, file)

    def _record_of(self, line: bytes, index: int, file: BinaryIO) -> Record | MatchRecord:
        if record := record_in(line):
            return record
        raise FileError(f"Line {index + 1} of {file.name} is damaged, or of a newer format.")


class RunGames:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._indexes = collections.OrderedDict[tuple[str, str], _LogIndex]()

    def page(
        self, found: IndexedRun, first: int, order: Order, descending: bool, agent: str | None
    ) -> RunRecordPage:
        stamp, scored = found.stamp, found.run.kind == EVALUATION
        with self._reading(found) as (log, file):
            chosen = np.array(log.games_of.get(agent, ()), int) if agent else np.arange(len(log))
            keys = chosen if order == "index" else np.array(log.columns[order])[chosen]
            listed = chosen[np.argsort(-keys if descending else keys, kind="stable")]
            shown = listed[first : first + PAGE].tolist()
            scores = np.array(log.columns["score"])[chosen]
            best = int(chosen[scores.argmax()]) if scored and len(chosen) else None
            return RunRecordPage(
                games=[record_entry(index, log.record(file, index)) for index in shown],
                more=len(chosen) > first + PAGE,
                total=len(chosen),
                missing=_missing(found.run, agent, len(chosen)),
                agents=list(dict.fromkeys([*map(printable, found.run.labels()), *log.games_of])),
                best=None if best is None else record_entry(best, log.record(file, best)),
                scored=scored,
                stamp=stamp,
                edition=found.edition,
            )

    def game(self, found: IndexedRun, index: int) -> SavedGame:
        with self._reading(found) as (log, file):
            if index < len(log):
                return saved_game_of(log.record(file, index))
        raise Refusal(404, "The run has no such game.")

    @contextmanager
    def _reading(self, found: IndexedRun) -> Iterator[tuple[_LogIndex, BinaryIO]]:
        run, key = found.run, (found.key, found.edition)
        if run.kind not in (EVALUATION, MATCH):
            raise FileError(f"{run.path} is not the folder of an evaluation or a match.")
        with self._lock:
            log = self._indexes[key] = self._indexes.pop(key, _LogIndex())
            if len(self._indexes) > _MOST_LOGS:
                self._indexes.popitem(last=False)
        path = run.log.path  # A run that has just begun has none yet.
        with (
            log.lock,
            reporting("read", path),
            run.reading(),
            path.open("rb") if path.exists() else io.BytesIO() as file,
        ):
            log.catch_up(file)
            yield log, file


def _missing(run: Run, agent: str | None, played: int) -> int:
    """Of the games of one agent, or of all. Only with SPRT does it take reading the whole log."""
    if run.settings.get("sprt"):
        missing, played = run.missing_games(), 0
    else:
        groups = itertools.combinations(run.labels(), 2 if run.kind == MATCH else 1)
        missing = dict.fromkeys(groups, run.games_each())
    wanted = (
        count for group, count in missing.items() if not agent or agent in map(printable, group)
    )
    return max(sum(wanted) - played, 0)


def record_entry(index: int, record: Record | MatchRecord) -> RunRecordEntry:
    if isinstance(record, MatchRecord):
        players, moves, score = list(record.players), len(record.move_list), None
        result = f"{players[record.winner - 1]} won" if record.winner else "drawn"
        offender = f"{players[2 - record.winner]} " if record.winner else ""
    else:
        players, moves, score = [record.agent], record.moves, record.score
        result = f"{score:,} points" + (f", tile {record.top_tile}" if record.top_tile else "")
        offender = ""
    if record.ending != "over":
        result += f", {offender}{OFFENCES.get(record.ending, record.ending)}"
    return RunRecordEntry(
        index=index,
        number=record.number,
        players=list(map(printable, players)),
        moves=moves,
        result=printable(result),
        score=score,
    )

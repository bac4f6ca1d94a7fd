"""The runs under the folder that was named on the command line. A request names one by a key."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from plyground.api.records import load_records
from plyground.api.runs import TRAINING, Run
from plyground.api.saved import SavedGame, games_of_run
from plyground.arena.matches.records import MatchRecord
from plyground.core import folder
from plyground.core.errors import FileError, printable
from plyground.core.seeding import text_digest
from plyground.web.errors import Refusal
from plyground.web.models import RecordEntry, RecordPage, RunEntry, RunView

MAX_RUNS, MAX_FOLDERS, MAX_NESTING = 1000, 10_000, 3
PAGE = 50


class Shelf:
    def __init__(self, root: Path) -> None:
        self._root = root

    def runs(self) -> dict[str, Run]:
        """By name. A folder that cannot be read is left out."""
        return dict(sorted(itertools.islice(self._found(), MAX_RUNS), key=lambda pair: pair[0]))

    def find(self, key: str) -> tuple[str, Run]:
        for name, run in self.runs().items():
            if _key(name) == key:
                return name, run
        raise Refusal(404, "There is no such run.")

    def entries(self) -> list[RunEntry]:
        return [_entry(name, run) for name, run in self.runs().items()]

    def view(self, key: str) -> RunView:
        name, run = self.find(key)
        curves = run.curves() if run.kind == TRAINING else []
        latest = run.latest() if run.kind == TRAINING else {}
        return RunView(**vars(_entry(name, run)), curves=list(map(vars, curves)), latest=latest)

    def page(self, key: str, first: int) -> RecordPage:
        records = itertools.islice(load_records(self.find(key)[1].path), first, first + PAGE + 1)
        games = []
        for index, record in enumerate(records, first):
            if isinstance(record, MatchRecord):
                players, moves = list(record.players), len(record.move_list)
                result = f"player {record.winner} won" if record.winner else "drawn"
            else:
                players, moves = [record.agent], record.moves
                result = f"{record.score:,} points, tile {record.top_tile}"
            result += "" if record.ending == "over" else f" ({record.ending})"
            names = list(map(printable, players))
            games.append(
                RecordEntry(
                    index=index, number=record.number, players=names, moves=moves, result=result
                )
            )
        return RecordPage(games=games[:PAGE], more=len(games) > PAGE)

    def game(self, key: str, index: int) -> SavedGame:
        for saved in itertools.islice(games_of_run(self.find(key)[1].path), index, None):
            return saved
        raise Refusal(404, "The run has no such game.")

    def _found(self) -> Iterator[tuple[str, Run]]:
        root = self._root
        for place, folders, files in itertools.islice(os.walk(root), MAX_FOLDERS):
            parts = Path(place).relative_to(root).parts
            folders[:] = [name for name in folders if name[0] != "." and len(parts) < MAX_NESTING]
            if folder.SETTINGS in files:
                try:
                    run = Run(Path(place))
                except FileError:
                    continue
                yield printable("/".join(parts) or Path(place).resolve().name), run


def _key(name: str) -> str:
    return f"{text_digest(name):016x}"


def _entry(name: str, run: Run) -> RunEntry:
    return RunEntry(key=_key(name), name=name, kind=str(run.kind), game=run.game, title=run.title)

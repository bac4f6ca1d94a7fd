"""The rows behind a report, as CSV."""

import csv
from collections.abc import Iterator, Mapping
from pathlib import Path

from plyground.api.records import load_records
from plyground.api.runs import EVALUATION, MATCH, TRAINING, TUNING, Run
from plyground.core.errors import printable
from plyground.core.files import replaced

FILE_NAMES = {
    EVALUATION: "games.csv",
    MATCH: "matches.csv",
    TRAINING: "learning.csv",
    TUNING: "tuning.csv",
}


def write_rows(runs: Mapping[str, Run], kind: str, path: Path) -> None:
    def rows() -> Iterator[Mapping[str, object]]:
        for name, run in runs.items():
            if run.kind == kind:
                yield from ({"run": name, **row} for row in _rows(run))

    # Methods log different measures, so training takes a pass to find the columns.
    columns = {"run": None}
    for row in rows():
        columns |= dict.fromkeys(row)
        if kind not in (TRAINING, TUNING):
            break
    with replaced(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(column)) for column in columns] for row in rows())


def _rows(run: Run) -> Iterator[Mapping[str, object]]:
    if run.kind in (TRAINING, TUNING):
        yield from run.measures()
        return
    missing = sum(run.missing_games().values())
    for record in load_records(run.path):
        row: dict[str, object] = {}
        for key, value in vars(record).items():
            if isinstance(value, tuple):
                row |= {f"{key}_{player}": each for player, each in enumerate(value, 1)}
            elif key != "steps":
                row[key] = value
        yield row | {"run_missing_games": missing}


def _cell(value: object) -> object:
    """A spreadsheet takes text that begins with one of these marks for a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text

"""A table with a game to a row, as data sets have: a heading row, and a column of moves.

Columns such as `black` and `white` name the players, and `start` or `fen` the first position.
"""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plyground.core.errors import FileError
from plyground.rules.formats.transcripts import written_on
from plyground.rules.formats.written import FileFormat, GameFile, WrittenGame, named
from plyground.rules.sequential import SequentialGame

_LINES_ABOVE, _ROWS_SAMPLED = 20, 50
_MOVES = re.compile(r"(?:\w+ )?(?:moves?|transcript|kifu)(?: ?(?:list|sequence|string|played))?")
_FIRST = re.compile(r"(?:player ?)?(?:black|1|first)(?: ?(?:player|name))*")
_SECOND = re.compile(r"(?:player ?)?(?:white|2|second)(?: ?(?:player|name))*")
_START = re.compile(r"fen|(?:start|starting|initial|first) ?(?:position|board)|start")


class _Table(NamedTuple):
    names: Sequence[str]
    columns_of_moves: Sequence[int]
    rows: Iterator[list[str]]


def _table_in(rules: SequentialGame, file: GameFile) -> _Table | None:
    """The heading is the first row that names a column of moves, among others."""
    for delimiter in ",;\t|":
        rows = _rows(file.text, delimiter)
        for row in itertools.islice(rows, _LINES_ABOVE):
            names = [re.sub(r"[\s_-]+", " ", name).lower() for name in row]
            columns = [place for place, name in enumerate(names) if _MOVES.fullmatch(name)]
            if columns and len(names) > 1:
                sample = list(itertools.islice(rows, _ROWS_SAMPLED))
                columns = [each for each in columns if _has_moves(rules, sample, each)]
                return _Table(names, columns, itertools.chain(sample, rows)) if columns else None
    return None


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True):
        if any(fields := [field.strip() for field in row]) and not fields[0].startswith("# "):
            yield fields


def _has_moves(rules: SequentialGame, rows: Sequence[Sequence[str]], column: int) -> bool:
    """A column such as `total_moves` has none."""
    cells = (row[column] for row in rows if column < len(row))
    return any(len(written_on(rules, [cell]).moves) > 1 for cell in cells)


def _recognises(rules: SequentialGame, file: GameFile) -> bool:
    try:
        return _table_in(rules, file) is not None
    except csv.Error:
        return False


def _read(rules: SequentialGame, file: GameFile) -> Iterator[WrittenGame]:
    table = _table_in(rules, file)
    assert table
    if len(table.columns_of_moves) > 1:
        both = " or ".join(table.names[column] for column in table.columns_of_moves)
        raise FileError(f"The moves could be in the column {both}. Rename or remove one.")
    try:
        yield from (_game_in(rules, table, row) for row in table.rows)
    except csv.Error as error:
        raise FileError(f"{file.name} cannot be read as a table: {error}.") from None


def _game_in(rules: SequentialGame, table: _Table, row: Sequence[str]) -> WrittenGame:
    def field(name: re.Pattern[str]) -> str | None:
        pairs = zip(table.names, row, strict=False)
        return next((cell or None for heading, cell in pairs if name.fullmatch(heading)), None)

    (column,), width = table.columns_of_moves, len(table.names)
    if len(row) <= column or any(row[width:]):
        fault = f"Its row has {len(row)} fields, and the heading has {width}."
        return WrittenGame([], fault=fault)
    if not (row[column] or field(_START)):  # Such as a row of totals.
        return WrittenGame([], fault="Its row has no moves.")
    game = written_on(rules, row[column].splitlines() or [""])
    return game._replace(start=field(_START), players=named(field(_FIRST), field(_SECOND)))


CSV_TABLE = FileFormat(_recognises, _read)

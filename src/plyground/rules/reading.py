"""Reading the positions of two-player games as people type and save them."""

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from plyground.core.errors import PositionError, excerpt

MAX_POSITION_CHARACTERS = 100_000
MAX_POSITIONS = 100_000
Reader = Callable[[Sequence[str]], Any]
# None where any line could be part of a position, so that there are no titles or comments.
LineTest = Callable[[str], bool] | None

_FIELD_SEPARATOR = re.compile(r"[,;\t|]")
_DECORATION = re.compile(r"""[\s,;|"'\[\]]""")
_RULE = re.compile(r"[- ]*+[+=][-=+ ]*")
_COMMENT = re.compile(r"\s*(#(?!\s*mortal\s*:)|%)", re.IGNORECASE)
_MOVE_NUMBER = re.compile(r"(?<!\S)\d{1,3}[.)]+")


def read_one(text: str, read: Reader, is_title: LineTest) -> Any:
    return _read([line for _, line in numbered_lines(text, is_title) if line.strip(" ")], read)


def read_many(text: str, read: Reader, is_title: LineTest) -> list[Any]:
    """If the first line is a position, each line is one. Otherwise blank lines part them."""
    lines = numbered_lines(text, is_title)
    blocks = [[(number, line)] for number, line in lines if _DECORATION.sub("", line)]
    if not blocks:
        raise PositionError("There is no position in it.")
    try:
        _read([blocks[0][0][1]], read)
    except PositionError:
        groups = itertools.groupby(lines, lambda entry: bool(entry[1].strip(" ")))
        drawn = [list(group) for filled, group in groups if filled]
        # If the second line is a position, the first is a faulty one and no row of a drawing.
        blocks = drawn if len(drawn[0]) > 1 and not _readable(blocks[1:2], read) else blocks
    if len(blocks) > MAX_POSITIONS:
        raise PositionError(f"A file may hold at most {MAX_POSITIONS:,} positions.")
    states = []
    for block in blocks:
        try:
            states.append(_read([line for _, line in block], read))
        except PositionError as error:
            raise PositionError(f"Line {block[0][0]}: {error}") from None
    return states


def title_test(position_like: str, symbols: str) -> Callable[[str], bool]:
    """A title has a word, and could not be a position even with a slip of the hand.

    So it matches no `position_like`, has no move at its start or two anywhere, and is not mostly
    a board's `symbols`.
    """
    pattern = re.compile(rf"{position_like}|^[\W\d]*p?[a-h][1-8]|[a-h][1-8].*[a-h][1-8]")

    def is_title(line: str) -> bool:
        marks = _DECORATION.sub("", text := line.lower())
        board_like = 2 * sum(map(marks.count, f"{symbols}/")) > len(marks)
        return bool(re.search(r"[^\W\d_]{2}", text)) and not (board_like or pattern.search(text))

    return is_title


def read_moves(lines: Sequence[str], move: str) -> list[str]:
    """The words of a transcript that match the pattern `move`. Move numbers are skipped."""
    text = _MOVE_NUMBER.sub(" ", " ".join(lines))
    parts = re.split(f"({move})", text, flags=re.IGNORECASE)
    for between in parts[::2]:
        if stray := between.strip(" \t,;/|-\"'[]"):
            raise PositionError(f"{excerpt(stray)} is not a move.")
    return parts[1::2]


def read_grid(lines: Sequence[str], side: int, symbols: Mapping[str, int]) -> list[int]:
    """The cells of a square board, row by row. An empty field of a table is 0.

    Row numbers, a heading of column letters and ruled lines are skipped.
    """
    heading = "abcdefgh"[:side]
    rows = [
        row
        for line in lines
        for row in line.lower().split("/")
        if row.strip(" ") and not _RULE.fullmatch(row) and _DECORATION.sub("", row) != heading
    ]
    if len(rows) > side:
        rows = [row for row in rows if not re.fullmatch(f"-{{{side + 1},}}", row.strip())]
    if len(rows) == 1 and rows[0].count(";") == side - 1:
        rows = rows[0].split(";")
    if len(rows) > side:  # A spreadsheet's empty rows above and below the board.
        filled = [place for place, row in enumerate(rows) if _DECORATION.sub("", row)]
        if filled and filled[-1] - filled[0] + 1 == side:
            rows = rows[filled[0] : filled[-1] + 1]
    if len(rows) not in (1, side):
        raise PositionError(f"The board has {len(rows)} rows, not {side}.")
    width = side * side // len(rows)
    cells = []
    for number, row in enumerate(rows, 1):
        where = f"Row {number}" if len(rows) > 1 else "The board"
        marks = _marks(row, width, "" if str(number) in symbols else str(number))
        if strange := [mark for mark in marks if mark and mark not in symbols]:
            known = " ".join(symbols)
            raise PositionError(f"{where} has {excerpt(strange[0])}. A cell is one of: {known}")
        if len(marks) != width:
            raise PositionError(f"{where} has {len(marks)} cells, not {width}.")
        cells += [symbols.get(mark, 0) for mark in marks]
    return cells


def draw_grid(rows: Sequence[Sequence[str]], row_names: str, column_names: str) -> str:
    width = max(len(cell) for row in rows for cell in row)
    named = zip(f" {row_names}", [column_names, *rows], strict=True)
    return "\n".join(
        f"{name}  {' '.join(cell.ljust(width) for cell in row)}".rstrip() for name, row in named
    )


def _marks(row: str, width: int, label: str) -> list[str]:
    row = row.strip(" ")
    if label and row.startswith(label):  # A drawing may repeat it on the right.
        row = re.sub(rf"^{label}[ ,;\t]?|[ ,;\t]?{label}$", "", row).strip(" ")
    marks = list(_DECORATION.sub("", row))
    if len(marks) >= width:
        return marks
    fields = _FIELD_SEPARATOR.split(row)
    if len(fields) == width + 2 and row[0] == row[-1] == "|":
        fields = fields[1:-1]
    return [field.strip(" \"'") for field in fields] if len(fields) >= width else marks


def numbered_lines(text: str, is_title: LineTest) -> list[tuple[int, str]]:
    """Numbered lines, without comments or the titles at the top."""
    numbered = enumerate(text.removeprefix("\ufeff").replace("\xa0", " ").splitlines(), 1)
    if is_title is None:
        return list(numbered)
    lines = [(number, line) for number, line in numbered if not _COMMENT.match(line)]
    body = list(
        itertools.dropwhile(lambda entry: not entry[1].strip(" ") or is_title(entry[1]), lines)
    )
    return body or lines  # If all is title, the reader says what is wrong with it.


def _readable(blocks: Sequence[Sequence[tuple[int, str]]], read: Reader) -> bool:
    try:
        return all(_read([line for _, line in block], read) for block in blocks)
    except PositionError:
        return False


def _read(lines: Sequence[str], read: Reader) -> Any:
    if not lines:
        raise PositionError("The position is empty.")
    if sum(map(len, lines)) > MAX_POSITION_CHARACTERS:
        raise PositionError(f"A position may have at most {MAX_POSITION_CHARACTERS:,} characters.")
    return read(lines)

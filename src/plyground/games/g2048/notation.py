"""Reading boards as people type, paste and save them.

Text is cut into cells at its innermost separator, and into rows at every other. Where text has two
readings, both are tried, and it is refused if both give a board.
"""

import itertools
import json
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from plyground.core.errors import PositionError
from plyground.games.g2048.boards import EMPTY_MARKS, Size, TypedBoard, board_of, rank_of

MAX_BOARD_CHARACTERS = 2**21
MAX_POSITIONS = 100_000

_Table = list[list[str]]
_Reading = TypeVar("_Reading")

_SEPARATORS = ",\t;|/"  # Innermost first, after the space.
_SAVED_GAME = re.compile(r'\{\s*\\?"')
_TOKEN = re.compile(r"[^\s,;|/\[\]()\"']+")
_SPACED_CELLS = re.compile(r"[^\s,;|/] +[^\s,;|/]")
_ROW_OF_TWO_LEVELS = re.compile(r"[/|;,]")
_FULL_LIST = re.compile(r"[^,;]+(?:[,;][^,;]+)*[,;]?")
_INNER_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_NUMPY_WRAPPING = re.compile(r"\b(?:np\.|numpy\.)?array(?=\()|,\s*dtype=[\w.]+")
_RULE_LINE = re.compile(r"(?=.*[+|])(?=.*(--|==))[-=+|: ]+|[ \u2500-\u257f]*[─━][ \u2500-\u257f]*")
_PLAIN_CHARACTERS = str.maketrans("(){}│┃\xa0", "[][]|| ", "\"'\ufeff")


def read_board(text: str, expected: Size | None) -> TypedBoard:
    """Read one board, of the `expected` size if one is given. Raises `PositionError`."""
    if len(text) > MAX_BOARD_CHARACTERS:
        raise PositionError(f"A position may have at most {MAX_BOARD_CHARACTERS:,} characters.")
    if saved := _SAVED_GAME.search(text):
        return _read_saved_game(text[saved.start() : text.rfind("}") + 1], expected)
    lines = _without_titles(_lines(text))
    tables = _bracketed(lines) if any("[" in line or "]" in line for line in lines) else _cut(lines)
    boards = _successes([lambda rows=rows: board_of(rows, expected) for rows in tables])
    if len(boards) > 1:
        raise PositionError(
            f"The board could be {boards[0].size} or {boards[1].size}, since a separator at the "
            f"end of a row may mark an empty cell. Give the size, as in 2048:size={boards[1].size}."
        )
    return boards[0]


def read_boards(text: str, expected: Size | None) -> list[TypedBoard]:
    """Read boards of one size: one to a line, or with blank lines between them."""
    if (saved := _SAVED_GAME.search(text)) and "\n" in saved[0]:  # One game, over many lines.
        return [read_board(text, expected)]
    lines = _without_titles(_lines(text))
    if not lines:
        raise PositionError("The file holds no positions.")
    blocks = [list(block) for filled, block in itertools.groupby(lines, bool) if filled]
    by_line = [line for line in lines if line]
    by_block = ["\n".join(block) for block in blocks]
    whole = "\n".join(by_line)
    if all("{" in line or "/" in line.strip("/ ") for line in by_line):
        return _read_all(by_line, expected)
    # The likelier reading goes first, because its error is the one shown.
    readings = [by_line, by_block] if len(_TOKEN.findall(by_line[0])) > 8 else [by_block, by_line]
    if len(blocks) > 1 and all(len(block) == 1 for block in blocks):
        readings = [by_line, [whole]]
    found = _successes([lambda texts=texts: _read_all(texts, expected) for texts in readings])
    usual = [boards for boards in found if boards[0].size == Size(4, 4)]
    if len(found) == 1 or found[0] == found[1] or len(usual) == 1:
        return (usual or found)[0]
    raise PositionError(
        f"The file could hold {found[0][0].size} or {found[1][0].size} boards. "
        f"Give the size, as in 2048:size={found[0][0].size}."
    )


def _read_all(texts: Sequence[str], expected: Size | None) -> list[TypedBoard]:
    if len(texts) > MAX_POSITIONS:
        raise PositionError(f"A file may hold at most {MAX_POSITIONS:,} positions.")
    boards: list[TypedBoard] = []
    for number, text in enumerate(texts, 1):
        try:
            boards.append(read_board(text, boards[0].size if boards else expected))
        except PositionError as error:
            raise PositionError(f"Position {number}: {error}") from None
    return boards


def _successes(attempts: Sequence[Callable[[], _Reading]]) -> list[_Reading]:
    """The readings that work. If none does, raise the first one's error."""
    readings, errors = [], []
    for attempt in attempts:
        try:
            readings.append(attempt())
        except PositionError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def _lines(text: str) -> list[str]:
    """The lines that matter, with blank ones as ''. Tabs stay: they can mark empty cells."""
    lines = []
    for line in text.splitlines():
        if not _SAVED_GAME.search(line):
            line = _NUMPY_WRAPPING.sub("", line).translate(_PLAIN_CHARACTERS)
        line = line.strip(" ")
        if not line.startswith("#") and not _RULE_LINE.fullmatch(line):
            lines.append(line)
    return lines


def _without_titles(lines: list[str]) -> list[str]:
    filled = [line for line in lines if line]
    width = len(_TOKEN.findall(filled[-1])) if filled else 0
    first = next((n for n, line in enumerate(lines) if line and not _is_title(line, width)), None)
    return filled if first is None else lines[first:]


def _is_title(line: str, width: int) -> bool:
    """A title or a heading row, as opposed to a row of `width` cells with a slip in it."""
    tokens = _TOKEN.findall(line)
    words = [token for token in tokens if re.search(r"[^\W\d_]", token) and rank_of(token) is None]
    tiles = [token for token in tokens if token != "-" and rank_of(token) is not None]
    repeated = len(words) > 1 and len(set(words)) == 1  # `x x x x` is a row of wrong marks.
    if not words or repeated or "{" in line:
        return False
    return not tiles or (len(tokens) != width and any(len(word) > 2 for word in words) and len(tiles) <= len(words))


def _bracketed(lines: list[str]) -> list[_Table]:
    """Innermost brackets hold rows. A single pair holds the whole board."""
    text = "\n".join(lines)
    groups = _INNER_BRACKETS.findall(text)
    outside = _INNER_BRACKETS.sub("", text)
    if not groups or _TOKEN.search(outside) or outside.count("[") != outside.count("]"):
        raise PositionError("The brackets do not match, or there is text outside the rows.")
    if len(groups) == 1:
        return _cut([line.strip() for line in groups[0].splitlines()], listed=True)
    return _cut([" ".join(group.split()) for group in groups], listed=True)


def _cut(lines: list[str], listed: bool = False) -> list[_Table]:
    """Every table that the lines could mean. In a `listed` board with no empty field, a comma at
    the end of a line is only syntax."""
    lines = [line for line in lines if line]
    if listed and all(_FULL_LIST.fullmatch(line) for line in lines):
        lines = [line.rstrip(",;") for line in lines]
    text = "\n".join(lines)
    if _SPACED_CELLS.search(text):
        return [_cut_at_spaces(lines)]
    present = [mark for mark in _SEPARATORS if mark in text]
    if "\t" in present and len(present) > 1 and not re.search(r"[^\s,;|/] *\t\s*[^\s,;|/]", text):
        present.remove("\t")  # Tabs beside another separator are padding.
    separator, *outer = present or [" "]
    rows = [row.split(separator) for row in _rows(lines, "".join(outer))]
    return _with_and_without_edges(
        [[cell.strip() for cell in row] for row in rows], separator, text
    )


def _cut_at_spaces(lines: list[str]) -> _Table:
    filled = [line for line in lines if _TOKEN.search(line)]
    if any(re.search(r"\S *\t *\t\s*\S", line) for line in filled):
        raise PositionError("Spaces and doubled tabs are mixed. Use one separator between cells.")
    one_line_in_tabs = len(lines) == 1 and not _ROW_OF_TWO_LEVELS.search(lines[0])
    rows = _rows(lines, _SEPARATORS if one_line_in_tabs else ",;|/")
    width = max(len(row.split()) for row in rows)
    return [row.split() or [""] * width for row in rows]


def _rows(lines: list[str], marks: str) -> list[str]:
    """Rows end at line ends or, in a single line, at `marks`. Both at once is ambiguous."""
    if not marks:
        return lines
    pieces = [re.split(f"[{marks}]", line.strip(marks + " ")) for line in lines]
    if len(lines) == 1:
        return pieces[0]
    if any(len(piece) > 1 for piece in pieces):
        raise PositionError(
            "The lines mix two kinds of separator, so they could be rows or several boards. "
            "Write one board, with one separator between its cells."
        )
    return [piece[0] for piece in pieces]


def _with_and_without_edges(rows: _Table, separator: str, text: str) -> list[_Table]:
    """A separator at the edge of a row marks an empty cell, or is only a border."""
    framed = separator in "|/" and all(len(row) > 2 and row[0] == row[-1] == "" for row in rows)
    inner = [row[framed : -1 if row[-1] == "" else None] for row in rows]
    spells_empties = any(cell in EMPTY_MARKS for row in rows for cell in row)
    if framed:
        return [inner] if spells_empties or " " in text else [rows, inner]
    trailing = inner != rows and all(all(row) or not any(row) for row in inner)
    return [rows, inner] if spells_empties and trailing else [rows]


def _read_saved_game(text: str, expected: Size | None) -> TypedBoard:
    """Read the `gameState` that the original web game saves, whose cells are `[x][y]`."""
    try:
        saved = json.loads(text.replace('\\"', '"'))  # A browser's console may escape the quotes.
        columns, score = saved["grid"]["cells"], saved.get("score", 0)
        rows = [
            ["0" if cell is None else str(cell["value"]) for cell in row]
            for row in zip(*columns, strict=True)
        ]
        consistent = saved["grid"].get("size", len(rows)) == len(rows) == len(columns) and all(
            cell is None or cell.get("position", {"x": x, "y": y}) == {"x": x, "y": y}
            for x, column in enumerate(columns)
            for y, cell in enumerate(column)
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise PositionError(
            'The JSON is not a saved web game, which reads {"grid": {"size": 4, "cells": [...]}}.'
        ) from None
    if not consistent:
        raise PositionError("In the saved game, the size or a tile's position is not as its cells.")
    if type(score) is not int or not 0 <= score < 2**53:
        raise PositionError("In the saved game, the score is not a whole number of points.")
    return board_of(rows, expected)._replace(score=score)

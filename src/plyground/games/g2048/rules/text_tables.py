"""Cutting typed text into tables of cell texts.

Cells are cut at the text's innermost separator, and rows at line ends or at any other separator.
"""

import itertools
import re
from collections.abc import Sequence

from plyground.core.errors import PositionError, excerpt
from plyground.games.g2048.rules.boards import EMPTY_MARKS, MAX_SIDE, rank_of

Table = list[list[str]]

_SEPARATORS = ",\t;|/"  # Innermost first, after the space.
_TOKEN = re.compile(r"[^\s,;|/\[\]]+")
_SPACED_CELLS = re.compile(r"[^\s,;|/] +[^\s,;|/]")
_TABBED_CELLS = re.compile(r"[^\s,;|/] *\t\s*[^\s,;|/]|\t\t")
_FULL_LIST = re.compile(r"[^,;]++(?:[,;][^,;]++)*+[,;]?")
_INNER_BRACKETS = re.compile(r"\[([^\[\]]*+)\]")
_NUMPY_WRAPPING = re.compile(r"\b(?:np\.|numpy\.)?array(?=\()|, ?dtype=[\w.]+")
_COMMENT = re.compile(r"#+(?:\s.*|[a-zA-Z]{4}.*)?|```\w*")
_RULE_LINE = re.compile(r"(?=\+[-=]|(?=.*[+|]).*(?:--|==))[-=+|: ]+|(?=.*[─━])[ \u2500-\u257f]+")
_PLAIN_CHARACTERS = str.maketrans("(){}│┃\xa0", "[][]|| ", "\"'\ufeff")


def board_lines(text: str) -> tuple[list[str], bool]:
    """The lines below any title, with blank ones as '', and whether there was a title.

    Tabs stay, because they can mark empty cells.
    """
    plain = _NUMPY_WRAPPING.sub("", text).translate(_PLAIN_CHARACTERS)
    lines = [line.strip(" ") for line in plain.splitlines()]
    lines = [line for line in lines if not (_COMMENT.fullmatch(line) or _RULE_LINE.fullmatch(line))]
    filled = [line for line in lines if line]
    width = _cell_count(filled[-1]) if filled else 0
    first = next((n for n, line in enumerate(lines) if line and not _is_title(line, width)), None)
    return (filled, False) if first is None else (lines[first:], any(lines[:first]))


def tables_in(lines: Sequence[str]) -> list[Table]:
    """Every table that the lines could mean, the likeliest first."""
    filled = [line for line in lines if line]
    bracketed = any("[" in line or "]" in line for line in filled)
    return _cut(_bracketed_rows("\n".join(filled)) if bracketed else filled)


def _cell_count(line: str) -> int:
    return max(len(_TOKEN.findall(line)), *(line.count(mark) + 1 for mark in ",;\t"))


def _is_title(line: str, width: int) -> bool:
    """A title or a heading row, as opposed to a row of `width` cells with a slip in it."""
    tokens = _TOKEN.findall(line)
    words = [token for token in tokens if token[0].isalpha()]
    cells = [token for token in tokens if token[0].isdigit() or rank_of(token) is not None]
    if not words or (len(words) > 1 and len(set(words)) == 1):  # `x x x x` is a row, mistyped.
        return False
    if not cells:
        return len(words) > 1 or len(words[0]) > 3
    # Words beside numbers: `Score: 1234`, or a sentence, which may be in one field of a sheet.
    in_one_field = not re.search(r"[^\s,;|] *[,;|\t][\s,;|]*+[^\s,;|]", line)
    unlike_a_row = len(tokens) != width or len(words) > len(cells)
    return in_one_field and unlike_a_row and any(len(word) > 3 for word in words)


def _bracketed_rows(text: str) -> list[str]:
    """Innermost brackets hold rows. A single pair holds the whole board."""
    groups = _INNER_BRACKETS.findall(text)
    outside = re.sub(r"[\s,;|/]+", "", _INNER_BRACKETS.sub("r", text))
    depth = outside.count("[")
    if outside != "[" * depth + "r" * len(groups) + "]" * depth:
        raise PositionError(
            "The brackets do not match, or hold more than one board, or have text outside the rows."
        )
    if not all(group.strip(" \n") for group in groups):
        raise PositionError("A pair of brackets is empty. Brackets go around whole rows.")
    if len(groups) == 1:
        rows = [line.strip() for line in groups[0].splitlines() if line.strip()]
    else:
        rows = [" ".join(group.split()) for group in groups]
    # In a list with no empty field, a comma at the end of a line is only syntax.
    return [row.rstrip(",;") for row in rows] if all(map(_FULL_LIST.fullmatch, rows)) else rows


def _cut(lines: list[str]) -> list[Table]:
    text = "\n".join(lines)
    present = [mark for mark in _SEPARATORS if mark in text]
    if _SPACED_CELLS.search(text):
        tables = [_cut_at_spaces(lines)]
        if len(lines) == 1 and len(present) == 1:  # Perhaps `2,2 0,4`, with spaces between rows.
            tables.append([row.split(present[0]) for row in text.split()])
        return tables
    if "\t" in present and len(present) > 1 and not _TABBED_CELLS.search(text):
        present.remove("\t")  # A tab beside another separator is padding.
    separator, *outer = present or [" "]
    rows = [[cell.strip() for cell in row.split(separator)] for row in _rows(lines, "".join(outer))]
    return _with_and_without_edges(rows, separator, text)


def _cut_at_spaces(lines: list[str]) -> Table:
    if any(re.search(r"\t *+\t", line) and _TOKEN.search(line) for line in lines):
        raise PositionError("Spaces and doubled tabs are mixed. Use one separator between cells.")
    only_tabs = len(lines) == 1 and not re.search("[,;|/]", lines[0])
    rows = [row.split() for row in _rows(lines, "\t" if only_tabs else ",;|/")]
    if len(lines) == 1:
        return rows
    empty_row = [""] * min(max(map(len, rows)), MAX_SIDE + 1)  # For a line of only separators.
    return [row or empty_row for row in rows]


def _rows(lines: list[str], marks: str) -> list[str]:
    """Rows end at line ends or, in a single line, at `marks`. Both at once is ambiguous."""
    if not marks:
        return lines
    pieces = [re.split(f"[{marks}]", line.strip(marks + " ")) for line in lines]
    if len(lines) > 1 and any(len(piece) > 1 for piece in pieces):
        odd = max(lines, key=lambda line: len(set(line) & set(_SEPARATORS + " ")))
        raise PositionError(
            f"The lines mix two kinds of separator, as in {excerpt(odd)}. Write one board, with "
            "one separator between its cells and none inside them."
        )
    return list(itertools.chain.from_iterable(pieces))


def _with_and_without_edges(rows: Table, separator: str, text: str) -> list[Table]:
    """A separator at the edge of a row marks an empty cell, or is only a border."""
    framed = separator in "|/" and all(len(row) > 2 and row[0] == row[-1] == "" for row in rows)
    inner = [row[framed : -1 if row[-1] == "" else None] for row in rows]
    spells_empties = any(cell in EMPTY_MARKS for row in rows for cell in row)
    if framed:
        return [inner] if spells_empties or " " in text else [rows, inner]
    trailing = inner != rows and all(all(row) or not any(row) for row in inner)
    return [rows, inner] if spells_empties and trailing else [rows]

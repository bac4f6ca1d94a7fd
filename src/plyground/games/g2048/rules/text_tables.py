"""Cutting typed text into tables of cell texts.

Cells are cut at the text's innermost separator, and rows at line ends or at any other separator.
"""

import itertools
import re
from collections.abc import Sequence

from plyground.core.errors import PositionError, excerpt
from plyground.games.g2048.rules.boards import EMPTY_MARKS, MAX_SIDE
from plyground.games.g2048.rules.text_lines import TOKEN

CellTexts = list[list[str]]

_SEPARATORS = ",\t;|/"  # Innermost first, after the space.
_SPACED_CELLS = re.compile(r"[^\s,;|/] +[^\s,;|/]")
_TABBED_CELLS = re.compile(r"[^\s,;|/] *\t\s*[^\s,;|/]|\t\t")
_FULL_LIST = re.compile(r"[^,;]++(?:[,;][^,;]++)*+[,;]?")
_INNER_BRACKETS = re.compile(r"\[([^\[\]]*+)\]")


def tables_in(lines: Sequence[str]) -> list[CellTexts]:
    """Every table that the lines could mean, the likeliest first."""
    filled = [line for line in lines if line]
    bracketed = any("[" in line or "]" in line for line in filled)
    return _cut(_bracketed_rows("\n".join(filled)) if bracketed else filled)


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


def _cut(lines: list[str]) -> list[CellTexts]:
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


def _cut_at_spaces(lines: list[str]) -> CellTexts:
    if any(re.search(r"\t *+\t", line) and TOKEN.search(line) for line in lines):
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


def _with_and_without_edges(rows: CellTexts, separator: str, text: str) -> list[CellTexts]:
    """A separator at the edge of a row marks an empty cell, or is only a border."""
    framed = separator in "|/" and all(len(row) > 2 and row[0] == row[-1] == "" for row in rows)
    inner = [row[framed : -1 if row[-1] == "" else None] for row in rows]
    spells_empties = any(cell in EMPTY_MARKS for row in rows for cell in row)
    if framed:
        return [inner] if spells_empties or " " in text else [rows, inner]
    trailing = inner != rows and all(all(row) or not any(row) for row in inner)
    return [rows, inner] if spells_empties and trailing else [rows]

"""Finding the lines of typed text that hold a board's cells, among titles, notes and labels."""

import itertools
import math
import re
from collections.abc import Sequence

from plyground.games.g2048.rules.boards import EMPTY_MARKS, rank_of

TOKEN = re.compile(r"[^\s,;|/\[\]]+")
_NUMPY_WRAPPING = re.compile(r"\b(?:np\.|numpy\.)?array(?=\()|, ?dtype=[\w.]+")
# A spreadsheet's #N/A or #VALUE! is a faulty cell, and no comment.
_COMMENT = re.compile(r"(?<!\S)#++(?:\s.*|[a-zA-Z][a-z].*)?$|^```\w*$")
_RULE_LINE = re.compile(
    r"(?=\+[-=]|(?=.*[+|]).*(?:--|==))[-=+|: ]+|[-=]{3,}|(?=.*[─━])[ \u2500-\u257f]+"
)
_PLAIN_CHARACTERS = str.maketrans("(){}│┃\xa0", "[][]|| ", "\"'\ufeff")
_HEX_BOARD = re.compile(r"(?:0x)?([0-9a-f]{16})(?:u?ll)?[,;]?", re.IGNORECASE)
_CAPTION = re.compile(r"\d+x\d+ board[.,] ")  # What the commands print below a board.
_SCORES = re.compile(
    r"(?:(?:score|best|moves?|points)[:= \t,;]++\d[\d,]*+[\s;]*+)++", re.IGNORECASE
)
_NOTE = re.compile(r"(?<=[\s,;])[^\W\d_]{3}.*")
_WORD = re.compile(r"(?<![^\s,;|/\[\]])[^\W\d_]")
_FIRST_FIELD = re.compile(r"\|? *[^\s,;|]* *[\s,;|]")
_EMPTY_FIELD = re.compile(r"^[,;\t]|([,;\t|]) *\1")


def board_lines(text: str) -> tuple[list[str], bool]:
    """The lines of cells, with blank ones as '', and whether there was a title.

    Tabs stay, because they can mark empty cells.
    """
    plain = _NUMPY_WRAPPING.sub("", text).translate(_PLAIN_CHARACTERS)
    lines = [line.strip(" ") for line in plain.splitlines()]
    lines = [
        _spelled_out(bare)
        for line in lines
        if (bare := _COMMENT.sub("", line).rstrip(" ")) or not line
        if not _RULE_LINE.fullmatch(bare)
    ]
    lines = _without_notes(_without_captions(lines))
    filled = [line for line in lines if line]
    width = _cell_count(filled[-1]) if filled else 0
    first = next((n for n, line in enumerate(lines) if line and not _is_title(line, width)), None)
    if first is None:
        return filled, False
    titled = any(lines[:first])
    return _with_gaps(_without_numbering(lines[first:], titled)), titled


def is_separators(line: str) -> bool:
    return bool(line) and not line.strip(",;\t| ")


def _spelled_out(line: str) -> str:
    """Programs write a 4x4 board as 16 hex digits, each a rank."""
    if not (found := _HEX_BOARD.fullmatch(line)):
        return line
    tiles = [str(2 ** int(digit, 16) & ~1) for digit in found[1]]
    return "/".join(" ".join(tiles[first : first + 4]) for first in range(0, 16, 4))


def _without_captions(lines: Sequence[str]) -> list[str]:
    """A score below a board ends it. So does a command's caption, with the words below it."""
    kept, captioned, begun = [], False, False
    for line in lines:
        is_row = bool(TOKEN.search(line)) and not _WORD.search(line)
        begun |= is_row
        captioned = (captioned or bool(begun and _CAPTION.match(line))) and not is_row
        kept.append("" if captioned or (begun and _SCORES.fullmatch(line)) else line)
    return kept


def _without_notes(lines: Sequence[str]) -> list[str]:
    """Words beside a row are a note if the row is whole without them, or else faulty cells."""
    plain = next((line for line in lines if TOKEN.search(line) and not _WORD.search(line)), None)
    width, kept = plain and _cell_count(plain), []
    for line in lines:
        note = _NOTE.search(line)
        row = line[: note.start() - 1].rstrip(" ") if note else line
        whole = note and (_cell_count(row) == width if width else ":" in note[0])
        kept.append(row if whole and _holds_tiles(row) and not _WORD.search(row) else line)
    return kept


def _without_numbering(lines: list[str], titled: bool) -> list[str]:
    """pandas and spreadsheets number the columns and the rows. No tile is 1, which gives them away.

    So that a board of ranks is not taken for that, the rest must be as such a table would be.
    """
    rows = [line for line in lines if TOKEN.search(line)]
    heading = TOKEN.findall(rows[0]) if rows else []
    body = rows[_counts_up(heading) :]
    width = _cell_count(body[0]) if body else 0
    labels = [TOKEN.findall(line)[0] for line in body]
    if len(body) < len(rows):
        labelled = width == len(heading) + 1 and (_counts_up(labels) or labels == ["0"])
        boards = width > 4 and math.isqrt(width) ** 2 == width
        if not (labelled or (width == len(heading) and (boards or width == len(body)))):
            return lines
        lines = lines[lines.index(rows[0]) + 1 :]
    else:
        labelled = _counts_up(labels) and (titled or width == len(body) + 1)
    if not labelled:
        return lines
    return [
        "" if is_separators(line) else _FIRST_FIELD.sub("", line, 1).strip(" ") for line in lines
    ]


def _counts_up(tokens: Sequence[str]) -> bool:
    return len(tokens) > 1 and any(
        all(token == str(number) for number, token in enumerate(tokens, first)) for first in (0, 1)
    )


def _with_gaps(lines: list[str]) -> list[str]:
    """Where the other rows write out their empty cells, a line of only separators is blank."""
    rows = [line for line in lines if not is_separators(line)]
    if len(rows) == len(lines) or any(_EMPTY_FIELD.search(row.rstrip(",;\t")) for row in rows):
        return lines
    written = any(
        token in EMPTY_MARKS or token == "0.0" for row in rows for token in TOKEN.findall(row)
    )
    return ["" if is_separators(line) else line for line in lines] if written else lines


def _cell_count(line: str) -> int:
    return max(len(TOKEN.findall(line)), *(line.count(mark) + 1 for mark in ",;\t"))


def _holds_tiles(line: str) -> bool:
    """More so than `2048 board` or `Game 4 - Monday` do."""
    tokens = TOKEN.findall(line)
    for is_cell, group in itertools.groupby(tokens, lambda token: rank_of(token) is not None):
        run = list(group)
        if is_cell and len(run) > 1 and (len(run) > 2 or "-" not in run):
            return True
    in_a_sheet = bool(tokens and re.search(r"^[,;\t]|[,;\t]$", line))
    return in_a_sheet and tokens[0] != "2048" and bool(rank_of(tokens[0]))


def _is_title(line: str, width: int) -> bool:
    """A title or a heading row, as opposed to a row of `width` cells with a slip in it."""
    tokens = TOKEN.findall(line)
    words = [token for token in tokens if token[0].isalpha()]
    cells = [token for token in tokens if token[0].isdigit() or rank_of(token) is not None]
    if not words or (len(words) > 1 and len(set(words)) == 1):  # `x x x x` is a row, mistyped.
        return False
    if not cells:
        return len(words) > 1 or len(words[0]) > 3
    # Words beside numbers: `Score: 1234`, or a sentence, which may be in one field of a sheet.
    in_one_field = not re.search(r"[^\s,;|] *[,;|\t][\s,;|]*+[^\s,;|]", line)
    unlike_a_row = (len(tokens) != width or len(words) > len(cells)) and not _holds_tiles(line)
    return in_one_field and unlike_a_row and any(len(word) > 3 for word in words)

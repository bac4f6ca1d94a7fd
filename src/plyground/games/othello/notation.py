"""Reading an Othello board as other programs print it, with its side to move and any moves."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from plyground.core.errors import PositionError
from plyground.rules import reading

_SYMBOLS = {"x": 1, "*": 1, "b": 1, "o": 2, "w": 2, "-": 0, ".": 0, "_": 0}
_PLAIN_SYMBOLS = str.maketrans("●⚫○◯⚪·・＋□🟩", "xxooo-----", "\N{VARIATION SELECTOR-16}")  # noqa: RUF001
_CELL, _SIDE = r"[-._xo*bw]", r"(black|white|[xo*bw])"
_TRANSCRIPT = re.compile(r"""[\s"'\[]*(?:\d+[.)]+\s*)?(?:[a-z]\d|pa|ps)""", re.IGNORECASE)
_LAST_WORD = re.compile(rf"""{_SIDE}[\s.;,"']*$""", re.IGNORECASE)
_TURN = (
    rf"(?<![a-z]){_SIDE}(?: \(.\))?(?: to (?:move|play)|'s turn(?: \(.\))?)[.:]?"
    rf"|\b(?:turn|to move): *{_SIDE}(?![a-z])|game over|terminal state:?"
)
_STATEMENT = re.compile(_TURN, re.IGNORECASE)
_ONE_LINE = re.compile(
    rf"""[\s"']*+(?:(?:bo)?\[)?(?:8 )?(?P<cells>(?:{_CELL}[ /]?){{64}})[\s,;]*+{_SIDE}\]?"""
    r"(?P<rest>.*)",
    re.IGNORECASE,
)
_OBF_SCORES = re.compile(
    r"(?:;\s*+(?:(?:[a-h][1-8]|pa|ps):\s*+)?[-+]?\d++\s*+)*+[;\s\"',]*+", re.IGNORECASE
)
_NUMBERED_ROW = re.compile(
    rf"\s*+([1-8])[ |]?((?:[ |]*+{_CELL}){{8}})(?![^ |\d])[ |]*+(?:\1(?!\S)|(?!{_CELL}(?!\S)))",
    re.IGNORECASE,
)
_FEN = re.compile(r"""[\s"]*+((?:[1-8pP]{1,8}/){7}[1-8pP]{1,8}) +([bw])(?: [-\d ]*)?"?\s*""")
_could_be_title = reading.title_test(
    r"\b(?:[a-h][1-8]|pa|ps)\b|[xo]{4}|to move|^\s*[1-8]( [-.xo*]){8}", "".join(_SYMBOLS)
)


class TypedPosition(NamedTuple):
    """The player in each cell or 0, who is to move, and the lines of moves that follow.

    `mover` is None if the text says that the game is over.
    """

    cells: Sequence[int]
    mover: int | None
    moves: Sequence[str] = ()


def is_title(line: str) -> bool:
    return not _STATEMENT.fullmatch(line.strip(" \t,;")) and _could_be_title(line)


def is_transcript(line: str) -> bool:
    return bool(_TRANSCRIPT.match(line))


def read_position(lines: Sequence[str]) -> TypedPosition:
    """Raises `PositionError`."""
    lines = [line.translate(_PLAIN_SYMBOLS) for line in lines]
    board = list(itertools.takewhile(lambda line: not is_transcript(line), lines))
    below = lines[len(board) :]
    if len(board) == 1 and (fen := _FEN.fullmatch(board[0])):
        return TypedPosition(_fen_cells(fen[1]), _SYMBOLS[fen[2]], below)
    if (found := board_and_moves(" ".join(board))) and (not found[1] or is_transcript(found[1])):
        cells, side = found[0].split()
        return TypedPosition(_grid([cells]), _SYMBOLS[side], [found[1], *below])
    return _drawn([_without_scores(line) for line in board])._replace(moves=below)


def board_and_moves(line: str) -> tuple[str, str] | None:
    """The position that a line begins with, and what follows but scores and a comment."""
    if not (found := _ONE_LINE.match(line)):
        return None
    rest = re.split(r"%|\s#", found["rest"])[0].strip()
    moves = "" if _OBF_SCORES.fullmatch(rest) else rest.strip(" \t,;\"'")
    return f"{re.sub('[ /]', '', found['cells'])} {found[2][0].lower()}", moves


def fen_of(rows: Sequence[Sequence[int]], mover: int) -> str:
    """As Edax writes it: row 8 first, with p for Black, P for White and counts of empty cells."""
    board = "/".join("".join("-pP"[cell] for cell in row) for row in reversed(rows))
    return f"{re.sub('-+', lambda run: str(len(run[0])), board)} {'bw'[mover - 1]} - - 0 1"


def _fen_cells(board: str) -> list[int]:
    rows = re.sub(r"\d", lambda count: "-" * int(count[0]), board).split("/")
    return _grid([row.replace("p", "x").replace("P", "o") for row in reversed(rows)])


def _without_scores(line: str) -> str:
    position, mark, scores = line.partition(";")
    return position if ":" in scores and _OBF_SCORES.fullmatch(mark + scores) else line


def _drawn(lines: Sequence[str]) -> TypedPosition:
    """Whose turn it is may be said anywhere, or be the last word."""
    text = "\n".join(lines)
    sides = (said[1] or said[2] for said in _STATEMENT.finditer(text))
    movers = {_SYMBOLS[side[0].lower()] if side else None for side in sides}
    text = _STATEMENT.sub("", text)
    if cells := _numbered_rows(text) or _whole_board(text):
        last = _LAST_WORD.fullmatch(text.strip().rpartition("\n")[2].strip())
    else:
        last = _LAST_WORD.search(text[-40:])
        cells = _grid(text.removesuffix(last[0] if last and not movers else "").splitlines())
    if last and _whole_board(text) is None:
        movers.add(_SYMBOLS[last[1][0].lower()])
    if len(movers) > 1:
        raise PositionError("The text says twice who is to move, and not the same.")
    if not movers:
        raise PositionError("A cell or the side to move is missing. Give 64 cells, then X or O.")
    return TypedPosition(cells, movers.pop())


def _numbered_rows(text: str) -> list[int] | None:
    """A console numbers the rows, and has notes beside and around them."""
    rows = sorted(row.groups() for row in map(_NUMBERED_ROW.match, text.splitlines()) if row)
    if "".join(number for number, _ in rows) != "12345678":
        return None
    return _grid([re.sub("[ |]", "", cells) for _, cells in rows])


def _whole_board(text: str) -> list[int] | None:
    try:
        return reading.read_grid(text.splitlines(), 8, _SYMBOLS) and _grid(text.splitlines())
    except PositionError:
        return None


def _grid(lines: Sequence[str]) -> list[int]:
    cells, marks = reading.read_grid(lines, 8, _SYMBOLS), "".join(lines).lower()
    if "*" in marks and "x" in marks:
        raise PositionError(
            "The board has both X and *, so * could be a black disc or mark a legal move. "
            "Write black discs in one way, and empty cells as -."
        )
    return cells

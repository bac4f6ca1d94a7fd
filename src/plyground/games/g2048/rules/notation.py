"""Reading positions as people type, paste and save them.

Where text has two readings, both are tried, and it is refused if both give a board.
"""

import functools
import itertools
import json
import math
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from plyground.core.errors import PositionError
from plyground.games.g2048.rules.boards import Size, TypedBoard, board_of
from plyground.games.g2048.rules.text_lines import board_lines, is_separators
from plyground.games.g2048.rules.text_tables import tables_in

MAX_BOARD_CHARACTERS = 2**21
MAX_POSITIONS = 100_000
RANKS_ARE_NOT_TILES = (
    "An array of uint8 is what the Gymnasium environment observes: ranks, where 3 is the tile 8. "
    "Convert it to tiles with np.where(observation, 2 ** observation.astype(int), 0). "
    "If it holds tiles already, give array.astype(int)."
)

_Reading = TypeVar("_Reading")
_SAVED_GAME = re.compile(r'\{\s*\\?"')


def read_board(text: str, expected: Size | None) -> TypedBoard:
    """Read one board, of the `expected` size if one is given. Raises `PositionError`."""
    if len(text) > MAX_BOARD_CHARACTERS:
        raise PositionError(f"A position may have at most {MAX_BOARD_CHARACTERS:,} characters.")
    if saved := _SAVED_GAME.search(text):
        return _read_saved_game(text[saved.start() : text.rfind("}") + 1], expected)
    if "dtype=uint8" in text:
        raise PositionError(RANKS_ARE_NOT_TILES)
    lines, titled = board_lines(text)
    lines = _without_padding(lines, expected.rows) if expected else lines
    boards = _successes([functools.partial(board_of, rows, expected) for rows in tables_in(lines)])
    if len(set(boards)) > 1:
        raise PositionError(
            f"The board could be {boards[0].size} or {boards[1].size}, depending on what its "
            f"separators mean. Give the size, as in 2048:size={boards[1].size}."
        )
    if not expected and boards[0].size.rows != boards[0].size.columns:
        _check_oblong(boards[0].size, lines, titled)
    return boards[0]


def _without_padding(lines: list[str], height: int) -> list[str]:
    """Without a sheet's empty rows around the board, if it is clear which those are."""
    rows = list(filter(None, lines))
    filled = [place for place, row in enumerate(rows) if not is_separators(row)]
    if len(rows) <= height or not filled:
        return lines
    firsts = range(max(filled[-1] + 1 - height, 0), min(filled[0], len(rows) - height) + 1)
    return rows[firsts[0] :][:height] if len(firsts) == 1 else lines


def _check_oblong(size: Size, lines: Sequence[str], titled: bool) -> None:
    """Such boards are rare, so refuse one that could as well be something usual."""
    heights, rows = [len(block) for block in _blocks(lines)], list(filter(None, lines))
    advice = f"the size, as in 2048:size={size}."
    if len(heights) > 1 and set(heights) == {size.columns} and size.rows > 2:
        raise PositionError(
            f"The text could be one {size} board or {len(heights)} square ones. "
            f"Give one board, or {advice}"
        )
    side = math.isqrt(size.columns)
    if len(rows) > 1 and side > 2 and side**2 == size.columns:
        raise PositionError(
            f"The text could be one {size} board or {size.rows} boards of {side}x{side}. "
            f"Give one board, or {advice}"
        )
    if titled and is_separators(lines[0]):
        raise PositionError(
            f"The line of separators below the title could be a gap or a row of a {size} board. "
            f"Remove it, or give {advice}"
        )
    if size.columns == 4 < len(rows) and sum(not is_separators(row) for row in rows) <= 4:
        raise PositionError(
            f"The lines of only separators could be gaps or rows of a {size} board. "
            f"Write empty cells as 0, or give {advice}"
        )


def read_boards(text: str, expected: Size | None) -> list[TypedBoard]:
    """Read boards of one size: one to a line, or with blank lines between them."""
    if saved := _SAVED_GAME.search(text):
        one_over_many_lines = "\n" in saved[0]
        texts = text[saved.start() :].splitlines()
        return _read_all(
            [text] if one_over_many_lines else list(filter(str.strip, texts)), expected
        )
    if "dtype=uint8" in text:
        raise PositionError(RANKS_ARE_NOT_TILES)
    blocks = _blocks(board_lines(text)[0])
    if not blocks:
        raise PositionError("The file holds no positions.")
    by_line = list(itertools.chain.from_iterable(blocks))
    # Blank lines set nothing apart if they follow every line, or lie within one square board.
    one_board = (
        len(blocks) in (1, len(by_line)) or _size_read(text, expected) == (len(by_line),) * 2
    )
    by_block = [text] if one_board else ["\n".join(block) for block in blocks]
    readings = [by_line, by_block] if _is_whole_board(by_line[0], expected) else [by_block]
    found = _successes([functools.partial(_read_all, texts, expected) for texts in readings])
    usual = [boards for boards in found if boards[0].size == Size(4, 4)]
    if found[0] == found[-1] or len(usual) == 1:
        return (usual or found)[0]
    raise PositionError(
        f"The file could hold {found[0][0].size} or {found[1][0].size} boards. "
        f"Give the size, as in 2048:size={found[0][0].size}."
    )


def _blocks(lines: Sequence[str]) -> list[list[str]]:
    return [list(block) for filled, block in itertools.groupby(lines, bool) if filled]


def _size_read(text: str, expected: Size | None) -> Size | None:
    try:
        return read_board(text, expected).size
    except PositionError:
        return None


def _is_whole_board(line: str, expected: Size | None) -> bool:
    """Four cells are a row of a 4x4 board, unless they are given as 2x2 or printed as such."""
    size = _size_read(line, expected)
    if size == Size(2, 2) and not expected:
        return bool(re.fullmatch(r"\d+ \d+/\d+ \d+", line))
    return size is not None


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

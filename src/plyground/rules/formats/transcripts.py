"""Transcripts: the moves of games as plain text, a game to a line or over several."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from plyground.core.errors import FileError
from plyground.rules.formats.written import (
    IllegalWrittenMoveError,
    WrittenGame,
    checked_steps,
    moves_in,
)
from plyground.rules.reading import numbered_lines
from plyground.rules.sequential import SequentialGame

_RESULT = re.compile(r"(?<![^\s,;])(\d{1,2}-\d{1,2}|1/2-1/2|\*)[\s,;]*$")
_FIRST_MOVE = re.compile(r"\s*1[.)]")


class _Reading(NamedTuple):
    """The games of one way to group the lines, up to the first that has a fault."""

    games: list[WrittenGame]
    error: FileError | None

    @property
    def reach(self) -> int:
        """How many moves were read before the fault."""
        last = self.error.move if isinstance(self.error, IllegalWrittenMoveError) else 0
        return last + sum(len(game.moves) for game in self.games)


def read_transcripts(rules: SequentialGame, text: str) -> list[WrittenGame]:
    """A game may take a line or several, so each way to group the lines is tried."""
    lines = [line for _, line in numbered_lines(text, type(rules).is_title)]
    lines = [line if line.strip(" \t,;") else "" for line in lines]
    if rules.has_own_notation:
        lines = _with_results_joined(lines)
    filled = list(filter(None, lines))
    by_line = [[line] for line in filled]
    by_gap = [list(block) for kept, block in itertools.groupby(lines, bool) if kept]
    firsts = itertools.accumulate(bool(_FIRST_MOVE.match(line)) for line in filled)
    by_first = itertools.groupby(zip(firsts, filled, strict=True), lambda pair: pair[0])
    by_number = [[line for _, line in group] for _, group in by_first]
    groupings = dict.fromkeys(tuple(map(tuple, each)) for each in (by_line, by_gap, by_number))
    readings = {grouping: _reading(rules, grouping) for grouping in groupings}
    whole = [games for games, error in readings.values() if not error]
    if not whole:
        raise FileError(str(max(readings.values(), key=lambda reading: reading.reach).error))
    games, error = readings[tuple(map(tuple, by_number))]
    if filled and _FIRST_MOVE.match(filled[0]) and not error:
        return games
    if len(whole) > 1:
        raise FileError(
            f"The lines could be {len(whole[0])} games or {len(whole[1])}. "
            "Number the moves of each game from 1, as in: 1. f5 d6"
        )
    return whole[0]


def _with_results_joined(lines: Sequence[str]) -> list[str]:
    """A result on a line of its own ends the game above it."""
    joined, last = list(lines), None
    for place, line in enumerate(lines):
        if _RESULT.fullmatch(line.strip()):
            joined[place] = ""
            if last is not None and not _RESULT.search(joined[last]):
                joined[last] += f" {line}"
        elif line:
            last = place
    return joined


def _reading(rules: SequentialGame, grouping: Iterable[Sequence[str]]) -> _Reading:
    games: list[WrittenGame] = []
    try:
        for number, (*lines, last) in enumerate(grouping, 1):
            result = _RESULT.search(last) if rules.has_own_notation else None
            moves = moves_in(rules, number, [*lines, last[: result.start()] if result else last])
            game = WrittenGame(moves, result=result[1] if result else None)
            checked_steps(rules, number, game)
            games.append(game)
    except FileError as error:
        return _Reading(games, error)
    return _Reading(games, None)

"""Transcripts: the moves of games as plain text, a game to a line or over several."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from plyground.core.errors import FileError
from plyground.rules.formats.written import (
    FileFormat,
    GameFile,
    IllegalWrittenMoveError,
    PlayedGame,
    WrittenGame,
    checked,
    reported,
    with_moves,
)
from plyground.rules.game import STEP_SEPARATOR
from plyground.rules.reading import numbered_lines
from plyground.rules.sequential import SequentialGame

_RESULT = re.compile(r"(?<![^\s,;])(\d{1,2}-\d{1,2}|1/2-1/2|\*)[\s,;]*$")
_NO_RESULT = re.compile(r"(?<![^\s,;])(\*)[\s,;]*$")  # A user's move may look like a score.
_FIRST_MOVE = re.compile(r"\s*1[.)]")
_Grouping = tuple[tuple[str, ...], ...]


class _Reading(NamedTuple):
    """One way to group the lines. `reach` counts the legal moves, and the games that they end."""

    games: list[WrittenGame]
    faults: int
    reach: int


def written_on(rules: SequentialGame, lines: Sequence[str]) -> WrittenGame:
    """The game whose moves are on these lines, with any result after them."""
    *above, last = lines
    result = _result_pattern(rules).search(last)
    game = WrittenGame([], stoppage=reported(result and result[1]))
    return with_moves(rules, [*above, last[: result.start()] if result else last], game)


def _read(rules: SequentialGame, file: GameFile) -> list[WrittenGame]:
    """A game may take a line or several, so each way to group the lines is tried."""
    result = _result_pattern(rules)
    lines = [line for _, line in numbered_lines(file.text, type(rules).is_title)]
    lines = _with_results_joined([line if line.strip(" \t,;") else "" for line in lines], result)
    filled = list(filter(None, lines))
    firsts = itertools.accumulate(bool(_FIRST_MOVE.match(line)) for line in filled)
    by_first = itertools.groupby(zip(firsts, filled, strict=True), lambda pair: pair[0])
    by_line, by_gap, by_number = (
        tuple(_parted_at_results(groups, result))
        for groups in (
            ([line] for line in filled),
            (block for kept, block in itertools.groupby(lines, bool) if kept),
            ([line for _, line in group] for _, group in by_first),
        )
    )
    if by_line == by_gap == by_number:
        return [written_on(rules, group) for group in by_line]
    readings = {each: _reading(rules, each) for each in dict.fromkeys((by_line, by_gap, by_number))}
    whole = [reading.games for reading in readings.values() if not reading.faults]
    if not whole:
        return max(readings.values(), key=lambda r: (r.reach, -r.faults, -len(r.games))).games
    if _FIRST_MOVE.match(filled[0]) and not readings[by_number].faults:
        return readings[by_number].games
    if len(whole) > 1:
        raise FileError(
            f"The lines could be {len(whole[0])} games or {len(whole[1])}. "
            "End each game with *, or number its moves from 1, as in: 1. f5 d6"
        )
    return whole[0]


def _result_pattern(rules: SequentialGame) -> re.Pattern[str]:
    return _RESULT if rules.has_own_notation else _NO_RESULT


def _with_results_joined(lines: Sequence[str], result: re.Pattern[str]) -> list[str]:
    """A result on a line of its own ends the game above it."""
    joined, last = list(lines), None
    for place, line in enumerate(lines):
        if result.fullmatch(line.strip()):
            joined[place] = ""
            if last is not None and not result.search(joined[last]):
                joined[last] += f" {line}"
        elif line:
            last = place
    return joined


def _parted_at_results(
    groups: Iterable[Iterable[str]], result: re.Pattern[str]
) -> Iterator[tuple[str, ...]]:
    for group in groups:
        game = []
        for line in group:
            game.append(line)
            if result.search(line):
                yield tuple(game)
                game = []
        if game:
            yield tuple(game)


def _reading(rules: SequentialGame, grouping: _Grouping) -> _Reading:
    games, faults, reach = [written_on(rules, lines) for lines in grouping], 0, 0
    for game in games:
        try:
            reach += checked(rules, 0, game).last.over + len(game.moves)
        except FileError as error:
            faults += 1
            reach += error.move - 1 if isinstance(error, IllegalWrittenMoveError) else 0
    return _Reading(games, faults, reach)


def _write(game: PlayedGame) -> str:
    """Without its *, an unfinished game might go on with the next line."""
    separator = ", " if game.start.game.has_own_notation else f"{STEP_SEPARATOR} "
    return f"{separator.join(game.steps)}{'' if game.last.over else ' *'}\n"


TRANSCRIPTS = FileFormat(lambda rules, file: True, _read, ".txt", _write)

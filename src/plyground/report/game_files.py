"""Reading files of played games: this project's records, transcripts, PGN and WTHOR."""

import itertools
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from plyground.api.saved import SavedGame, games_of_run, is_json, read_saved_games
from plyground.core.errors import FileError, IllegalMoveError, PositionError, printable
from plyground.core.files import read_limited, read_text_file, reporting
from plyground.games.othello.game import Othello
from plyground.rules.game import STEP_SEPARATOR
from plyground.rules.reading import numbered_lines

_WTHOR_HEADER = struct.Struct("<4xI4xB3x")  # The number of games, and the board's side or 0 for 8.
_WTHOR_GAME = struct.Struct("<2xHH2x60s")  # Two players' numbers, and moves as 10 * row + column.
_PGN_TAG = re.compile(r'\s*\[\s*(\w+)\s+"(.*?)"\s*\]')
_PGN_ASIDE = re.compile(r"\{[^{}]*\}|;.*|^%.*|\$\d+|[!?]+", re.MULTILINE)
_RESULT = re.compile(r"(?<![^\s,;])(?:\d{1,2}-\d{1,2}|1/2-1/2|\*)[\s,;]*$")
_FIRST_MOVE = re.compile(r"\s*1[.)]")
_Lines = Sequence[str]


def read_games(rules: Any, path: Path) -> Iterator[SavedGame]:
    """The games of a run's folder or of a file. Raises `FileError`."""
    if path.is_dir():
        return games_of_run(path)
    if path.suffix.lower() == ".wtb":
        with reporting("read", path), path.open("rb") as file:
            return _wthor(read_limited(file, str(path)), path)
    text = read_text_file(path)
    if is_json(text):
        return read_saved_games(text, str(path))
    if rules.players == 1:
        raise FileError(f"{path} is not a record. Give a run's folder, its log or a saved game.")
    tagged = any(map(_PGN_TAG.match, text.splitlines()))
    return _pgn(rules, text) if tagged else _transcripts(rules, text)


def _steps_of(rules: Any, number: int, moves: Sequence[str], start: str | None = None) -> str:
    """A transcript's moves as steps, with any passes that it left out."""
    try:
        state, steps = rules.start() if start is None else rules.parse(start), []
    except PositionError as error:
        raise FileError(f"Game {number}: {error}") from None
    for count, move in enumerate(moves, 1):
        if state.legal_moves == (rules.forced_pass,) and state.spell(move) != "pass":
            steps.append("pass")
            state = state.play("pass")
        try:
            steps.append(state.spell(move))
            state = state.play(move)
        except IllegalMoveError:
            why = "the game is over" if state.over else state.objection(move)
            raise _Illegal(number, count, f"'{printable(move)}' is not legal: {why}.") from None
    return STEP_SEPARATOR.join(steps)


class _Illegal(FileError):
    def __init__(self, game: int, move: int, why: str) -> None:
        super().__init__(f"Game {game}, move {move}: {why}")
        self.move = move


def _wthor(data: bytes, path: Path) -> Iterator[SavedGame]:
    body = data[_WTHOR_HEADER.size :]
    count, side = _WTHOR_HEADER.unpack_from(data) if len(data) >= _WTHOR_HEADER.size else (0, -1)
    if side not in (0, 8) or len(body) != count * _WTHOR_GAME.size:
        raise FileError(f"{path} is cut short, or is not a WTHOR file of 8x8 games.")
    for number, (black, white, codes) in enumerate(_WTHOR_GAME.iter_unpack(body), 1):
        moves = [f"{chr(ord('a') + code % 10 - 1)}{code // 10}" for code in codes.rstrip(b"\0")]
        steps = _steps_of(Othello(), number, moves)
        players = f"player {black}", f"player {white}"
        yield SavedGame("othello", None, 0, steps, players=players)


def _pgn(rules: Any, text: str) -> Iterator[SavedGame]:
    """A game begins at a tag that follows moves, or that the game before already has."""
    games: list[tuple[dict[str, str], list[str]]] = []
    for number, line in numbered_lines(text, None):
        while tag := _PGN_TAG.match(line):
            if not games or games[-1][1] or tag[1].lower() in games[-1][0]:
                games.append(({}, []))
            games[-1][0][tag[1].lower()], line = tag[2], line[tag.end() :]
        if games and line.strip():
            games[-1][1].append(line)
        elif line.strip() and not (rules.is_title and type(rules).is_title(line.lstrip("%#"))):
            raise FileError(f"Line {number} comes before the first tag of the PGN.")
    for number, (tags, lines) in enumerate(games, 1):
        moves = _moves_of(rules, number, [_main_line(_PGN_ASIDE.sub(" ", "\n".join(lines)))])
        start = tags.get("fen")
        players = [printable(tags.get(colour, colour)) for colour in ("black", "white")]
        steps = _steps_of(rules, number, moves, start)
        yield SavedGame(str(rules), start, 0, steps, players=players)


def _main_line(text: str) -> str:
    """Without the variations in brackets. One that is left open is kept, to be refused."""
    kept: list[list[str]] = [[]]
    for part in re.split(r"([()])", text):
        if part == "(":
            kept.append([part])
        elif part == ")" and len(kept) > 1:
            kept.pop()
        else:
            kept[-1].append(part)
    return " ".join(itertools.chain.from_iterable(kept))


def _transcripts(rules: Any, text: str) -> Iterator[SavedGame]:
    """A game may take a line or several, so each way to group the lines is tried."""
    lines = [line for _, line in numbered_lines(text, type(rules).is_title)]
    lines = [line if line.strip(" \t,;") else "" for line in lines]
    lines = [
        "" if rules.has_own_notation and _RESULT.fullmatch(line.strip()) else line for line in lines
    ]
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
        raise FileError(str(max(readings.values(), key=_reach)[1]))
    games, error = readings[tuple(map(tuple, by_number))]
    if filled and _FIRST_MOVE.match(filled[0]) and not error:
        whole = [games]
    if len(whole) > 1:
        raise FileError(
            f"The lines could be {len(whole[0])} games or {len(whole[1])}. "
            "Number the moves of each game from 1, as in: 1. f5 d6"
        )
    return (SavedGame(str(rules), None, 0, steps) for steps in whole[0])


def _reading(rules: Any, grouping: Iterable[_Lines]) -> tuple[list[str], FileError | None]:
    """The games, up to the first that has a fault."""
    games: list[str] = []
    try:
        for number, lines in enumerate(grouping, 1):
            games.append(_steps_of(rules, number, _moves_of(rules, number, lines)))
    except FileError as error:
        return games, error
    return games, None


def _reach(reading: tuple[list[str], FileError | None]) -> int:
    """How many moves were read before the fault."""
    games, error = reading
    last = error.move if isinstance(error, _Illegal) else 0
    return last + sum(game.count(STEP_SEPARATOR) + 1 for game in games)


def _moves_of(rules: Any, number: int, lines: _Lines) -> list[str]:
    if rules.has_own_notation:
        lines = [*lines[:-1], _RESULT.sub("", lines[-1])]
    try:
        return list(rules.split_moves([line.replace("\n", " ") for line in lines]))
    except PositionError as error:
        raise FileError(f"Game {number}: {error}") from None

"""SGF, the Smart Game Format, in which Othello is game number 2.

    (;FF[4]GM[2]SZ[8]PB[Ann]PW[Bob];B[f5];W[d6](;B[c3])(;B[c5]))

A game is a tree, whose main line takes the first branch each time. `AB` and `AW` set discs up,
and `PL` is then to move. A cell is `f5`, or two letters as in Go: `fe`.
"""

import itertools
import re
from collections.abc import Iterator, Sequence

from plyground.core.errors import PositionError, excerpt
from plyground.games.othello.board import CELLS
from plyground.rules.formats.written import FileFormat, GameFile, WrittenGame, named, reported
from plyground.rules.sequential import SequentialGame
from plyground.rules.stoppage import Stoppage

_OPENING = re.compile(r"^\s*+\(\s*+;\s*+[A-Z]++\s*+\[", re.MULTILINE)
_VALUE = r"\[((?:[^\\\]]++|\\.)*+)\]?"
_TOKEN = re.compile(rf"[()]|([A-Za-z]++)((?:\s*+{_VALUE})*+)", re.DOTALL)
_CELL = re.compile(r"([a-h])(?:([1-8])|([a-h]))")
_GIVING_UP = re.compile(r"([BW])\+(?:(R|Resign)|T|Time)")
_MOVERS, _SETUP = {"B": 1, "W": 2}, {"AB": "X", "AW": "O", "AE": "-"}
_Property = tuple[str, list[str]]


def _recognises(rules: SequentialGame, file: GameFile) -> bool:
    return bool(_OPENING.search(file.text))


def _read(rules: SequentialGame, file: GameFile) -> Iterator[WrittenGame]:
    opening = _OPENING.search(file.text)
    properties, depth, on_main_line = list[_Property](), 0, True
    for token in _TOKEN.finditer(file.text, opening.start() if opening else 0):
        if token[0] == "(":
            depth += 1
        elif token[0] == ")" and depth:
            depth, on_main_line = depth - 1, depth == 1
            if not depth and properties:
                yield _game_of(rules, properties)
                properties = []
        elif depth and on_main_line and token[2]:
            values = re.findall(_VALUE, token[2], re.DOTALL)
            name = re.sub("[a-z]", "", token[1])  # Early versions wrote AddBlack for AB.
            properties.append((name, [re.sub(r"\\\n|\\(.)", r"\1", v).strip() for v in values]))
    if depth:
        yield WrittenGame([], fault="It is cut short: a bracket is never closed.")


def _game_of(rules: SequentialGame, properties: Sequence[_Property]) -> WrittenGame:
    tags = {name: values[0] for name, values in reversed(properties)}
    game = WrittenGame([], players=named(tags.get("PB"), tags.get("PW")))
    if tags.get("GM", "2") != "2" or tags.get("SZ", "8") not in ("8", "8:8"):
        return game._replace(fault="It is not Othello on 8x8, which has GM[2] and SZ[8].")
    before = list(itertools.takewhile(lambda each: each[0] not in _MOVERS, properties))
    if any(name in _SETUP for name, _ in properties[len(before) :]):
        return game._replace(fault="It sets discs up after its first move.")
    turns = [(_MOVERS[name], values[0]) for name, values in properties if name in _MOVERS]
    mover = dict(before).get("PL", ["W" if turns and turns[0][0] == 2 else "B"])[0]
    try:
        start = _set_up(rules, before, mover)
    except PositionError as error:
        return game._replace(fault=str(error))
    return game._replace(
        moves=[_move(point) for _, point in turns],
        movers=[player for player, _ in turns],
        start=start,
        stoppage=_stoppage(tags.get("RE", "")),
    )


def _set_up(rules: SequentialGame, properties: Sequence[_Property], mover: str) -> str | None:
    if not any(name in (*_SETUP, "PL") for name, _ in properties):
        return None
    cells = list(str(rules.start())[:CELLS])  # The centre is never empty, so it may be left out.
    for name, points in properties:
        for point in points if name in _SETUP else ():
            first, _, last = point.partition(":")  # The corners of a rectangle.
            (top, left), (bottom, right) = _place(first), _place(last or first)
            for row, column in itertools.product(range(top, bottom + 1), range(left, right + 1)):
                cells[8 * row + column] = _SETUP[name]
    return f"{''.join(cells)} {'O' if mover.upper() in ('W', '2') else 'X'}"


def _place(point: str) -> tuple[int, int]:
    if not (found := _CELL.fullmatch(point.lower())):
        raise PositionError(f"{excerpt(point)} is not a cell.")
    row = int(found[2]) - 1 if found[2] else "abcdefgh".index(found[3])
    return row, "abcdefgh".index(found[1])


def _move(point: str) -> str:
    if not _CELL.fullmatch(point.lower()):
        return "pass" if point in ("", "tt") else point
    row, column = _place(point)
    return f"{'abcdefgh'[column]}{row + 1}"


def _stoppage(result: str) -> Stoppage | None:
    if found := _GIVING_UP.fullmatch(result):
        return Stoppage("resigned" if found[2] else "overtime", _MOVERS[found[1]])
    return None if result == "Void" else reported(result)


SGF = FileFormat(_recognises, _read)

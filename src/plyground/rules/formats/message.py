"""A game in a message, as phone apps share one: its moves follow a label, among other words.

    Moves: f5d6c3d3
    Ann (B) 4:4 (W) Bob

The label may be in any language.
"""

import re
from collections.abc import Iterator

from plyground.core.errors import FileError, excerpt
from plyground.rules.formats.transcripts import written_on
from plyground.rules.formats.written import FileFormat, GameFile, WrittenGame, named
from plyground.rules.sequential import SequentialGame

_LABELLED = re.compile(r"\s*+([^\W\d_]{2}[\w #]{0,30}?)\s*+[:\N{FULLWIDTH COLON}](.*)")
_PLAYERS = re.compile(r"(.{0,200}?)\(B\)\s*+\d++\s*+[:-]\s*+\d++\s*+\(W\)(.*)")
_TWO_MOVES = re.compile(r"(?:[a-h][1-8][\s,;>^-]*+){2}", re.IGNORECASE)
_LINES_ABOVE = 50


def _labelled_moves(line: str) -> re.Match[str] | None:
    found = _LABELLED.match(line)
    return found if found and _TWO_MOVES.match(found[2].lstrip(" \t1.)Pp")) else None


def _recognises(rules: SequentialGame, file: GameFile) -> bool:
    """Not if a position stands above the label, as in what `show` prints."""
    is_title = type(rules).is_title
    for line in file.text.split("\n", _LINES_ABOVE)[:-1] if is_title else ():
        if _labelled_moves(line):
            return True
        if _TWO_MOVES.search(line) or not (line.strip() == "" or re.search(r"[^\W\d_]{3}", line)):
            return False
    return False


def _read(rules: SequentialGame, file: GameFile) -> Iterator[WrittenGame]:
    games, players, labels = list[list[str]](), dict[int, tuple[str, str]](), set[str]()
    goes_on = False
    for number, line in enumerate(file.text.splitlines(), 1):
        if found := _labelled_moves(line):
            games.append([found[2]])
            labels.add(re.sub(r"[\d #]", "", found[1].lower()))
        elif names := _PLAYERS.match(line):
            players[len(games)] = names[1], names[2]
        elif goes_on and written_on(rules, [line]).moves:  # A mail program broke the line.
            games[-1].append(line)
            continue
        elif _TWO_MOVES.search(line):
            raise FileError(f"Line {number} has moves that belong to no game: {excerpt(line)}.")
        goes_on = bool(found)
    if len(labels) > 1:
        raise FileError(f"The game could be after {' or '.join(sorted(labels))}. Remove one.")
    for place, lines in enumerate(games, 0 if 0 in players else 1):  # Names may come first.
        yield written_on(rules, lines)._replace(players=named(*players.get(place, (None, None))))


MESSAGE = FileFormat(_recognises, _read)

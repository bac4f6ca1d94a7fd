"""Edax's text save: a game to a line, with its moves run together and no passes.

A game that was set up has its board first: `---...--- O;F6E6`.
"""

import re
from collections.abc import Iterator

from plyground.games.othello.notation import board_and_moves
from plyground.rules.formats.transcripts import written_on
from plyground.rules.formats.written import FileFormat, GameFile, PlayedGame, WrittenGame
from plyground.rules.reading import numbered_lines
from plyground.rules.sequential import SequentialGame

_LINE_WITH_BOARD = re.compile(r'^[ \t"]*+[-.xo*]{64}[ \t,;]', re.IGNORECASE | re.MULTILINE)


def _recognises(rules: SequentialGame, file: GameFile) -> bool:
    """Without any board they are transcripts, in which a game may take several lines."""
    return bool(_LINE_WITH_BOARD.search(file.text))


def _read(rules: SequentialGame, file: GameFile) -> Iterator[WrittenGame]:
    games, awaits_moves = list[WrittenGame](), False
    for _, line in numbered_lines(file.text, type(rules).is_title):
        if line.strip(" \t,;"):
            start, moves = board_and_moves(line) or (None, line)
            if awaits_moves and start is None:
                games[-1] = written_on(rules, [moves])._replace(start=games[-1].start)
            else:
                games.append(written_on(rules, [moves])._replace(start=start))
            awaits_moves = not moves and ";" not in line
    return iter(games)


def _write(game: PlayedGame) -> str:
    moves = "".join(move for move in game.moves if move != "pass")
    # Without its *, an unfinished game might go on with the next line.
    end = "" if game.last.over else "pa *" if game.moves[-1:] == ["pass"] else " *"
    return f"{f'{game.start};' if game.is_set_up else ''}{moves}{end}\n"


EDAX_TEXT = FileFormat(_recognises, _read, ".txt", _write)

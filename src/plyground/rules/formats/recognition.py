"""Which format a file is in. Its content decides, since pasted text has no name."""

from plyground.rules.formats.csv_table import CSV_TABLE
from plyground.rules.formats.message import MESSAGE
from plyground.rules.formats.pgn import PGN
from plyground.rules.formats.transcripts import TRANSCRIPTS
from plyground.rules.formats.written import FileFormat, GameFile
from plyground.rules.sequential import SequentialGame


def formats_of(rules: SequentialGame) -> list[FileFormat]:
    """The game's own, and then those of any game. Plain transcripts come last."""
    return [*rules.declaration.file_formats, PGN, CSV_TABLE, MESSAGE, TRANSCRIPTS]


def format_of(rules: SequentialGame, file: GameFile) -> FileFormat:
    return next(each for each in formats_of(rules) if each.recognises(rules, file))

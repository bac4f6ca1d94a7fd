"""The games in a file or a paste, in any format that `review` reads."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from plyground import catalog
from plyground.api.saved import SavedGame, games_of_run, is_json, read_saved_games
from plyground.core.errors import FileError, printable
from plyground.core.files import read_limited, read_text, reporting
from plyground.rules.formats.pgn import is_pgn, read_pgn
from plyground.rules.formats.transcripts import read_transcripts
from plyground.rules.formats.written import GameFile, WrittenGame, checked_steps
from plyground.rules.game import STEP_SEPARATOR, Game
from plyground.rules.sequential import SequentialGame
from plyground.rules.stoppage import Stoppage

_NO_RESULT = (None, "", "*", "?")


def read_games(rules: Game, path: Path) -> Iterator[SavedGame]:
    """The games of a run's folder or of a file. Raises `FileError`."""
    if path.is_dir():
        return games_of_run(path)
    with reporting("read", path), path.open("rb") as file:
        return _games(GameFile(read_limited(file, str(path)), str(path), path.parent), rules)


def games_in(content: str | bytes, name: str, rules: Game | None = None) -> list[SavedGame]:
    """The games of a file's content, with its `name` for messages. Raises `FileError`.

    A record, or a file in one game's own format, says which game it is of, whatever `rules` is.
    Transcripts and PGN are read as games of `rules`.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    games = list(_games(GameFile(read_limited(io.BytesIO(data), name), name), rules))
    if not games:
        raise FileError(f"{name} holds no game.")
    return games


def _games(file: GameFile, rules: Game | None) -> Iterator[SavedGame]:
    for name, owner in catalog.BUILTIN_GAMES.items():
        for file_format in owner.declaration.file_formats:
            if file_format.recognises(file):
                return _checked(catalog.find_game(name), file_format.read(file))
    text = read_text(io.BytesIO(file.data), file.name)
    if is_json(text):
        return read_saved_games(text, file.name)
    if rules is None:
        raise FileError(f"{file.name} does not say which game it is of. Give the game too.")
    if not isinstance(rules, SequentialGame):
        raise FileError(
            f"{file.name} is not a record. Give a run's folder, its log or a saved game."
        )
    return _checked(rules, (read_pgn if is_pgn(text) else read_transcripts)(rules, text))


def _checked(rules: SequentialGame, games: Iterable[WrittenGame]) -> Iterator[SavedGame]:
    for number, game in enumerate(games, 1):
        steps, last = checked_steps(rules, number, game)
        cut_short = not last.over and game.result not in _NO_RESULT
        yield SavedGame(
            str(rules),
            game.start,
            0,
            STEP_SEPARATOR.join(steps),
            players=tuple(map(printable, game.players)),
            stoppage=Stoppage("reported", None, printable(game.result)) if cut_short else None,
        )

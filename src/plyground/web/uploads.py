"""Games from a file that was loaded or pasted: anything that `review` reads."""

import base64

from plyground.api.game_files import ListedGame, RecordedGame, games_in
from plyground.api.live import LiveGame
from plyground.core.errors import FileError, PlygroundError, SpecError, printable
from plyground.rules.game import game_title
from plyground.web import requests
from plyground.web.menu import Menu
from plyground.web.replies import FileRecordEntry, FileRecordPage
from plyground.web.run_games import PAGE, record_entry


def list_games(menu: Menu, asked: requests.UploadPage) -> FileRecordPage:
    games = _games_of(menu, asked)
    places = range(len(games))[asked.first : asked.first + PAGE]
    entries = [_entry(menu, index, games[index]) for index in places]
    return FileRecordPage(games=entries, more=len(games) > places.stop, total=len(games))


def open_game(menu: Menu, asked: requests.UploadedGame) -> tuple[LiveGame, str]:
    """The game, and a few words on where it is from."""
    games, index = _games_of(menu, asked), asked.index or 0
    if index >= len(games) or (asked.index is None and len(games) > 1):
        raise SpecError(
            f"{_name_of(asked)} holds {len(games):,} game{'s' * (len(games) > 1)}. "
            f"Give the index of one, from 0 to {len(games) - 1}."
        )
    which = f"game {games[index].number}" if len(games) > 1 else None
    saved = games[index].saved()
    live = LiveGame.load(saved, [menu.rules_of(saved)], as_viewed=True)
    return live, ", ".join(filter(None, (asked.name, which)))


def _games_of(menu: Menu, asked: requests.Upload) -> list[ListedGame]:
    try:
        content = (
            base64.b64decode(asked.data or "", validate=True) if asked.text is None else asked.text
        )
    except ValueError:
        raise FileError("The data is not base64.") from None
    return games_in(content, _name_of(asked), menu.game(asked.game) if asked.game else None)


def _name_of(asked: requests.Upload) -> str:
    return printable(asked.name or "The record")


def _entry(menu: Menu, index: int, listed: ListedGame) -> FileRecordEntry:
    if isinstance(listed, RecordedGame) and listed.record.record:  # It need not be played through.
        entry = record_entry(index, listed.record.record)
        moves, result = entry.moves, entry.result
    else:
        try:
            saved = listed.saved()
            live = LiveGame.load(saved, [menu.rules_of(saved)])
            moves, result = live.length, live.status_of(live.node)
        except PlygroundError as error:  # The file's other games can still be opened.
            moves, result = 0, str(error)
    return FileRecordEntry(
        index=index,
        number=listed.number,
        game=printable(game_title(listed.game)),
        players=list(listed.players),
        moves=moves,
        result=result,
    )

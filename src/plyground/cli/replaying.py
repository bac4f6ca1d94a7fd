"""The command `replay`: stepping through a recorded game in the terminal."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from plyground import catalog
from plyground.api.hints import Adviser
from plyground.api.live import LiveGame
from plyground.api.saved import game_of_run, read_saved_game
from plyground.cli.table_top import TableTop
from plyground.core.errors import PlygroundError, SpecError
from plyground.core.files import read_text_file
from plyground.core.threads import StopFlag

_KEYS = {"right": "next", "left": "back", "home": "first", "end": "last", "?": "hint"}
_PROMPT = "Left, Right, Home, End, a move's number, hint or quit: "
_HELP = "Type next (or nothing), back, first, last, a move's number, hint or quit."


def replay(path: Path, number: int | None, agents: Sequence[str], rules: str | None) -> None:
    """When piped input ends, the last position is shown."""
    if path.is_dir():
        saved = game_of_run(path, number or 0, agents)
    else:
        saved = read_saved_game(read_text_file(path), str(path))
        if number not in (None, saved.number or 0) or not set(agents) <= set(saved.players):
            raise SpecError(
                f"{path} holds one game, and not that one. Leave out --game and --agent."
            )
    game = LiveGame.load(saved, [catalog.find_game(rules)] if rules else [])
    title = f"{' against '.join(saved.players) or saved.game}. "
    with closing(Adviser(catalog.find_agent(game.rules, "best"), 0, StopFlag())) as adviser:
        top, ply = TableTop(game, adviser, _KEYS), 0
        while True:
            game.seek(ply)
            played = f": {game.last_steps[0]}" if game.ply else ""
            top.draw(f"{title}Move {game.ply:,} of {game.length:,}{played}.{top.luck_text()}")
            if (wanted := _next_ply(top)) is None:
                return
            ply = wanted


def _next_ply(top: TableTop) -> int | None:
    ply, length = top.game.ply, top.game.length
    places = {"next": ply + 1, "back": ply - 1, "first": 0, "last": length}
    places |= {name[0]: place for name, place in places.items()} | {"": ply + 1}
    while (entry := top.prompts.ask(_PROMPT)) is not None:
        word = entry.lower().replace(",", "")
        if word in ("q", "quit", "exit"):
            return None
        if word in places or (word.isdecimal() and len(word) < 10):
            return places[word] if word in places else int(word)
        try:
            top.show_hint() if word in ("h", "?", "hint") else top.say(_HELP)
        except PlygroundError as error:
            top.say(str(error))
    return None if top.prompts.interactive or ply == length else length

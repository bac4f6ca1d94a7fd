"""The command `replay`: stepping through a recorded game in the terminal."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from plyground import catalog
from plyground.api.game_files import list_games
from plyground.api.hints import Adviser
from plyground.api.live import LiveGame
from plyground.api.saved import SavedGame, game_of_run
from plyground.cli.table_top import TableTop
from plyground.core.errors import PlygroundError, SpecError, some_of
from plyground.core.threads import StopFlag
from plyground.rules.game import Game, game_title

_KEYS = {"right": "next", "left": "back", "home": "first", "end": "last", "?": "hint"}
_PROMPT = "Left, Right, Home, End, a move's number, hint or quit: "
_HELP = "Type next (or nothing), back, first, last, a move's number, hint or quit."


def replay(path: Path, number: int | None, agents: Sequence[str], rules: str | None) -> None:
    """When piped input ends, the last position is shown."""
    known = catalog.find_game(rules) if rules else None
    if path.is_dir():
        saved = game_of_run(path, number or 0, agents)
    else:
        saved = _game_of_file(path, number, agents, known)
    game = LiveGame.load(saved, [known] if known else [])
    title = f"{' against '.join(saved.players) or game_title(saved.game)}. "
    with closing(Adviser(catalog.find_agent(game.rules, "best"), 0, StopFlag())) as adviser:
        top, ply = TableTop(game, adviser, _KEYS), 0
        while True:
            game.seek(ply)
            played = f": {game.last_steps[0]}" if game.ply else ""
            top.draw(f"{title}Move {game.ply:,} of {game.length:,}{played}.{top.luck_text()}")
            if (wanted := _next_ply(top)) is None:
                return
            ply = wanted


def _game_of_file(
    path: Path, number: int | None, agents: Sequence[str], rules: Game | None
) -> SavedGame:
    """The first of that number in which all of `agents` played."""
    games = list(list_games(path, rules))
    only = len(games) == 1 and not number
    for listed in games:
        if (only or number in (None, listed.number)) and set(agents) <= set(listed.players):
            return listed.saved()
    if len(games) == 1:
        raise SpecError(f"{path} holds one game, and not that one. Leave out --game and --agent.")
    numbers = some_of(dict.fromkeys(str(listed.number) for listed in games))
    raise SpecError(f"{path} has no such game. The numbers of its games are: {numbers}.")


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

"""The JSON of Othello Quest's games: one object, a list of them, or one on each line.

    {"players": [{"name": "Ann"}, {"name": "Bob"}], "position": {"moves": [{"m": "f5"}]}}

A pass is `-`. The last entry may have a status `s`, such as `LOSE:RESIGN`. `startPos` holds the
moves of an opening that was dealt to the players.
"""

import re
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from plyground.core.errors import FileError
from plyground.rules.formats.written import (
    FileFormat,
    GameFile,
    WrittenGame,
    named,
    reported,
    with_moves,
)
from plyground.rules.sequential import SequentialGame

_OPENING = re.compile(r'[\s\[]*+\{\s*+"')
_POSITION = re.compile(r'"position"\s*+:\s*+\{')


class _Player(BaseModel):
    id: str | int = ""
    name: str = ""


class _Entry(BaseModel):
    m: str = ""
    s: str = ""


class _Position(BaseModel):
    moves: list[_Entry]
    opening: str | None = Field(None, alias="startPos")
    size: Literal[8] = 8


class _QuestGame(BaseModel):
    players: list[_Player] = []
    position: _Position


def _recognises(rules: SequentialGame, file: GameFile) -> bool:
    """The original 2048 saves a `position` too, for each tile."""
    text = file.text
    return bool(_OPENING.match(text) and _POSITION.search(text)) and '"moves"' in text


def _read(rules: SequentialGame, file: GameFile) -> Iterator[WrittenGame]:
    text = file.text.strip()
    listed = text if text.startswith("[") else "[" + re.sub(r"(?<=\})\s*\n(?=\{)", ",", text) + "]"
    try:
        games = TypeAdapter(list[_QuestGame]).validate_json(listed)
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{'.'.join(map(str, first['loc'][1:]))}: " if first["loc"][1:] else ""
        raise FileError(
            f"{file.name} is not as Othello Quest writes: {where}{first['msg']}."
        ) from None
    for game in games:
        entries = game.position.moves
        names = [player.name or str(player.id) for player in game.players] + ["", ""]
        status = next((entry.s for entry in reversed(entries) if entry.s), None)
        moves = [game.position.opening or "", *(entry.m for entry in entries)]
        yield with_moves(rules, moves, WrittenGame([], None, named(*names[:2]), reported(status)))


QUEST = FileFormat(_recognises, _read)

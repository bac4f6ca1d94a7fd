"""WTHOR, the format of the French Othello federation's base of games.

After a header of 16 bytes, a game takes 68: the numbers of its tournament and its two players,
Black's discs, their number with perfect play, and 60 moves, each 10 * row + column. The players'
names are in `WTHOR.JOU`, 20 bytes each after the same header.
"""

import struct
from collections.abc import Iterator
from pathlib import Path

from plyground.core.errors import FileError
from plyground.core.files import read_limited, reporting
from plyground.games.othello.board import CELLS
from plyground.rules.formats.written import FileFormat, GameFile, WrittenGame, label, reported
from plyground.rules.sequential import SequentialGame

_HEADER = struct.Struct("<4xI4xB3x")  # The number of games, and the board's side or 0 for 8.
_GAME = struct.Struct("<2xHHBx60s")
_NAME_BYTES = 20
_NAMES_FILES = ("WTHOR.JOU", "wthor.jou")


def _is_whole(data: bytes) -> bool:
    count, side = _HEADER.unpack_from(data) if len(data) >= _HEADER.size else (0, -1)
    return side in (0, 8) and len(data) == _HEADER.size + count * _GAME.size


def _recognises(rules: SequentialGame, file: GameFile) -> bool:
    return file.name.lower().endswith(".wtb") or _is_whole(file.data)


def _read(rules: SequentialGame, file: GameFile) -> Iterator[WrittenGame]:
    if not _is_whole(file.data):
        raise FileError(f"{file.name} is cut short, or is not a WTHOR file of 8x8 games.")
    names = _names_in(file.folder) if file.folder else {}
    for *players, black_discs, codes in _GAME.iter_unpack(file.data[_HEADER.size :]):
        yield WrittenGame(
            [f"{chr(ord('a') + code % 10 - 1)}{code // 10}" for code in codes.rstrip(b"\0")],
            players=[names.get(player) or f"player {player}" for player in players],
            stoppage=reported(f"{black_discs}-{CELLS - black_discs}" * (black_discs <= CELLS)),
        )


def _names_in(folder: Path) -> dict[int, str]:
    path = next((folder / name for name in _NAMES_FILES if (folder / name).is_file()), None)
    if path is None:
        return {}
    with reporting("read", path), path.open("rb") as file:
        data = read_limited(file, str(path))
    starts = range(_HEADER.size, len(data) - _NAME_BYTES + 1, _NAME_BYTES)
    names = (data[start : start + _NAME_BYTES].partition(b"\0")[0] for start in starts)
    return dict(enumerate(label(name.decode("latin-1")) for name in names))


WTHOR = FileFormat(_recognises, _read)

"""GGF, the Generic Game Format of the GGS server, which NBoard and Edax save too.

    (;GM[Othello]PB[Ann]PW[Bob]RE[+4.000]TY[8]BO[8 -------- ... *]B[f5/0.5/1.2]W[d6];)

A move may have a value and a time after it. `RE` is Black's lead, followed by `:r` if the loser
resigned or `:t` if time ran out. A value cannot hold a `]`.
"""

import re
from collections.abc import Iterator

from plyground.core.errors import excerpt
from plyground.games.othello.board import CELLS
from plyground.rules.formats.written import (
    FileFormat,
    GameFile,
    PlayedGame,
    WrittenGame,
    named,
    reported,
)
from plyground.rules.sequential import SequentialGame
from plyground.rules.stoppage import Cause, Stoppage

_OPENING = re.compile(r"\(;\s*+GM\[(?:othello|reversi)\]", re.IGNORECASE)
_TOKEN = re.compile(r"\(;|;\)|([A-Za-z]{1,2})\[([^\]]*+)\]?|[^\s|]")  # GGS begins lines with |.
_RESULT = re.compile(r"([-+]?\d{1,3}(?:\.\d*)?)(?::([a-z]))?")
_CAUSES: dict[str, Cause] = {"r": "resigned", "t": "overtime"}
_MOVERS = {"B": 1, "W": 2}


def _recognises(rules: SequentialGame, file: GameFile) -> bool:
    return bool(_OPENING.search(file.text))


def _read(rules: SequentialGame, file: GameFile) -> Iterator[WrittenGame]:
    """Between games there may be anything, such as the count with which GGS begins a line."""
    fields: list[tuple[str, str]] | None = None
    fault = None
    for token in _TOKEN.finditer(file.text):
        if token[0] == "(;":
            if fields is not None:
                yield _game_of(fields, "It is cut short: its ;) is missing.")
            fields, fault = [], None
        elif fields is not None and token[0] == ";)":
            yield _game_of(fields, fault)
            fields = None
        elif fields is not None and token[1]:
            fields.append((token[1].upper(), token[2].strip()))
        elif fields is not None and not fault:
            fault = f"{excerpt(file.text[token.start() : token.start() + 20])} is not GGF."
    if fields is not None:
        yield _game_of(fields, "It is cut short: its ;) is missing.")


def _game_of(fields: list[tuple[str, str]], fault: str | None) -> WrittenGame:
    tags, turns = dict(fields), [field for field in fields if field[0] in _MOVERS]
    side, *board = tags.get("BO", "8").replace("|", " ").split() or ["8"]
    if tags.get("GM", "").lower() not in ("othello", "reversi"):
        fault = f"It is a game of {excerpt(tags.get('GM', ''))}."
    elif side != "8":
        fault = f"Its board is of size {excerpt(side)}, and only 8 is played."
    elif "a" in tags.get("TY", "").lower():
        fault = "It is anti-Othello, which the side with fewer discs wins."
    return WrittenGame(
        [move.partition("/")[0].strip() for _, move in turns],
        " ".join(board) or None,
        named(tags.get("PB"), tags.get("PW")),
        _stoppage(tags.get("RE", "")),
        [_MOVERS[colour] for colour, _ in turns],
        fault,
    )


def _stoppage(result: str) -> Stoppage | None:
    found = _RESULT.fullmatch(result)
    if not found or abs(lead := float(found[1])) > CELLS:  # Edax writes -127 for no result.
        return None
    if lead and found[2] in _CAUSES:
        return Stoppage(_CAUSES[found[2]], 1 if lead > 0 else 2)
    return reported(result)


def _write(game: PlayedGame) -> str:
    cells, side = str(game.start).replace("X", "*").split()
    rows = " ".join(cells[first : first + 8] for first in range(0, CELLS, 8))
    fields = [("GM", "Othello"), ("PC", "Plyground")]
    fields += zip(
        ("PB", "PW"),
        (name.replace("]", ")").replace("[", "(") for name in game.players),
        strict=False,
    )
    fields += [("RE", _result(game)), ("TY", "8"), ("BO", f"8 {rows} {side}")]
    colours = "BW" if side == "*" else "WB"
    fields += [
        (colours[place % 2], "PA" if move == "pass" else move)
        for place, move in enumerate(game.moves)
    ]
    return f"(;{''.join(f'{name}[{value}]' for name, value in fields)};)\n"


def _result(game: PlayedGame) -> str:
    if game.last.over:
        black, white = game.last.score
        return f"{black - white:+.3f}"
    if game.stoppage and game.winner:  # GGF knows no forfeit but on time.
        cause = "t" if game.stoppage.ending == "overtime" else "r"
        return f"{CELLS if game.winner == 1 else -CELLS:+.3f}:{cause}"
    detail = (game.stoppage and game.stoppage.detail) or ""
    if discs := re.fullmatch(r"(\d\d?)-(\d\d?)", detail):
        lead = int(discs[1]) - int(discs[2])
        return f"{lead * CELLS if detail in ('1-0', '0-1') else lead:+.3f}"
    return detail if _RESULT.fullmatch(detail) else "?"


GGF = FileFormat(_recognises, _read, ".ggf", _write)

"""Reading a position of Santorini, in the notation of JPricey/santorini-ai."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plyground.core.errors import PositionError, excerpt
from plyground.games.santorini.board import CELL_NAMES, CELLS, SantoriniBoard
from plyground.games.santorini.gods.powers import POWERS
from plyground.rules import reading

UNNAMED = "?"  # In place of a god that its side has yet to choose.
_NUMBERED = {str(cell): name for cell, name in enumerate(CELL_NAMES)}
_HEIGHTS = {str(level): level for level in range(5)}
_SIDE = re.compile(
    r"\s*+(?:(?P<god>[a-z]++|\?)\s*+(?:\[\s*+(?P<mark>\^?)\s*+\]\s*+)?(?::|$))?(?P<cells>[^:]*)",
    re.IGNORECASE,
)


class Side(NamedTuple):
    """`god` is None if it was left out. Only Athena has `climbed`."""

    workers: int
    god: str | None
    climbed: bool
    won: bool


def read_position(lines: Sequence[str]) -> tuple[SantoriniBoard, tuple[Side, Side]]:
    """A board that nobody has won, and what is written of each player. Raises `PositionError`."""
    parts = [part.strip() for part in "\n".join(lines).strip(" \t\n\"',;").rsplit("/", 3)]
    if len(parts) != 4:
        raise PositionError(
            "A position is heights/side to move/workers/workers, as in "
            "0000000000000000000000000/1/mortal:B3,D3/mortal:C4,C2."
        )
    heights = reading.read_grid(parts[0].splitlines(), 5, _HEIGHTS)
    if parts[1] not in ("1", "2"):
        raise PositionError(f"The side to move is 1 or 2, not {excerpt(parts[1])}.")
    one, two = (_read_side(player, parts[player + 1], heights) for player in (1, 2))
    if shared := one.workers & two.workers:
        raise PositionError(f"Two workers stand on {CELL_NAMES[shared.bit_length() - 1]}.")
    if one.won and two.won:
        raise PositionError("Both players are marked as having won.")
    if not (one.workers and two.workers) or UNNAMED in (one.god, two.god):
        _check_setting_up(one, two, parts[1], heights)
    levels = [sum(1 << c for c in range(CELLS) if heights[c] > level) for level in range(4)]
    own, other, side = (one, two, 1) if parts[1] == "1" else (two, one, -1)
    return SantoriniBoard._make([own.workers, other.workers, *levels, side, 0]), (one, two)


def _read_side(player: int, text: str, heights: Sequence[int]) -> Side:
    """A # anywhere marks the winner. A cell may be its number, from 0 for A5."""
    found = _SIDE.fullmatch(text.replace("#", ""))
    if not (found and text):
        raise PositionError(f"Player {player} is {excerpt(text)}. Write it as in mortal:B3,D3.")
    god = found["god"] and found["god"].lower()
    if god and god not in (*POWERS, UNNAMED):
        raise PositionError(f"Player {player} is {excerpt(god)}, not one of: {', '.join(POWERS)}.")
    if found["mark"] and god != "athena":
        raise PositionError(f"Player {player} is marked [^], as only Athena can be.")
    words = re.findall(r"[^\s,;]+", found["cells"].upper())
    names = [_NUMBERED.get(word, word) for word in words]
    for name in names:
        if name not in CELL_NAMES:
            raise PositionError(f"{excerpt(name)} is not a cell. They run from A1 to E5.")
        if heights[CELL_NAMES.index(name)] == 4:
            raise PositionError(f"The worker on {name} stands on a dome.")
    if len(names) not in (0, 2):
        raise PositionError(f"Player {player} needs two workers, not {len(names)}.")
    if names and names[0] == names[1]:
        raise PositionError(f"Two workers stand on {names[0]}.")
    workers = sum(1 << CELL_NAMES.index(name) for name in names)
    return Side(workers, god, bool(found["mark"]), "#" in text)


def _check_setting_up(one: Side, two: Side, to_move: str, heights: Sequence[int]) -> None:
    is_choosing = UNNAMED in (one.god, two.god)
    if is_choosing and (one.workers or two.workers or two.god != UNNAMED):
        raise PositionError("Player 1 chooses a god, then player 2, and then workers are placed.")
    if two.workers:
        raise PositionError("Player 2 has placed workers before player 1.")
    if any(heights) or one.climbed or two.climbed:
        raise PositionError("Nothing can be built before all workers are placed.")
    has_gone = one.god != UNNAMED if is_choosing else one.workers
    if to_move != (player := "2" if has_gone else "1"):
        task = "choose a god" if is_choosing else "place workers"
        raise PositionError(f"Player {player} has yet to {task}, and so is to move.")

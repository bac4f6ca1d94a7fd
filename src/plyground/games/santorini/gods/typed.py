"""Reading a turn with a god as people type it: by any of its ways, with or without the marks."""

import itertools
import re
from collections.abc import Mapping, Sequence

from plyground.core.errors import some_of
from plyground.games.santorini.board import CELL_NAMES, cells_of, height
from plyground.games.santorini.gods.board import GodsBoard
from plyground.games.santorini.gods.powers import CLIMBED, HERMES
from plyground.games.santorini.gods.ways import PRESS

_Press = tuple[str, str, str]  # A mark, a cell and a dome's X.
_CELL = "([A-E][1-5])"
_LONGEST_TURN = 200
# From the marks that only a move's name has, and those of JPricey/santorini-ai, to a way's.
_RESPELLINGS = (
    (re.compile(r"[\s,;!+-]"), ""),
    (re.compile("[<>]>"), ">"),
    (re.compile(rf"\^\^{_CELL}"), r"^\1^\1"),
    (re.compile(rf"^\^{_CELL}{_CELL}>"), r"\2^\1>"),
)
_PUSH = re.compile(rf"{_CELL}>?{_CELL}(\(>{_CELL}\))")
_WAY = re.compile(f"(?:{PRESS.pattern})+#?")
_WALKS = re.compile(rf"(?:\({_CELL}{_CELL}\))?>\({_CELL}{_CELL}\)({_WAY.pattern})")


class TypedTurns:
    """Of a board whose workers are placed. `ways` are those of each legal move."""

    def __init__(self, board: GodsBoard, ways: Mapping[str, Sequence[str]]) -> None:
        self._board, self._moves = board, list(ways)
        self._workers = [CELL_NAMES[cell] for cell in cells_of(board.own)]
        self._by_cells: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        for move, own in ways.items():
            for way in own:
                self._by_cells.setdefault(tuple(re.findall(_CELL, way)), []).append((way, move))

    def meanings(self, typed: str) -> list[str]:
        """The moves that have a way with the cells that were typed, and with any marks."""
        text = self._respelled(typed)
        meant = [
            move
            for presses in self._readings(text)
            for way, move in self._by_cells.get(tuple(cell for _, cell, _ in presses), ())
            if _agrees(presses, way) and (way.endswith("#") or not text.endswith("#"))
        ]
        return list(dict.fromkeys(meant))

    def objection(self, typed: str) -> str:
        if meant := self.meanings(typed):
            return f"it could be {' or '.join(meant)}"
        if push := _PUSH.match(text := self._respelled(typed)):
            return f"that step pushes no worker to {push[4]}"
        if not (cells := re.findall(_CELL, text)):
            return f"the turns are {some_of(self._moves)}"
        shared = {way: _shared(way, cells) for way in self._by_cells}
        sound = max(shared.values())
        if sound == len(cells):
            near = [
                move for way in shared if shared[way] == sound for _, move in self._by_cells[way]
            ]
            return f"the turns that begin so are {some_of(dict.fromkeys(near))}"
        if not sound and cells[0] not in self._workers:
            return f"you have no worker on {cells[0]}"
        why = f"the worker on {cells[0]} cannot move"
        if sound:
            why = f"no turn goes on from {' '.join(cells[:sound])} to {cells[sound]}"
        is_curbed = self._board.other_god & CLIMBED and sound <= 1
        return f"{why}. Athena has climbed, so you cannot step up" if is_curbed else why

    def _respelled(self, typed: str) -> str:
        """Where a pushed worker goes is left in only if it is wrong."""
        text = typed.upper() if len(typed) <= _LONGEST_TURN else ""
        for pattern, spelling in _RESPELLINGS:
            text = pattern.sub(spelling, text)
        if push := _PUSH.match(text):
            origin, target, behind = map(CELL_NAMES.index, push.group(1, 2, 4))
            if behind == 2 * target - origin and self._board.other >> target & 1:
                return text.replace(push[3], "", 1)
        return text

    def _readings(self, text: str) -> list[list[_Press]]:
        """Hermes's walks may be written step by step, or as a set of starts and a set of ends."""
        is_hermes = self._board.own_god == HERMES
        if _WAY.fullmatch(text):
            return [self._shortened(text) if is_hermes else PRESS.findall(text)]
        if not (is_hermes and (found := _WALKS.fullmatch(text))):
            return []
        return [
            self._shortened("".join(map("{}>{}".format, starts, ends)) + found[5])
            for starts in itertools.permutations(found.group(1, 2) if found[1] else self._workers)
            for ends in itertools.permutations(found.group(3, 4))
        ]

    def _shortened(self, walk: str) -> list[_Press]:
        """Without the cells that it passes on its level, or a worker that ends where it began."""
        kept: list[_Press] = []
        for press in PRESS.findall(walk):
            mark, cell, _ = press
            if mark == ">" and len(kept) > 1 and kept[-1][0] == ">":
                path = [CELL_NAMES.index(each) for each in (kept[-2][1], kept[-1][1], cell)]
                if len({height(self._board, each) for each in path}) == 1:
                    kept.pop()
            if mark == ">" and kept and kept[-1] == ("", cell, "") and cell in self._workers:
                kept.pop()
            else:
                kept.append(press)
        return kept


def _agrees(presses: Sequence[_Press], way: str) -> bool:
    """The marks before cells may be left out, but not a dome's X."""
    pairs = zip(presses, PRESS.findall(way), strict=True)
    return all(typed[0] in ("", true[0]) and typed[2] == true[2] for typed, true in pairs)


def _shared(way: Sequence[str], cells: Sequence[str]) -> int:
    """How many cells the two begin with alike."""
    return sum(1 for _ in itertools.takewhile(bool, map(str.__eq__, way, cells)))

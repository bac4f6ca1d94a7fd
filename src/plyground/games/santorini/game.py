"""Santorini's states, in the notation of JPricey/santorini-ai."""

import dataclasses
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import PositionError, excerpt
from plyground.games.santorini.board import (
    CELLS,
    DISTANCES,
    PLACES,
    WINS,
    SantoriniBoard,
    pack_move,
    unpack_move,
)
from plyground.rules import reading
from plyground.rules.two_player import BuiltinGame, BuiltinState, piece_planes

_NAMES = [f"{column}{row}" for row in "54321" for column in "ABCDE"]
_NUMBERED = {str(cell): name for cell, name in enumerate(_NAMES)}
_HEIGHTS = {str(level): level for level in range(5)}
_COLOURS = ("#a9d3a0", "#d9d2c0", "#eee9dc", "#ffffff", "#8fb4e8")
_TRANSCRIPT = re.compile(r"P[a-z]\d|>", re.IGNORECASE)
_TYPED_MOVE = re.compile(r"P?([A-E][1-5])[->,P]*([A-E][1-5])(?:#|[-^,]?([A-E][1-5]))?")
_SIDE = re.compile(r"\s*+(?:([a-z]++)\s*+(?::|$))?([^:]*)", re.IGNORECASE)
_is_title = reading.title_test(r"\bp?[a-e][1-5]\b|mortal|\d{5}", "")


class SantoriniState(BuiltinState):
    def __str__(self) -> str:
        heights = "".join(str(level) for row in self.heights for level in row)
        sides = [
            ("#" if self.board.won == side else "") + f"mortal:{','.join(workers)}".rstrip(":")
            for side, workers in zip((1, -1), self._worker_names, strict=True)
        ]
        return "/".join([heights, "1" if self.board.side > 0 else "2", *sides])

    @property
    def heights(self) -> tuple[tuple[int, ...], ...]:
        """Each cell's level, with 4 for a dome, row 5 first."""
        board = self.board
        levels = board.first, board.second, board.third, board.domes
        return _rows([sum(level >> cell & 1 for level in levels) for cell in range(CELLS)])

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """The player whose worker is on each cell, or 0, row 5 first."""
        one, two = self._workers
        return _rows([(one >> cell & 1) + 2 * (two >> cell & 1) for cell in range(CELLS)])

    @property
    def end_reason(self) -> str:
        if self.winner is None:
            return ""
        names = self.game.player_names
        on_top = self._workers[self.winner - 1] & self.board.third
        if self.board.won and on_top:
            return f"{names[self.winner - 1]} climbed to level 3."
        return f"{names[2 - self.winner]} could not move."

    def observation(self, player: int) -> NDArray[np.int8]:
        """Both sides' workers, and then the cells that are at least 1, 2, 3 and 4 high."""
        levels = np.array(self.heights)[..., None] > np.arange(4)
        return np.concatenate([piece_planes(self.rows, player), levels], axis=-1, dtype=np.int8)

    def _cells(self) -> list[list[tuple[str, str]]]:
        return [
            [
                (f"{level}{' XO'[player]}", _COLOURS[level])
                for level, player in zip(*row, strict=True)
            ]
            for row in zip(self.heights, self.rows, strict=True)
        ]

    def diagram(self) -> str:
        rows = [
            [f"{level}{' XO'[player]}" for level, player in zip(*row, strict=True)]
            for row in zip(self.heights, self.rows, strict=True)
        ]
        return reading.draw_grid(rows, "54321", "ABCDE")

    def spell(self, move: object) -> object:
        if not isinstance(move, str) or move in self.legal_moves:
            return move
        cells = _typed_cells(move)
        if re.search("[Pp]" if self.board.own else "[>#]", move):  # The other kind of move.
            return move
        if len(cells) == 3:
            return "{}>{}^{}".format(*cells)
        if cells and self.board.own:
            return "{}>{}#".format(*cells)
        return " ".join(f"P{name}" for name in sorted(cells, key=_NAMES.index)) or move

    def objection(self, move: str) -> str:
        names = _typed_cells(move)
        if not self.board.own:
            taken = [name for name in names if name in self._worker_names[0]]
            if taken and len(names) == 2:
                return f"there is a worker on {taken[0]}"
            return "place your workers on two free cells, as in C4 C3"
        if not names or "P" in move.upper():
            return "a turn is a worker, its step and a build, as in B3 B4 A3"
        cells = [divmod(_NAMES.index(name), 5) for name in names]
        levels, players = ([grid[r][c] for r, c in cells] for grid in (self.heights, self.rows))
        if players[0] != self.to_move:
            return f"you have no worker on {names[0]}"
        for place in range(1, len(names)):
            if max(abs(a - b) for a, b in zip(cells[place - 1], cells[place], strict=True)) != 1:
                return f"{names[place]} is not beside {names[place - 1]}"
            if levels[place] == 4 or (players[place] and names[place] != names[0]):
                return f"there is a {'worker' if players[place] else 'dome'} on {names[place]}"
            if levels[1] > levels[0] + 1:
                return "a worker climbs one level at most"
        return "that step wins, with no build" if names[2:] else "a build must follow that step"

    @property
    def _workers(self) -> tuple[int, int]:
        own, other = self.board.own, self.board.other
        return (own, other) if self.board.side > 0 else (other, own)

    @property
    def _worker_names(self) -> list[list[str]]:
        return [
            [name for cell, name in enumerate(_NAMES) if bits >> cell & 1] for bits in self._workers
        ]


@dataclass(frozen=True)
class Santorini(BuiltinGame):
    """Move, build and climb to the third level, on a 5x5 board. The base game."""

    move_codes: ClassVar = pack_move(PLACES + 1, 0, 0)
    most_moves: ClassVar = CELLS * (CELLS - 1) // 2
    longest_game: ClassVar = 4 * CELLS + 3
    move_pattern: ClassVar = r"P[a-z]\d[\s,]*P[a-z]\d|[a-z]\d\s*>\s*[a-z]\d\s*(?:\^\s*[a-z]\d|#)"
    opening_moves: ClassVar = 4
    perft_counts_finished: ClassVar = False
    player_names = ("Player 1 (X)", "Player 2 (O)")
    is_title: ClassVar = _is_title

    def start(self) -> SantoriniState:
        return SantoriniState(self, SantoriniBoard(0, 0, 0, 0, 0, 0, 1, 0))

    def move_name(self, move: int) -> str:
        return _move_name(move)

    def all_moves(self) -> list[str]:
        return [_move_name(move) for move in range(self.move_codes) if _is_possible(move)]

    def read(self, lines: Sequence[str]) -> Any:
        if _TRANSCRIPT.search(lines[0]):
            return self.follow(self.split_moves(lines))
        parts = [part.strip() for part in "\n".join(lines).strip(" \t\n\"',;").rsplit("/", 3)]
        if len(parts) != 4:
            raise PositionError(
                "A position is heights/side to move/workers/workers, as in "
                "0000000000000000000000000/1/mortal:B3,D3/mortal:C4,C2."
            )
        heights = reading.read_grid(parts[0].splitlines(), 5, _HEIGHTS)
        if parts[1] not in ("1", "2"):
            raise PositionError(f"The side to move is 1 or 2, not {excerpt(parts[1])}.")
        (one, one_won), (two, two_won) = (_read_side(p, parts[p + 1], heights) for p in (1, 2))
        if one & two:
            raise PositionError(f"Two workers stand on {_NAMES[(one & two).bit_length() - 1]}.")
        if one_won and two_won:
            raise PositionError("Both players are marked as having won.")
        if not (one and two):
            _check_placement(one, two, parts[1], heights)
        levels = [sum(1 << c for c in range(CELLS) if heights[c] > level) for level in range(4)]
        own, other, side = (one, two, 1) if parts[1] == "1" else (two, one, -1)
        state = SantoriniState(self, SantoriniBoard._make([own, other, *levels, side, 0]))
        if not (one_won or two_won):
            return state
        winner = 1 if one_won else 2
        if not (one if one_won else two) & state.board.third and state.winner != winner:
            raise PositionError(
                f"Player {winner} is marked as having won, but has no worker on level 3, "
                "and the other player is not blocked."
            )
        return dataclasses.replace(state, board=state.board._replace(won=1 if one_won else -1))


@functools.cache
def _move_name(move: int) -> str:
    """Empty for a number that is no move."""
    origin, target, build = unpack_move(move)
    if origin == WINS or target >= CELLS or build > (WINS if origin < CELLS else CELLS - 1):
        return ""
    if origin == PLACES:
        return f"P{_NAMES[target]} P{_NAMES[build]}"
    return f"{_NAMES[origin]}>{_NAMES[target]}{'#' if build == WINS else f'^{_NAMES[build]}'}"


def _is_possible(move: int) -> bool:
    origin, target, build = unpack_move(move)
    if not _move_name(move) or origin == PLACES:
        return bool(_move_name(move)) and target < build
    return bool(DISTANCES[origin, target] == 1 and (build == WINS or DISTANCES[target, build] == 1))


def _typed_cells(move: str) -> list[str]:
    """The two or three cells of a move, whose marks may be left out."""
    found = _TYPED_MOVE.fullmatch("".join(move.upper().split()))
    return list(filter(None, found.groups())) if found else []


def _rows(cells: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(cells[first : first + 5]) for first in range(0, CELLS, 5))


def _read_side(player: int, text: str, heights: Sequence[int]) -> tuple[int, bool]:
    """A player's workers, and whether a # anywhere marks them as having won.

    The god may be left out, and a cell may be its number, from 0 for A5.
    """
    found = _SIDE.fullmatch(text.replace("#", ""))
    if not (found and text) or (found[1] or "mortal").lower() != "mortal":
        raise PositionError(
            f"Player {player} is {excerpt(text)}. Only the base game is played: write mortal:B3,D3."
        )
    names = [_NUMBERED.get(word, word) for word in re.findall(r"[^\s,;]+", found[2].upper())]
    for name in names:
        if name not in _NAMES:
            raise PositionError(f"{excerpt(name)} is not a cell. They run from A1 to E5.")
        if heights[_NAMES.index(name)] == 4:
            raise PositionError(f"The worker on {name} stands on a dome.")
    if len(names) not in (0, 2):
        raise PositionError(f"Player {player} needs two workers, not {len(names)}.")
    if names and names[0] == names[1]:
        raise PositionError(f"Two workers stand on {names[0]}.")
    return sum(1 << _NAMES.index(name) for name in names), "#" in text


def _check_placement(one: int, two: int, to_move: str, heights: Sequence[int]) -> None:
    if two:
        raise PositionError("Player 2 has placed workers before player 1.")
    if any(heights):
        raise PositionError("Nothing can be built before all workers are placed.")
    if to_move != (placer := "2" if one else "1"):
        raise PositionError(f"Player {placer} has yet to place workers, and so is to move.")

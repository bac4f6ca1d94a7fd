"""A position of Santorini's base game, in the notation of JPricey/santorini-ai."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from plyground.games.santorini.board import CELL_NAMES, CELLS, cells_of
from plyground.rules import reading
from plyground.rules.two_player import BuiltinState, piece_planes

_COLOURS = ("#a9d3a0", "#d9d2c0", "#eee9dc", "#ffffff", "#8fb4e8")
_TYPED_MOVE = re.compile(r"P?([A-E][1-5])[->,P]*([A-E][1-5])(?:#|[-^,]?([A-E][1-5]))?")


class SantoriniState(BuiltinState):
    def __str__(self) -> str:
        heights = "".join(str(level) for row in self.heights for level in row)
        sides = [
            ("#" if self.board.won == side else "") + f"{god}:{','.join(workers)}".rstrip(":")
            for side, god, workers in zip(
                (1, -1), self._marked_gods, self._worker_names, strict=True
            )
        ]
        return "/".join([heights, "1" if self.board.side > 0 else "2", *sides])

    @property
    def gods(self) -> tuple[str, str]:
        """Player 1's and player 2's."""
        one, two = (god.removesuffix("[^]") for god in self._marked_gods)
        return one, two

    @property
    def ways(self) -> Mapping[str, Sequence[str]]:
        """How each legal turn can be made, cell by cell. Empty before the workers are placed."""
        return {move: [move] for move in self.legal_moves if self.board.own}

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
        return " ".join(f"P{name}" for name in sorted(cells, key=CELL_NAMES.index)) or move

    def objection(self, move: str) -> str:
        names = _typed_cells(move)
        if not self.board.own:
            taken = [name for name in names if name in self._worker_names[0]]
            if taken and len(names) == 2:
                return f"there is a worker on {taken[0]}"
            return "place your workers on two free cells, as in C4 C3"
        if not names or "P" in move.upper():
            return "a turn is a worker, its step and a build, as in B3 B4 A3"
        cells = [divmod(CELL_NAMES.index(name), 5) for name in names]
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
        return [[CELL_NAMES[cell] for cell in cells_of(bits)] for bits in self._workers]

    @property
    def _marked_gods(self) -> Sequence[str]:
        return ("mortal", "mortal")


def _typed_cells(move: str) -> list[str]:
    """The two or three cells of a move, whose marks may be left out."""
    found = _TYPED_MOVE.fullmatch("".join(move.upper().split()))
    return list(filter(None, found.groups())) if found else []


def _rows(cells: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(cells[first : first + 5]) for first in range(0, CELLS, 5))

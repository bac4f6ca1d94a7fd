"""The game and its states, as Python sees them."""

import dataclasses
import functools
import re
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import IllegalMoveError, PositionError, SpecError, excerpt
from plyground.core.notebook import grid_html
from plyground.core.options import Settings, option
from plyground.games.g2048.rules import bitboard, notation
from plyground.games.g2048.rules.boards import MAX_RANK, MAX_TILE, Size, TypedBoard
from plyground.games.g2048.rules.grid import GridRules, slide_ranks
from plyground.games.g2048.rules.kernel_rules import ILLEGAL, MOVES, Ranks
from plyground.rules.game import Game

DEFAULT_SIZE = Size(4, 4)
_STARTING_TILES = 2
_NO_TARGET = 2**62
_RANKS = bytes(range(MAX_RANK + 1))
_SPAWN = re.compile(r"([24])@(\d{1,3}),(\d{1,3})")
_TYPED_SPAWN = re.compile(r"\s*([24])[\s@,;:]+(\d{1,3})[\s,;]+(\d{1,3})\s*")


@dataclass(frozen=True)
class Game2048(Settings, Game):
    """Slide and merge tiles, on any board from 2x2 to 100x100."""

    players: ClassVar = 1
    has_chance: ClassVar = True
    has_tiles: ClassVar = True
    has_own_notation: ClassVar = True
    runs_in_threads: ClassVar = True

    size: str | None = option(None, "Rows x columns. Without it: a position's own shape, or 4x4.")
    four: float = option(0.1, "The chance that a new tile is a 4.", (0, 1))
    target: int | None = option(None, "A tile that ends the game as a win.", (8, MAX_TILE))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.size is not None:
            object.__setattr__(self, "size", str(Size.parse(str(self.size))))
        if self.target is not None and self.target & (self.target - 1):
            raise SpecError(f"target must be a tile, such as 2048, not {self.target}.")

    def __str__(self) -> str:
        options = [f"size={self.shape}"] if self.shape != DEFAULT_SIZE else []
        options += [f"four={self.four}"] if self.four != Game2048.four else []
        options += [f"target={self.target}"] if self.target else []
        return f"2048:{','.join(options)}" if options else "2048"

    @functools.cached_property
    def shape(self) -> Size:
        return Size.parse(self.size) if self.size else DEFAULT_SIZE

    @property
    def board_size(self) -> str:
        return str(self.shape)

    def resized(self, size: str | None) -> Self:
        return dataclasses.replace(self, size=size)

    def covers(self, label: str) -> bool:
        """Plain 2048 stands for every size."""
        return str(self) in (label, None if self.size else label.partition(":")[0])

    def start(self) -> "State2048":
        """The empty board, which awaits its two tiles."""
        ranks = bytes(self.shape.cells)
        return State2048(_with_size(self, self.shape), ranks, 0, _STARTING_TILES)

    def parse(self, text: str) -> "State2048":
        """Read a board as people type or save one. Raises `PositionError`."""
        return self._state(notation.read_board(text, self._fixed_size()))

    def parse_many(self, text: str) -> list["State2048"]:
        """Read boards of one size: one to a line, or with blank lines between them."""
        return [self._state(board) for board in notation.read_boards(text, self._fixed_size())]

    def state_of(self, cells: Any) -> "State2048":
        """Read tile values from rows, one flat list, a NumPy array or a state."""
        if isinstance(cells, State2048):
            if cells.awaits_chance:
                raise PositionError(f"'{cells}' awaits its new tile. Add one with resolve().")
            return self.parse(str(cells)).with_score(cells.score)
        try:
            array = np.asarray(cells)
        except ValueError:
            raise PositionError("The rows of the board are not all the same length.") from None
        if array.dtype == np.uint8:
            raise PositionError(notation.RANKS_ARE_NOT_TILES)
        if array.ndim not in (1, 2) or array.dtype.kind not in "iuf":
            raise PositionError(f"A board is rows of numbers, not {excerpt(cells)}.")
        return self.parse("/".join(" ".join(map(str, row)) for row in np.atleast_2d(array)))

    def all_moves(self) -> list[str]:
        """Trained policies rely on this order."""
        return list(MOVES)

    def grid_rules(self, slots: int) -> GridRules:
        scratch = np.zeros((slots, self.shape.cells), np.uint8)
        return GridRules(
            *self.bitboard_rules()._replace(cells=self.shape.cells), *self.shape, scratch
        )

    def bitboard_rules(self) -> bitboard.BitboardRules:
        """Only for a 4x4 board."""
        target = int(self.target or _NO_TARGET)
        return bitboard.BitboardRules(bitboard.CELLS, float(self.four), target)

    def fastest_rules(self, slots: int) -> Any:
        """The bitboard where it fits, or else a grid with this many slots."""
        return self.bitboard_rules() if self.shape == DEFAULT_SIZE else self.grid_rules(slots)

    def _fixed_size(self) -> Size | None:
        return self.shape if self.size else None

    def _state(self, board: TypedBoard) -> "State2048":
        return State2048(_with_size(self, board.size), board.ranks, board.score)


@functools.lru_cache(maxsize=16)
def _with_size(game: Game2048, size: Size) -> Game2048:
    return dataclasses.replace(game, size=str(size))


def spawn_text(cell: int, rank: int, columns: int) -> str:
    """A new tile as `TILE@ROW,COLUMN`, counted from 1 at the top left."""
    return f"{1 << rank}@{cell // columns + 1},{cell % columns + 1}"


@dataclass(frozen=True, repr=False)
class State2048:
    """A board and its score. Get one from `Game2048` or from another state."""

    game: Game2048
    ranks: bytes
    score: int = 0
    spawns_due: int = 0

    def __post_init__(self) -> None:
        if len(self.ranks) != self.game.shape.cells:
            raise PositionError(f"{len(self.ranks)} cells do not fill a {self.game.shape} board.")
        if self.ranks.translate(None, _RANKS):
            raise PositionError(f"A tile of 2^{max(self.ranks)} is too large for any game.")

    def __str__(self) -> str:
        return "/".join(" ".join(map(str, row)) for row in self.rows)

    def __repr__(self) -> str:
        return f"<2048 '{self}', score {self.score}>"

    def _repr_html_(self) -> str:
        def cell(tile: int) -> tuple[str, str]:
            hue = 72 - 12 * tile.bit_length()
            return (str(tile), f"hsl({hue},75%,78%)") if tile else ("", "#ddd")

        return grid_html((map(cell, row) for row in self.rows), f"Score {self.score:,}")

    def __reduce__(self) -> tuple[Any, ...]:
        return State2048, (self.game, self.ranks, self.score, self.spawns_due)

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """Tile values, top row first, with 0 for an empty cell."""
        tiles = [rank and 1 << rank for rank in self.ranks]
        width = self.game.shape.columns
        return tuple(tuple(tiles[first : first + width]) for first in range(0, len(tiles), width))

    @property
    def top_tile(self) -> int:
        return (1 << int(np.frombuffer(self.ranks, np.uint8).max())) & ~1

    @property
    def awaits_chance(self) -> bool:
        return self.spawns_due > 0

    @property
    def winner(self) -> int | None:
        """1 once the target tile is on the board. Without a target nobody wins."""
        return 1 if self.game.target and self.top_tile >= self.game.target else None

    @property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self._slides)

    @property
    def over(self) -> bool:
        return not self.awaits_chance and not self._slides

    @property
    def end_reason(self) -> str:
        if self.winner:
            return f"A tile has reached {self.game.target}."
        return "The board is full, and no two neighbours are equal." if self.over else ""

    @property
    def to_move(self) -> int | None:
        return 1 if self._slides else None

    def play(self, move: str) -> "State2048":
        """The afterstate: the board after the move and before its new tile."""
        if move not in self.legal_moves:
            legal = ", ".join(self.legal_moves) or "none"
            raise IllegalMoveError(f"{excerpt(move)} is not legal in '{self}' (legal: {legal}).")
        ranks, points = self._slides[move]
        return State2048(self.game, ranks, self.score + points, 1)

    def spell(self, move: object) -> object:
        return move

    def objection(self, move: str) -> str:
        """Why a move that a person gave in an unfinished game is not legal."""
        known = move.strip().lower() in MOVES
        return "it would move no tile" if known else f"the moves are {', '.join(MOVES)}"

    def outcomes(self) -> list[tuple[str, float]]:
        """Every tile that can appear next, with its probability."""
        empty, columns = self._open_cells(), self.game.shape.columns
        chances = ((1, 1 - self.game.four), (2, self.game.four))
        return [
            (spawn_text(cell, rank, columns), chance / len(empty))
            for cell in empty.tolist()
            for rank, chance in chances
            if chance
        ]

    def outcome(self, bits: int) -> str:
        """The outcome that 64 random bits select, as `rules.spawn` does."""
        empty = self._open_cells()
        rank = 2 if (bits & 0xFFFF_FFFF) * 2.0**-32 < self.game.four else 1
        cell = int(empty[(bits >> 32) * len(empty) >> 32])
        return spawn_text(cell, rank, self.game.shape.columns)

    def read_outcome(self, typed: str) -> str:
        """A new tile as people type it, written as in `outcomes`. Raises `IllegalMoveError`."""
        found, size = _TYPED_SPAWN.fullmatch(typed), self.game.shape
        tile, row, column = map(int, found.groups()) if found else (0, 0, 0)
        if not found:
            why = "a new tile is due. Give 2 or 4, its row and its column, as in 2@1,3"
        elif not (1 <= row <= size.rows and 1 <= column <= size.columns):
            why = f"the board is {size}"
        elif self.ranks[(row - 1) * size.columns + column - 1]:
            why = "that cell is taken"
        else:
            return f"{tile}@{row},{column}"
        raise IllegalMoveError(f"{excerpt(typed)} is not legal: {why}.")

    def resolve(self, outcome: str) -> "State2048":
        """The state after a new tile, written as `outcomes` writes it."""
        rows, columns = self.game.shape
        parts = _SPAWN.fullmatch(outcome)
        tile, row, column = map(int, parts.groups()) if parts else (0, 0, 0)
        cell = (row - 1) * columns + column - 1
        inside = 1 <= row <= rows and 1 <= column <= columns
        if not (self.awaits_chance and inside) or self.ranks[cell]:
            raise IllegalMoveError(f"The tile {excerpt(outcome)} cannot appear in '{self}'.")
        ranks = self.ranks[:cell] + bytes([tile // 2]) + self.ranks[cell + 1 :]
        return State2048(self.game, ranks, self.score, self.spawns_due - 1)

    def with_score(self, score: int) -> "State2048":
        return dataclasses.replace(self, score=score)

    def observation(self, player: int) -> Ranks:
        return np.reshape(self.rank_array(), self.game.shape)

    def step_names(self) -> list[list[list[str]]]:
        """The moves around a centre, and the place of each new tile, as they lie."""
        rows, columns = (range(1, side + 1) for side in self.game.shape)
        places = [[f"@{row},{column}" for column in columns] for row in rows]
        return [[["", "up", ""], ["left", "", "right"], ["", "down", ""]], places]

    def rank_array(self) -> Ranks:
        """A fresh copy of the ranks, for kernels."""
        return np.frombuffer(bytearray(self.ranks), np.uint8)

    def _open_cells(self) -> NDArray[np.intp]:
        if not self.awaits_chance:
            raise IllegalMoveError(f"No tile is due in '{self}'.")
        return np.flatnonzero(np.frombuffer(self.ranks, np.uint8) == 0)

    @functools.cached_property
    def _slides(self) -> dict[str, tuple[bytes, int]]:
        if self.awaits_chance or self.winner:
            return {}
        before = self.rank_array()
        after = np.empty_like(before)
        slides = {}
        for direction, move in enumerate(MOVES):
            points = slide_ranks(before, after, *self.game.shape, direction)
            if points != ILLEGAL:
                slides[move] = (after.tobytes(), points)
        return slides

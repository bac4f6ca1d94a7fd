"""Santorini's variants: the base game, a pairing of gods, and the game with any of them."""

import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from plyground.core.errors import PositionError, SpecError, excerpt
from plyground.core.options import option
from plyground.games.santorini.board import (
    CELL_NAMES,
    CELLS,
    DISTANCES,
    PLACES,
    WINS,
    SantoriniBoard,
    pack_move,
    unpack_move,
)
from plyground.games.santorini.gods import turns
from plyground.games.santorini.gods.actions import power_actions
from plyground.games.santorini.gods.board import GodsBoard
from plyground.games.santorini.gods.powers import CLIMBED, POWERS
from plyground.games.santorini.gods.state import GOD_NAMES, GodsState
from plyground.games.santorini.notation import UNNAMED, Side, read_position
from plyground.games.santorini.state import SantoriniState
from plyground.rules import reading
from plyground.rules.board import MAX_LEGAL_MOVES
from plyground.rules.two_player import BuiltinGame

ANY = "any"
_MORTALS = ("mortal", "mortal")
_EMPTY = SantoriniBoard(0, 0, 0, 0, 0, 0, 1, 0)
_TRANSCRIPT = re.compile(
    rf"P[a-z]\d|>|^(?:[^\w/]|\d)*(?:{'|'.join(POWERS)})(?![^/]*/)", re.IGNORECASE
)
_CELL = r"[a-z]\d"
_PAIR = rf"\(\s*{_CELL}\s*,\s*{_CELL}\s*\)"
_STEPS = rf"{_CELL}(?:\^{_CELL})?(?:\s*[<>]?>\s*{_CELL}){{1,25}}(?:\(>{_CELL}\)|!)?"
_MOVING = rf"{_STEPS}(?:\s*\+\s*{_STEPS})?|{_PAIR}>{_PAIR}"
_BUILDS = rf"\^{{1,2}}\s*{_CELL}(?:X|\^{_CELL})?"
_is_title = reading.title_test(
    rf"\bp?[a-e][1-5]\b|mortal|\d{{5}}|^(?:[\W\d]*(?:{'|'.join(POWERS)}))+\W*$", ""
)


@dataclass(frozen=True)
class Santorini(BuiltinGame):
    """Move, build and climb to the third level, on a 5x5 board."""

    move_codes: ClassVar = pack_move(PLACES + 1, 0, 0)
    most_moves: ClassVar = CELLS * (CELLS - 1) // 2
    longest_game: ClassVar = 4 * CELLS + 5
    # A file of the base game may hold a game with gods, whose first position names them.
    move_pattern: ClassVar = (
        rf"P{_CELL}[\s,]*P{_CELL}|(?:{_MOVING})\s*(?:{_BUILDS}|#)|\^{_CELL}|{'|'.join(POWERS)}"
    )
    perft_counts_finished: ClassVar = False
    is_title: ClassVar = _is_title

    gods: str | None = option(
        None,
        f"Each player's, as in apollo+pan, from: {', '.join(POWERS)}. "
        f"With {ANY}, each player's first move is to name one.",
    )

    @classmethod
    def from_text(cls, name: str, texts: Mapping[str, str]) -> "Santorini":
        text = super().from_text(name, texts).gods or "+".join(_MORTALS)
        gods = re.split(r"\s*[+,/ ]\s*", text.strip().lower())
        if gods != [ANY] and not (len(gods) == 2 and POWERS.keys() >= set(gods)):
            raise SpecError(
                f"gods must be {ANY}, or two of these joined by +, not {excerpt(text)}: "
                f"{', '.join(POWERS)}."
            )
        return variant(gods)

    @property
    def player_names(self) -> Sequence[str]:
        return ("Player 1 (X)", "Player 2 (O)")

    @property
    def opening_moves(self) -> int:
        """The choice of any gods, both placements, and a turn each."""
        return 6 if self.gods == ANY else 4

    def covers(self, label: str) -> bool:
        """A position names its own gods, so plain santorini stands for them all."""
        return label == str(self) or (
            self.gods in (None, ANY) and label.partition(":")[0] == self.family
        )

    def start(self) -> SantoriniState:
        return SantoriniState(self, _EMPTY)

    def start_before(self, moves: Sequence[str]) -> SantoriniState:
        names_gods = not self.gods and moves and moves[0].lower() in POWERS
        return (variant([ANY]) if names_gods else self).start()

    def move_name(self, move: int) -> str:
        return _move_name(move)

    def all_moves(self) -> list[str]:
        return [_move_name(move) for move in range(Santorini.move_codes) if _is_possible(move)]

    def read(self, lines: Sequence[str]) -> Any:
        if _TRANSCRIPT.search(lines[0]):
            return self.follow(self.split_moves(lines))
        board, sides = read_position(lines)
        state = self._state(board, sides)
        if not (winners := [player for player, side in enumerate(sides, 1) if side.won]):
            return state
        winner, side = winners[0], sides[winners[0] - 1]
        may_have_dropped = state.gods[winner - 1] == "pan" and sides[1].workers
        if not (side.workers & board.third or may_have_dropped or state.winner == winner):
            raise PositionError(
                f"Player {winner} is marked as having won, but has no worker on level 3, "
                "and the other player is not blocked."
            )
        return dataclasses.replace(state, board=state.board._replace(won=3 - 2 * winner))

    def of_one_game(self, states: Sequence[Any]) -> Sequence[Any]:
        """Positions of several pairings are all those of the game with any gods."""
        is_mixed = len({state.game for state in states}) > 1
        return [variant([ANY]).parse(str(state)) for state in states] if is_mixed else states

    def state_of(self, cells: Any) -> Any:
        if isinstance(cells, SantoriniState) and cells.game != self:
            return self.parse(str(cells)) if self.gods else cells
        return super().state_of(cells)

    def _state(self, board: SantoriniBoard, sides: Sequence[Side]) -> SantoriniState:
        pairing = self.gods.split("+") if self.gods and self.gods != ANY else None
        gods = [side.god or god for side, god in zip(sides, pairing or _MORTALS, strict=True)]
        if pairing and gods != pairing:
            raise PositionError(
                f"The position's gods are {' and '.join(gods)}, but this is {self}."
            )
        game = self if self.gods else variant([ANY] if UNNAMED in gods else gods)
        if not game.gods:
            return SantoriniState(game, board)
        numbers = [
            GOD_NAMES.index(g) + CLIMBED * s.climbed for g, s in zip(gods, sides, strict=True)
        ]
        return GodsState(game, GodsBoard._make([*board, *numbers[:: board.side]]))


@dataclass(frozen=True)
class SantoriniWithGods(Santorini):
    """Santorini in which a side may have a god's power."""

    move_codes: ClassVar = turns.pack_turn(turns.CHOICE + 1, 0, 0, 0, 0)
    most_moves: ClassVar = MAX_LEGAL_MOVES  # Hermes has up to 253 pairs of cells, with 16 builds.
    start_names_variant: ClassVar = True

    @property
    def player_names(self) -> Sequence[str]:
        if self.gods == ANY:
            return super().player_names
        one, two = map(str.title, self._first_gods)
        return (f"Player 1 (X, {one})", f"Player 2 (O, {two})")

    @property
    def model_labels(self) -> Sequence[str]:
        return (str(self), str(variant([ANY])))

    def start(self) -> GodsState:
        return GodsState(self, GodsBoard._make([*_EMPTY, *map(GOD_NAMES.index, self._first_gods)]))

    def all_moves(self) -> list[str]:
        """The base game's, and then those that only a power allows."""
        choices = list(POWERS) if self.gods == ANY else []
        actions = [*super().all_moves(), *choices, *power_actions(choices or self._first_gods)]
        return list(dict.fromkeys(actions))

    @property
    def _first_gods(self) -> list[str]:
        return [UNNAMED, UNNAMED] if self.gods == ANY else str(self.gods).split("+")


def variant(gods: Sequence[str]) -> Santorini:
    """The game of two gods' names, or of `ANY` alone."""
    return Santorini() if tuple(gods) == _MORTALS else SantoriniWithGods("+".join(gods))


@functools.lru_cache(2**16)
def _move_name(move: int) -> str:
    """Empty for a number that is no move."""
    if kind := turns.unpack_turn(move)[0]:
        return GOD_NAMES[move & 31] if kind == turns.CHOICE else turns.power_turn_name(move)
    origin, target, build = unpack_move(move)
    if origin == WINS or target >= CELLS or build > (WINS if origin < CELLS else CELLS - 1):
        return ""
    if origin == PLACES:
        return f"P{CELL_NAMES[target]} P{CELL_NAMES[build]}"
    ending = "#" if build == WINS else f"^{CELL_NAMES[build]}"
    return f"{CELL_NAMES[origin]}>{CELL_NAMES[target]}{ending}"


def _is_possible(move: int) -> bool:
    origin, target, build = unpack_move(move)
    if not _move_name(move) or origin == PLACES:
        return bool(_move_name(move)) and target < build
    return bool(DISTANCES[origin, target] == 1 and (build == WINS or DISTANCES[target, build] == 1))

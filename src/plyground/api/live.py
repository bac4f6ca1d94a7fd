"""A game in progress, for the terminal and the web app: its moves, and a place among them.

A step is a move or a new tile. A ply is a move, with its tile if it brings one.
"""

import copy
import re
import secrets
from collections.abc import Collection, Sequence
from typing import Any, Self

from plyground import catalog
from plyground.api.lookup import checked_seed, load_state
from plyground.api.saved import SavedGame
from plyground.core.errors import FileError, IllegalMoveError, PositionError, SpecError, excerpt
from plyground.core.seeding import INCREMENT, Stream, stream_seed
from plyground.rules.game import STEP_SEPARATOR

MAX_STEPS = 2_000_000
_STEPS_A_LANDMARK = 256
_TYPED_TILE = re.compile(r"\s*([24])[\s@,;:]+(\d{1,3})[\s,;]+(\d{1,3})\s*")


class LiveGame:
    """`state` is the one at `ply`. A move made before the end drops the moves that followed.

    The tiles are those of game 0 of `seed`. With `assist` they are entered like moves instead.
    """

    def __init__(self, start: Any, seed: int = 0, assist: bool = False) -> None:
        self.rules, self.seed, self.assist = start.game, checked_seed(seed), assist
        self._solo = start.game.players == 1
        if assist and not self._solo:
            raise SpecError("Only 2048 needs assisting. Here, enter both sides' moves instead.")
        self._first_tiles: int = start.spawns_due if self._solo else 0
        self._stride = 2 if self._solo else 1
        self._chance = stream_seed(seed, 0, "chance")
        self._steps: list[str] = []
        self._landmarks, self._place, self.state = [start], 0, start

    @classmethod
    def new(cls, rules: Any, position: Any, seed: int | None, assist: bool = False) -> Self:
        """With no seed it draws one, short enough to note down."""
        seed = secrets.randbelow(10**6) if seed is None else seed
        state = rules.start() if position is None else load_state(rules, position)
        # Moves are kept as moves: an engine may need them, and a user's position may not read back.
        moves = _moves_to(state, position)
        game = cls(rules.start() if moves else state, seed, assist)
        for move in moves:
            game._add(move)
        game._add_tiles()
        return game

    @classmethod
    def load(cls, saved: SavedGame, games: Sequence[Any] = ()) -> Self:
        """At its end. A record loads no code, so a user's game must be among `games`."""
        known = {str(rules): rules for rules in games}
        rules = known.get(saved.game) or catalog.find_recorded_game(saved.game)
        try:
            start = rules.start() if saved.start is None else rules.parse(saved.start)
        except PositionError as error:
            raise FileError(f"The record's first position cannot be read: {error}") from None
        start = start.with_score(saved.start_score) if rules.players == 1 else start
        game = cls(start, saved.seed, saved.assist)
        for step in filter(None, saved.steps.split(STEP_SEPARATOR)):
            try:
                game._add(game._checked(step))
            except IllegalMoveError as error:
                raise FileError(f"Move {game.ply + (not game.awaits_tile)}: {error}") from None
        game._add_tiles()
        return game

    def saved(self, players: Sequence[str] = ()) -> SavedGame:
        """The whole game, wherever in it `ply` is."""
        first = self._landmarks[0]
        start = None if first == self.rules.start() else str(first)
        score, steps = first.score if self._solo else 0, STEP_SEPARATOR.join(self._steps)
        return SavedGame(str(self.rules), start, score, steps, self.seed, self.assist, players)

    @property
    def ply(self) -> int:
        return self._plies_in(self._place)

    @property
    def length(self) -> int:
        return self._plies_in(len(self._steps))

    @property
    def moves(self) -> list[str]:
        return self._steps[self._first_tiles :: self._stride]

    @property
    def awaits_tile(self) -> bool:
        return bool(self._solo and self.state.awaits_chance)

    @property
    def last_steps(self) -> list[str]:
        """The move that led to `state`, and its tile."""
        return self._steps[self._place_of(self.ply - 1) : self._place] if self.ply else []

    def state_at(self, ply: int) -> Any:
        return self._state_after(self._place_of(ply))

    def seek(self, ply: int) -> None:
        self._go(self._place_of(ply))

    def undo(self, players: Collection[int]) -> bool:
        """Drop the last choice of one of `players` and all after it. False if they made none.

        With `assist` a tile is a choice too.
        """
        for ply in range(self.ply - 1, -1, -1) if players else ():
            state = self.state_at(ply)
            if self.assist or (state.to_move in players and state.legal_moves != ("pass",)):
                self._go(self._place - 1 if self.assist else self._place_of(ply))
                self._drop_the_rest()
                return True
            if self._solo:
                break
        return False

    def play(self, step: str) -> None:
        """A move, or a tile if one is awaited, as people type it. Raises `IllegalMoveError`."""
        step = self._checked(step)
        self._add(step)
        self._add_tiles()

    def _checked(self, typed: str) -> str:
        state = self.state
        if state.over:
            raise IllegalMoveError(f"{excerpt(typed)} is not legal: the game is over.")
        if self.awaits_tile:
            return self._checked_tile(typed)
        move = typed.strip().lower() if self._solo else state.spell(typed.strip())
        if move not in state.legal_moves:
            why = state.objection(move if self._solo else typed)
            raise IllegalMoveError(f"{excerpt(typed)} is not legal: {why}.")
        return str(move)

    def _checked_tile(self, typed: str) -> str:
        if not (found := _TYPED_TILE.fullmatch(typed)):
            why = "a new tile is due. Give 2 or 4, its row and its column, as in 2@1,3"
            raise IllegalMoveError(f"{excerpt(typed)} is not legal: {why}.")
        (tile, row, column), size = map(int, found.groups()), self.rules.shape
        if not (1 <= row <= size.rows and 1 <= column <= size.columns):
            raise IllegalMoveError(f"{excerpt(typed)} is not legal: the board is {size}.")
        if self.state.ranks[(row - 1) * size.columns + column - 1]:
            raise IllegalMoveError(f"{excerpt(typed)} is not legal: that cell is taken.")
        return f"{tile}@{row},{column}"

    def _add(self, step: str) -> None:
        if self._place >= MAX_STEPS and not self.awaits_tile:
            raise SpecError(f"A game may have at most {MAX_STEPS:,} moves and tiles.")
        self.state = self._after(self.state, step)
        self._drop_the_rest()
        self._steps.append(step)
        self._place += 1
        if self._place % _STEPS_A_LANDMARK == 0:
            self._landmarks.append(copy.copy(self.state))  # A copy holds nothing cached.

    def _add_tiles(self) -> None:
        while self.awaits_tile and not self.assist:
            bits = Stream(self._chance + (self._place - self.ply) * INCREMENT).draw()
            self._add(self.state.outcome(bits))

    def _drop_the_rest(self) -> None:
        del self._steps[self._place :], self._landmarks[self._place // _STEPS_A_LANDMARK + 1 :]

    def _go(self, place: int) -> None:
        self.state, self._place = self._state_after(place), place

    def _state_after(self, place: int) -> Any:
        landmark = place // _STEPS_A_LANDMARK
        known, state = landmark * _STEPS_A_LANDMARK, self._landmarks[landmark]
        if known <= self._place <= place:
            known, state = self._place, self.state
        for step in self._steps[known:place]:
            state = self._after(state, step)
        return state

    def _after(self, state: Any, step: str) -> Any:
        return state.resolve(step) if self._solo and state.awaits_chance else state.play(step)

    def _place_of(self, ply: int) -> int:
        return min(self._first_tiles + self._stride * max(ply, 0), len(self._steps))

    def _plies_in(self, steps: int) -> int:
        return -(-max(steps - self._first_tiles, 0) // self._stride)


def _moves_to(state: Any, position: Any) -> Sequence[str]:
    """The moves from the start, if the position was given as those and its text would lose them."""
    rules = state.game
    if rules.has_own_notation or not isinstance(position, str):
        return getattr(state, "history", None) or []
    try:
        moves, reached = [], rules.start()
        for written in rules.split_moves(position.splitlines()):
            moves.append(reached.spell(written))
            reached = reached.play(written)
    except IllegalMoveError:
        return []
    return moves if reached == state else []


def status_of(state: Any) -> str:
    """Whose turn it is, or how the game ended."""
    if state.game.players == 1:
        ending = "The target tile is made." if state.winner else "The game is over."
        return "A new tile is due." if state.awaits_chance else ending if state.over else ""
    names = state.game.player_names
    if not state.over:
        return f"{names[state.to_move - 1]} to move."
    return f"{names[state.winner - 1]} has won." if state.winner else "The game is drawn."

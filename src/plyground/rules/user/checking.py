"""Finding the faults of a game by playing it at random."""

import math
import pickle
import time
import weakref
from collections.abc import Iterator
from typing import Any

from plyground.core.errors import GameError, PositionError, describe_exception, excerpt
from plyground.core.processes import packed
from plyground.core.seeding import Stream
from plyground.rules.game import Game, after_luck, game_title
from plyground.rules.two_player import MAX_DUEL_MOVES
from plyground.rules.user.game import UserGame
from plyground.rules.user.state import UserState

USUAL_GAMES = 100
SECONDS_BEFORE_WORK = 0.8
_STEPS_TRIED = 8  # In each new position, beside the one that is played.
# These give no wrong answer. Games are capped, and what needs a worker or a text says so itself.
_HARMLESS = ("endless", "won", "unsendable", "unreadable")
_passed: "weakref.WeakKeyDictionary[type, set[str]]" = weakref.WeakKeyDictionary()


def find_faults(game: Game, games: int, seed: int) -> list[str]:
    """A sentence for each kind of fault that `games` random games show."""
    return list(_Check(game, seed, math.inf).faults(games).values())


def require_sound(game: UserGame) -> None:
    """As much of the check as fits in about a second, once for each game. Raises `GameError`."""
    if str(game) not in (passed := _passed.setdefault(game.kind, set())):
        faults = _Check(game, 0, time.perf_counter() + SECONDS_BEFORE_WORK).faults(USUAL_GAMES)
        if harmful := [fault for kind, fault in faults.items() if kind not in _HARMLESS]:
            raise GameError(" ".join(harmful))
        passed.add(str(game))


class _Check:
    def __init__(self, game: Game, seed: int, deadline: float) -> None:
        self._game, self._stream, self._deadline = game, Stream(seed), deadline
        self._seen: dict[tuple[str, bool], object] = {}
        self._movers: set[int] = set()
        self._longest = 0  # The most moves in a game that was played to its end or its cap.

    def faults(self, games: int) -> dict[str, str]:
        faults: dict[str, str] = {}
        try:
            for _ in range(games):
                known = len(self._seen)
                for kind, fault in self._faults_of_a_game():
                    faults.setdefault(kind, fault)
                if self._is_late() or ("endless" in faults and len(self._seen) == known):
                    break
        except GameError as error:
            return faults | {"stopped": str(error)}
        idle = set(range(1, self._game.players + 1)) - self._movers
        if idle and self._longest > 1:
            faults["idle"] = (
                f"Player {min(idle)} never moves in {game_title(self._game)}. "
                "play() must hand over the turn, as in to_move=3 - self.to_move."
            )
        return faults

    def _is_late(self) -> bool:
        return time.perf_counter() > self._deadline

    def _faults_of_a_game(self) -> Iterator[tuple[str, str]]:
        state, moves = self._game.start(), 0
        yield from self._look_at(state)
        if state.over:
            yield "won" if state.winner else "empty", "The game is over in its first position."
        while not state.over and moves < MAX_DUEL_MOVES:
            moves += not state.awaits_chance
            if state.awaits_chance:
                state = after_luck(state, self._stream.draw())
            else:
                state = state.play(state.legal_moves[self._stream.below(len(state.legal_moves))])
            if self._is_late():
                return
            yield from self._look_at(state)
        self._longest = max(self._longest, moves)
        if not state.over:
            yield "endless", f"A random game was not over after {MAX_DUEL_MOVES:,} moves."
        yield from _pickling_faults(state)
        if isinstance(state, UserState) and self._deadline == math.inf:
            yield from _reading_faults(state)

    def _look_at(self, state: Any) -> Iterator[tuple[str, str]]:
        key = str(state), state.awaits_chance
        new, facts = key not in self._seen, _facts(state)
        if self._seen.setdefault(key, facts) != facts:
            yield (
                "hidden",
                f"{excerpt(state, 200)} came twice with different moves, movers or winners. "
                "Keep all that matters in the position's own fields, and use no randomness.",
            )
        if not new:
            return
        steps = [name for name, _ in state.outcomes()] if state.awaits_chance else state.legal_moves
        untried = list(steps)
        while untried and len(steps) - len(untried) < _STEPS_TRIED and not self._is_late():
            step = untried.pop(self._stream.below(len(untried)))
            after = state.resolve(step) if state.awaits_chance else state.play(step)
            self._movers.add(after.to_move)
        self._movers.add(state.to_move)
        if isinstance(state, UserState):
            state.plain_board().audit()


def _facts(state: Any) -> object:
    """The order of moves is left out, since that of a dict or a set in a field is no part of it."""
    steps = state.outcomes() if state.awaits_chance else state.legal_moves
    return hash((frozenset(steps), state.to_move, state.winner))


def _pickling_faults(state: Any) -> Iterator[tuple[str, str]]:
    try:
        if pickle.loads(packed(state)) != state:
            yield "pickle", f"{excerpt(state, 200)} changes when it is sent to a worker process."
    except Exception as error:
        yield "unsendable", f"A position cannot be sent to a worker: {describe_exception(error)}."


def _reading_faults(state: UserState) -> Iterator[tuple[str, str]]:
    try:
        if (read := state.game.parse(str(state))) != state:
            yield "unreadable", f"{excerpt(state, 200)} is read back as {excerpt(read, 200)}."
    except PositionError as error:
        yield "unreadable", f"A position cannot be read back from its text. {error}"

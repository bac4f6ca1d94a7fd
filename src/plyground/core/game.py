"""What the arena, the agents and the commands need from a game."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

from plyground.core.seeding import Stream


class State(Protocol):
    """An immutable, hashable moment of a game. `str(state)` is its position.

    Chance is explicit: a move may give an afterstate, which `awaits_chance` and has no legal
    moves until an outcome is applied. Moves and outcomes are their own notation.
    """

    @property
    def game(self) -> "Game": ...

    @property
    def legal_moves(self) -> Sequence[str]: ...

    @property
    def to_move(self) -> int | None: ...

    @property
    def awaits_chance(self) -> bool: ...

    @property
    def over(self) -> bool: ...

    @property
    def winner(self) -> int | None: ...

    @property
    def score(self) -> int: ...

    @property
    def top_tile(self) -> int: ...

    def play(self, move: str) -> Self:
        """The state after a legal move. Raises `IllegalMoveError`."""

    def with_score(self, score: int) -> Self:
        """The same position with a score, which its text does not hold."""

    def outcome(self, bits: int) -> str:
        """The chance outcome that 64 random bits select."""

    def resolve(self, outcome: str) -> Self:
        """The state after a chance outcome. Raises `IllegalMoveError`."""


class Game(Protocol):
    """Rules and notation. `str(game)` is a spec that names every setting that differs."""

    def start(self) -> State:
        """The first state, before any chance."""

    def parse(self, text: str) -> State:
        """Read one position. Raises `PositionError`."""

    def parse_many(self, text: str) -> Sequence[State]:
        """Read a file of positions. Raises `PositionError`."""

    def state_of(self, cells: Any) -> State:
        """Read a position from Python lists or an array. Raises `PositionError`."""


def settle(state: State, chance: Stream, steps: list[str] | None = None) -> State:
    """Apply chance until a player is to move, adding each outcome to `steps`."""
    while state.awaits_chance:
        outcome = state.outcome(chance.draw())
        state = state.resolve(outcome)
        if steps is not None:
            steps.append(outcome)
    return state

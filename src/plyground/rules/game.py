"""What the arena, the agents and the commands need from a game."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

from plyground.core.seeding import Stream

RESIGN = "resign"
STEP_SEPARATOR = ";"  # Not a space, which the moves of some games hold.


class State(Protocol):
    """An immutable, hashable moment of a game. `str(state)` is its position.

    Moves are their own notation. Players are 1 and 2, and `to_move` is None when nobody is.
    """

    @property
    def game(self) -> Any: ...

    @property
    def legal_moves(self) -> Sequence[str]: ...

    @property
    def to_move(self) -> int | None: ...

    @property
    def over(self) -> bool: ...

    @property
    def winner(self) -> int | None: ...

    @property
    def end_reason(self) -> str:
        """A sentence on why the game is over. Empty if it is not, or if the rules do not say."""

    def objection(self, move: str) -> str:
        """A clause on why a move that a person gave in an unfinished game is not legal."""

    def play(self, move: str) -> Self:
        """The state after a legal move. Raises `IllegalMoveError`."""

    def spell(self, move: object) -> object:
        """A move as `legal_moves` would write it, if it can be read as one."""


class SoloState(State, Protocol):
    """A state of a game for one player, with chance and a score.

    A move gives an afterstate, which `awaits_chance` and has no legal moves until an outcome is
    applied.
    """

    @property
    def awaits_chance(self) -> bool: ...

    @property
    def score(self) -> int: ...

    @property
    def top_tile(self) -> int: ...

    def with_score(self, score: int) -> Self:
        """The same position with a score, which its text does not hold."""

    def outcome(self, bits: int) -> str:
        """The chance outcome that 64 random bits select."""

    def resolve(self, outcome: str) -> Self:
        """The state after a chance outcome. Raises `IllegalMoveError`."""


class Game(Protocol):
    """Rules and notation. `str(game)` names the game and every setting that differs."""

    @property
    def players(self) -> int: ...

    @property
    def rules_digest(self) -> str | None:
        """Text that changes with what the rules do, or None if `str(game)` fixes them."""

    def start(self) -> Any:
        """The first state, before any chance."""

    def parse(self, text: str) -> Any:
        """Read one position. Raises `PositionError`."""

    def parse_many(self, text: str) -> Sequence[Any]:
        """Read a file of positions. Raises `PositionError`."""

    def state_of(self, cells: Any) -> Any:
        """Read a position from a state, Python lists or an array. Raises `PositionError`."""


def settle(state: SoloState, chance: Stream, steps: list[str] | None = None) -> SoloState:
    """Apply chance until a player is to move, adding each outcome to `steps`."""
    while state.awaits_chance:
        outcome = state.outcome(chance.draw())
        state = state.resolve(outcome)
        if steps is not None:
            steps.append(outcome)
    return state

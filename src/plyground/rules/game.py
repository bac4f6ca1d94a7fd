"""What the arena, the agents and the commands need from a game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar, cast

from plyground.core.errors import SpecError
from plyground.core.seeding import Stream

if TYPE_CHECKING:
    from plyground.rules.declaration import Declaration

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
    def awaits_chance(self) -> bool:
        """Whether an outcome is due. Until then there is no legal move, and it is not over."""

    @property
    def end_reason(self) -> str:
        """A sentence on why the game is over. Empty if it is not, or if the rules do not say."""

    @property
    def score(self) -> Any:
        """The points of a lone player, or each side's, if the game counts any. Else None."""

    def with_score(self, score: int) -> Self:
        """The same position with a score, if its text holds none."""

    def objection(self, move: str) -> str:
        """A clause on why a move that a person gave in an unfinished game is not legal."""

    def play(self, move: str) -> Self:
        """The state after a legal move. Raises `IllegalMoveError`."""

    def spell(self, move: object) -> object:
        """A move as `legal_moves` would write it, if it can be read as one."""

    def __hash__(self) -> int: ...


_State = TypeVar("_State", bound=State)


class AwaitingState(State, Protocol):
    """What every state that `awaits_chance` also has."""

    def outcomes(self) -> list[tuple[str, float]]:
        """All that can happen next, with its probability."""

    def outcome(self, bits: int) -> str:
        """The chance outcome that 64 random bits select."""

    def resolve(self, outcome: str) -> Self:
        """The state after a chance outcome. Raises `IllegalMoveError`."""


class SoloState(AwaitingState, Protocol):
    """A state of a game for one, which is played for points."""

    @property
    def score(self) -> int: ...

    @property
    def top_tile(self) -> int | None: ...


class Game(ABC):
    """Rules and notation. `str(game)` is the label of this variant: its family and any options.

    General code asks the traits below, or the `declaration`, and never which game this is.
    """

    declaration: "Declaration"

    @property
    @abstractmethod
    def players(self) -> int: ...

    @property
    def player_names(self) -> Sequence[str]:
        return ("Player 1", "Player 2")

    @property
    def family(self) -> str:
        """The name that all variants of the game share."""
        return self.declaration.name

    @property
    def title(self) -> str:
        """What a menu calls it."""
        return self.declaration.title

    @property
    def board_size(self) -> str | None:
        """Such as 4x4, in a game that comes in several sizes."""
        return None

    def resized(self, size: str | None) -> Self:
        """The same rules on another board. With None, a position's own shape decides."""
        if size is not None:
            raise SpecError(f"{self.title} comes in one size only.")
        return self

    def covers(self, label: str) -> bool:
        """Whether a record with this label is a game of these rules."""
        return label == str(self)

    def of_one_game(self, states: Sequence[Any]) -> Sequence[Any]:
        """Positions that were read under these rules, as those of one variant."""
        return states

    @property
    def model_labels(self) -> Sequence[str]:
        """The games whose networks play this one: itself, and any variant that takes it in."""
        return (str(self),)

    @property
    def is_solo(self) -> bool:
        """One player, who plays for points. Otherwise two play to win."""
        return self.players == 1

    @property
    def has_chance(self) -> bool:
        """Some states await an outcome that no player chooses."""
        return False

    @property
    def is_pure_duel(self) -> bool:
        """Two players and no chance, so that a search can prove who wins."""
        return not (self.is_solo or self.has_chance)

    @property
    def has_tiles(self) -> bool:
        """States have a `top_tile`, which results report."""
        return False

    @property
    def has_kernel_board(self) -> bool:
        """The general searches can run compiled, on the `Board` of a state."""
        return False

    @property
    def can_be_marked(self) -> bool:
        """Its code is the user's, whom `plyground.compiled` would give a kernel board."""
        return False

    @property
    def has_move_codes(self) -> bool:
        """A move has the same number in every position, and `move_name` spells it."""
        return False

    @property
    def has_own_notation(self) -> bool:
        """Positions and moves have a fixed, compact form. A position's text holds no history."""
        return False

    @property
    def runs_in_threads(self) -> bool:
        """Searching releases the GIL, so that workers need not be processes."""
        return False

    @property
    def forced_pass(self) -> str | None:
        """The move of a side that has no other, which transcripts may leave out."""
        return None

    @property
    def rules_digest(self) -> str | None:
        """Text that changes with what the rules do, or None if `str(game)` fixes them."""
        return None

    @abstractmethod
    def start(self) -> State:
        """The first state, before any chance."""

    @abstractmethod
    def parse(self, text: str) -> State:
        """Read one position. Raises `PositionError`."""

    @abstractmethod
    def parse_many(self, text: str) -> Sequence[State]:
        """Read a file of positions. Raises `PositionError`."""

    @abstractmethod
    def state_of(self, cells: object) -> State:
        """Read a position from a state, Python lists or an array. Raises `PositionError`."""


def game_title(game: Game | str) -> str:
    """What people call a game, or its label in a file. A user's game goes by its class.

    The label of that is its whole first position, as in `Nim(heaps=(3, 4, 5), to_move=1)`.
    """
    name, bracket, _ = str(game).partition("(")
    return name if bracket and name.isidentifier() else str(game)


def awaiting(state: State) -> AwaitingState:
    """A state that `awaits_chance`, with the type that says so."""
    return cast(AwaitingState, state)


def after_step(state: _State, step: str) -> _State:
    """The state after a move, or after an outcome if one is due. Raises `IllegalMoveError`."""
    return cast(_State, awaiting(state).resolve(step)) if state.awaits_chance else state.play(step)


def after_luck(state: _State, bits: int) -> _State:
    """The state after the outcome that 64 random bits select."""
    return after_step(state, awaiting(state).outcome(bits))


def settle(state: _State, chance: Stream, steps: list[str] | None = None) -> _State:
    """Apply chance until a player is to move or the game is over. Outcomes are added to `steps`."""
    while state.awaits_chance:
        outcome = awaiting(state).outcome(chance.draw())
        state = after_step(state, outcome)
        if steps is not None:
            steps.append(outcome)
    return state

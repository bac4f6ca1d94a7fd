"""OpenSpiel's states as states and boards here.

A position is the steps that reach it, since OpenSpiel's drawings may leave some of a state out.
A step is a move or an outcome of chance, and OpenSpiel calls either an action.
"""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from plyground.core.errors import GameError
from plyground.core.seeding import text_digest
from plyground.rules.board import MAX_LEGAL_MOVES, MAX_OUTCOMES
from plyground.rules.chance import ChanceState
from plyground.rules.game import RESIGN, STEP_SEPARATOR
from plyground.rules.plain_board import OBSERVATION, PythonBoard
from plyground.rules.two_player import TwoPlayerState

if TYPE_CHECKING:
    from plyground.adapters.openspiel import SpielGame

START = "start"


class SpielBoard(PythonBoard):
    """A `ChanceBoard` that names no step, since a name costs OpenSpiel more than a move does."""

    def __init__(self, game: "SpielGame", original: Any) -> None:
        self.game, self.original = game, original
        self._awaits = bool(original.is_chance_node())
        if self._awaits and not game.has_chance:
            raise GameError(f"{game} calls itself deterministic, but has come to a chance event.")

    @property
    def state(self) -> "SpielState":
        return self.game.state_on(self.original)

    @functools.cached_property
    def actions(self) -> list[int]:
        """Those of the moves, or of the outcomes if chance is awaited."""
        actions: list[int] = (
            [action for action, _ in self._luck] if self._awaits else self.original.legal_actions()
        )
        most, steps = (MAX_OUTCOMES, "outcomes") if self._awaits else (MAX_LEGAL_MOVES, "moves")
        if len(actions) > most:
            raise GameError(f"{self.game} has more than the limit of {most} {steps}.")
        return actions

    def chances(self) -> list[float]:
        return [chance for _, chance in self._luck]

    def mover(self) -> int:
        return -1 if self.original.current_player() == 1 else 1

    def is_over(self) -> bool:
        return not self._awaits and not self.actions

    def awaits_chance(self) -> bool:
        return self._awaits

    def move_count(self) -> int:
        return 0 if self._awaits else len(self.actions)

    def after(self, move: int) -> "SpielBoard":
        return SpielBoard(self.game, self.original.child(self.actions[move]))

    resolved = after

    def points(self) -> float:
        return float(self.original.player_return(0)) if self.game.is_solo else 0.0

    def result(self) -> int:
        if self.game.is_solo or not self.is_over():
            return 0
        one, two = self.original.returns()
        return int(one > two) - int(one < two)

    def digest(self) -> int:
        return text_digest(self.original.history_str()) >> 1

    def parts(self) -> Mapping[str, object]:
        game = self.game.original
        if not game.get_type().provides_observation_tensor:
            raise GameError(f"OpenSpiel has no observation tensor for {self.game}.")
        values = np.array(self.original.observation_tensor(int(self.mover() < 0)), np.float32)
        return {OBSERVATION: values.reshape(game.observation_tensor_shape())}

    @functools.cached_property
    def _luck(self) -> list[tuple[int, float]]:
        return [pair for pair in self.original.chance_outcomes() if pair[1] > 0]


class SpielState(ChanceState):
    """`original` is OpenSpiel's state, which must not be changed."""

    game: "SpielGame"

    def __init__(self, game: "SpielGame", original: Any, steps: tuple[str, ...] | None) -> None:
        self.game, self.original, self._known_steps = game, original, steps
        self._board = SpielBoard(game, original)

    def __str__(self) -> str:
        return " ".join(self._steps()) or START

    def __repr__(self) -> str:
        return f"<{self.game} '{self}'>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SpielState):
            return False
        return self.original.history() == other.original.history() and self.game == other.game

    def __hash__(self) -> int:
        return self._board.digest()

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.game, self.original.history(), self._known_steps)

    def plain_board(self) -> SpielBoard:
        return self._board

    @functools.cached_property
    def actions(self) -> dict[str, int]:
        """Of each step: by OpenSpiel's names, with _ for a space, or by number if those fail."""
        numbers = self._board.actions
        names = [_plain(self.original.action_to_string(number)) for number in numbers]
        distinct = set(names) - {"", RESIGN, START}
        return dict(
            zip(names if len(distinct) == len(names) else map(str, numbers), numbers, strict=True)
        )

    @functools.cached_property
    def legal_moves(self) -> tuple[str, ...]:
        return () if self.awaits_chance else tuple(self.actions)

    @property
    def awaits_chance(self) -> bool:
        return self._board.awaits_chance()

    @property
    def over(self) -> bool:
        return self._board.is_over()

    @property
    def to_move(self) -> int | None:
        return int(self.original.current_player()) + 1 if self._board.move_count() else None

    @property
    def winner(self) -> int | None:
        return {1: 1, -1: 2, 0: None}[self._board.result()]

    @property
    def score(self) -> float | None:
        if not self.game.is_solo:
            return None
        return int(points) if (points := self._board.points()).is_integer() else points

    def diagram(self) -> str:
        return str(self.original).rstrip()

    def spell(self, move: object) -> object:
        """A step's name in any case, or OpenSpiel's own number, as an int."""
        if not isinstance(move, str):
            return next((name for name, number in self.actions.items() if number == move), move)
        if move in self.actions:
            return move
        alike = [name for name in self.actions if name.lower() == _plain(move).lower()]
        return alike[0] if len(alike) == 1 else move

    def spell_outcome(self, outcome: object) -> object:
        return self.spell(outcome)

    def _outcomes(self) -> list[tuple[str, float]]:
        return list(zip(self.actions, self._board.chances(), strict=True))

    def _after(self, move: str) -> Self:
        steps = None if self._known_steps is None else (*self._known_steps, move)
        return type(self)(self.game, self.original.child(self.actions[move]), steps)

    def _resolved(self, outcome: str) -> Self:
        return self._after(outcome)

    def _steps(self) -> tuple[str, ...]:
        if self._known_steps is None:
            state = self.game.start()
            for action in self.original.history():
                state = state._after(str(state.spell(action)))
            self._known_steps = state._steps()
        return self._known_steps


class SpielTwoPlayerState(SpielState, TwoPlayerState):
    @property
    def final_result(self) -> int:
        """OpenSpiel does not say whose turn it would be, so it is taken to pass."""
        movers = [step.player + 1 for step in self.original.full_history() if step.player >= 0]
        last = movers[-1] if movers else 2
        return 0 if self.winner is None else -1 if self.winner == last else 1


def _replayed(
    game: "SpielGame", actions: Sequence[int], steps: tuple[str, ...] | None
) -> SpielState:
    original = game.original.new_initial_state()
    for action in actions:
        original.apply_action(action)
    return game.state_on(original, steps)


@functools.lru_cache(maxsize=2**14)
def _plain(name: str) -> str:
    """Without the marks that part the steps of a position or of a record."""
    joined = re.sub(r",\s+", ",", name.strip())
    outside_brackets = r",(?![^(\[]*[)\]])"
    return re.sub(rf"[\s{STEP_SEPARATOR}]+|{outside_brackets}", "_", joined)

"""States as arrays and moves as numbers, for learners. Trained policies rely on these for good."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.adapters.openspiel import SpielGame
from plyground.core.errors import GameError, IllegalMoveError, excerpt
from plyground.core.seeding import Stream
from plyground.rules.chance import ChanceState
from plyground.rules.game import settle
from plyground.rules.inputs.flattening import numbers_in
from plyground.rules.sequential import SequentialState
from plyground.rules.two_player import MAX_DUEL_MOVES

_SURVEYED = 5000  # Positions of a user's game.
_FLOATS = float(np.finfo(np.float32).min), float(np.finfo(np.float32).max)


class Encoding(ABC):
    """`moves` names each action, and `limits` bounds an observation."""

    moves: Sequence[str]
    limits: tuple[float, float] = (0, 1)

    def __init__(self, moves: Sequence[str]) -> None:
        self.moves, self._numbers = moves, {move: number for number, move in enumerate(moves)}

    @abstractmethod
    def observe(self, state: Any, player: int) -> NDArray[Any]: ...

    def actions(self, state: Any) -> dict[int, str]:
        """The legal moves, by their numbers."""
        return {self._numbers[move]: move for move in state.legal_moves}

    def mask(self, state: Any) -> NDArray[np.int8]:
        mask = np.zeros(len(self.moves), np.int8)
        mask[list(self.actions(state))] = 1
        return mask

    def move(self, state: Any, action: Any) -> str:
        try:
            return self.actions(state)[operator.index(action)]
        except (KeyError, TypeError):
            raise IllegalMoveError(
                f"The action {excerpt(action)} is not in the mask of '{state}'."
            ) from None


def encoding_of(game: Any) -> Encoding:
    if observe := game.declaration.observe:
        return _Declared(game.all_moves(), observe, game.declaration.action)
    return _Tensor(game) if isinstance(game, SpielGame) else _FieldsEncoding(game)


class _Declared(Encoding):
    def __init__(
        self,
        moves: Sequence[str],
        observe: Callable[[Any, int], NDArray[Any]],
        action: Callable[[Any, str], str] | None,
    ) -> None:
        super().__init__(moves)
        self._observe, self._action = observe, action

    def actions(self, state: Any) -> dict[int, str]:
        if not self._action:
            return super().actions(state)
        return {self._numbers[self._action(state, move)]: move for move in state.legal_moves}

    def observe(self, state: Any, player: int) -> NDArray[Any]:
        return self._observe(state, player)


class _Tensor(Encoding):
    limits = _FLOATS

    def __init__(self, game: SpielGame) -> None:
        if not game.original.get_type().provides_observation_tensor:
            raise GameError(f"OpenSpiel has no observation tensor for {game}.")
        super().__init__([str(n) for n in range(game.original.num_distinct_actions())])

    def observe(self, state: Any, player: int) -> NDArray[Any]:
        values = np.array(state.original.observation_tensor(player - 1), np.float32)
        return values.reshape(state.game.original.observation_tensor_shape())

    def actions(self, state: Any) -> dict[int, str]:
        return {action: move for move, action in state.actions.items()}


class _FieldsEncoding(Encoding):
    """A user's game does not list all its moves, so they are found by looking at its positions.

    If some were left unseen, spare actions stand for a position's unknown moves in their order,
    and an observation has spare room.
    """

    limits = _FLOATS

    def __init__(self, game: Any) -> None:
        states, whole = _survey(game)
        states = [state for state in states if not state.awaits_chance]
        known = sorted({move for state in states for move in state.legal_moves})
        spare = 0 if whole else 2 * max(len(state.legal_moves) for state in states)
        super().__init__([*known, *[""] * spare])
        sizes = {len(self._values(state, 1)) for state in states}
        self._known, self._size = len(known), max(sizes) * (1 if whole or len(sizes) == 1 else 4)

    def observe(self, state: Any, player: int) -> NDArray[Any]:
        values, padded = self._values(state, player), np.zeros(self._size, np.float32)
        if len(values) > self._size:
            raise GameError(
                f"{excerpt(state, 200)} has more than {self._size} numbers. "
                "Give the class a method observation(player) that returns a fixed number of them."
            )
        padded[: len(values)] = values
        return padded

    def actions(self, state: Any) -> dict[int, str]:
        moves = state.legal_moves
        unknown = [move for move in moves if move not in self._numbers]
        if self._known + len(unknown) > len(self.moves):
            raise GameError(
                f"{excerpt(state, 200)} has too many moves that were never seen before."
            )
        known = {self._numbers[move]: move for move in moves if move in self._numbers}
        return known | dict(enumerate(unknown, self._known))

    def _values(self, state: Any, player: int) -> list[float]:
        return list(numbers_in(state.plain_board().observation(player)))


def _survey(game: Any) -> tuple[list[Any], bool]:
    """Positions, and whether they are all: the first ones, and then those of random games."""
    states, seen = [game.start()], {game.start()}
    for state in states:
        fresh = dict.fromkeys(_following(state))
        states += [after for after in fresh if after not in seen]
        seen.update(fresh)
        if len(states) > _SURVEYED:
            break
    else:
        return states, True
    stream = Stream(0)
    while len(states) < 2 * _SURVEYED:
        state = settle(game.start(), stream)
        states += [state] * game.has_chance  # Without chance, it is the first of all.
        for _ in range(MAX_DUEL_MOVES):
            if moves := state.legal_moves:
                state = settle(state.play(moves[stream.below(len(moves))]), stream)
                states.append(state)
    return states, False


def _following(state: SequentialState) -> Iterator[SequentialState]:
    if isinstance(state, ChanceState) and state.awaits_chance:
        return (state.resolve(outcome) for outcome, _ in state.outcomes())
    return map(state.play, state.legal_moves)

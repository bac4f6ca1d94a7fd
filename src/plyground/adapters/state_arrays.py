"""The arrays of any game, made state by state in plain Python."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.adapters.encodings import Encoding, encoding_of
from plyground.core.errors import IllegalMoveError
from plyground.core.seeding import Stream
from plyground.rules.arrays import (
    GameArrays,
    Lockstep,
    Masks,
    MoveRows,
    Numbers,
    Transcript,
    WrongStepError,
)
from plyground.rules.game import Game, State, settle


def arrays_of(game: Game, encoding: Encoding | None = None) -> GameArrays:
    if declared := game.declaration.arrays:
        return declared(game)
    return StateArrays(encoding or encoding_of(game))


class StateArrays(GameArrays):
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding

    def lockstep(self, starts: Sequence[State], chance_seeds: Sequence[int]) -> Lockstep:
        return _StateLockstep(self._encoding, starts, chance_seeds)

    def rows(self, games: Sequence[Transcript]) -> MoveRows:
        states, actions, points, lengths = list[Any](), list[int](), list[float](), list[int]()
        for place, game in enumerate(games):
            try:
                *met, last = _positions(game)
            except IllegalMoveError:
                raise WrongStepError(place) from None
            for (state, move), (after, _) in zip(met, [*met, last][1:], strict=True):
                numbers = {name: number for number, name in self._encoding.actions(state).items()}
                states.append(state)
                actions.append(numbers[state.spell(move)])
                points.append(after.score - state.score if state.game.is_solo else 0)
            lengths.append(len(met))
        shown = states or [settle(games[0].start, Stream(0))]  # For the arrays' shapes.
        observations, masks = _observed(self._encoding, shown)
        return MoveRows(
            observations[: len(states)],
            masks[: len(states)],
            np.array(actions, np.int64),
            np.array([state.to_move for state in states], np.int64),
            np.array(points, np.float64),
            np.array(lengths, np.int64),
        )


def _positions(game: Transcript) -> list[tuple[Any, str]]:
    """Each state in which a move was made, with that move, and then the last state."""
    state: Any = game.start
    met = []
    for step in game.steps:
        if not state.awaits_chance:
            met.append((state, step))
        state = state.resolve(step) if state.awaits_chance else state.play(step)
    return [*met, (state, "")]


def _observed(encoding: Encoding, states: Sequence[State]) -> tuple[NDArray[Any], Masks]:
    observations = [encoding.observe(state, state.to_move or 1) for state in states]
    return np.stack(observations), np.stack([encoding.mask(state) for state in states])


class _StateLockstep(Lockstep):
    def __init__(self, encoding: Encoding, starts: Sequence[State], seeds: Sequence[int]) -> None:
        self._encoding, self._streams = encoding, [Stream(seed) for seed in seeds]
        self._steps: list[list[str]] = [[] for _ in starts]
        self._states = list(map(settle, starts, self._streams, self._steps))
        self.movers = np.array([state.to_move or 0 for state in self._states], np.int64)

    def observe(self, games: Numbers) -> tuple[NDArray[Any], Masks]:
        return _observed(self._encoding, [self._states[game] for game in games.tolist()])

    def play(self, games: Numbers, actions: Numbers) -> None:
        for game, action in zip(games.tolist(), actions.tolist(), strict=True):
            state, steps = self._states[game], self._steps[game]
            steps.append(self._encoding.move(state, action))
            state = self._states[game] = settle(state.play(steps[-1]), self._streams[game], steps)
            self.movers[game] = state.to_move or 0

    def random_actions(self, games: Numbers, bits: NDArray[np.uint64]) -> Numbers:
        actions = []
        for game, drawn in zip(games.tolist(), bits.tolist(), strict=True):
            state = self._states[game]
            move = state.legal_moves[(drawn >> 32) * len(state.legal_moves) >> 32]
            actions += [key for key, name in self._encoding.actions(state).items() if name == move]
        return np.array(actions, np.int64)

    def state(self, game: int) -> State:
        return self._states[game]

    def steps(self, game: int) -> list[str]:
        return self._steps[game]

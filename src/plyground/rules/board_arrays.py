"""The compiled arrays of a built-in game for two. A position is a row of its board's fields."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.kernel_random import below
from plyground.rules.arrays import (
    GameArrays,
    Lockstep,
    Masks,
    MoveRows,
    Numbers,
    Trace,
    Transcript,
    WrongStepError,
)
from plyground.rules.board import Moves
from plyground.rules.two_player import BuiltinGame, BuiltinState

# From rows of boards and their movers, the set of cells in each plane of the mover's observation.
Planes = Callable[[Numbers, Numbers], Numbers]
_UNKNOWN = -1


class BoardArrays(GameArrays):
    def __init__(self, game: BuiltinGame, planes: Planes) -> None:
        self.start, self._planes = game.start(), planes
        self._shape = self.start.observation(1).shape
        self.names = np.array(game.all_moves(), object)
        self._numbers = {name: action for action, name in enumerate(self.names)}
        spelled = map(game.move_name, range(game.move_codes))
        self.actions = np.array([self._numbers.get(name, _UNKNOWN) for name in spelled], np.int64)
        self._most_moves = game.most_moves

    def lockstep(self, starts: Sequence[BuiltinState], chance_seeds: Sequence[int]) -> Lockstep:
        return _BoardLockstep(self, _packed(starts))

    def rows(self, games: Sequence[Transcript]) -> MoveRows:
        lengths = np.array([len(game.steps) for game in games], np.int64)
        steps = itertools.chain.from_iterable(game.steps for game in games)
        actions = np.fromiter(map(self._numbers.get, steps, itertools.repeat(_UNKNOWN)), np.int64)
        boards, firsts = _packed([game.start for game in games]), np.cumsum(lengths) - lengths
        met = np.empty((len(actions), boards.shape[1]), np.int64)
        for ply in range(lengths.max(initial=0)):
            live = np.flatnonzero(lengths > ply)
            met[firsts[live] + ply] = boards[live]
            self.advance(boards, live, actions[firsts[live] + ply])
        players = self.movers(met)
        seen = self.observe(met, players)
        return MoveRows(*seen, actions, players, np.zeros(len(actions)), lengths)

    def advance(self, boards: Numbers, games: Numbers, actions: Numbers) -> None:
        done = _advance(self.start.board, boards, games, actions, self.actions, self._scratch())
        if done < len(games):
            raise WrongStepError(int(games[done]))

    def movers(self, boards: Numbers) -> Numbers:
        movers = np.empty(len(boards), np.int64)
        _fill_movers(self.start.board, boards, movers)
        return movers

    def observe(self, boards: Numbers, movers: Numbers) -> tuple[NDArray[np.int8], Masks]:
        masks = np.zeros((len(boards), len(self.names)), np.int8)
        _fill_masks(self.start.board, boards, self.actions, self._scratch(), masks)
        rows, columns, planes = self._shape
        cells = np.empty((len(boards), rows * columns, planes), np.int8)
        _fill_cells(np.ascontiguousarray(self._planes(boards, movers)), cells)
        return cells.reshape(len(boards), *self._shape), masks

    def _scratch(self) -> Moves:
        return np.empty(self._most_moves, np.int32)


def first_fields(count: int) -> Callable[[BuiltinGame], GameArrays]:
    """For a board whose first fields are its planes, with the mover's own pieces first."""
    return functools.partial(BoardArrays, planes=lambda boards, movers: boards[:, :count])


class _BoardLockstep(Lockstep):
    def __init__(self, arrays: BoardArrays, boards: Numbers) -> None:
        self._arrays, self._boards, self.movers = arrays, boards, arrays.movers(boards)
        self._trace = Trace(len(boards), arrays.names)

    def observe(self, games: Numbers) -> tuple[NDArray[np.int8], Masks]:
        return self._arrays.observe(self._boards[games], self.movers[games])

    def play(self, games: Numbers, actions: Numbers) -> None:
        self._arrays.advance(self._boards, games, actions)
        self.movers[games] = self._arrays.movers(self._boards[games])
        self._trace.add(games, actions)

    def random_actions(self, games: Numbers, bits: NDArray[np.uint64]) -> Numbers:
        codes = np.empty(len(games), np.int64)
        _fill_random(self._arrays.start.board, self._boards[games], bits, codes)
        return self._arrays.actions[codes]

    def state(self, game: int) -> BuiltinState:
        start: BuiltinState = self._arrays.start
        return type(start)(start.game, start.board._make(self._boards[game].tolist()))

    def steps(self, game: int) -> list[str]:
        return self._trace.steps(game)


def _packed(states: Sequence[Any]) -> Numbers:
    return np.array([state.board for state in states], np.int64)


@inlined
def _board_in(like: Any, boards: Numbers, row: int) -> Any:
    for field in range(len(like)):
        like = tuple_setitem(like, field, boards[row, field])  # type: ignore[call-arg]
    return like


@kernel
def _advance(
    like: Any, boards: Numbers, games: Numbers, wanted: Numbers, actions: Numbers, moves: Moves
) -> int:
    """Returns how many games were moved in, up to the first whose action is not legal."""
    for place in range(len(games)):
        board, code = _board_in(like, boards, games[place]), _UNKNOWN
        for number in range(board.fill_moves(moves)):
            if actions[moves[number]] == wanted[place]:
                code = moves[number]
        if code == _UNKNOWN:
            return place
        after = board.after(code)
        for field in range(len(like)):
            boards[games[place], field] = after[field]
    return len(games)


@kernel
def _fill_movers(like: Any, boards: Numbers, movers: Numbers) -> None:
    for row in range(len(boards)):
        board = _board_in(like, boards, row)
        movers[row] = 0 if board.is_over() else 1 if board.mover() > 0 else 2


@kernel
def _fill_masks(like: Any, boards: Numbers, actions: Numbers, moves: Moves, masks: Masks) -> None:
    for row in range(len(boards)):
        for number in range(_board_in(like, boards, row).fill_moves(moves)):
            masks[row, actions[moves[number]]] = 1


@kernel
def _fill_cells(planes: Numbers, cells: NDArray[np.int8]) -> None:
    for row in range(cells.shape[0]):
        for cell in range(cells.shape[1]):
            for plane in range(cells.shape[2]):
                cells[row, cell, plane] = planes[row, plane] >> cell & 1


@kernel
def _fill_random(like: Any, boards: Numbers, bits: NDArray[np.uint64], codes: Numbers) -> None:
    for row in range(len(boards)):
        board = _board_in(like, boards, row)
        codes[row] = board.nth_move(below(bits[row], board.move_count()))

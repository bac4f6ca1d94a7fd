"""2048's compiled arrays: games in step from any start, and recorded games as rows."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.kernel_random import draw
from plyground.core.seeding import Stream
from plyground.games.g2048.rules.episodes import spawn_code, spawn_of, step_names
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.rules.grid import GridRules
from plyground.games.g2048.rules.kernel_rules import (
    DIRECTIONS,
    ILLEGAL,
    Board,
    Ranks,
    spawn,
    top_rank,
)
from plyground.games.g2048.rules.lockstep import Boards, new_boards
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
from plyground.rules.game import settle

_SLOTS = 2
_BOARD_SLOT, _AFTER_SLOT = range(_SLOTS)
_UNKNOWN = -1


class Arrays2048(GameArrays):
    """A board's own size counts, and not that of the game that was named."""

    def __init__(self, game: Game2048) -> None:
        self._codes: dict[Game2048, dict[str, int]] = {}

    def lockstep(self, starts: Sequence[State2048], chance_seeds: Sequence[int]) -> Lockstep:
        return _Lockstep2048(starts, chance_seeds)

    def rows(self, games: Sequence[Transcript]) -> MoveRows:
        starts: list[Any] = [each.start for each in games]
        game = starts[0].game
        if game not in self._codes:
            self._codes[game] = {name: code for code, name in enumerate(_names(game))}
        steps = itertools.chain.from_iterable(each.steps for each in games)
        codes = np.fromiter(map(self._codes[game].get, steps, itertools.repeat(_UNKNOWN)), np.int64)
        actions = codes[codes < DIRECTIONS]
        ends = np.cumsum([len(each.steps) for each in games])
        due = np.array([start.spawns_due for start in starts], np.int64)
        met, lengths = new_boards(len(actions), game.shape.cells), np.zeros(len(games), np.int64)
        done = _follow(game.grid_rules(_SLOTS), _ranks(starts), due, codes, ends, met, lengths)
        if done < len(games):
            raise WrongStepError(done)
        observations, players = met.ranks.reshape(-1, *game.shape), np.ones(len(actions), np.int64)
        return MoveRows(observations, met.legal, actions, players, met.rewards, lengths)


class _Lockstep2048(Lockstep):
    def __init__(self, starts: Sequence[State2048], chance_seeds: Sequence[int]) -> None:
        self._game, streams = starts[0].game, [Stream(seed) for seed in chance_seeds]
        self._dealt: list[list[str]] = [[] for _ in starts]
        states = list(map(settle, starts, streams, self._dealt))
        self._rules = self._game.grid_rules(_SLOTS)
        self._boards = boards = new_boards(len(states), self._game.shape.cells)
        boards.ranks[:], boards.scores[:] = _ranks(states), [state.score for state in states]
        boards.streams[:] = [stream.state for stream in streams]
        self.movers = np.zeros(len(states), np.int64)
        self._trace = Trace(len(states), _names(self._game))
        _survey(self._rules, boards, np.arange(len(states)), self.movers)

    def observe(self, games: Numbers) -> tuple[Ranks, Masks]:
        return self._boards.ranks[games].reshape(-1, *self._game.shape), self._boards.legal[games]

    def play(self, games: Numbers, actions: Numbers) -> None:
        tiles = np.empty(len(games), np.int64)
        _advance(self._rules, self._boards, games, actions, tiles)
        _survey(self._rules, self._boards, games, self.movers)
        self._trace.add(games, actions)
        self._trace.add(games, tiles)

    def state(self, game: int) -> State2048:
        boards = self._boards
        return State2048(self._game, boards.ranks[game].tobytes(), int(boards.scores[game]))

    def steps(self, game: int) -> list[str]:
        return self._dealt[game] + self._trace.steps(game)


def _names(game: Game2048) -> NDArray[np.object_]:
    return step_names(game.shape.cells, game.shape.columns)


def _ranks(states: Sequence[State2048]) -> Ranks:
    ranks = np.frombuffer(bytearray().join(state.ranks for state in states), np.uint8)
    return ranks.reshape(len(states), -1)


@inlined
def _write(rules: GridRules, board: Board, ranks: Ranks, row: int) -> None:
    for cell in range(rules.cells):
        ranks[row, cell] = rules.rank_at(board, cell)


@inlined
def _fill_legal(rules: GridRules, board: Board, legal: Masks, row: int) -> bool:
    """Returns whether there is any move."""
    won, any_move = 1 << top_rank(rules, board) >= rules.target, False
    for way in range(DIRECTIONS):
        moves = (rules.slide(board, way, _AFTER_SLOT)[1] != ILLEGAL) & (not won)
        legal[row, way] = moves
        any_move |= moves
    return any_move


@kernel
def _survey(rules: GridRules, boards: Boards, games: Numbers, movers: Numbers) -> None:
    for game in games:
        board = rules.load(boards.ranks[game], _BOARD_SLOT)
        movers[game] = _fill_legal(rules, board, boards.legal, game)


@kernel
def _advance(
    rules: GridRules, boards: Boards, games: Numbers, directions: Numbers, tiles: Numbers
) -> None:
    for place in range(len(games)):
        game = games[place]
        board = rules.load(boards.ranks[game], _BOARD_SLOT)
        board, points = rules.slide(board, directions[place], _AFTER_SLOT)
        board, cell, rank = spawn(rules, board, draw(boards.streams, game), _BOARD_SLOT)
        _write(rules, board, boards.ranks, game)
        boards.scores[game] += points
        tiles[place] = spawn_code(cell, rank)


@kernel
def _follow(
    rules: GridRules,
    starts: Ranks,
    tiles_due: Numbers,
    codes: Numbers,
    ends: Numbers,
    met: Boards,
    lengths: Numbers,
) -> int:
    """Write a row of `met` for each move. Returns the games done, up to one with a wrong step."""
    row = 0
    for game in range(len(ends)):
        board, due = rules.load(starts[game], _BOARD_SLOT), tiles_due[game]
        for step in range(ends[game - 1] if game else 0, ends[game]):
            code = codes[step]
            if code == _UNKNOWN or (code >= DIRECTIONS) != (due > 0):
                return game
            if due:
                cell, rank = spawn_of(code)
                if rules.rank_at(board, cell):
                    return game
                board, due = rules.with_rank(board, cell, rank, _BOARD_SLOT), due - 1
                continue
            _write(rules, board, met.ranks, row)
            _fill_legal(rules, board, met.legal, row)
            if not met.legal[row, code]:
                return game
            board, met.rewards[row] = rules.slide(board, code, _AFTER_SLOT)
            row, due = row + 1, 1
            lengths[game] += 1
    return len(ends)

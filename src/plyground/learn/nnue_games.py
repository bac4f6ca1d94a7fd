"""The games of `nnue`: quick searches against themselves, and the labels that they give."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import Timer
from plyground.core.compiling import inlined, kernel
from plyground.core.kernel_random import below, draw, fraction
from plyground.core.threads import StopFlag
from plyground.rules.board import CALM, TacticalBoard
from plyground.rules.two_player import BuiltinGame
from plyground.search.alphabeta import (
    GAME,
    NO_MOVE,
    Search,
    new_search,
)
from plyground.search.nnue import Nnue, design_of
from plyground.search.selective import Guide, choose_move, new_guide

_TABLE_BITS = 14
_OPENING_MOVES = (2, 9)  # A game begins with so many random moves.
# A search mostly meets positions that follow a bad move, so the network must see some too.
_RANDOM_SHARE = 0.06
_LOOK_BACK = 0.7  # How much of a label is the next position's, and not its own search score.
_SCORE, _SEARCHED, _CALM, _STAGE = range(4)


class Examples(NamedTuple):
    """A label is the mover's chance of winning or, with an exact ending, its lead on that scale."""

    planes: NDArray[np.int64]
    stages: NDArray[np.uint8]
    labels: NDArray[np.float32]

    def part(self, rows: Any) -> "Examples":
        return Examples(self.planes[rows], self.stages[rows], self.labels[rows])


def joined(parts: Iterable[Examples]) -> Examples:
    return Examples._make(map(np.concatenate, zip(*parts, strict=True)))


class _Transcript(NamedTuple):
    planes: NDArray[np.int64]
    notes: NDArray[np.float64]


class SelfPlayer:
    """A network and its search, for one thread."""

    def __init__(self, game: BuiltinGame, network: Nnue, nodes: int, stop: StopFlag) -> None:
        self._game, self._nodes = game, nodes
        self._search = new_search(_TABLE_BITS, stop.array, Timer().array, game.most_moves)
        design = design_of(game)
        self._guide, self._ending = new_guide(network, design.pruning), design.ending
        self._record = _Transcript(
            np.zeros((game.longest_game, network.inputs.words), np.int64),
            np.zeros((game.longest_game, _STAGE + 1)),
        )
        self._solver = self._ending.solver(_TABLE_BITS, stop, Timer()) if self._ending else None

    def play_itself(self, seed: int) -> tuple[Examples, int]:
        """One game's examples, and its number of moves."""
        streams, board = np.array([seed], np.uint64), self._game.start().board
        self._forget()
        plies = self._ending.first_ply if self._ending else self._game.longest_game
        players = self._search, self._guide, self._nodes
        board, count, moves = _play_itself(*players, board, plies, streams, self._record)
        solved_from = count
        count, chance = self._finish(board, count)
        labels = np.zeros(count, np.float32)
        notes = self._record.notes[:count]
        _label(notes, chance, labels)
        kept = notes[:, _CALM] != 0
        planes, stages = self._record.planes[:count], notes[:, _STAGE].astype(np.uint8)
        return Examples(planes, stages, labels).part(kept), moves + count - solved_from

    def points_against(self, rival: "SelfPlayer", seed: int) -> float:
        """The points from two games that share an opening."""
        points, start = 0.0, self._game.start().board
        for side in (1, -1):
            self._forget()
            rival._forget()
            players = (self._search, rival._search), (self._guide, rival._guide)
            streams = np.array([seed], np.uint64)
            points += (1 + np.sign(_contest(*players, self._nodes, start, side, streams))) / 2
        return float(points)

    def _forget(self) -> None:
        self._search.counts[GAME] += 1
        self._guide.killers[:] = NO_MOVE

    def _finish(self, board: TacticalBoard, count: int) -> tuple[int, float]:
        """Record any exact ending. Returns the count and the last label."""
        if self._solver is None or self._ending is None:
            return count, float(_result(board) > 0)
        self._solver.begin(None)
        unit = self._ending.margin_a_unit
        while True:
            low, _, move = self._solver.solve(board)
            if move is None or _is_over(board):
                return count, 1 / (1 + math.exp(-low / unit))
            network, score = self._guide.value, low / unit
            board = _note(network, board, score, False, move, self._record, count)
            count += 1


@kernel
def _result(board: TacticalBoard) -> int:
    return board.result() * board.mover()


@kernel
def _is_over(board: TacticalBoard) -> bool:
    return board.is_over()


@kernel
def _note(
    network: Nnue,
    board: TacticalBoard,
    score: float,
    searched: bool,
    move: int,
    record: _Transcript,
    place: int,
) -> TacticalBoard:
    """Record a position, and return the next."""
    planes, notes = network.inputs.planes_of(board), record.notes[place]
    for word in range(len(planes)):
        record.planes[place, word] = planes[word]
    notes[_SCORE], notes[_SEARCHED] = score, searched
    notes[_CALM], notes[_STAGE] = board.urgency() == CALM, network.inputs.stage_of(board)
    return board.after(move)


@kernel
def _label(notes: NDArray[np.float64], last: float, labels: NDArray[np.float32]) -> None:
    """TD(lambda), back from the result. After a random move, what follows says nothing."""
    for place in range(len(labels) - 1, -1, -1):
        own = 0.5 + 0.5 * math.tanh(0.5 * notes[place, _SCORE])
        share = _LOOK_BACK * notes[place, _SEARCHED]
        last = labels[place] = share * (1 - last) + (1 - share) * own


@inlined
def _random_move(board: TacticalBoard, streams: NDArray[np.uint64]) -> int:
    return board.nth_move(below(draw(streams, 0), board.move_count()))


@inlined
def _opening(board: TacticalBoard, streams: NDArray[np.uint64]) -> tuple[TacticalBoard, int]:
    least, most = _OPENING_MOVES
    length = least + below(draw(streams, 0), most - least + 1)
    for played in range(length):
        if board.is_over():
            return board, played
        board = board.after(_random_move(board, streams))
    return board, length


@kernel
def _play_itself(
    search: Search,
    guide: Guide,
    nodes: int,
    board: TacticalBoard,
    plies: int,
    streams: NDArray[np.uint64],
    record: _Transcript,
) -> tuple[TacticalBoard, int, int]:
    board, opened = _opening(board, streams)
    count = 0
    while opened + count < plies and not board.is_over():
        score = choose_move(search, guide, nodes, board)
        searched = fraction(draw(streams, 0)) >= _RANDOM_SHARE or board.urgency() != CALM
        move = int(search.moves[0, 0]) if searched else _random_move(board, streams)
        board = _note(guide.value, board, score, searched, move, record, count)
        count += 1
    return board, count, opened + count


@kernel
def _contest(
    searches: tuple[Search, Search],
    guides: tuple[Guide, Guide],
    nodes: int,
    board: TacticalBoard,
    side: int,
    streams: NDArray[np.uint64],
) -> int:
    """The result for the first of two players, which plays `side`."""
    board, _ = _opening(board, streams)
    while not board.is_over():
        turn = int(board.mover() != side)
        choose_move(searches[turn], guides[turn], nodes, board)
        board = board.after(searches[turn].moves[0, 0])
    return int(board.result() * side)

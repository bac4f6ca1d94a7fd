"""One game of a network against itself, and the labels that it gives.

Scores are for the first player: the result from -1 to 1, or the points so far and to come. A label
is the score that a search found, corrected by a share of what the rest of the game then showed
(TD(lambda), after Sutton). Where there is luck, the correction is measured from the value of the
position that came, and not from the average that the search saw, so most of the luck cancels out.

This module is loaded a second time as plain Python, so it may use nothing that only kernels can.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import is_set
from plyground.core.kernel_random import below, draw, fraction
from plyground.core.lanes import Floats
from plyground.rules.board import ChanceBoard, Moves
from plyground.search.alphabeta import NODES, Search
from plyground.search.expectimax import Lookahead, place_drawn, score_moves
from plyground.search.selective import Guide, choose_move

_MOST_OUTCOMES_IN_A_ROW = 10_000
# The columns of `Episode.notes`. A move is `_FOLLOWED` if it was the one that the search chose.
MOVER, _POINTS, _SCORE, _EXPECTED, _FOLLOWED = range(5)
NOTES = _FOLLOWED + 1
MOVES, WORK = range(2)  # The places of `Episode.counts`.


class Episode(NamedTuple):
    """Room for one game. `numbers`, `notes` and `labels` have a row for each turn that is kept.

    A game begins with up to `opening` random moves, and a share of the others, `slips`, is random
    too: a search mostly meets positions that follow a bad move, so the network must see some.
    """

    numbers: Floats
    notes: NDArray[np.float64]
    labels: Floats
    counts: NDArray[np.int64]
    store: NDArray[Any]
    streams: NDArray[np.uint64]
    opening: int
    slips: float
    look_back: float
    discount: float


@kernel
def play_duel(episode: Episode, search: Search, guide: Guide, nodes: int, first: Any) -> int:
    """A game for two without chance. Returns the number of turns that were labelled."""
    turns, opening = 0, below(draw(episode.streams, 0), episode.opening + 1)
    board = _kept(episode, first, first)
    while not board.is_over() and turns < len(episode.labels) and not is_set(search.stop):
        move = board.nth_move(below(draw(episode.streams, 0), board.move_count()))
        if episode.counts[MOVES] >= opening:
            score = board.mover() * math.tanh(0.5 * choose_move(search, guide, nodes, board))
            move = _note(episode, turns, guide.value, board, score, search.moves[0, 0], move)
            episode.notes[turns, _EXPECTED] = score
            turns += 1
            episode.counts[WORK] += search.counts[NODES]
        episode.counts[MOVES] += 1
        board = _kept(episode, first, board.after(move))
    surprise = 0.0
    if turns:  # A game that goes on too long is a draw.
        result = min(1, max(-1, board.result())) if board.is_over() else 0
        surprise = result - episode.notes[turns - 1, _EXPECTED]
    _label(episode, turns, surprise)
    return turns


@kernel
def play_with_luck(episode: Episode, search: Lookahead, value: Any, first: Any) -> int:
    """A game with chance or for one player. Returns the number of turns that were labelled."""
    turns, opening = 0, below(draw(episode.streams, 0), episode.opening + 1)
    outcomes, chances = search.outcomes[0], search.chances[0]
    board = _settled(episode, first, _kept(episode, first, first), outcomes, chances)
    while board.move_count() and turns < len(episode.labels) and not is_set(search.stop):
        count, mover = board.move_count(), board.mover()
        best = below(draw(episode.streams, 0), count)
        move = board.nth_move(best)
        if episode.counts[MOVES] >= opening:
            search.counts[NODES] = 0
            score_moves(search, value, board, int(np.int64(1)))
            for number in range(count):
                if mover * search.scores[number] > mover * search.scores[best]:
                    best = number
            if turns:
                episode.notes[turns - 1, _EXPECTED] = board.points() + mover * value.appraise(board)
            score = float(search.scores[best])
            move = _note(episode, turns, value, board, score, board.nth_move(best), move)
            turns += 1
            episode.counts[WORK] += search.counts[NODES]
        episode.counts[MOVES] += 1
        board = _settled(
            episode, first, _kept(episode, first, board.after(move)), outcomes, chances
        )
    _label(episode, turns, 0.0)  # The last search saw the end, and its luck.
    return turns


@inlined
def _kept(episode: Episode, first: ChanceBoard, board: ChanceBoard) -> Any:
    """The same position as a child of the first, so that a long game does not pile up boards."""
    board.save(episode.store[0])
    return first.restored(episode.store[0])


@inlined
def _settled(
    episode: Episode,
    first: ChanceBoard,
    board: ChanceBoard,
    outcomes: Moves,
    chances: NDArray[np.float64],
) -> Any:
    for _ in range(_MOST_OUTCOMES_IN_A_ROW):
        if not board.awaits_chance():
            break
        count = board.fill_outcomes(outcomes, chances)
        outcome = outcomes[place_drawn(chances, count, fraction(draw(episode.streams, 0)))]
        board = _kept(episode, first, board.resolved(outcome))
    return board


@inlined
def _note(
    episode: Episode,
    turn: int,
    value: Any,
    board: ChanceBoard,
    score: float,
    best: int,
    any_move: int,
) -> int:
    """Record a turn, and return the move to make."""
    move = any_move if fraction(draw(episode.streams, 0)) < episode.slips else best
    notes = episode.notes[turn]
    notes[MOVER], notes[_POINTS] = board.mover(), board.points()
    notes[_SCORE], notes[_FOLLOWED] = score, move == best
    value.read(board, episode.numbers[turn])
    return int(move)


@inlined
def _label(episode: Episode, turns: int, surprise: float) -> None:
    """`surprise` is by how much the game after a turn went better than was `_EXPECTED` of it."""
    score = 0.0
    for turn in range(turns - 1, -1, -1):
        notes = episode.notes[turn]
        if turn < turns - 1:
            surprise = score - notes[_EXPECTED]
        to_come = notes[_SCORE] + episode.look_back * notes[_FOLLOWED] * surprise - notes[_POINTS]
        episode.labels[turn] = notes[MOVER] * episode.discount * to_come
        score = notes[_POINTS] + episode.discount * to_come

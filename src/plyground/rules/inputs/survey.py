"""What random games show of a game to a learner: its inputs, its symmetries and its scale."""

import math
import statistics
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import GameError
from plyground.core.seeding import Stream
from plyground.rules.game import game_title
from plyground.rules.inputs.layout import InputLayout, layout_of
from plyground.rules.inputs.symmetries import find_symmetries
from plyground.rules.sequential import SequentialGame, SequentialState

_STEPS, _MOST_GAMES, _LONGEST_GAME = 3000, 300, 1000


class Survey(NamedTuple):
    """`symmetries` has a row for each image of a position: where each of its numbers comes from.

    `length` is a game's mean number of moves, and `points` the size of a solo game's score.
    `repeats` says whether a position came twice in one game.
    """

    layout: InputLayout
    symmetries: NDArray[np.int64]
    length: float
    points: float
    repeats: bool


def survey_game(game: SequentialGame) -> Survey:
    """The same every time. Raises `GameError` if no network can be shown the game."""
    lines = list(_random_lines(game))
    turns: list[list[Any]] = [
        [state.plain_board() for state in line if state.legal_moves] for line in lines
    ]
    if not any(turns):
        raise GameError(f"{game_title(game)} has no move to learn: it is over at the start.")
    layout = layout_of([board.parts() for boards in turns for board in boards])
    gains = [line[-1].plain_board().points() - line[0].plain_board().points() for line in lines]
    return Survey(
        layout,
        find_symmetries(game, layout, lines),
        statistics.fmean(map(len, turns)),
        math.sqrt(statistics.fmean(gain**2 for gain in gains)) or 1.0,
        any(len({board.digest() for board in boards}) < len(boards) for boards in turns),
    )


def _random_lines(game: SequentialGame) -> Iterator[list[SequentialState]]:
    stream, steps = Stream(0), 0
    for _ in range(_MOST_GAMES):
        line: list[Any] = [state := game.start()]
        while not state.over and len(line) < _LONGEST_GAME:
            if state.awaits_chance:
                state = state.resolve(state.outcome(stream.draw()))
            else:
                state = state.play(state.legal_moves[stream.below(len(state.legal_moves))])
            line.append(state)
        yield line
        if (steps := steps + len(line)) >= _STEPS:
            return

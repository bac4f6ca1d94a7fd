"""The method `patterns` in Othello: short searches play each other, and label what they meet."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import count_bits, is_set, take_next
from plyground.core.kernel_random import below, draw, fraction
from plyground.core.options import option
from plyground.games.othello.board import CELLS, OthelloBoard, final_margin, lower
from plyground.games.othello.game import Othello
from plyground.games.othello.patterns import DISCS_A_UNIT, SHAPE, write_patterns
from plyground.games.othello.short_search import MAX_DEPTH, ShortSearch, lead_of, short_search
from plyground.learn.pattern_descent import DescentPace
from plyground.learn.patterns import Lesson, PatternMethod, Tutor
from plyground.search.pattern_network import PatternWeights

_OPENING_MOVES = 11  # A game begins with up to so many random moves.
# A search mostly meets positions that follow a bad move, so the network must see some too.
_RANDOM_SHARE = 0.06
_LOOK_BACK = 0.7  # How much of a label is the next position's, and not its own search's.
_QUICK_DEPTH = 2  # Up to here, every search has the same depth.
_MOST_VIEWS, _SYMMETRIES = 4, 8
_STEP = np.dtype(
    [("own", np.int64), ("other", np.int64), ("lead", np.float64), ("trust", np.float64)]
)
# Masks and distances that exchange cells: to mirror a board, to upend it, and to transpose it.
_EXCHANGES = np.array(
    [
        [(0x5555_5555_5555_5555, 1), (0x3333_3333_3333_3333, 2), (0x0F0F_0F0F_0F0F_0F0F, 4)],
        [(0x00FF_00FF_00FF_00FF, 8), (0x0000_FFFF_0000_FFFF, 16), (0x0000_0000_FFFF_FFFF, 32)],
        [(0x00AA_00AA_00AA_00AA, 7), (0x0000_CCCC_0000_CCCC, 14), (0x0000_0000_F0F0_F0F0, 28)],
    ]
)


@dataclass(frozen=True)
class OthelloPatterns(PatternMethod):
    """Learn a pattern network from its own short searches, for the agent best."""

    BUDGET: ClassVar = (*PatternMethod.BUDGET, "depth")
    SHAPE: ClassVar = SHAPE
    PACE: ClassVar = DescentPace(0.06, 100.0, 0.02, 0.0004, 1.0, of_logarithms=False)

    depth: int = option(1, "Plies that each search looks ahead.", (1, MAX_DEPTH))

    def tutor(self, game: Othello) -> Tutor:
        return _OthelloTutor(game.start().board, self.depth)


class _OthelloTutor(Tutor):
    round_games = 500

    def __init__(self, start: OthelloBoard, depth: int) -> None:
        self._start, self._depth = start, depth
        self.views = min(depth, _MOST_VIEWS)  # A dearer label is shown in more symmetries.
        self.room = Othello.longest_game * self.views

    def play(self, weights: PatternWeights, lesson: Lesson, games_before: int) -> None:
        steps = np.zeros(Othello.longest_game, _STEP)
        _play_games(short_search(weights), self._start, self._depth, self.views, lesson, steps)


@kernel
def _play_games(
    search: ShortSearch,
    start: OthelloBoard,
    depth: int,
    views: int,
    lesson: Lesson,
    steps: NDArray[np.void],
) -> None:
    while not is_set(lesson.stop):
        game = take_next(lesson.next_game)
        if game >= len(lesson.lengths):
            return
        board, count = start, 0
        opening = below(draw(lesson.streams, game), _OPENING_MOVES + 1)
        while not (board.is_over() or is_set(lesson.stop)):
            step, bits = steps[count], draw(lesson.streams, game)
            step.own, step.other = board.own, board.other
            plies = _plies(board, depth)
            step.lead, step.trust = lead_of(search, board, plies), _LOOK_BACK
            move = int(search.moves[plies, 0])
            if count < opening or fraction(bits) < _RANDOM_SHARE:
                # After a random move, what follows says nothing of this position.
                move, step.trust = board.nth_move(below(bits, board.move_count())), 0.0
            board, count = board.after(move), count + 1
        _label(lesson, game, steps[:count], final_margin(board.own, board.other), views)


@inlined
def _plies(board: OthelloBoard, depth: int) -> int:
    """Late in a game there are fewer moves, so a longer search costs little more."""
    empty = CELLS - count_bits(board.own | board.other)
    more = (empty <= 24) + (empty <= 17) + (empty <= 13) + 2 * (empty <= 10)
    return min(depth + more * (depth > _QUICK_DEPTH), MAX_DEPTH)


@inlined
def _label(lesson: Lesson, game: int, steps: NDArray[np.void], margin: int, views: int) -> None:
    """TD(lambda), back from the end."""
    examples, row, label = lesson.examples, game * lesson.room, float(margin)
    for number in range(len(steps) - 1, -1, -1):
        step, first = steps[number], below(draw(lesson.streams, game), _SYMMETRIES)
        label = min(max(step.lead + step.trust * (-label - step.lead), -CELLS), CELLS)
        for view in range(views):
            own, other = turned(step.own, first + view), turned(step.other, first + view)
            examples.stages[row] = write_patterns(own, other, examples.patterns[row])
            examples.targets[row] = label / DISCS_A_UNIT
            row += 1
    lesson.lengths[game] = row - game * lesson.room


@inlined
def turned(discs: int, symmetry: int) -> int:
    """One of eight images, by the low three bits of `symmetry`."""
    for kind in range(len(_EXCHANGES)):
        for part in range(3 * (symmetry >> kind & 1)):
            mask, distance = _EXCHANGES[kind, part]
            differ = (discs ^ lower(discs, distance)) & mask
            discs ^= differ | differ << distance
    return discs

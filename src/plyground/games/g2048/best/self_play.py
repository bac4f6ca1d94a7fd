"""The method `patterns` in 2048: learning risks from short games, most of them on crowded boards.

A position's target is the mean over its new tiles, and not what one of them led to. So a loss that
comes once in a thousand games is learned from every game that passes near it.

A *stage* is a stretch of a real game in which the tiles' sum grows by 256. A game here is one
stage. It starts where a recent game of the stage before ended, and crowded stages come up most.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.errors import SpecError
from plyground.core.intrinsics import count_bits, is_set, nth_bit, take_next
from plyground.core.kernel_random import below, draw, fraction
from plyground.core.models import Arrays, shaped
from plyground.games.g2048.best.patterns import (
    DISCOUNT,
    FIRST_LATE_STAGE,
    LARGE_RANK,
    LARGE_TILE,
    SHAPE,
    TOLLED_STAGES,
    census,
    toll,
    write_patterns,
)
from plyground.games.g2048.best.risks import (
    MOST_BOARDS,
    NO_WAY,
    TURN,
    Appraiser,
    appraise_moves,
    fill_new_tiles,
    new_appraiser,
    risk_of,
)
from plyground.games.g2048.rules.bitboard import CELLS
from plyground.games.g2048.rules.game import DEFAULT_SIZE, Game2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, ILLEGAL, Board, Rules, spawn
from plyground.learn.pattern_descent import DescentPace
from plyground.learn.patterns import Lesson, PatternMethod, Tutor
from plyground.search.pattern_network import PatternWeights

_STAGES = 256  # A stage's number is its sum over 256, so its bits are the large tiles that it has.
_CROWDING = 4.0  # A stage with one more large tile comes up so many times as often.
_LATE_CROWDING = 3.0
_OPENING_STAGES, _LAST_STAGE = 8, 127
_TURNING_STAGES = 112, 120  # These decide where the snake's fourth and fifth tiles go.
_KEPT_STARTS = 256  # For each stage.
_OVERLAP = 40  # A game goes on so far into the next stage, so that the large tiles have merged.
_LONGEST = 160
# The network first learns to live a little while, and looks further as it gets better.
_FIRST_DISCOUNT, _LENGTHENING_GAMES = 0.98, 1_000_000
_LOOK_BACK = 0.5  # The lambda of TD(lambda).
_BORROWED_SHARE, _SHAKEN_SHARE, _MOST_SHAKES = 0.1, 0.08, 6
# The share of moves at which another is tried, if its log-odds are about so close: near and far.
_TRYING, _DARING = (0.08, 0.3), (0.02, 1.5)
# Left alone, the network keeps to the first good order of tiles that it finds, and knows no other.
_LAID_SHARE = 0.3
_SNAKE, _ROWS = (0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10), (0, 1, 2, 3, 4, 5, 6, 7, 11, 10, 9)
_LAYOUTS = np.array([_SNAKE, _SNAKE, _SNAKE, _ROWS])
_LAID_SMALL = 3  # The path goes on through some of the ranks below the large ones: so many.
_LEAF_BITS, _TEST_GAMES = 8, 4
_STEP = np.dtype(
    [("after", np.uint64), ("guess", np.float64), ("mean", np.float64), ("trust", np.float64)]
)


@dataclass(frozen=True)
class Patterns2048(PatternMethod):
    """Learn a pattern network of the risk of losing on 4x4, for the agent best."""

    SHAPE: ClassVar = SHAPE
    PACE: ClassVar = DescentPace(0.04, 1000.0, 0.015, 0.0003, 2.0, of_logarithms=True)

    def for_game(self, game: Any) -> "Patterns2048":
        if game.shape != DEFAULT_SIZE:
            raise SpecError(f"patterns is for {DEFAULT_SIZE}, not {game.shape}. Use td.")
        return super().for_game(game)

    def tutor(self, game: Game2048) -> Tutor:
        return _Tutor2048(game, 0 if self.model is None else _LENGTHENING_GAMES)


class _Starts(NamedTuple):
    """`boards` has a ring of afterstates for each stage, and `counts` how many it was given."""

    boards: NDArray[np.uint64]
    counts: NDArray[np.int64]
    shares: NDArray[np.float64]  # Of the games, up to and with each stage.
    ends: NDArray[np.uint64]  # Of each game of this round, or 0.


class _Tutor2048(Tutor):
    round_games, room = 64, _LONGEST

    def __init__(self, game: Game2048, head_start: int) -> None:
        self._rules, self._head_start = game.bitboard_rules(), head_start
        shares = np.cumsum([*map(_share, range(_STAGES))])
        self._starts = _Starts(
            np.zeros((_STAGES, _KEPT_STARTS), np.uint64),
            np.zeros(_STAGES, np.int64),
            shares / shares[-1],
            np.zeros(self.round_games, np.uint64),
        )
        self.end_round()

    def play(self, weights: PatternWeights, lesson: Lesson, games_before: int) -> None:
        grown = min((self._head_start + games_before) / _LENGTHENING_GAMES, 1)
        discount = 1 - (1 - _FIRST_DISCOUNT) ** (1 - grown) * (1 - DISCOUNT) ** grown
        room = np.zeros(MOST_BOARDS + 1, TURN), np.zeros(_LONGEST, _STEP)
        appraiser = new_appraiser(weights, _LEAF_BITS)
        _play_games(appraiser, self._rules, self._starts, discount, lesson, *room)

    def end_round(self) -> None:
        _keep_ends(self._starts)

    def measures(self, weights: PatternWeights, seed: int) -> dict[str, Any]:
        terms = new_appraiser(weights, _LEAF_BITS), self._rules, np.zeros(1, TURN)
        streams = np.array([seed], np.uint64)
        scores = [_whole_game(*terms, streams) for _ in range(_TEST_GAMES)]
        return {"mean_score": round(sum(scores) / _TEST_GAMES, 1)}

    def snapshot(self) -> Arrays:
        return {"starts": self._starts.boards, "start_counts": self._starts.counts}

    def restore(self, arrays: Arrays) -> None:
        boards, counts = self._starts[:2]
        boards[:] = shaped(arrays["starts"], np.uint64, *boards.shape)
        counts[:] = shaped(arrays["start_counts"], np.int64, _STAGES)
        if counts.min() < 0:
            raise ValueError("a count is below 0")


def _share(stage: int) -> float:
    if stage >= FIRST_LATE_STAGE:  # Few games get so far.
        return 2 * _LATE_CROWDING ** stage.bit_count()
    if stage > _LAST_STAGE:  # Only the first is played. The rest are like earlier ones.
        return _CROWDING**5 * (stage == _LAST_STAGE + 1)
    if stage >= TOLLED_STAGES[0] - 1:  # Most games are lost in these.
        decisive = stage in (*_TURNING_STAGES, _LAST_STAGE)
        return _CROWDING ** max(stage.bit_count(), 6) * (1 + decisive)
    # Safe stages need practice too, or the tiles drift into a mess that the network has never seen.
    return float(_CROWDING ** max(stage.bit_count(), 5 if stage < _OPENING_STAGES else 3.5))


@kernel
def _keep_ends(starts: _Starts) -> None:
    for end in starts.ends:
        stage = census(end).total // LARGE_TILE
        if end and stage < _STAGES:
            starts.boards[stage, starts.counts[stage] % _KEPT_STARTS] = end
            starts.counts[stage] += 1


@kernel
def _whole_game(
    appraiser: Appraiser, rules: Rules, turns: NDArray[Any], streams: NDArray[np.uint64]
) -> int:
    """The score of a real game with no search."""
    turn, score = turns[0], 0
    after = spawn(rules, np.uint64(0), draw(streams, 0), 0)[0]
    while rules.ceiling_tiles(after) < 2:
        turn.board = spawn(rules, after, draw(streams, 0), 0)[0]
        appraise_moves(appraiser, rules, turns, len(turns))
        after, reward = rules.slide(turn.board, turn.best, 0)
        if reward == ILLEGAL:
            break
        score += reward
    return score


@kernel
def _play_games(
    appraiser: Appraiser,
    rules: Rules,
    starts: _Starts,
    discount: float,
    lesson: Lesson,
    turns: NDArray[Any],
    steps: NDArray[Any],
) -> None:
    streams = lesson.streams
    while not is_set(lesson.stop):
        game = take_next(lesson.next_game)
        if game >= len(lesson.lengths):
            return
        after = _first_afterstate(appraiser, rules, starts, turns, streams, game)
        total, length, odds = census(after).total, 0, NO_WAY
        goal = total - total % LARGE_TILE + LARGE_TILE + _OVERLAP
        while after and census(after).total < goal and length < _LONGEST:
            step, empty = steps[length], rules.empty_count(after)
            # Half of the boards that follow have a new 4, and on an open board a few will do.
            apart = 1 if empty < 3 else 2 if empty == 4 else empty
            count = fill_new_tiles(rules, after, turns, apart, below(draw(streams, game), apart))
            appraise_moves(appraiser, rules, turns, count)
            step.after, step.guess = after, risk_of(odds)
            after, odds = _go_on(turns[:count], step, discount, streams, game)
            length += 1
        starts.ends[game] = after
        _label(lesson, game, steps[:length])


@inlined
def _go_on(
    turns: NDArray[Any], step: Any, discount: float, streams: NDArray[np.uint64], game: int
) -> tuple[Board, np.float32]:
    """Fill in a step, and give the next afterstate and its odds, or 0 if every new tile loses.

    The new tile is one that leaves a move, and more often one that makes trouble.
    """
    mean, weight, chosen, risk = 0.0, 0.0, -1, 1.0
    for number in range(len(turns)):
        turn = turns[number]
        if turn.odds[turn.best] == NO_WAY:
            mean += turn.chance
            continue
        own_risk = discount * risk_of(turn.odds[turn.best])
        mean, own_weight = mean + turn.chance * own_risk, turn.chance * math.sqrt(own_risk)
        weight += own_weight
        if fraction(draw(streams, game)) * weight <= own_weight:
            chosen, risk = number, own_risk
    mean += toll(np.uint64(step.after)) * (1 - mean)
    step.mean, step.trust = mean, _LOOK_BACK * min(math.sqrt(risk) * weight / mean, 1.0)
    if chosen < 0:
        return np.uint64(0), NO_WAY
    turn, bits = turns[chosen], draw(streams, game)
    direction, other = turn.best, below(bits, DIRECTIONS)
    gap = turn.odds[direction] - turn.odds[other]
    share = _TRYING[0] * math.exp(gap / _TRYING[1]) + _DARING[0] * math.exp(gap / _DARING[1])
    if other != direction and fraction(bits) < share:
        direction, step.trust = other, 0.0
    return turn.afterstates[direction], turn.odds[direction]


@inlined
def _label(lesson: Lesson, game: int, steps: NDArray[Any]) -> None:
    """A step's target is its mean, corrected by how far off the network was at the next step."""
    examples, surprise = lesson.examples, 0.0
    for number in range(len(steps) - 1, -1, -1):
        step, row = steps[number], game * lesson.room + number
        target = min(step.mean * (1 + step.trust * surprise), 0.999)
        surprise = min(target / step.guess - 1, 3.0)
        write_patterns(step.after, examples.patterns[row])
        examples.targets[row] = math.log(target / (1 - target))
    lesson.lengths[game] = len(steps)


@inlined
def _first_afterstate(
    appraiser: Appraiser,
    rules: Rules,
    starts: _Starts,
    turns: NDArray[Any],
    streams: NDArray[np.uint64],
    game: int,
) -> Board:
    """Of two boards for a stage, the safer, or damage would pile up from stage to stage."""
    stage, share = 0, fraction(draw(streams, game))
    while starts.shares[stage] <= share:
        stage += 1
    if fraction(draw(streams, game)) < _LAID_SHARE:
        return _laid_out(rules, stage, streams, game)
    for turn in turns[:2]:
        after = _start_of(rules, starts, stage, streams, game)
        turn.board = spawn(rules, after, draw(streams, game), 0)[0]
    appraise_moves(appraiser, rules, turns, len(turns[:2]))
    turn = turns[int(turns[1].odds[turns[1].best] < turns[0].odds[turns[0].best])]
    after, bits = turn.afterstates[turn.best], draw(streams, game)
    if turn.odds[turn.best] == NO_WAY:
        return np.uint64(0)
    # People ask about untidy boards too, and bad luck makes some.
    for _ in range((fraction(bits) < _SHAKEN_SHARE) * (1 + below(bits, _MOST_SHAKES))):
        board = spawn(rules, after, draw(streams, game), 0)[0]
        moved, reward = rules.slide(board, below(draw(streams, game), DIRECTIONS), 0)
        after = after if reward == ILLEGAL else moved
    return after


@inlined
def _laid_out(rules: Rules, stage: int, streams: NDArray[np.uint64], game: int) -> Board:
    """A stage's tiles along one of the paths that people use, and a few new tiles.

    The next large tile is often part made, or the network would not learn to finish it in place.
    """
    ranks = stage << _LAID_SMALL | below(draw(streams, game), 1 << _LAID_SMALL)
    after, count = np.uint64(0), count_bits(ranks)
    cells = _LAYOUTS[below(draw(streams, game), len(_LAYOUTS))]
    for place in range(count):
        rank = LARGE_RANK - _LAID_SMALL + nth_bit(ranks, count - 1 - place)
        after = rules.with_rank(after, cells[place], rank, 0)
    for _ in range(CELLS - 4 - count):
        after = spawn(rules, after, draw(streams, game), 0)[0]
    return after


@inlined
def _start_of(
    rules: Rules, starts: _Starts, stage: int, streams: NDArray[np.uint64], game: int
) -> Board:
    """Now and then, or if the stage has none, a board of another with as many large tiles."""
    if stage and (not starts.counts[stage] or fraction(draw(streams, game)) < _BORROWED_SHARE):
        for _ in range(_STAGES):
            other = below(draw(streams, game), _STAGES)
            if starts.counts[other] and count_bits(other) == count_bits(stage):
                after = _kept(starts, other, draw(streams, game))
                if census(after).large == other:
                    return _with_large_tiles(rules, after, other, stage)
    while stage and not starts.counts[stage]:
        stage -= 1
    bits = draw(streams, game)
    return _kept(starts, stage, bits) if stage else spawn(rules, np.uint64(0), bits, 0)[0]


@inlined
def _kept(starts: _Starts, stage: int, bits: np.uint64) -> Board:
    return np.uint64(starts.boards[stage, below(bits, min(starts.counts[stage], _KEPT_STARTS))])


@inlined
def _with_large_tiles(rules: Rules, after: Board, old: int, new: int) -> Board:
    """The board with another set of large tiles, in the same order."""
    for cell in range(CELLS):
        place = rules.rank_at(after, cell) - LARGE_RANK
        if place >= 0:
            rank = LARGE_RANK + nth_bit(new, count_bits(old & (1 << place) - 1))
            after = rules.with_rank(after, cell, rank, 0)
    return after

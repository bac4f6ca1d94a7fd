"""Going through one game with an agent: its value move by move, and its mistakes."""

import itertools
import math
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

from plyground import catalog
from plyground.agents.agent import Entrant
from plyground.api.hints import Adviser, Hint, value_texts
from plyground.core.errors import Interrupted, SpecError
from plyground.core.options import check_number
from plyground.core.threads import StopFlag
from plyground.rules.game import RESIGN, State, after_step
from plyground.rules.units import Unit

_POSITIONS_A_JOB = 64  # In hand at once, so that a long game is never held whole.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Mistake:
    """Move `number` of a game, counted from 1 with passes, and the `position` before it.

    `cost` is `better_value` less `value`, for the player and in the agent's unit. All are None if
    it gives no values. `line` is the play that it expects, from the `better` move on.
    """

    number: int
    player: int
    position: str
    move: str
    better: str
    cost: float | None
    value: float | None
    better_value: float | None
    line: Sequence[str] = ()

    def texts(self, unit: Unit | None) -> tuple[str, str, str]:
        """`value`, `better_value` and `cost` in few characters."""
        decisive = unit is not None and (unit.proves(self.value) or unit.proves(self.better_value))
        numbers = self.value, self.better_value, None if decisive else self.cost
        value, better, cost = value_texts(numbers, unit)
        if decisive:
            cost = "the game" if value == "loss" else "a forced win"
        return value, better, cost


@dataclass(frozen=True)
class GameReview:
    """`values` are for player 1: of the first position, and of the one after each move.

    They are None if the agent's unit is not known. They lie within `scale`, at whose ends a proven
    result stands, and `texts` has them in few characters.
    """

    unit: Unit | None
    values: Sequence[float | None]
    texts: Sequence[str]
    scale: tuple[float, float] | None
    mistakes: Sequence[Mistake]


class _Turn(NamedTuple):
    """A state, and the move that was made in it, if one was."""

    ply: int
    state: State
    move: str | None


class _Finding(NamedTuple):
    unit: Unit | None
    value: float | None
    mistake: Mistake | None


def review_game(
    start: State,
    steps: Sequence[str],
    agent: object = "best",
    *,
    threshold: float | None = None,
    opening: int = 0,
    jobs: int = 1,
    progress: Progress | None = None,
    stop: StopFlag | None = None,
) -> GameReview:
    """Review the moves and chance outcomes `steps`. The first `opening` moves are not judged.

    `progress` hears of each position. Raises `Interrupted` once `stop` is set.
    """
    entrant = agent if isinstance(agent, Entrant) else catalog.find_agent(start.game, agent)
    with closing(Critic(entrant, threshold, jobs, StopFlag() if stop is None else stop)) as critic:
        return critic.review(start, steps, opening, progress)


class Critic:
    """An agent that reviews games of one size. Its threads share out the positions."""

    def __init__(
        self, entrant: Entrant, threshold: float | None, jobs: int, stop: StopFlag
    ) -> None:
        if threshold is not None:
            check_number("threshold", threshold, float, (0, 10**9))
        self._threshold, self._stop = threshold, stop
        self._advisers = [Adviser(entrant, 0, stop) for _ in range(jobs)]
        self._idle = queue.LifoQueue[Adviser]()
        for adviser in self._advisers:
            self._idle.put(adviser)
        self._pool = ThreadPoolExecutor(jobs)

    def review(
        self, start: State, steps: Sequence[str], opening: int, progress: Progress | None = None
    ) -> GameReview:
        total = sum(1 for _ in _turns(start, steps)) if progress else 0
        turns, findings = _turns(start, steps), list[_Finding]()
        while batch := list(itertools.islice(turns, _POSITIONS_A_JOB * len(self._advisers))):
            for finding in self._pool.map(self._examine, batch, itertools.repeat(opening)):
                findings.append(finding)
                if progress:
                    progress(len(findings), total)
        unit = next((finding.unit for finding in findings if finding.unit), None)
        mistakes = [finding.mistake for finding in findings if finding.mistake]
        values = [finding.value for finding in findings]
        return _graphed(unit, values, mistakes, start.game.is_solo)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        for adviser in self._advisers:
            adviser.close()

    def _examine(self, turn: _Turn, opening: int) -> _Finding:
        if turn.state.awaits_chance:  # The record ends before the luck.
            return _Finding(None, None, None)
        adviser = self._idle.get()
        try:
            hint = None if self._stop else adviser.hint(turn.state)
        finally:
            self._idle.put(adviser)
        if hint is None or self._stop:  # A search that was stopped has not seen all.
            raise Interrupted(None)
        mistake = None
        if turn.move is not None and turn.ply >= opening:
            mistake = judge(hint, turn.move, turn.ply + 1, self._threshold)
        return _Finding(hint.unit, first_players_value(hint), mistake)


def judge(hint: Hint, move: str, number: int, threshold: float | None = None) -> Mistake | None:
    """`move` as a mistake, if it costs `threshold` or more, or else as much as the unit says.

    Raises `SpecError` if it has a cost, and there is no threshold of either kind.
    """
    if hint.best is None or hint.best in (move, RESIGN):
        return None
    better = hint.moves[0]
    best, cost = better.value, None
    played = next((each.value for each in hint.moves if each.move == move), None)
    if best is not None and played is not None:
        cost, unit = best - played, hint.unit
        if threshold is None and (unit is None or (threshold := unit.least_mistake(best)) is None):
            raise SpecError(
                f"The values of {hint.agent} have no known scale, so give the least that a mistake "
                f"costs, with --threshold. At move {number} they run from {hint.moves[-1].value:g} "
                f"to {best:g}."
            )
        same_end = unit and unit.proves(best) and unit.proves(played) and best * played > 0
        if cost <= 0 or cost < threshold or same_end:  # A slower win costs nothing.
            return None
    state, line = hint.state, tuple(better.line) or (better.move,)
    return Mistake(number, state.to_move, str(state), move, better.move, cost, played, best, line)


def first_players_value(hint: Hint) -> float | None:
    """What the position is worth to player 1, in `hint.unit`. A finished game has its result."""
    state, unit = hint.state, hint.unit
    if unit is None:
        return None
    if state.over:
        return _final_value(state, unit)
    value = hint.moves[0].value if hint.moves else None
    return 2 * unit.even - value if value is not None and state.to_move == 2 else value


def _final_value(state: Any, unit: Unit) -> float | None:
    low, high = unit.limits
    if state.game.is_solo:
        return low if math.isfinite(low) else None
    margin = abs(state.final_result) if math.isfinite(high) else unit.proven_from
    value = unit.even + {1: margin, 2: -margin, None: 0}[state.winner]
    return min(max(value, low), high) if math.isfinite(value) else None


def _turns(state: State, steps: Sequence[str]) -> Iterator[_Turn]:
    ply = 0
    for step in steps:
        if state.awaits_chance:
            state = after_step(state, step)
        else:
            yield _Turn(ply, state, step)
            state, ply = state.play(step), ply + 1
    yield _Turn(ply, state, None)


def _graphed(
    unit: Unit | None, values: Sequence[float | None], mistakes: Sequence[Mistake], solo: bool
) -> GameReview:
    texts = value_texts(values, unit)
    if unit is None or all(value is None for value in values):
        return GameReview(unit, values, texts, None, mistakes)
    plain = [value for value in values if value is not None and not unit.proves(value)]
    reach = max(map(abs, plain), default=0.0) or 1.0
    unbounded = (min(plain), max(plain)) if solo else (-reach, reach)
    low, high = (
        limit if math.isfinite(limit) else seen
        for limit, seen in zip(unit.limits, unbounded, strict=True)
    )
    within = [None if value is None else min(max(value, low), high) for value in values]
    return GameReview(unit, within, texts, (low, high), mistakes)

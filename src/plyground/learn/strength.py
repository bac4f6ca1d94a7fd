"""How strong a model is while it trains: a short match against a fixed rival, or its mean score.

The model looks only one move ahead, which is quick and shows what the network itself knows.
"""

import math
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from plyground.agents.agent import Entrant
from plyground.agents.playing import MAX_SOLO_MOVES
from plyground.arena.dispatch import Arena
from plyground.arena.evaluations.schedule import EvaluationSchedule, Trial
from plyground.arena.matches.elo import score_of
from plyground.arena.matches.schedule import Fixture, MatchSchedule, Openings
from plyground.core.options import with_options
from plyground.core.seeding import stream_seed
from plyground.rules.game import Game

ELO, SCORE, INTERVAL = "elo", "test_score", "_ci95"  # Keys of a training log.
_GAMES = (10, 1000)
# A game for one may never end. One limit for all tests lets them be compared.
_SOLO_MOVES, _PLAIN_SOLO_MOVES = 10_000, 2000
_SPACING = 15  # So that tests take at most this part of a run's time.
_SIMULATIONS, _PLAIN_SIMULATIONS = 100, 10


class _Estimate(NamedTuple):
    low: float
    value: float
    high: float


class StrengthTests:
    """`find_agent` gives the entrant of a spec. Every test has fresh seeds."""

    def __init__(
        self, game: Game, find_agent: Callable[[str], Entrant], arena: Arena, seed: int
    ) -> None:
        self._game, self._find_agent, self._arena, self._seed = game, find_agent, arena, seed
        simulations = _SIMULATIONS if game.has_kernel_board else _PLAIN_SIMULATIONS
        self._rival = f"mcts:simulations={simulations}"
        self._solo_moves = _SOLO_MOVES if game.has_kernel_board else _PLAIN_SOLO_MOVES
        if game.has_tiles:  # It always ends.
            self._solo_moves = MAX_SOLO_MOVES
        self._is_warm, self._due = False, 0.0

    @property
    def is_due(self) -> bool:
        return time.perf_counter() >= self._due

    def test(self, model: Path, games: int, seconds: float) -> dict[str, Any]:
        """Test for about `seconds` a model that has trained on so many games.

        Returns what the log says of it, which is nothing if it was stopped.
        """
        agent = self._find_agent(with_options("best", {"model": model, "depth": 1}))
        if not self._is_warm:  # The first games wait for compiling and for workers.
            self._is_warm = bool(self._play(agent, 2, 0))
        began, seed = time.perf_counter(), stream_seed(self._seed, games, "test")
        count, measures = 0, dict[str, Any]()
        # Games may be far longer than in the last test, so a few show how many there is time for.
        fitting, spent = float(_GAMES[0]), 0.0
        while fitting >= 2 * count and (measures or not count):
            count, started = 2 * round(fitting / 2), time.perf_counter()
            measures, spent = self._play(agent, count, seed), time.perf_counter() - began
            fitting = min(count * (seconds - spent) / (time.perf_counter() - started), _GAMES[1])
        if games:  # That of an untrained model is before the run's clock starts.
            self._due = time.perf_counter() + _SPACING * spent
        return measures

    def _play(self, agent: Entrant, games: int, seed: int) -> dict[str, Any]:
        game, measures = self._game, dict[str, Any]()
        start: Any = game.start()
        if game.is_solo:
            trial = Trial([agent], [start], games, seed, self._solo_moves)
            for result in self._arena.run(EvaluationSchedule(trial)).results:
                measures = {
                    SCORE: _rounded([result.mean_score])[0],
                    SCORE + INTERVAL: _rounded(result.ci95),
                }
                measures |= {"test_games": result.games, "test_capped": result.capped}
        else:
            cast, openings = [agent, self._find_agent(self._rival)], Openings.usual(start.game)
            fixture = Fixture(
                cast, [start], games, seed, openings, drawing_lots=[self._rival], seats_apart=False
            )
            for pair in self._arena.run(MatchSchedule(fixture)).pairs:
                measures = {ELO: _rounded([pair.elo])[0], ELO + INTERVAL: _rounded(pair.ci95)}
                measures |= {"test_share": round(pair.score, 4), "test_games": pair.games}
                measures |= {"rival": self._rival}
        return measures if measures.get("test_games") == games else {}


def strength_text(measures: Mapping[str, Any]) -> str:
    """A test's result in a few words. Empty if the line of the log has none."""
    if SCORE in measures:
        return f"mean score {measures[SCORE]:,.6g}{_range(measures[SCORE + INTERVAL], ',.6g')}"
    if ELO not in measures:
        return ""
    elo = "unknown" if measures[ELO] is None else f"{measures[ELO]:+.0f}"
    interval = _range(measures[ELO + INTERVAL], "+.0f")
    return f"{measures['test_share']:.0%} against {measures['rival']}, Elo {elo}{interval}"


def verdict(untrained: Mapping[str, Any], trained: Mapping[str, Any]) -> str:
    """How strong a model is, and whether that is more than it began with."""
    text = (
        f"Looking one move ahead, in {trained['test_games']:,} games: {strength_text(trained)}. "
        "It is stronger with its full search."
    )
    if capped := trained.get("test_capped"):
        text += f" {capped:,} of those games had not ended, and were cut short."
    if "test_games" not in untrained or untrained.get("rival") != trained.get("rival"):
        return text
    before, after = _estimate(untrained), _estimate(trained)
    text += f" Before training: {strength_text(untrained)}."
    # Newcombe's interval of a difference.
    if after.value - before.value > math.hypot(after.value - after.low, before.high - before.value):
        return text
    return (
        f"{text} So nothing was learned that these games can show. Train for longer with --resume. "
        "If that does not help in your own game, give it an observation() that shows what matters."
    )


def _estimate(measures: Mapping[str, Any]) -> _Estimate:
    """A game for one that always goes the same way has no interval."""
    if SCORE in measures:
        low, high = (measures[SCORE] if end is None else end for end in measures[SCORE + INTERVAL])
        return _Estimate(low, measures[SCORE], high)
    low, high = measures[ELO + INTERVAL]
    ends = 0.0 if low is None else score_of(low), 1.0 if high is None else score_of(high)
    return _Estimate(ends[0], measures["test_share"], ends[1])


def _rounded(numbers: Any) -> list[float | None]:
    return [None if number is None else float(f"{number:.6g}") for number in numbers]


def _range(interval: list[float | None], style: str) -> str:
    low, high = (None if end is None else format(end, style) for end in interval)
    if low and high:
        return f" (95%: {low} to {high})"
    return f" (95%: at least {low})" if low else f" (95%: at most {high})" if high else ""

"""How strong a model is while it trains: a short match against a fixed rival, or its mean score.

The model looks only one move ahead, which is quick and shows what the network itself knows.
"""

import math
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from plyground.agents.agent import Entrant
from plyground.arena.dispatch import Arena
from plyground.arena.evaluations.schedule import EvaluationSchedule, Trial
from plyground.arena.matches.elo import score_of
from plyground.arena.matches.schedule import Fixture, MatchSchedule, Openings
from plyground.core.seeding import stream_seed
from plyground.rules.game import Game
from plyground.rules.two_player import USUAL_MAX_MOVES

ELO, SCORE, INTERVAL = "elo", "test_score", "_ci95"  # Keys of a training log.
_GAMES = (10, 1000)
_LONGER = 10  # A test game is cut at so many times the length of those in training.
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
        self._seconds_a_game, self._due = math.inf, 0.0

    @property
    def is_due(self) -> bool:
        return time.perf_counter() >= self._due

    def test(self, model: Path, games: int, moves: int, seconds: float) -> dict[str, Any]:
        """Test for about `seconds` a model that has trained on so many games and moves.

        Returns what the log says of it, which is nothing if it was stopped.
        """
        agent = self._find_agent(f"best:model={quoted(model)},depth=1")
        most_moves = max(USUAL_MAX_MOVES, _LONGER * moves // max(games, 1))
        if math.isinf(self._seconds_a_game):  # The first games wait for compiling and for workers.
            for count in (2, _GAMES[0]):
                self._play(agent, count, most_moves, 0)
        count = 2 * round(min(max(seconds / self._seconds_a_game, _GAMES[0]), _GAMES[1]) / 2)
        measures = self._play(agent, count, most_moves, stream_seed(self._seed, games, "test"))
        if games:  # That of an untrained model is before the run's clock starts.
            self._due = time.perf_counter() + _SPACING * count * self._seconds_a_game
        return measures

    def _play(self, agent: Entrant, games: int, most_moves: int, seed: int) -> dict[str, Any]:
        began, game, measures = time.perf_counter(), self._game, {}
        start: Any = game.start()
        if game.is_solo:
            trial = Trial([agent], [start], games, seed, most_moves)
            for result in self._arena.run(EvaluationSchedule(trial)).results:
                measures = {
                    SCORE: round(result.mean_score, 2),
                    SCORE + INTERVAL: _rounded(result.ci95),
                }
                measures |= {"test_games": result.games}
        else:
            cast, openings = [agent, self._find_agent(self._rival)], Openings.usual(start.game)
            fixture = Fixture(
                cast, [start], games, seed, openings, drawing_lots=[self._rival], seats_apart=False
            )
            for pair in self._arena.run(MatchSchedule(fixture)).pairs:
                measures = {ELO: _rounded([pair.elo])[0], ELO + INTERVAL: _rounded(pair.ci95)}
                measures |= {"test_share": round(pair.score, 4), "test_games": pair.games}
                measures |= {"rival": self._rival}
        self._seconds_a_game = (time.perf_counter() - began) / games
        return measures if measures.get("test_games") == games else {}


def quoted(path: Path) -> str:
    """A path as the value of an option."""
    text = str(path)
    return f'"{text}"' if "," in text or text != text.strip("' ") else text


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
    return [None if number is None else round(number, 2) for number in numbers]


def _range(interval: list[float | None], style: str) -> str:
    low, high = (None if end is None else format(end, style) for end in interval)
    if low and high:
        return f" (95%: {low} to {high})"
    return f" (95%: at least {low})" if low else f" (95%: at most {high})" if high else ""

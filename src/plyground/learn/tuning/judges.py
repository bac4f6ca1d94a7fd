"""How candidates are compared: by their scores on the same luck, or in games against a rival.

A deal is what they share. In a game for one it is a seed, and in a game for two it is an opening,
which is played once with each colour.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from plyground.agents.agent import Entrant, Recipe
from plyground.arena.dispatch import Arena, Progress
from plyground.arena.evaluations.results import Evaluation
from plyground.arena.evaluations.schedule import EvaluationSchedule, Trial
from plyground.arena.intervals import Interval
from plyground.arena.matches.results import Pairing
from plyground.arena.matches.schedule import Fixture, MatchSchedule, Openings
from plyground.core.errors import AgentError, GameError, Interrupted, SpecError
from plyground.core.seeding import stream_seed, text_digest
from plyground.core.threads import StopFlag
from plyground.learn.tuning.weights import Values, values_text
from plyground.rules.game import Game, State
from plyground.rules.openings import OpeningBook, follow_line
from plyground.rules.sequential import SequentialGame

# What a candidate's own values may cause. A compiled value's fault comes as a `GameError`.
FAULTS = (AgentError, GameError, SpecError)
_LONGER_OPENINGS = 2  # Than a match's, so that generations seldom meet the same ones.


class Deals(NamedTuple):
    """Those that are `held_out` are for the final test alone."""

    number: int
    seed: int
    held_out: bool = False


class Scores(NamedTuple):
    """A mean for each candidate, or None if it failed. Only `distinct` deals gave other games."""

    means: list[float | None]
    distinct: int
    fault: str | None = None


@dataclass(frozen=True)
class FinalTest:
    """How the winner did against the start. `gain` is None if it is infinite."""

    gain: float | None
    ci95: Interval
    score: float
    start_score: float
    test_games: int

    @property
    def start_leads(self) -> bool:
        return self.score < self.start_score


@dataclass(frozen=True)
class Judge(ABC):
    """Its methods raise `Interrupted` once `stop` is set."""

    unit: ClassVar[str]
    games_a_deal: ClassVar[int]  # Of one candidate.

    game: Game
    recipe: Callable[[Values], Recipe]
    start: Values
    arena: Arena
    stop: StopFlag
    seed: int
    max_moves: int

    def scores(self, candidates: Sequence[Values], rival: Values, deals: Deals) -> Scores:
        """Values that make the agent fail lose, and do not end the run."""
        try:
            return self.play(candidates, rival, deals)
        except FAULTS as fault:
            if len(candidates) == 1:
                return Scores([None], 0, str(fault))
        half = len(candidates) // 2  # An error does not say whose it is.
        a, b = (self.scores(part, rival, deals) for part in (candidates[:half], candidates[half:]))
        return Scores(a.means + b.means, max(a.distinct, b.distinct), a.fault or b.fault)

    @abstractmethod
    def generation(
        self, centre: Values, candidates: Sequence[Values], deals: Deals
    ) -> tuple[float | None, Scores]:
        """The centre's score, for the curve, and those of the candidates drawn around it."""

    @abstractmethod
    def play(self, candidates: Sequence[Values], rival: Values, deals: Deals) -> Scores:
        """Raises one of `FAULTS`. A game for one has no use for the rival."""

    @abstractmethod
    def compare(self, winner: Values, deals: Deals, progress: Progress) -> FinalTest:
        """Raises one of `FAULTS`."""

    def _entrant(self, name: str, values: Values) -> Entrant:
        return Entrant(f"{name} ({values_text(values)})", self.recipe(values))

    def _entrants(self, candidates: Sequence[Values]) -> list[Entrant]:
        return [
            self._entrant("The agent" if len(candidates) == 1 else f"Candidate {number}", values)
            for number, values in enumerate(candidates, 1)
        ]

    def _check_stop(self) -> None:
        if self.stop:
            raise Interrupted(None)


class SoloJudge(Judge):
    """A score is a mean of points."""

    unit, games_a_deal = "points", 1

    def generation(
        self, centre: Values, candidates: Sequence[Values], deals: Deals
    ) -> tuple[float | None, Scores]:
        scores = self.scores([*candidates, centre], centre, deals)
        return scores.means[-1], scores._replace(means=scores.means[:-1])

    def play(self, candidates: Sequence[Values], rival: Values, deals: Deals) -> Scores:
        results = self._evaluate(self._entrants(candidates), deals).results
        return Scores([r.mean_score for r in results], max(r.counted_games for r in results))

    def compare(self, winner: Values, deals: Deals, progress: Progress) -> FinalTest:
        entrants = [self._entrant("The winner", winner), self._entrant("The start", self.start)]
        done = self._evaluate(entrants, deals, progress)
        gap, means = done.differences[0], (result.mean_score for result in done.results)
        return FinalTest(gap.mean_difference, gap.ci95, next(means), next(means), gap.games)

    def _evaluate(
        self, entrants: Sequence[Entrant], deals: Deals, progress: Progress | None = None
    ) -> Evaluation:
        starts: list[Any] = [self.game.start()]
        trial = Trial(entrants, starts, deals.number, deals.seed, self.max_moves)
        done = self.arena.run(EvaluationSchedule(trial), progress=progress)
        self._check_stop()
        return done


class DuelJudge(Judge):
    """A score is a share of the points, with a draw as half a win."""

    unit, games_a_deal = "Elo", 2
    game: SequentialGame

    def generation(
        self, centre: Values, candidates: Sequence[Values], deals: Deals
    ) -> tuple[float | None, Scores]:
        """Candidates play the centre. Against the start, all might soon win every game."""
        (score,) = self.scores([centre], self.start, deals).means
        return score, self.scores(candidates, self.start if score is None else centre, deals)

    def play(self, candidates: Sequence[Values], rival: Values, deals: Deals) -> Scores:
        pairs = self._match(self._entrants(candidates), self._entrant("The rival", rival), deals)
        return Scores([pair.score for pair in pairs], max(p.counted_games for p in pairs) // 2)

    def compare(self, winner: Values, deals: Deals, progress: Progress) -> FinalTest:
        rival = self._entrant("The start", self.start)
        (pair,) = self._match([self._entrant("The winner", winner)], rival, deals, progress)
        return FinalTest(pair.elo, pair.ci95, pair.score, 1 - pair.score, pair.counted_games)

    def _match(
        self,
        entrants: Sequence[Entrant],
        rival: Entrant,
        deals: Deals,
        progress: Progress | None = None,
    ) -> Sequence[Pairing]:
        by_luck = self.game.has_chance
        fixture = Fixture(
            [*entrants, rival],
            [self.game.start()] if by_luck else self._openings(deals),
            2 * deals.number,
            deals.seed,
            Openings.usual(self.game) if by_luck else Openings(0, "distinct"),
            self.max_moves,
            rival=rival.label,
            seats_apart=False,
        )
        pairs = self.arena.run(MatchSchedule(fixture), progress=progress).pairs
        self._check_stop()
        for pair in pairs:
            if pair.faults:
                raise AgentError(pair.faults[0])
        return pairs

    def _openings(self, deals: Deals) -> list[State]:
        """A game has only so many, so new seeds are not enough: half are kept for the test."""
        first, least = self.game.start(), self.game.opening_moves + _LONGER_OPENINGS
        book = OpeningBook([first], range(least, least + self.max_moves), deals.seed)
        split, found, number = stream_seed(self.seed, 0, "held out"), list[State](), 0
        while len(found) < deals.number and (line := book.line(number)) is not None:
            state, number = follow_line(first, line).state, number + 1
            if text_digest(f"{split} {state}") % 2 == deals.held_out:
                found.append(state)
        return found or [first]

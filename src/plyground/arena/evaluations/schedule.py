"""An evaluation's games: every agent meets the same starts and the same luck."""

import collections
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plyground.agents.agent import Entrant
from plyground.agents.playing import MAX_SOLO_MOVES, Playthrough, Terms
from plyground.arena.dispatch import Pace, Schedule
from plyground.arena.evaluations.batches import EvaluationBatch, Watcher
from plyground.arena.evaluations.records import EVALUATION_LOG, Record
from plyground.arena.evaluations.results import Evaluation, Scoreboard, summarise
from plyground.arena.records import StrayGameError
from plyground.arena.workers import Played, RunIds
from plyground.core.folder import Log
from plyground.rules.game import Game, SoloState

KIND = "evaluation"
_MAX_BATCH = 2000


@dataclass(frozen=True)
class Trial:
    """What to play. Game number i begins at `starts[i % len(starts)]`."""

    entrants: Sequence[Entrant]
    starts: Sequence[SoloState]
    games: int
    seed: int
    max_moves: int = MAX_SOLO_MOVES

    @property
    def game(self) -> Game:
        game: Game = self.starts[0].game
        return game

    @property
    def cycle(self) -> int | None:
        """After how many games a start comes again, with no chance to make it differ."""
        return None if self.game.has_chance else len(self.starts)

    @property
    def settings(self) -> dict[str, Any]:
        """All that a resumed run must keep."""
        positions = "\n".join(f"{start} {start.score}" for start in self.starts).encode()
        new_games = list(self.starts) == [self.game.start()]
        return {
            "kind": KIND,
            "game": str(self.game),
            "agents": {entrant.label: entrant.recipe.identity for entrant in self.entrants},
            "games": self.games,
            "seed": self.seed,
            "max_moves": self.max_moves,
            "positions": None if new_games else hashlib.sha256(positions).hexdigest()[:16],
            "cycle": self.cycle,
        }


class EvaluationSchedule(Schedule[EvaluationBatch, Evaluation]):
    """`boards` has each agent's scores, game by game. `sampled` lets `watch` miss moves."""

    in_order = False

    def __init__(self, trial: Trial, watch: Watcher | None = None, sampled: bool = False) -> None:
        self._trial, self._watch, self._sampled = trial, watch, sampled
        self.max_moves = trial.max_moves
        self.boards = {
            entrant.label: Scoreboard(entrant.label, trial.games, trial.cycle)
            for entrant in trial.entrants
        }
        self._paces = {label: Pace(_MAX_BATCH) for label in self.boards}
        self._first, self._done = trial.game.start(), 0

    def recall(self, log: Log) -> int:
        size = recall_scores(log, str(self._trial.game), self.boards)
        self._done = sum(int(board.played().sum()) for board in self.boards.values())
        return size

    def batches(self, ids: RunIds, terms: Terms, jobs: int) -> Iterator[EvaluationBatch]:
        trial = self._trial
        terms = replace(terms, record=terms.record or bool(trial.cycle))  # Steps show repeats.
        places = dict.fromkeys(self.boards, 0)
        while True:
            # The agent that is furthest behind goes next, so that a stopped run is still paired.
            entrant = min(trial.entrants, key=lambda entrant: places[entrant.label])
            label, first = entrant.label, places[entrant.label]
            if first >= trial.games:
                return
            unplayed = np.flatnonzero(~self.boards[label].played(slice(first, first + _MAX_BATCH)))
            size = self._paces[label].size(trial.games - first, jobs)
            numbers = (first + unplayed[:size]).tolist()
            places[label] = numbers[-1] + 1 if numbers else first + _MAX_BATCH
            if numbers:
                starts = [trial.starts[number % len(trial.starts)] for number in numbers]
                yield EvaluationBatch(
                    ids,
                    trial.seed,
                    numbers,
                    terms,
                    entrant,
                    starts,
                    self._sampled,
                    watch=self._watch,
                )

    def enter(self, batch: EvaluationBatch, played: Played[list[Playthrough]]) -> Iterable[Record]:
        label, numbers = batch.entrant.label, batch.numbers[: played.count]
        starts = map(self._start_text, batch.starts)
        self.boards[label].enter(numbers, starts, played.games, played.seconds)
        self._paces[label].learn(played)
        self._done += played.count
        return self._records(batch, played)

    def progress(self) -> tuple[int, int]:
        return self._done, self._trial.games * len(self.boards)

    def result(self) -> Evaluation:
        return summarise(str(self._trial.game), self._trial.seed, list(self.boards.values()))

    def _start_text(self, start: SoloState) -> str | None:
        return None if start == self._first else str(start)

    def _records(
        self, batch: EvaluationBatch, played: Played[list[Playthrough]]
    ) -> Iterator[Record]:
        seconds_a_move = played.seconds / max(1, sum(game.moves for game in played.games))
        label = str(self._trial.game)
        for number, start, game in zip(batch.numbers, batch.starts, played.games, strict=False):
            yield Record(
                game=label,
                agent=batch.entrant.label,
                number=number,
                seconds=round(seconds_a_move * game.moves, 9),
                start=self._start_text(start),
                start_score=start.score,
                **game._asdict(),
            )


def recall_scores(log: Log, game: str, boards: Mapping[str, Scoreboard]) -> int:
    """Enter a log's games on their agents' boards. Returns the size of its whole lines."""

    def enter(records: list[Record]) -> None:
        by_agent = collections.defaultdict[str, dict[int, Record]](dict)
        for record in records:
            board, number = boards.get(record.agent), record.number
            if not (board and record.game == game and number < len(board.rows)):
                raise StrayGameError(number)
            if number in by_agent[record.agent] or board.played(slice(number, number + 1)):
                raise StrayGameError(number)
            by_agent[record.agent][number] = record
        for agent, found in by_agent.items():
            own = found.values()
            games = [Playthrough(r.score, r.moves, r.top_tile, r.ending, r.steps) for r in own]
            starts, seconds = (r.start for r in own), sum(r.seconds for r in own)
            boards[agent].enter(list(found), starts, games, seconds)

    return EVALUATION_LOG.recall(log, enter)

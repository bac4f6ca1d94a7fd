"""Going through played games for their mistakes."""

import collections
import itertools
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from plyground import catalog
from plyground.agents.agent import Entrant
from plyground.api import contests
from plyground.api.hints import Adviser, Hint
from plyground.api.live import LiveGame
from plyground.api.lookup import load_game
from plyground.api.saved import SavedGame
from plyground.arena.workers import thread_pool
from plyground.core.errors import FileError, Interrupted, SpecError
from plyground.core.notebook import Tabular
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible, worker_count
from plyground.report.game_files import read_games
from plyground.rules.game import RESIGN
from plyground.search.deepening import plies_to_end

# In the units of each game's `best`: discs, the chance of winning, and a result from -1 to 1.
_THRESHOLDS = {"othello": 6.0, "santorini": 0.15}
_USUAL_THRESHOLD, _SHARE_IN_2048 = 0.5, 0.02
_NO_AGENT = "none"


@dataclass(frozen=True)
class Mistake:
    """Move `number` of a game, counted from 1 with passes, and the `position` before it.

    `cost` is `better_value` less `value`, in the agent's unit. All are None if it gives no values.
    """

    number: int
    player: int
    position: str
    move: str
    better: str
    cost: float | None
    value: float | None
    better_value: float | None


@dataclass(frozen=True)
class ReviewedGame:
    """`score`, `over` and `winner` are of its last position."""

    number: int
    players: Sequence[str]
    moves: Sequence[str]
    score: Any
    over: bool
    winner: int | None
    mistakes: Sequence[Mistake]


@dataclass(frozen=True)
class Review(Tabular):
    game: str
    agent: str | None
    games: Sequence[ReviewedGame]

    def _rows(self) -> list[dict[str, Any]]:
        return [{"game": g.number} | vars(mistake) for g in self.games for mistake in g.mistakes]


def review(
    game: Any,
    file: str | Path,
    agent: Any = "best",
    *,
    threshold: float | None = None,
    number: int | None = None,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """List the moves of a file's games that `agent` finds to cost `threshold` or more.

    With no agent the games are only loaded and scored. `number` picks the games of that number.
    Raises `FileError`, or `Interrupted` on Ctrl-C with the games that were finished.
    """
    if threshold is not None:
        check_number("threshold", threshold, float, (0, 10**9))
    workers, stop = worker_count(jobs), StopFlag()

    def work() -> Review:
        rules = load_game(game)
        unasked = agent is None or (isinstance(agent, str) and agent.strip().lower() == _NO_AGENT)
        entrant = None if unasked else catalog.find_agent(rules, agent)
        loaded = list(_load(rules, Path(file), number, stop))
        games = [scored for _, scored in loaded]
        if entrant:
            critic = _Critic(rules, entrant, threshold, stop)
            games = list(critic.go_through(loaded, workers, progress or contests.ignore))
        return Review(str(rules), entrant.label if entrant else None, games)

    return interruptible(work, stop)


def _load(
    rules: Any, path: Path, wanted: int | None, stop: StopFlag
) -> Iterator[tuple[SavedGame, ReviewedGame]]:
    """Every game is checked before any is searched, so that a fault in the file costs no time."""
    found = 0
    for place, saved in enumerate(read_games(rules, path), 1):
        if stop:
            raise Interrupted(None)
        number = place if saved.number is None else saved.number
        saved.check_game(rules, path)
        if wanted in (None, number):
            try:
                live = LiveGame.load(saved, [rules])
            except FileError as error:
                raise FileError(f"Game {number}, {str(error)[0].lower()}{str(error)[1:]}") from None
            last, found = live.state, found + 1
            score = last.score if rules.is_solo or rules.declaration.score_unit else None
            ending = score, last.over, last.winner
            yield saved, ReviewedGame(number, saved.players, live.moves, *ending, ())
    if not found:
        raise SpecError(f"{path} holds no game{'' if wanted is None else f' number {wanted}'}.")


class _Critic:
    def __init__(
        self, rules: Any, entrant: Entrant, threshold: float | None, stop: StopFlag
    ) -> None:
        self._rules, self._entrant, self._threshold, self._stop = rules, entrant, threshold, stop

    def go_through(
        self,
        loaded: Sequence[tuple[SavedGame, ReviewedGame]],
        jobs: int,
        progress: Callable[[int, int], None],
    ) -> Iterator[ReviewedGame]:
        """Workers share out the positions, since no hint depends on an earlier one."""
        compiled = self._entrant.recipe.compiled and self._rules.runs_in_threads
        jobs = jobs if compiled else 1
        with ExitStack() as stack:
            pool = stack.enter_context(thread_pool(jobs, self._stop))
            # An agent plays one size of board, so each has its own advisers.
            idle = collections.defaultdict[str, queue.SimpleQueue[Adviser]](queue.SimpleQueue)
            for done, (saved, scored) in enumerate(loaded, 1):
                for _ in range(0 if saved.game in idle else jobs):
                    adviser = Adviser(self._entrant, 0, self._stop)
                    idle[saved.game].put(stack.enter_context(closing(adviser)))
                turns = self._turns(saved)
                mistakes: list[Mistake] = []
                while futures := [
                    pool.submit(self._judge, idle[saved.game], *turn)
                    for turn in itertools.islice(turns, 64 * jobs)
                ]:
                    mistakes += filter(None, map(Future.result, futures))
                    if self._stop:
                        return
                yield replace(scored, mistakes=mistakes)
                progress(done, len(loaded))

    def _turns(self, saved: SavedGame) -> Iterator[tuple[int, Any, str]]:
        """Each move that a player chose among several, with its number and the state before it."""
        live = LiveGame.load(saved, [self._rules])
        for ply, move in enumerate(live.moves):
            live.seek(ply)
            if ply >= saved.opening and len(live.state.legal_moves) > 1:
                yield ply + 1, live.state, move

    def _judge(
        self, idle: queue.SimpleQueue[Adviser], number: int, state: Any, move: str
    ) -> Mistake | None:
        if self._stop:
            return None
        adviser = idle.get()
        try:
            hint = adviser.hint(state)
        finally:
            idle.put(adviser)
        if hint.best is None or hint.best in (move, RESIGN):
            return None
        values = {each.move: each.value for each in hint.moves}
        played, best = values.get(move), values[hint.best]
        cost = None if played is None or best is None else self._cost(best, played)
        if cost is not None and (cost <= 0 or cost < self._least_cost(hint)):
            return None
        return Mistake(number, state.to_move, str(state), move, hint.best, cost, played, best)

    def _least_cost(self, hint: Hint) -> float:
        if self._threshold is not None:
            return self._threshold
        if self._rules.players == 1:
            return _SHARE_IN_2048 * abs(hint.moves[0].value or 0)
        return _THRESHOLDS.get(str(self._rules), _USUAL_THRESHOLD)

    def _cost(self, best: float, played: float) -> float:
        """A slower win or a quicker loss costs nothing."""
        proven = self._rules.players == 2 and None not in map(plies_to_end, (best, played))
        return 0.0 if proven and (best > 0) == (played > 0) else best - played

"""Going through the games of a file for their mistakes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from plyground import catalog
from plyground.agents.agent import Entrant
from plyground.api.live import LiveGame, status_of
from plyground.api.lookup import load_game
from plyground.api.saved import SavedGame
from plyground.core.errors import FileError, Interrupted, SpecError
from plyground.core.notebook import Tabular, flat
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible, worker_count
from plyground.report.game_files import read_games
from plyground.report.game_review import Critic, Mistake, Progress
from plyground.rules.game import STEP_SEPARATOR, Game, State
from plyground.rules.units import Unit

_NO_AGENT = "none"


@dataclass(frozen=True)
class ReviewedGame:
    """`score` and `over` are of its last position. `values` are those of a `GameReview`.

    `ending` is `over`, `unfinished` or a `Stoppage`'s cause, and `ending_text` says it in words.
    """

    number: int
    players: Sequence[str]
    moves: Sequence[str]
    score: Any
    over: bool
    winner: int | None
    mistakes: Sequence[Mistake]
    ending: str
    ending_text: str
    unit: Unit | None = None
    values: Sequence[float | None] = ()


@dataclass(frozen=True)
class Review(Tabular):
    game: str
    agent: str | None
    games: Sequence[ReviewedGame]

    def _rows(self) -> list[dict[str, Any]]:
        return [
            flat({"game": game.number} | vars(mistake) | {"line": " ".join(mistake.line)})
            for game in self.games
            for mistake in game.mistakes
        ]


@dataclass(frozen=True)
class _Loaded:
    saved: SavedGame
    start: State
    scored: ReviewedGame


def review(
    game: object,
    file: str | Path,
    agent: object = "best",
    *,
    threshold: float | None = None,
    number: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Review:
    """List the moves of a file's games that `agent` finds to cost `threshold` or more.

    With no agent the games are only loaded and scored. `number` picks the games of that number.
    Raises `FileError`, or `Interrupted` on Ctrl-C with the games that were finished.
    """
    if threshold is not None:
        check_number("threshold", threshold, float, (0, 10**9))
    workers, stop = worker_count(jobs), StopFlag()

    def judged(loaded: Sequence[_Loaded], entrant: Entrant, threads: int) -> Iterator[ReviewedGame]:
        critics: dict[str, Critic] = {}  # An agent plays one size of board.
        with ExitStack() as stack, suppress(Interrupted):
            for done, each in enumerate(loaded, 1):
                if each.saved.game not in critics:
                    critic = Critic(entrant, threshold, threads, stop)
                    critics[each.saved.game] = stack.enter_context(closing(critic))
                steps = list(filter(None, each.saved.steps.split(STEP_SEPARATOR)))
                found = critics[each.saved.game].review(each.start, steps, each.saved.opening)
                yield replace(
                    each.scored, mistakes=found.mistakes, unit=found.unit, values=found.values
                )
                if progress:
                    progress(done, len(loaded))

    def work() -> Review:
        rules = load_game(game)
        unasked = agent is None or (isinstance(agent, str) and agent.strip().lower() == _NO_AGENT)
        entrant = None if unasked else catalog.find_agent(rules, agent)
        loaded = list(_load(rules, Path(file), number, stop))
        if entrant is None:
            return Review(str(rules), None, [each.scored for each in loaded])
        threaded = entrant.recipe.runs_in_threads and rules.runs_in_threads
        games = list(judged(loaded, entrant, workers if threaded else 1))
        return Review(str(rules), entrant.label, games)

    return interruptible(work, stop)


def ending_text(saved: SavedGame, last: State) -> str:
    """How a game ended whose moves lead to `last`."""
    if last.over:
        return status_of(last)
    return saved.stoppage.text(last) if saved.stoppage else "The game is unfinished."


def _load(rules: Game, path: Path, wanted: int | None, stop: StopFlag) -> Iterator[_Loaded]:
    """Every game is checked before any is searched, so that a fault in the file costs no time."""
    found = 0
    for place, saved in enumerate(read_games(rules, path), 1):
        if stop:
            raise Interrupted(None)
        number = place if saved.number is None else saved.number
        saved.check_game(rules, path)
        if wanted in (None, number):
            found += 1
            yield _scored(rules, saved, number)
    if not found:
        raise SpecError(f"{path} holds no game{'' if wanted is None else f' number {wanted}'}.")


def _scored(rules: Game, saved: SavedGame, number: int) -> _Loaded:
    try:
        live = LiveGame.load(saved, [rules])
    except FileError as error:
        raise FileError(f"Game {number}, {str(error)[0].lower()}{str(error)[1:]}") from None
    last = live.state
    stoppage = None if last.over else saved.stoppage
    scored = ReviewedGame(
        number,
        saved.players,
        live.moves,
        last.score if rules.is_solo or rules.declaration.score_unit else None,
        last.over,
        stoppage.winner if stoppage else last.winner,
        mistakes=(),
        ending=stoppage.ending if stoppage else "over" if last.over else "unfinished",
        ending_text=ending_text(saved, last),
    )
    start = live.rules.start() if saved.start is None else live.rules.parse(saved.start)
    return _Loaded(replace(saved, steps=live.saved().steps), start, scored)

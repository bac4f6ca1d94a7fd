"""Going through the games of a file for their mistakes."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from plyground import catalog
from plyground.agents.agent import Entrant
from plyground.api.game_files import GameFault, list_games, played_games, warn_of
from plyground.api.live import explained_status
from plyground.api.lookup import load_game
from plyground.core.errors import Interrupted
from plyground.core.notebook import Tabular, flat
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible, worker_count
from plyground.report.game_review import Critic, Mistake, Progress
from plyground.rules.formats.written import PlayedGame
from plyground.rules.game import Game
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
    """`faults` are the games that could not be read."""

    game: str
    agent: str | None
    games: Sequence[ReviewedGame]
    faults: Sequence[GameFault] = ()

    def _rows(self) -> list[dict[str, Any]]:
        return [
            flat({"game": game.number} | vars(mistake) | {"line": " ".join(mistake.line)})
            for game in self.games
            for mistake in game.mistakes
        ]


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
    Raises `FileError` if no game can be read, or `Interrupted` on Ctrl-C with the games that
    were finished.
    """
    if threshold is not None:
        check_number("threshold", threshold, float, (0, 10**9))
    workers, stop, faults = worker_count(jobs), StopFlag(), list[GameFault]()

    def judged(games: Sequence[tuple[int, PlayedGame]], entrant: Entrant) -> Iterator[ReviewedGame]:
        critics: dict[Game, Critic] = {}  # An agent plays one variant.
        with ExitStack() as stack, suppress(Interrupted):
            for done, (place, each) in enumerate(games, 1):
                if (rules := each.start.game) not in critics:
                    if rules.declaration.powers:
                        entrant = catalog.find_agent(rules, agent)
                    threaded = entrant.recipe.runs_in_threads and rules.runs_in_threads
                    critic = Critic(entrant, threshold, workers if threaded else 1, stop)
                    critics[rules] = stack.enter_context(closing(critic))
                found = critics[rules].review(each.start, each.steps, each.opening)
                scored = _scored(place, each)
                yield replace(scored, mistakes=found.mistakes, unit=found.unit, values=found.values)
                if progress:
                    progress(done, len(games))

    def work() -> Review:
        rules = load_game(game)
        unasked = agent is None or (isinstance(agent, str) and agent.strip().lower() == _NO_AGENT)
        entrant = None if unasked else catalog.find_agent(rules, agent)
        listed = list_games(Path(file), rules)
        games = list(played_games(rules, listed, str(file), faults, number, stop))
        warn_of(faults, str(file))  # Before any search, which may take hours.
        if entrant is None:
            return Review(str(rules), None, list(itertools.starmap(_scored, games)), faults)
        return Review(str(rules), entrant.label, list(judged(games, entrant)), faults)

    return interruptible(work, stop)


def _scored(number: int, game: PlayedGame) -> ReviewedGame:
    last, stoppage, rules = game.last, game.stoppage, game.last.game
    if stoppage:
        ending, text = str(stoppage.ending), stoppage.text(last)
    elif last.over:
        ending, text = "over", explained_status(last)
    else:
        ending, text = "unfinished", "The game is unfinished."
    score = last.score if rules.is_solo or rules.declaration.score_unit else None
    return ReviewedGame(
        number, game.players, game.moves, score, last.over, game.winner, (), ending, text
    )

"""Evaluating agents in a game for one."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from plyground.agents.agent import Entrant
from plyground.agents.playing import USUAL_MAX_MOVES
from plyground.api import contests
from plyground.api.contests import MAX_AGENTS, MAX_GAMES, USUAL_GAMES
from plyground.api.executors import Booking
from plyground.api.lookup import checked_seed, load_game_for
from plyground.arena.evaluations import schedule as evaluation
from plyground.arena.evaluations.results import Evaluation
from plyground.core.errors import SpecError
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible
from plyground.rules.game import Game, SoloState

MAX_MOVES = 10**8


def evaluate(
    game: str | Game,
    *agents: Any,
    games: int = USUAL_GAMES,
    seed: int = 0,
    jobs: int | None = None,
    max_moves: int = USUAL_MAX_MOVES,
    positions: str | Path | Sequence[Any] | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
    watch: Callable[[str, int, SoloState], None] | None = None,
    scoring_games: bool = False,
    cluster: Any = None,
) -> Evaluation:
    """Let each agent play the same games, and compare their scores.

    An agent is a spec, a function from state to move, or an `Agent` or its class. `positions` is
    a file or a list of starts, used in turn. With `out`, every game is recorded in that folder.
    `progress(done, total)` and `watch(agent, game_number, state)` are called from other threads.
    With `scoring_games`, the games are those that gave the first agent its fitness in training.

    Raises `AgentError` if an agent fails, and `Interrupted` on Ctrl-C, with the evaluation so far.
    """
    if scoring_games and ((games, seed) != (USUAL_GAMES, 0) or positions is not None):
        raise SpecError("The scoring games are fixed. Give no games, seed or positions with them.")
    check_number("The number of agents", len(agents), int, (1, MAX_AGENTS))
    check_number("games", games, int, (1, MAX_GAMES // len(agents)))
    check_number("max_moves", max_moves, int, (1, MAX_MOVES))
    folder = contests.Folder(out, resume, overwrite)
    seed, booking, stop = checked_seed(seed), Booking(jobs, executor, cluster), StopFlag()
    if watch and booking.elsewhere:
        raise SpecError("Games that run in an executor or on a cluster cannot be watched.")

    def work() -> Evaluation:
        starts = contests.starts(load_game_for(1, game), positions)
        entrants = contests.entrants(starts[0].game, agents)
        # Built once here, so that a bad spec is refused before the folder is touched, and kept,
        # so that the workers share the models that were read for it.
        built = [entrant.recipe.build(starts[0].game, stop) for entrant in entrants]
        luck, count = (
            _scoring_games(entrants[0], starts[0].game) if scoring_games else (seed, games)
        )
        trial = evaluation.Trial(entrants, starts, int(count), luck, int(max_moves))
        # In threads, users' agents would share their objects and the `random` module.
        threads = watch or isinstance(executor, ThreadPoolExecutor)
        alone = threads and not all(entrant.recipe.runs_in_threads for entrant in entrants)
        cast, settings = [entrant.recipe for entrant in entrants], trial.settings
        with booking.opened(stop, cast) as (workers, pool), folder.opened(settings) as log:
            venue = evaluation.Venue(
                1 if alone else workers, pool, log, progress or contests.ignore, watch
            )
            result = evaluation.run_trial(trial, venue, stop)
        del built
        return result

    return interruptible(work, stop)


def _scoring_games(entrant: Entrant, game: Game) -> tuple[int, int]:
    if not hasattr(entrant.recipe, "scoring_games"):
        raise SpecError(f"{entrant.label} has no scoring games. Name an evolved agent first.")
    seed, count = entrant.recipe.scoring_games(game)
    return checked_seed(seed), count

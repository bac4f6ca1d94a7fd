"""Evaluating agents in a game for one."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path

from plyground.agents.agent import Entrant
from plyground.agents.identity import frozen_files
from plyground.agents.playing import MAX_SOLO_MOVES
from plyground.api import contests
from plyground.api.contests import MAX_AGENTS, MAX_GAMES, USUAL_GAMES
from plyground.api.executors import Booking
from plyground.api.lookup import checked_seed, load_game_for
from plyground.arena.dispatch import Arena
from plyground.arena.evaluations.records import EVALUATION_LOG
from plyground.arena.evaluations.results import Evaluation
from plyground.arena.evaluations.schedule import EvaluationSchedule, Trial
from plyground.arena.workers import check_sendable
from plyground.core.errors import SpecError
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible
from plyground.rules.game import Game, SoloState

MAX_MOVES = 10**8


def evaluate(
    game: object,
    *agents: object,
    games: int = USUAL_GAMES,
    seed: int = 0,
    jobs: int | None = None,
    max_moves: int = MAX_SOLO_MOVES,
    positions: str | Path | Sequence[object] | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
    watch: Callable[[str, int, SoloState], None] | None = None,
    scoring_games: bool = False,
    cluster: object = None,
    watch_sampled: bool = False,
) -> Evaluation:
    """Let each agent play the same games, and compare their scores.

    An agent is a spec, a function from state to move, or an `Agent` or its class. `positions` is
    a file or a list of starts, used in turn. With `out`, every game is recorded in that folder.
    `progress(done, total)` and `watch(agent, game_number, state)` are called from other threads.
    `watch` sees every move, or with `watch_sampled` some twenty a second, at no cost in speed.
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
        rules = starts[0].game
        entrants = contests.entrants(rules, agents)
        cast = [rules, *(entrant.recipe for entrant in entrants)]
        with frozen_files(cast):
            # Built once here, so that a bad spec is refused before the folder is touched, and
            # kept, so that the workers share the models that were read for it.
            built = [entrant.recipe.build(rules, stop) for entrant in entrants]
            digests: dict[str, str] = {}
            for entrant, agent in zip(entrants, built, strict=True):
                digests |= folder.agent_digests(entrant, agent)
                check_sendable(entrant)
            luck, count = _scoring_games(entrants[0], rules) if scoring_games else (seed, games)
            trial = Trial(entrants, starts, int(count), luck, int(max_moves))
            settings = trial.settings | folder.identities(rules, digests)
            with (
                booking.opened(stop, cast) as workers,
                folder.opened(settings, EVALUATION_LOG) as log,
                Arena(workers, stop) as arena,
            ):
                return arena.run(EvaluationSchedule(trial, watch, watch_sampled), log, progress)

    return interruptible(work, stop)


def _scoring_games(entrant: Entrant, game: Game) -> tuple[int, int]:
    if not hasattr(entrant.recipe, "scoring_games"):
        raise SpecError(f"{entrant.label} has no scoring games. Name an evolved agent first.")
    seed, count = entrant.recipe.scoring_games(game)
    return checked_seed(seed), count

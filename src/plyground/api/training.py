"""Training a model."""

import logging
import math
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any

from plyground import catalog
from plyground.agents.identity import frozen_files
from plyground.api.executors import Booking
from plyground.api.lookup import checked_seed, load_game
from plyground.arena.dispatch import Arena
from plyground.arena.workers import Workers
from plyground.catalog.specs import split_spec
from plyground.core import folder
from plyground.core.errors import SpecError
from plyground.core.models import model_path
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible, worker_count
from plyground.learn.run import MAX_GAMES, SpreadMethod, Training, TrainingPlan, run_training
from plyground.learn.strength import StrengthTests

DEFAULT_MINUTES = 10
MAX_MINUTES = 10**6


def train(
    game: object,
    method: str,
    *,
    out: str | Path,
    minutes: float | None = None,
    games: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Callable[[Training], None] | None = None,
    executor: Executor | None = None,
    cluster: Any = None,
) -> Training:
    """Train into the folder `out`, for `minutes` more or until the run has `games` in all.

    With neither, a method that has no end of its own trains for ten minutes. `progress` is called
    from another thread. On Ctrl-C it raises `Interrupted`, and the folder can be resumed.
    """
    rules = load_game(game)
    name, settings, agent = catalog.find_method(rules, method)
    if games is not None:
        check_number("games", games, int, (1, MAX_GAMES))
    if minutes is not None:
        check_number("minutes", minutes, float, (0.001, MAX_MINUTES))
    settings = settings.budgeted(games and int(games), minutes is not None).for_game(rules)
    seconds = 60 * (minutes or (math.inf if settings.ends else DEFAULT_MINUTES))
    seed, booking, stop = checked_seed(seed), Booking(jobs, executor, cluster), StopFlag()
    if booking.elsewhere and not isinstance(settings, SpreadMethod):
        raise SpecError(f"{name} trains on one machine, so it takes no cluster and no executor.")
    start = getattr(settings, "model", None)
    if start and model_path(start).resolve() == (Path(out) / folder.MODEL).resolve():
        raise SpecError(f"{name} would replace the model that it starts from. Choose another out.")

    is_best = split_spec(method)[0] == catalog.BEST
    if is_best and rules.can_be_marked and not rules.has_kernel_board:
        logging.getLogger(__name__).info(
            f"{rules.title} runs as plain Python. To learn far faster, "
            "put @plyground.compiled on the line above its class."
        )

    def work() -> Training:
        with (
            frozen_files([rules]),
            booking.opened(stop, [rules]) as workers,
            Arena(Workers(worker_count(None)) if booking.elsewhere else workers, stop) as arena,
        ):
            tests = StrengthTests(rules, partial(catalog.find_agent, rules), arena, seed)
            terms = Path(out), seconds, seed, *workers, tests if is_best else None
            plan = TrainingPlan(rules, name, settings, agent, *terms)
            with folder.open_run(
                plan.out, plan.settings, resume=resume, overwrite=overwrite, lines_count=False
            ) as log:
                return run_training(plan, log, stop, progress or (lambda training: None))

    return interruptible(work, stop)

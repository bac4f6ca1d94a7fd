"""Tuning an agent's weights."""

import logging
import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path

from plyground.agents import playing
from plyground.agents.agent import Entrant
from plyground.agents.identity import agent_digest, frozen_files
from plyground.api.executors import Booking
from plyground.api.lookup import checked_seed, load_game
from plyground.api.matches import MAX_MOVES
from plyground.api.training import DEFAULT_MINUTES, MAX_MINUTES
from plyground.api.tunables import TunableAgent
from plyground.arena.dispatch import Arena
from plyground.arena.workers import check_sendable
from plyground.core import folder
from plyground.core.errors import printable
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible
from plyground.learn.tuning.judges import DuelJudge, SoloJudge
from plyground.learn.tuning.records import KIND
from plyground.learn.tuning.run import Tuner, Tuning, TuningBudget, tried_out
from plyground.learn.tuning.weights import values_text
from plyground.rules import two_player

MAX_GENERATIONS, MAX_GAMES_EACH = 10**5, 10**5
_LOGGER = logging.getLogger(__name__)
_EDITABLE = ("agent_digest",)  # So that a fault in the agent can be mended.
_EDITED = (
    "%s changed since the run began. The search goes on from where it was, and the final test "
    "plays only the new code."
)


def tune(
    game: object,
    agent: object,
    *,
    out: str | Path,
    minutes: float | None = None,
    options: str | Sequence[str] = (),
    generations: int | None = None,
    games: int | None = None,
    max_moves: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Callable[[Tuning], None] | None = None,
    executor: Executor | None = None,
    cluster: object = None,
) -> Tuning:
    """Search for better values of an agent's numbers, and test them against those that it has.

    The numbers are the keywords of a user's value or agent, or a built-in agent's options.
    `options` names those to tune, each as `name` or `name=LOW..HIGH`. The run takes `minutes` more,
    or ends once it has `generations`. With neither it takes ten minutes. Each candidate plays
    `games`, which by default fit the time. `progress` is called from another thread.

    Raises `AgentError` if the agent fails as it is given, and `Interrupted` on Ctrl-C.
    """
    for name, count, most in (
        ("generations", generations, MAX_GENERATIONS),
        ("games", games, MAX_GAMES_EACH),
        ("max_moves", max_moves, MAX_MOVES),
    ):
        if count is not None:
            check_number(name, count, int, (1, most))
    if minutes is not None:
        check_number("minutes", minutes, float, (0.001, MAX_MINUTES))
    seconds = 60 * (minutes or (math.inf if generations else DEFAULT_MINUTES))
    budget = TuningBudget(seconds, generations and int(generations), games and int(games))
    seed, booking, stop = checked_seed(seed), Booking(jobs, executor, cluster), StopFlag()

    def work() -> Tuning:
        rules = load_game(game)
        tunable = TunableAgent(rules, agent)
        weights = tunable.weights([options] if isinstance(options, str) else options)
        start, cast = {each.name: each.start for each in weights}, [rules, tunable.start]
        usual = playing.MAX_SOLO_MOVES if rules.is_solo else two_player.MAX_DUEL_MOVES
        moves, judging = int(max_moves or usual), SoloJudge if rules.is_solo else DuelJudge
        with frozen_files(cast):
            # Kept, so that the candidates share any model that was read for it.
            built = tunable.start.build(rules, stop)
            digest = agent_digest(tunable.start, built)
            check_sendable(Entrant(tunable.label, tunable.start))
            with booking.opened(stop, cast) as workers, Arena(workers, stop) as arena:
                judge = judging(rules, tunable.recipe, start, arena, stop, seed, moves)
                weights = tried_out(judge, weights, workers.jobs)
                settings = {
                    "kind": KIND,
                    "game": str(rules),
                    "rules": rules.rules_digest,
                    "agent": tunable.label,
                    "agent_identity": tunable.start.identity,
                    "agent_digest": digest,
                    "weights": [vars(weight) for weight in weights],
                    "unit": judge.unit,
                    "seed": seed,
                    "max_moves": moves,
                }
                with folder.open_run(
                    Path(out), settings, resume=resume, overwrite=overwrite, may_change=_EDITABLE
                ) as log:
                    if resume and log.saved_settings.get("agent_digest") != digest:
                        _LOGGER.warning(_EDITED, printable(tunable.label))
                        log.rewrite_settings(settings)
                    _LOGGER.info("Tuning from %s.", values_text(start))
                    if not options and (rest := tunable.left_alone(weights)):
                        _LOGGER.info("Left alone, unless named by --option: %s.", ", ".join(rest))
                    tuner = Tuner(judge, weights, tunable.agent, budget, Path(out), progress)
                    return tuner.run(log)

    return interruptible(work, stop)

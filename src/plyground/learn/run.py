"""A training run: the rounds, log, checkpoints and resuming that every method shares."""

import dataclasses
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from plyground.core import folder
from plyground.core.errors import FileError, SpecError
from plyground.core.models import Arrays, load_arrays, save_arrays
from plyground.core.notebook import Tabular, flat
from plyground.core.options import with_options
from plyground.core.threads import StopFlag
from plyground.learn.parallel_games import ParallelGames
from plyground.learn.strength import StrengthTests, verdict
from plyground.rules.game import Game, game_title

MAX_GAMES = 10**15
ROUND_SECONDS = 2.0
# Checkpoints come sooner at first, when they are small and a crash would otherwise keep nothing.
FIRST_CHECKPOINT_SECONDS = 4.0
CHECKPOINT_SECONDS = 50.0
_TEST_SECONDS = 1.0  # Of a test of strength. The last may take a fiftieth of the run instead.
_LAST_TEST_SHARE, _LONGEST_TEST_SECONDS = 0.02, 30.0
_KIND = "checkpoint"
_Game = TypeVar("_Game", bound=Game)


class LimitError(SpecError):
    """A trainer can go no further with its settings. What it has is whole, and is saved."""


class Round(NamedTuple):
    """What a trainer did between two lines of the log."""

    games: int
    moves: int
    measures: dict[str, Any]


class Trainer(Protocol):
    @property
    def fraction_done(self) -> float:
        """How much of the method's own budget is spent. At 1 the run ends."""

    def train(self, seconds: float) -> Iterable[Round]:
        """Train for about this long, but at least one round, unless it is stopped."""

    def snapshot(self) -> Arrays: ...

    def restore(self, arrays: Arrays, games: int) -> None:
        """Go back to a snapshot. Raises `ValueError` or `KeyError` if it does not fit."""

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None:
        """Write the model, if there is one yet."""


class Method(Protocol):
    """A method's settings: a dataclass."""

    BUDGET: ClassVar[tuple[str, ...]]  # The options that a resumed run may change.

    @property
    def ends(self) -> bool:
        """Whether a run ends without a clock."""

    def budgeted(self, games: int | None, timed: bool) -> "Method":
        """The same settings, with the games that were asked for beside them."""

    def for_game(self, game: Game) -> "Method":
        """The same settings with every default made explicit. Raises `SpecError` on a misfit."""

    def trainer(self, game: Game, seed: int, jobs: int, stop: StopFlag) -> Trainer:
        """A trainer whose kernels are compiled, so that no clock counts that."""


class SpreadMethod(ABC, Generic[_Game]):
    """A method whose games of a round are independent, so that any workers can play them."""

    def trainer(self, game: _Game, seed: int, jobs: int, stop: StopFlag) -> Trainer:
        return self.trainer_with(game, seed, ParallelGames(jobs, None, stop))

    @abstractmethod
    def trainer_with(self, game: _Game, seed: int, workers: ParallelGames) -> Trainer: ...


class CountsGames:
    """A method whose budget is its option `games`."""

    games: int | None

    @property
    def ends(self) -> bool:
        return self.games is not None

    def budgeted(self, games: int | None, timed: bool) -> Self:
        if games and self.games not in (None, games):
            raise SpecError(f"The number of games is given as both {self.games} and {games}.")
        return type(self)(**vars(self) | {"games": games or self.games})


@dataclass(frozen=True)
class Training(Tabular):
    """Where a run stands. `games`, `moves` and `seconds` count all its sittings.

    `moves_per_second` is of this sitting, for all workers together, with checkpoints included.
    `measures` is the latest line of the learning curve. `agent` is a spec that plays the model.
    A run of `best` has its latest test of strength among the `measures`, and ends with a `verdict`.
    """

    model: Path
    games: int = 0
    moves: int = 0
    seconds: float = 0.0
    moves_per_second: float = 0.0
    resumed_from: int = 0
    fraction_done: float = 0.0
    measures: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    agent: str = ""
    verdict: str = ""

    def curve(self) -> list[dict[str, Any]]:
        """The lines of the run's log, as they are now."""
        return [entry for entry, _ in folder.Log(self.model.with_name(folder.LOG)).entries()]

    def _rows(self) -> Iterable[dict[str, Any]]:
        return map(flat, self.curve())


@dataclass(frozen=True)
class TrainingPlan:
    game: Game
    name: str
    method: Method
    agent: str  # The name of the agent that plays its models.
    out: Path
    seconds: float
    seed: int
    jobs: int
    executor: Executor | None = None
    tests: StrengthTests | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """All that a resumed run must keep. The budget and the number of workers may change."""
        options = {
            k: value for k, value in vars(self.method).items() if k not in self.method.BUDGET
        }
        names = {"kind": "training", "game": str(self.game), "method": self.name}
        return {**names, "options": options, "seed": self.seed}

    @property
    def rules(self) -> dict[str, str]:
        """What ties a checkpoint and a model to the rules, where the game's label does not."""
        return {"rules": digest} if (digest := self.game.rules_digest) else {}


def run_training(
    plan: TrainingPlan, log: folder.RunLog, stop: StopFlag, progress: Callable[[Training], None]
) -> Training:
    """Train until the time or the method's budget runs out or `stop` is set, then save."""
    with closing(ParallelGames(plan.jobs, plan.executor, stop)) as workers:
        if isinstance(plan.method, SpreadMethod):
            trainer = plan.method.trainer_with(plan.game, plan.seed, workers)
        else:
            trainer = plan.method.trainer(plan.game, plan.seed, plan.jobs, stop)
        return _train(plan, trainer, log, stop, progress)


def _train(
    plan: TrainingPlan,
    trainer: Trainer,
    log: folder.RunLog,
    stop: StopFlag,
    progress: Callable[[Training], None],
) -> Training:
    agent = with_options(plan.agent, {"model": plan.out})
    first = now = dataclasses.replace(_restore(plan, trainer, log), agent=agent)
    strength: dict[str, Any] = {}
    if plan.tests and not now.games:
        now = _save(plan, trainer, log, now)
        strength = _tested(plan.tests, log, now, _TEST_SECONDS)
    began, elapsed, next_checkpoint = time.perf_counter(), 0.0, FIRST_CHECKPOINT_SECONDS
    while trainer.fraction_done < 1 and elapsed < plan.seconds and not stop:
        if elapsed >= next_checkpoint:
            now = _save(plan, trainer, log, now)
            next_checkpoint = elapsed + min(elapsed, CHECKPOINT_SECONDS)
            if plan.tests and plan.tests.is_due:
                strength = _tested(plan.tests, log, now, _TEST_SECONDS)
        try:
            rounds = trainer.train(min(ROUND_SECONDS, plan.seconds - elapsed))
        except LimitError:
            _save(plan, trainer, log, now)
            raise
        for done in rounds:
            elapsed = time.perf_counter() - began
            now = dataclasses.replace(
                now,
                games=now.games + done.games,
                moves=now.moves + done.moves,
                seconds=first.seconds + elapsed,
                moves_per_second=(now.moves + done.moves - first.moves) / elapsed,
                fraction_done=min(1, max(elapsed / plan.seconds, trainer.fraction_done)),
                measures=strength | done.measures,
            )
            log.append([_budget(now) | done.measures])
            progress(now)
        elapsed = time.perf_counter() - began
    now = _save(plan, trainer, log, now)
    if plan.tests is None or stop:
        return now
    seconds = min(max(_LAST_TEST_SHARE * now.seconds, _TEST_SECONDS), _LONGEST_TEST_SECONDS)
    if not (strength := _tested(plan.tests, log, now, seconds)):
        return now
    untrained: Mapping[str, Any] = next(
        (line for line, _ in log.entries() if not line.get("games")), {}
    )
    measures = {**now.measures, **strength}
    return dataclasses.replace(now, measures=measures, verdict=verdict(untrained, strength))


def _tested(
    tests: StrengthTests, log: folder.RunLog, now: Training, seconds: float
) -> dict[str, Any]:
    """Test the model that was just saved, and give the result a line of the log."""
    strength = tests.test(now.model, now.games, seconds) if now.model.exists() else {}
    log.append([_budget(now) | strength] if strength else [])
    return strength


def _budget(training: Training) -> dict[str, Any]:
    return {"games": training.games, "moves": training.moves, "seconds": round(training.seconds, 3)}


def _save(plan: TrainingPlan, trainer: Trainer, log: folder.RunLog, now: Training) -> Training:
    fields = {"settings": plan.settings, "log_size": log.sync(), **_budget(now), **plan.rules}
    save_arrays(log.path.with_name(folder.CHECKPOINT), _KIND, fields, trainer.snapshot())
    # No seconds here: the same games then give the same model file, byte for byte.
    origin = plan.settings | plan.rules | {"games": now.games, "moves": now.moves}
    trainer.save_model(now.model, origin)
    if now.games and now.model.exists():
        log.keep()
    return dataclasses.replace(now, model=log.path.with_name(folder.MODEL))


def _restore(plan: TrainingPlan, trainer: Trainer, log: folder.RunLog) -> Training:
    path, model = log.path.with_name(folder.CHECKPOINT), log.path.with_name(folder.MODEL)
    if not path.exists():
        if model.exists():
            raise FileError(f"Cannot resume {plan.out}: it has a model but no {path.name}.")
        log.cut(0)
        return Training(model)
    fields, arrays = load_arrays(path, _KIND)
    if fields.get("settings") != plan.settings:
        raise FileError(f"{path} is the checkpoint of another run.")
    if "rules" in fields and fields["rules"] != plan.game.rules_digest:
        raise FileError(
            f"Cannot resume {plan.out}: the rules of {game_title(plan.game)} have changed since. "
            "Start again with --overwrite, or undo the change."
        )
    try:
        games = fields["games"]
        trainer.restore(arrays, games)
        log.cut(fields["log_size"])
        return Training(model, games, fields["moves"], fields["seconds"], resumed_from=games)
    except (ValueError, KeyError) as error:
        raise FileError(f"{path} is damaged: {error}") from error

"""A training run: the rounds, log, checkpoints and resuming that every method shares."""

import dataclasses
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from plyground.core import folder
from plyground.core.errors import FileError
from plyground.core.models import Arrays, load_arrays, save_arrays
from plyground.core.threads import StopFlag

MAX_GAMES = 10**15
ROUND_SECONDS = 2.0
# Checkpoints come sooner at first, when they are small and a crash would otherwise keep nothing.
FIRST_CHECKPOINT_SECONDS = 4.0
CHECKPOINT_SECONDS = 50.0
_KIND = "checkpoint"


class Round(NamedTuple):
    """What a trainer did between two lines of the log."""

    games: int
    moves: int
    measures: dict[str, Any]


class Trainer(Protocol):
    def train(self, first_game: int, last_game: int, seconds: float) -> Round:
        """Play games from `first_game` up to `last_game`, for about this long or until stopped."""

    def snapshot(self) -> Arrays: ...

    def restore(self, arrays: Arrays) -> None:
        """Go back to a snapshot. Raises `ValueError` or `KeyError` if it does not fit."""

    def save_model(self, path: Path, origin: Mapping[str, Any]) -> None: ...


class Method(Protocol):
    """A method's settings: a dataclass."""

    @property
    def games(self) -> int | None: ...

    def for_game(self, game: Any) -> "Method":
        """The same settings with every default made explicit. Raises `SpecError` on a misfit."""

    def trainer(self, game: Any, seed: int, jobs: int, stop: StopFlag) -> Trainer:
        """A trainer whose kernels are compiled, so that no clock counts that."""


@dataclass(frozen=True)
class Training:
    """Where a run stands. `games`, `moves` and `seconds` count all its sittings.

    `moves_per_second` is of this sitting, for all workers together, with checkpoints included.
    `measures` is the latest line of the learning curve.
    """

    model: Path
    games: int = 0
    moves: int = 0
    seconds: float = 0.0
    moves_per_second: float = 0.0
    resumed_from: int = 0
    fraction_done: float = 0.0
    measures: Mapping[str, Any] = dataclasses.field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    game: Any
    name: str
    method: Method
    out: Path
    seconds: float
    games: int
    seed: int
    jobs: int

    @property
    def settings(self) -> dict[str, Any]:
        """All that a resumed run must keep. The budget and the number of workers may change."""
        options = {key: value for key, value in vars(self.method).items() if key != "games"}
        names = {"kind": "training", "game": str(self.game), "method": self.name}
        return {**names, "options": options, "seed": self.seed}


def run_training(
    plan: Plan, log: folder.Log, stop: StopFlag, progress: Callable[[Training], None]
) -> Training:
    """Train until the time or the games run out or `stop` is set, then save."""
    trainer = plan.method.trainer(plan.game, plan.seed, plan.jobs, stop)
    first = now = _restore(plan, trainer, log)
    last_game, budget = plan.games, plan.seconds
    began, elapsed, next_checkpoint = time.perf_counter(), 0.0, FIRST_CHECKPOINT_SECONDS
    while now.games < last_game and elapsed < budget and not stop:
        if elapsed >= next_checkpoint:
            _save(plan, trainer, log, now)
            next_checkpoint = elapsed + min(elapsed, CHECKPOINT_SECONDS)
        done = trainer.train(now.games, last_game, min(ROUND_SECONDS, budget - elapsed))
        elapsed = time.perf_counter() - began
        if done.games:
            now = dataclasses.replace(
                now,
                games=now.games + done.games,
                moves=now.moves + done.moves,
                seconds=first.seconds + elapsed,
                moves_per_second=(now.moves + done.moves - first.moves) / elapsed,
                fraction_done=min(1, max(elapsed / budget, (now.games + done.games) / last_game)),
                measures=done.measures,
            )
            log.append([_budget(now) | done.measures])
            progress(now)
    _save(plan, trainer, log, now)
    return now


def _budget(training: Training) -> dict[str, Any]:
    return {"games": training.games, "moves": training.moves, "seconds": round(training.seconds, 3)}


def _save(plan: Plan, trainer: Trainer, log: folder.Log, now: Training) -> None:
    fields = {"settings": plan.settings, "log_size": log.sync(), **_budget(now)}
    save_arrays(plan.out / folder.CHECKPOINT, _KIND, fields, trainer.snapshot())
    # No seconds here: the same games then give the same model file, byte for byte.
    trainer.save_model(now.model, plan.settings | {"games": now.games, "moves": now.moves})


def _restore(plan: Plan, trainer: Trainer, log: folder.Log) -> Training:
    path, model = plan.out / folder.CHECKPOINT, plan.out / folder.MODEL
    if not path.exists():
        if model.exists():
            raise FileError(f"Cannot resume {plan.out}: it has a model but no {path.name}.")
        log.cut(0)
        return Training(model)
    fields, arrays = load_arrays(path, _KIND)
    if fields.get("settings") != plan.settings:
        raise FileError(f"{path} is the checkpoint of another run.")
    try:
        trainer.restore(arrays)
        log.cut(fields["log_size"])
        games = fields["games"]
        return Training(model, games, fields["moves"], fields["seconds"], resumed_from=games)
    except (ValueError, KeyError) as error:
        raise FileError(f"{path} is damaged: {error}") from error

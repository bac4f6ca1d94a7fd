"""Evaluating agents, and reading the games back."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from plyground import catalog
from plyground.api.lookup import checked_seed, load_game, load_state
from plyground.arena import evaluation
from plyground.arena.records import Record, read_records, replay_record
from plyground.arena.results import Evaluation
from plyground.core import folder
from plyground.core.agent import Entrant
from plyground.core.errors import FileError, PositionError, SpecError
from plyground.core.files import read_text_file
from plyground.core.game import Game, State
from plyground.core.options import check_number
from plyground.core.playing import USUAL_MAX_MOVES
from plyground.core.threads import StopFlag, interruptible, worker_count

USUAL_GAMES = 100
MAX_AGENTS = 100
MAX_GAMES = 10**8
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
    watch: Callable[[str, int, State], None] | None = None,
    scoring_games: bool = False,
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
    if (resume or overwrite) and out is None:
        raise SpecError("To resume or overwrite a run, name its folder with --out.")
    if watch and executor:
        raise SpecError("Games that run in an executor cannot be watched.")
    seed, workers, stop = checked_seed(seed), worker_count(jobs), StopFlag()

    def work() -> Evaluation:
        starts = _starts(load_game(game), positions)
        entrants = _entrants(starts[0].game, agents)
        # Built once here, so that a bad spec is refused before the folder is touched, and kept,
        # so that the workers share the models that were read for it.
        built = [entrant.recipe.build(starts[0].game, stop) for entrant in entrants]
        luck, count = (
            _scoring_games(entrants[0], starts[0].game) if scoring_games else (seed, games)
        )
        trial = evaluation.Trial(entrants, starts, int(count), luck, int(max_moves))
        # In threads, users' agents would share their objects and the `random` module.
        threads = watch or isinstance(executor, ThreadPoolExecutor)
        alone = threads and not all(entrant.recipe.compiled for entrant in entrants)
        with (
            nullcontext()
            if out is None
            else folder.open_run(Path(out), trial.settings, resume=resume, overwrite=overwrite)
        ) as log:
            venue = evaluation.Venue(
                1 if alone else workers, executor, log, progress or _ignore, watch
            )
            result = evaluation.run_trial(trial, venue, stop)
        del built
        return result

    return interruptible(work, stop)


def load_records(run: str | Path) -> Iterator[Record]:
    """The games that `evaluate` recorded in a folder, in the order in which they ended."""
    if folder.read_settings(Path(run)).get("kind") != evaluation.KIND:
        raise FileError(f"{run} is not the folder of an evaluation.")
    return (record for record, _ in read_records(folder.Log(Path(run) / folder.LOG)))


def replay(record: Record) -> Iterator[Any]:
    """Each state of a recorded game in which the agent was to move, and the last one."""
    return replay_record(record, catalog.find_game(record.game))


def _ignore(done: int, total: int) -> None:
    pass


def _scoring_games(entrant: Entrant, game: Game) -> tuple[int, int]:
    if not hasattr(entrant.recipe, "scoring_games"):
        raise SpecError(f"{entrant.label} has no scoring games. Name an evolved agent first.")
    seed, count = entrant.recipe.scoring_games(game)
    return checked_seed(seed), count


def _starts(game: Game, positions: str | Path | Sequence[Any] | None) -> Sequence[State]:
    if positions is None:
        return [game.start()]
    if isinstance(positions, str | Path):
        try:
            return game.parse_many(read_text_file(Path(positions)))
        except PositionError as error:
            raise PositionError(f"{positions}: {error}") from None
    if len(positions) == 0:
        raise PositionError("The list of positions is empty.")
    sized_game = load_state(game, positions[0]).game
    return [load_state(sized_game, position) for position in positions]


def _entrants(game: Game, agents: Sequence[Any]) -> list[Entrant]:
    """The agents, with a number added to a label that is taken."""
    entrants: dict[str, Entrant] = {}
    for agent in agents:
        entrant = catalog.find_agent(game, agent)
        label, copy = entrant.label, 1
        while label in entrants:
            copy += 1
            label = f"{entrant.label} ({copy})"
        entrants[label] = Entrant(label, entrant.recipe)
    return list(entrants.values())

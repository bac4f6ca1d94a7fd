"""The commands and their flags. Each imports what it needs when it runs, to keep help quick."""

import gc
import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

import plyground
from plyground.cli.shell import command, show_even_if_interrupted
from plyground.core.errors import FileError

app = typer.Typer(
    help="Ask, train and compare game agents.\n\nTry: plyground eval 2048 best --games 4 --watch",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Game = Annotated[str, typer.Argument(metavar="GAME", help="Such as 2048 or 2048:size=5x5.")]
Position = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[POSITION]", help="The board, a file that holds it, or - for standard input."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same luck.")]
Jobs = Annotated[int | None, typer.Option(help="Workers.  [default: all cores]")]
Resume = Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the run in --out.")]
_FILE_NAME = re.compile(r"[^\n{]*\.[A-Za-z]{2,}")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"plyground {plyground.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command("list")
def list_(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]")] = None, as_json: Json = False
) -> None:
    """List the games, or one game's agents and training methods."""
    with command(as_json) as show:
        from plyground.cli import views

        show(views.catalog_view(plyground.describe(game)))


@app.command("show")
def show_(game: Game, position: Position = None, seed: Seed = 0, as_json: Json = False) -> None:
    """Draw a position and list its legal moves."""
    with command(as_json) as show:
        from plyground.cli import views

        show(views.state_view(plyground.load_state(game, _position_text(position), seed=seed)))


@app.command()
def hint(
    game: Game,
    position: Position = None,
    agent: Annotated[str, typer.Option(help="Whom to ask.")] = "best",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Give the value of every legal move in a position."""
    with command(as_json) as show:
        from plyground.cli import views

        show(views.hint_view(plyground.hint(game, _position_text(position), agent, seed=seed)))


@app.command()
def solve(game: Game, position: Position = None, as_json: Json = False) -> None:
    """Give the exact value and the best move of a position, or the value of a new game."""
    with command(as_json) as show:
        from plyground.cli import views

        show(views.solution_view(plyground.solve(game, _position_text(position))))


@app.command("eval")
def eval_(
    game: Game,
    agents: Annotated[
        list[str],
        typer.Argument(metavar="AGENT...", help="Such as best, ntuple:depth=1 or my.py:play."),
    ],
    games: Annotated[int, typer.Option(help="Games for each agent.")] = 100,
    seed: Seed = 0,
    jobs: Jobs = None,
    max_moves: Annotated[int, typer.Option(help="End a game after this many moves.")] = 200_000,
    positions: Annotated[
        Path | None, typer.Option(help="Start from this file's positions, in turn.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Record every game in this folder.")] = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Show the games as they are played.")
    ] = False,
    scoring_games: Annotated[
        bool,
        typer.Option("--scoring-games", help="Replay the games that scored an evolved agent."),
    ] = False,
    as_json: Json = False,
) -> None:
    """Play the same games with each agent, and compare the scores."""
    with command(as_json, resumable=out) as show:
        from plyground.cli import live, views

        def run() -> plyground.Evaluation:
            with live.EvaluationDisplay() as display:
                return plyground.evaluate(
                    game,
                    *agents,
                    games=games,
                    seed=seed,
                    jobs=jobs,
                    max_moves=max_moves,
                    positions=positions,
                    out=out,
                    resume=resume,
                    overwrite=overwrite,
                    progress=display.count,
                    watch=display.watch if watch else None,
                    scoring_games=scoring_games,
                )

        show_even_if_interrupted(run, lambda done: show(views.evaluation_view(done)))


@app.command()
def train(
    game: Game,
    method: Annotated[
        str, typer.Argument(metavar="METHOD", help="Such as td, evolve or td:tuples=8x6.")
    ],
    out: Annotated[
        Path, typer.Option(help="The folder for the log, the checkpoint and the model.")
    ],
    minutes: Annotated[
        float | None,
        typer.Option(help="Stop after this long.  [default: 10 for td, unless games are given]"),
    ] = None,
    games: Annotated[
        int | None, typer.Option(help="Stop when the run has this many games.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Train a model."""
    with command(as_json, resumable=out) as show:
        from plyground.cli import live, views

        def run() -> plyground.Training:
            with live.TrainingDisplay() as display:
                return plyground.train(
                    game,
                    method,
                    out=out,
                    minutes=minutes,
                    games=games,
                    seed=seed,
                    jobs=jobs,
                    resume=resume,
                    overwrite=overwrite,
                    progress=display.report,
                )

        show_even_if_interrupted(run, lambda done: show(views.training_view(done, game)))


def _position_text(words: list[str] | None) -> str | None:
    """A board typed without quotes comes as several words."""
    from plyground.core.files import read_text, read_text_file

    if not words:
        return None
    text = " ".join(words)
    if text == "-":
        return read_text(sys.stdin.buffer, "Standard input")
    # os.path answers False for text that no file could be named, where pathlib raises.
    if os.path.exists(text):  # noqa: PTH110
        return read_text_file(Path(text))
    if _FILE_NAME.fullmatch(text):
        raise FileError(f"There is no file {text}.")
    return text


def main() -> None:
    # Loading Numba makes many objects and no garbage. Sweeping them, during the load and again at
    # exit, is a large share of a short command's time.
    gc.set_threshold(200_000)
    try:
        app(prog_name="plyground")
    finally:
        gc.freeze()

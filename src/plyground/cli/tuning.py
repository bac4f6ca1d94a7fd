"""The command `tune`."""

from pathlib import Path
from typing import Annotated

import typer

import plyground
from plyground.cli.arguments import Cluster, Game, Jobs, Json, Overwrite, Resume, Seed
from plyground.cli.shell import command, show_even_if_interrupted

app = typer.Typer()


@app.command()
def tune(
    game: Game,
    agent: Annotated[
        str,
        typer.Argument(
            metavar="AGENT", help="Such as expectimax:value=my.py:worth, my.py:play or snake."
        ),
    ],
    out: Annotated[Path, typer.Option(help="The folder for the run.")],
    minutes: Annotated[
        float | None, typer.Option(help="How long, with the final test.  [default: 10]")
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=LOW..HIGH]",
            help="Tune only this number. May be repeated.  [default: all its weights]",
        ),
    ] = None,
    generations: Annotated[
        int | None, typer.Option(help="Stop when the run has this many generations.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(help="Games for each candidate.  [default: to fit the time]")
    ] = None,
    max_moves: Annotated[
        int | None, typer.Option(help="End a game after this many.  [default: as in eval or match]")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Find better weights for your value or agent, or better options for a built-in one."""
    with command(as_json, resumable=out) as show:
        from plyground.cli import live
        from plyground.cli.tuning_view import tuning_view

        def run() -> plyground.Tuning:
            with live.TuningDisplay() as display:
                return plyground.tune(
                    game,
                    agent,
                    out=out,
                    minutes=minutes,
                    options=option or (),
                    generations=generations,
                    games=games,
                    max_moves=max_moves,
                    seed=seed,
                    jobs=jobs,
                    cluster=cluster,
                    resume=resume,
                    overwrite=overwrite,
                    progress=display.report,
                )

        show_even_if_interrupted(run, lambda done: show(tuning_view(done, game)))

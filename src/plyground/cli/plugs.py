"""The commands that serve other programs."""

import io
import os
import secrets
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

import plyground
from plyground.cli.arguments import Game, Json
from plyground.cli.shell import View, command

app = typer.Typer()


@app.command()
def engine(
    game: Game,
    agent: Annotated[
        str, typer.Argument(metavar="[AGENT]", help="Such as best:time=0.1 or my.py:play.")
    ] = "best",
    protocol: Annotated[
        str | None, typer.Option(help="Such as gtp or nboard.  [default: by the first command]")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The same seed gives the same play.  [default: a new one]")
    ] = None,
) -> None:
    """Let another program play with an agent, through standard input and output."""
    with command(False) as show:
        from plyground.api.engines import serve_engine

        speaking = threading.Lock()

        def say(line: str) -> None:
            with speaking:
                show(View({}, line, verbatim=True))

        # Python cannot exit while a thread waits in the buffered standard input.
        commands = io.FileIO(os.dup(sys.stdin.fileno()))
        seed = secrets.randbits(32) if seed is None else seed
        serve_engine(game, agent, protocol, seed, commands, say)


@app.command()
def export(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="An evaluation or a match.")],
    out: Annotated[Path, typer.Option(help="The .npz file to write.")],
    agent: Annotated[str | None, typer.Option(help="Only the moves that this agent chose.")] = None,
    rules: Annotated[str | None, typer.Option(help="Your own game, such as my.py:Nim.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    as_json: Json = False,
) -> None:
    """Write a run's games as arrays to train on, with a row for each move."""
    with command(as_json) as show:
        done = plyground.export(run, out, agent=agent, game=rules, overwrite=overwrite)
        games = f"{done.games:,} game{'s' * (done.games != 1)}"
        text = f"Wrote {done.moves:,} moves of {games} to {done.out}"
        show(View(vars(done) | {"out": str(done.out)}, text))

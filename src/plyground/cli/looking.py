"""The commands for playing games and for looking at results."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

import plyground
from plyground.cli.arguments import Game, Jobs, Json, Seed, position_text
from plyground.cli.shell import BAD_INPUT, View, command, show_even_if_interrupted
from plyground.studies import NAMES

app = typer.Typer()
GamesFile = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="A run, a saved game, or games as PGN, GGF, WTHOR and more."
    ),
]


@app.command()
def play(
    game: Game,
    agents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[AGENT...]",
            help="The players in order, such as best:level=3 human. One alone plays against you.",
        ),
    ] = None,
    position: Annotated[str | None, typer.Option(help="Start from this position or file.")] = None,
    load: Annotated[Path | None, typer.Option(help="Go on with this saved game.")] = None,
    save: Annotated[Path | None, typer.Option(help="Save the game here when it stops.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let saving replace a file.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(help="The same seed gives the same luck.  [default: a new one]")
    ] = None,
    assist: Annotated[
        bool,
        typer.Option("--assist", help="Follow a 2048 game played elsewhere: enter each new tile."),
    ] = False,
    hint_agent: Annotated[str, typer.Option(help="Whom to ask for hints.")] = "best",
) -> None:
    """Play in the terminal. The agent human is you."""
    with command(False, interactive=True):
        from plyground.cli import playing

        text = position_text(None if position is None else [position])
        flags = playing.PlayFlags(text, load, save, overwrite, seed, assist, hint_agent)
        playing.play(plyground.load_game(game), agents or [], flags)


@app.command()
def replay(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder, or a file of games.")],
    game: Annotated[int | None, typer.Option(help="Its number.  [default: the first]")] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="Whose game, if the run has several. May be repeated.")
    ] = None,
    rules: Annotated[
        str | None, typer.Option(help="The game, if the file does not say: othello, my.py:Nim.")
    ] = None,
) -> None:
    """Step through a recorded game."""
    with command(False, interactive=True):
        from plyground.cli import replaying

        replaying.replay(run, game, agent or [], rules)


@app.command()
def review(
    game: Game,
    file: GamesFile,
    agent: Annotated[str, typer.Option(help="Who judges. none only loads and scores.")] = "best",
    threshold: Annotated[
        float | None, typer.Option(help="The least that a mistake costs.  [default: by agent]")
    ] = None,
    number: Annotated[int | None, typer.Option("--game", help="Only this game.")] = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """List the mistakes in played games, what each cost, and the better move."""
    with command(as_json) as show:
        from plyground.cli import live
        from plyground.cli.review_view import review_view

        rules = plyground.load_game(game)

        def run() -> plyground.Review:
            with live.EvaluationDisplay() as display:
                return plyground.review(
                    rules,
                    file,
                    agent,
                    threshold=threshold,
                    number=number,
                    jobs=jobs,
                    progress=display.count,
                )

        def report(done: plyground.Review) -> None:
            show(review_view(done, rules))
            faults.extend(done.faults)

        faults: list[object] = []
        show_even_if_interrupted(run, report)
    raise typer.Exit(BAD_INPUT if faults else 0)


@app.command()
def convert(
    game: Game,
    file: GamesFile,
    out: Annotated[Path, typer.Option(help="The file to write: .pgn, .ggf, or .txt for moves.")],
    number: Annotated[int | None, typer.Option("--game", help="Only this game.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    as_json: Json = False,
) -> None:
    """Write played games in a format that other programs read."""
    with command(as_json) as show:
        from plyground.cli.review_view import conversion_view

        done = plyground.convert(game, file, out, number=number, overwrite=overwrite)
        show(conversion_view(done))
    raise typer.Exit(BAD_INPUT if done.faults else 0)


@app.command()
def report(
    runs: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Evaluations, matches or training runs.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(help="A folder or an .html file.  [default: DIR/report; report for several]"),
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Export the rows too.")] = False,
    as_json: Json = False,
) -> None:
    """Write one HTML page of tables and plots about one or several runs."""
    with command(as_json) as show:
        done = plyground.write_report(*runs, out=out, csv=csv)
        files = _file_lists(done, "plots", "svg", "pdf", "csv")
        lines = [*done.warnings, *done.notes, f"Wrote {done.report}"]
        lines += [f"  {path}, .svg and .pdf" for path in done.plots]
        lines += [f"  {path}" for path in done.csv]
        show(View(dataclasses.asdict(done) | files, "\n".join(lines)))


def _file_lists(done: "plyground.Report | plyground.Findings", *keys: str) -> dict[str, object]:
    lists = {key: [str(path) for path in getattr(done, key)] for key in keys}
    return {"report": str(done.report), **lists}


@app.command()
def study(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help=f"{', '.join(NAMES)}, or a file of yours.")
    ],
    out: Annotated[Path, typer.Option(help="The folder for the report and its runs.")],
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="learn: the game, such as my.py:Game.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="learn: the training in all.  [default: 4]")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A few games, to see it work.")] = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    model: Annotated[
        str | None, typer.Option(help="santorini: a run of rollout, to save training one.")
    ] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="leaderboard, santorini: enter this agent too.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the study in --out.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Run an experiment, such as a published one, and write a report on it."""
    with command(as_json) as show:
        done = plyground.run_study(
            name,
            out=out,
            quick=quick,
            seed=seed,
            jobs=jobs,
            model=model,
            agents=agent or (),
            game=game,
            minutes=minutes,
            overwrite=overwrite,
        )
        files = _file_lists(done, "plots", "svg", "pdf")
        lines = [*done.warnings, *done.conclusions, f"Wrote {done.report}"]
        show(View(dataclasses.asdict(done) | files, "\n".join(lines)))


@app.command()
def serve(
    port: Annotated[int, typer.Option(help="0 takes any that is free.")] = 8048,
    runs: Annotated[
        Path | None, typer.Option(help="The folder of your runs.  [default: runs, if it exists]")
    ] = None,
    game: Annotated[
        list[str] | None, typer.Option(help="Offer this game too, such as my.py:Nim.")
    ] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="Offer this agent too, such as my.py:play.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Play, watch and look at runs in a browser. Only this computer can connect."""
    with command(False, interactive=True):
        from plyground.web.server import serve

        serve(port, runs, game or [], agent or [], browser)

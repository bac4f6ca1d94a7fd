"""The commands and their flags. Each imports what it needs when it runs, to keep help quick."""

import gc
import io
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import plyground
from plyground.cli import looking, plugs, tuning
from plyground.cli.arguments import (
    Cluster,
    Game,
    Jobs,
    Json,
    Out,
    Overwrite,
    Position,
    Positions,
    Resume,
    Seed,
    position_text,
)
from plyground.cli.shell import View, command, show_even_if_interrupted
from plyground.core.errors import PositionError

app = typer.Typer(
    help="Play, ask, train and compare game agents.\n\nTry: plyground serve",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_DASHED_BOARD = re.compile(r"-[-xXoO*/]{7}")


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

        show(views.state_view(plyground.load_state(game, position_text(position), seed=seed)))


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

        show(views.hint_view(plyground.hint(game, position_text(position), agent, seed=seed)))


@app.command()
def solve(game: Game, position: Position = None, as_json: Json = False) -> None:
    """Give the exact value and the best move of a position, or the value of a new game.

    In a game for two, a file may hold many positions, as an Othello .obf file does.
    """
    with command(as_json) as show:
        from plyground.cli import views

        positions = _positions(game, position_text(position))
        show(views.solutions_view([plyground.solve(game, each) for each in positions]))


@app.command()
def perft(
    game: Game,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="In plies.")],
    position: Position = None,
    as_json: Json = False,
) -> None:
    """Count every line of play to a depth, in a game for two."""
    with command(as_json) as show:
        nodes = plyground.perft(game, depth, position_text(position))
        show(View({"nodes": nodes}, f"{nodes:,} lines of play at depth {depth}."))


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
    cluster: Cluster = None,
    max_moves: Annotated[int, typer.Option(help="End a game after this many moves.")] = 200_000,
    positions: Positions = None,
    out: Out = None,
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
        from plyground.cli import live
        from plyground.cli.evaluation_view import evaluation_view

        def run() -> plyground.Evaluation:
            with live.EvaluationDisplay() as display:
                return plyground.evaluate(
                    game,
                    *agents,
                    games=games,
                    seed=seed,
                    jobs=jobs,
                    cluster=cluster,
                    max_moves=max_moves,
                    positions=positions,
                    out=out,
                    resume=resume,
                    overwrite=overwrite,
                    progress=display.count,
                    watch=display.watch if watch else None,
                    watch_sampled=True,
                    scoring_games=scoring_games,
                )

        show_even_if_interrupted(run, lambda done: show(evaluation_view(done)))


@app.command("match")
def match_(
    game: Game,
    agents: Annotated[
        list[str],
        typer.Argument(metavar="AGENT AGENT...", help="Such as best, mcts:time=0.1 or my.py:play."),
    ],
    games: Annotated[
        int | None,
        typer.Option(help="For each two agents, both colours.  [default: 100; 20000 with --sprt]"),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    openings: Annotated[
        int | None,
        typer.Option(help="Random moves that begin each pair of games.  [default: by game]"),
    ] = None,
    positions: Positions = None,
    max_moves: Annotated[int, typer.Option(help="Draw a game after this many moves.")] = 1000,
    move_limit: Annotated[
        float | None, typer.Option(help="A move that takes more seconds forfeits the game.")
    ] = None,
    sprt: Annotated[
        bool, typer.Option("--sprt", help="Stop once a lead of --elo0 or of --elo1 is found.")
    ] = False,
    elo0: Annotated[float | None, typer.Option(help="The smaller lead.  [default: 0]")] = None,
    elo1: Annotated[float | None, typer.Option(help="The larger lead.  [default: 20]")] = None,
    error_rate: Annotated[
        float | None, typer.Option(help="The chance of finding the wrong one.  [default: 0.05]")
    ] = None,
    out: Out = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play two agents against each other, or more in a round robin."""
    with command(as_json, resumable=out) as show:
        from plyground.cli import live
        from plyground.cli.match_view import match_view

        def run() -> plyground.Match:
            with live.EvaluationDisplay() as display:
                return plyground.match(
                    game,
                    *agents,
                    games=games,
                    seed=seed,
                    jobs=jobs,
                    cluster=cluster,
                    openings=openings,
                    positions=positions,
                    max_moves=max_moves,
                    move_limit=move_limit,
                    sprt=sprt,
                    elo0=elo0,
                    elo1=elo1,
                    error_rate=error_rate,
                    out=out,
                    resume=resume,
                    overwrite=overwrite,
                    progress=display.count,
                )

        show_even_if_interrupted(run, lambda done: show(match_view(done)))


@app.command()
def train(
    game: Game,
    method: Annotated[
        str, typer.Argument(metavar="METHOD", help="best, or another such as td:tuples=8x6.")
    ],
    out: Annotated[
        Path, typer.Option(help="The folder for the log, the checkpoint and the model.")
    ],
    minutes: Annotated[
        float | None,
        typer.Option(
            help="Stop after this long.  [default: 10, if the method has no end of its own]"
        ),
    ] = None,
    games: Annotated[
        int | None, typer.Option(help="Stop when the run has this many games.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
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
                    cluster=cluster,
                    resume=resume,
                    overwrite=overwrite,
                    progress=display.report,
                )

        solo = plyground.load_game(game).is_solo
        show_even_if_interrupted(run, lambda done: show(views.training_view(done, game, solo)))


app.add_typer(tuning.app)
app.add_typer(looking.app)
app.add_typer(plugs.app)


def _positions(game: str, text: str | None) -> list[Any]:
    """One position if the text is one, and otherwise those of its lines."""
    rules = plyground.load_game(game)
    if rules.has_tiles or text is None or len(text.strip().splitlines()) == 1:
        return [text]
    try:
        return [plyground.load_state(rules, text)]
    except PositionError:
        return list(rules.parse_many(text))


def main() -> None:
    # Loading Numba makes many objects and no garbage. Sweeping them, during the load and again at
    # exit, is a large share of a short command's time.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # A space keeps a board that begins with an empty cell from being read as a flag.
        words = [f" {word}" if _DASHED_BOARD.match(word) else word for word in sys.argv[1:]]
        gc.set_threshold(100_000, 20, 50)  # At the usual one, a fifth of compiling is collecting.
        app(words, prog_name="plyground")
    finally:
        gc.freeze()

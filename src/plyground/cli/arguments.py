"""The arguments that commands share."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from plyground.core.errors import FileError

Game = Annotated[
    str, typer.Argument(metavar="GAME", help="Such as othello, 2048:size=5x5 or my.py:Nim.")
]
Position = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[POSITION]",
        help="A position, the moves that reach it, a file of either, or - for standard input.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same luck.")]
Jobs = Annotated[int | None, typer.Option(help="Workers.  [default: all cores]")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play the games on this Dask scheduler.")
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the run in --out.")]
Positions = Annotated[
    Path | None, typer.Option(help="Start from this file's positions or openings.")
]
Out = Annotated[Path | None, typer.Option(help="Record every game in this folder.")]
# Not the end of a board, as in x../.o./.xo
_FILE_NAME = re.compile(r"[^\n{]*\.(?![xXoO]+$)[A-Za-z]{2,}")


def position_text(words: list[str] | None) -> str | None:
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

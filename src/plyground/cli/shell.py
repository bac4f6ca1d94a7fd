"""What every command shares: where its output goes, and how it ends."""

import json
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import typer

from plyground.core.errors import Interrupted, PlygroundError, without_controls
from plyground.core.processes import exit_at_once

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

BAD_INPUT, INTERRUPTED = 2, 130


class View(NamedTuple):
    """A result for programs and for people. A `verbatim` drawing is text for a program."""

    data: dict[str, Any]
    drawing: "RenderableType"
    verbatim: bool = False


class _Notices(logging.Handler):
    """Looks up standard error each time, because a live display swaps it to print above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        _tell(record.getMessage())


def _tell(message: str) -> None:
    print(without_controls(message), file=sys.stderr, flush=True)


def console(file: TextIO) -> "Console":
    """A console on which users' text stays text. Output to a file or a pipe is not wrapped."""
    from plyground.cli.plain_console import PlainConsole

    width = None if file.isatty() else 10_000
    return PlainConsole(file=file, width=width, markup=False, emoji=False, highlight=False)


def show_even_if_interrupted(run: Callable[[], Any], show: Callable[[Any], None]) -> None:
    try:
        result = run()
    except Interrupted as stopped:
        if stopped.result is not None:
            show(stopped.result)
        raise
    show(result)


@contextmanager
def before_termination(last_act: Callable[[], None]) -> Iterator[None]:
    """Do one thing more if the terminal closes or the process is told to end, and then end."""

    def end(number: int, frame: object) -> None:
        try:
            last_act()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    known = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    fatal = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _reserve_standard_output() -> None:
    """Leave `sys.stdout` the only way there: a user's C library or child process may print too.

    It is never undone, because C keeps what it prints in a buffer until the process ends.
    """
    if sys.stdout is sys.__stdout__ and sys.stdout and sys.stderr:
        sys.stdout.flush()
        own = os.dup(sys.stdout.fileno())
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        sys.stdout = os.fdopen(own, "w", encoding=sys.stdout.encoding, errors=sys.stdout.errors)


@contextmanager
def command(
    as_json: bool, resumable: Path | None = None, interactive: bool = False
) -> Iterator[Callable[[View], None]]:
    """Run a command's body. Unless `interactive`, it is given the one way to standard output."""
    if not interactive:
        _reserve_standard_output()
    output, logger, notices = sys.stdout, logging.getLogger("plyground"), _Notices()

    def show(view: View) -> None:
        if as_json:
            print(json.dumps(view.data, allow_nan=False), file=output, flush=True)
        elif view.verbatim:
            print(view.drawing, file=output, flush=True)
        else:
            console(output).print(view.drawing)

    logger.setLevel(logging.INFO)
    logger.addHandler(notices)
    try:
        with redirect_stdout(output if interactive else sys.stderr):  # Users' agents may print.
            yield show
    except BrokenPipeError:
        raise  # The reader has gone, and Typer ends quietly.
    except (PlygroundError, OSError) as error:
        _tell(f"Error: {error}")
        raise typer.Exit(BAD_INPUT) from None
    except MemoryError:
        _tell("Error: There is not enough memory for this.")
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        flag = "--resume in place of --overwrite" if "--overwrite" in sys.argv else "--resume"
        advice = f" To go on with {resumable}, run this again with {flag}." if resumable else ""
        _tell(f"Interrupted.{advice}")
        # An orderly exit would wait for any thread that is still compiling or in a user's code.
        exit_at_once(INTERRUPTED)
    finally:
        logger.removeHandler(notices)

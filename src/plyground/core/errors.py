"""The errors Plyground raises on purpose. Each message is written to be shown as it is."""

import difflib
import re
import traceback
from collections.abc import Iterable
from pathlib import Path

# Control characters but the tab and the newline, and the marks that reverse the order of text.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class PlygroundError(Exception):
    """The base of every error that is not an interruption."""


class SpecError(PlygroundError, ValueError):
    """A name, option or argument is unknown or out of range."""


class PositionError(PlygroundError, ValueError):
    """Text is not a position, or could mean more than one."""


class IllegalMoveError(PlygroundError, ValueError):
    """A move or a chance outcome is not allowed in this state."""


class FileError(PlygroundError):
    """A file or folder is missing, damaged, foreign, too new, in use or cannot be written."""


class AgentError(PlygroundError):
    """An agent raised, died or chose an illegal move."""


class GameError(PlygroundError):
    """A user's game raised, or broke the rules that `check_game` checks."""


class ClusterError(PlygroundError):
    """A cluster cannot be reached, cannot take a job, or was lost."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` is what the job had finished, or None if it could not say in time."""

    def __init__(self, result: object) -> None:
        super().__init__()
        self.result = result


def unknown(kind: str, name: str, known: Iterable[str]) -> SpecError:
    """Build the error for a name that is not among `known`, suggesting the nearest."""
    names = list(known)
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    suggestion = f" Did you mean '{nearest[0]}'?" if nearest else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none to set."
    return SpecError(f"Unknown {kind} {excerpt(name)}.{suggestion} {choices}")


def excerpt(value: object, limit: int = 60) -> str:
    """Quote a user's value for a message: short, with control characters escaped."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[:limit]}..."


def printable(label: object) -> str:
    """A label from a file, with all that could steer a terminal or break an encoding escaped."""
    return "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in str(label))


def without_controls(text: str) -> str:
    """Lines for a terminal, with all that could steer it escaped as in `printable`."""
    return _CONTROLS.sub(lambda found: printable(found[0]), text)


def describe_exception(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's own code that it passed."""
    package = Path(__file__).parents[1]
    places = [
        f" ({Path(frame.filename).name}, line {frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__)
        if package not in Path(frame.filename).parents and not frame.filename.startswith("<")
    ]
    return f"{type(error).__name__}: {error}{places[-1] if places else ''}"


def some_of(moves: Iterable[str], limit: int = 12) -> str:
    """The first few moves, for a message."""
    names = list(moves)
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return f"{', '.join(names[:limit]) or 'none'}{more}"

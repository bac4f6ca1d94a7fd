"""How users' code is turned down: in one message, with their file and line."""

import re
from pathlib import Path
from typing import NamedTuple

from plyground.core.errors import GameError

USUAL_ADVICE = "Write it with loops, numbers, tuples, lists and NumPy arrays"


class CompileError(GameError):
    """Marked code cannot be compiled, or its compiled copy does something else."""


class UnsupportedError(Exception):
    """Sentences on what is wrong and what to write instead. Whoever knows the line adds it."""


class Place(NamedTuple):
    filename: str
    line: int
    text: str  # Of the whole file.

    def first_with(self, pattern: str) -> "Place":
        """The first such line from this one on, if there is one."""
        lines = enumerate(self.text.split("\n")[self.line - 1 :], self.line)
        return self._replace(line=next((n for n, s in lines if re.search(pattern, s)), self.line))

    def refusal(self, reason: object) -> CompileError:
        code = "".join(self.text.split("\n")[self.line - 1 : self.line]).strip()
        quoted = f" `{code[:100]}`" if code else " it"
        return CompileError(
            f"{Path(self.filename).name}, line {self.line}: cannot compile{quoted}. {reason} "
            "Without @plyground.compiled it runs as plain Python."
        )

"""Where an interactive command's input comes from: a person's keys, or the lines of a pipe."""

import functools
import re
import sys
from collections.abc import Mapping
from typing import Any

_LONGEST_LINE = 2**24


class Prompts:
    """On a terminal, each of `keys` enters its word at once if the line is empty."""

    def __init__(self, keys: Mapping[str, str]) -> None:
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._session = _session(keys) if self.interactive else None
        self._waiting: list[str] = []

    def ask(self, prompt: str) -> str | None:
        """The next entry, or None at the end of the input. Semicolons part entries on a line."""
        while not self._waiting:
            if (line := self._line(prompt)) is None:
                return None
            self._waiting = [part.strip() for part in line.split(";") if part.strip()][::-1]
            if not self._waiting:
                return ""
        return self._waiting.pop()

    def put_back(self, entries: list[str]) -> None:
        self._waiting += entries[::-1]

    def drop_line(self) -> None:
        self._waiting.clear()

    def _line(self, prompt: str) -> str | None:
        if self._session is None:
            data = sys.stdin.buffer.readline(_LONGEST_LINE)
            return re.sub(r"^\s*#.*", "", data.decode("utf-8-sig", "replace")) if data else None
        try:
            return str(self._session.prompt(prompt))
        except EOFError:
            return None


def _session(keys: Mapping[str, str]) -> Any:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.application import get_app
    from prompt_toolkit.filters import Condition
    from prompt_toolkit.key_binding import KeyBindings

    bindings, empty = KeyBindings(), Condition(lambda: not get_app().current_buffer.text)

    for key, word in keys.items():
        bindings.add(key, filter=empty)(functools.partial(_enter, word))
    return PromptSession(key_bindings=bindings)


def _enter(word: str, event: Any) -> None:
    event.app.exit(result=word)

"""What `play` and `replay` share: a game on the screen, and hints about it."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from rich.console import RenderableType

from plyground.api.hints import Adviser
from plyground.api.live import LiveGame
from plyground.cli import views
from plyground.cli.prompts import Prompts
from plyground.cli.shell import console
from plyground.core.errors import some_of
from plyground.core.threads import interruptible

_Answer = TypeVar("_Answer")


class TableTop:
    def __init__(self, game: LiveGame, adviser: Adviser, keys: Mapping[str, str]) -> None:
        self.game, self.prompts, self._adviser = game, Prompts(keys), adviser
        self._console = console(sys.stdout)

    def say(self, text: RenderableType) -> None:
        self._console.print(text)

    def draw(self, *notes: str) -> None:
        """On a terminal the board stays in one place."""
        if self.prompts.interactive:
            self._console.clear()
        game = self.game
        ended = game.state.over or game.node in game.stoppages
        ending = game.status_of(game.node) if ended else None
        self.say(views.state_view(game.state, ending=ending).drawing)
        for note in filter(None, notes):
            self.say(note)
        if not self.prompts.interactive:
            self.say("")

    def luck_text(self) -> str:
        """A sentence, after a space, on the luck that followed the last move. A tile needs none."""
        outcomes = [] if self.game.rules.has_tiles else self.game.last_steps[1:]
        return f" Chance gave {some_of(outcomes)}." if outcomes else ""

    def show_hint(self) -> None:
        if self.game.awaits_tile:
            self.say("Enter the new tile first.")
        else:
            self.say(views.hint_view(self.ask(self._adviser, self._adviser.hint)).drawing)

    def ask(self, adviser: Adviser, question: Callable[[Any], _Answer]) -> _Answer:
        return interruptible(lambda: question(self.game.state), adviser.stop)

"""A console that users' text cannot steer. Rich itself lets escape codes through."""

from collections.abc import Iterable
from typing import Any

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

from plyground.core.errors import without_controls


class PlainConsole(Console):
    def render_str(self, text: str, **style: Any) -> Text:
        """Strings are escaped before they are measured, so that tables stay in line."""
        return super().render_str(without_controls(text), **style)

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        """Styled text comes only this way. Rich marks the codes that are its own."""
        for part in super().render(renderable, options):
            yield part if part.control else Segment(without_controls(part.text), part.style)

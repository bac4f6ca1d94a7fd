"""Tables, as every command draws them."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for place, heading in enumerate(headings):
        drawn.add_column(heading, justify="right" if place else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*row)
    return drawn

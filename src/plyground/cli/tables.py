"""Tables and shares, as every command draws them."""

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


def share(rate: float) -> str:
    """Rounding never makes some games look like none, or most like all."""
    return f"{min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate:.1%}"

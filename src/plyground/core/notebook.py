"""Results as tables, and boards as grids, for Jupyter and pandas."""

import html
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from plyground.core.extras import load_extra

_MOST_ROWS_SHOWN = 30
_CELL = "border:2px solid #555;height:2.6em;min-width:2.6em;padding:0;text-align:center"


class Tabular(ABC):
    """A result that is a table."""

    @abstractmethod
    def _rows(self) -> Iterable[Mapping[str, Any]]: ...

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame`. An interval is two columns, `low` and `high`."""
        pandas = load_extra("pandas", "pandas", "A table needs pandas")
        return pandas.DataFrame(list(self._rows()))

    def _repr_html_(self) -> str:
        rows = list(self._rows())
        shown = rows[:_MOST_ROWS_SHOWN]
        columns = list(dict.fromkeys(key for row in shown for key in row))
        lines = ["".join(f"<th>{_text(column)}</th>" for column in columns)]
        lines += ["".join(f"<td>{_text(row.get(key))}</td>" for key in columns) for row in shown]
        more = f"<p>And {len(rows) - len(shown):,} more.</p>" if len(rows) > len(shown) else ""
        return _table(lines) + more if rows else "<p>No rows.</p>"


def flat(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that fit a cell each, with `ci95` as `low` and `high`."""
    row = {}
    for key, value in fields.items():
        if key.endswith("ci95"):
            name = key.removesuffix("ci95")
            row[f"{name}low"], row[f"{name}high"] = value
        elif isinstance(value, str | int | float | None):
            row[key] = value
    return row


def grid_html(cells: Iterable[Iterable[tuple[str, str]]], caption: str) -> str:
    """Each cell is its text and its background, which must be light."""
    lines = (
        "".join(
            f'<td style="{_CELL};color:#111;background:{colour}">{html.escape(text)}</td>'
            for text, colour in row
        )
        for row in cells
    )
    return f"{_table(lines)}<p>{html.escape(caption)}</p>"


def _table(lines: Iterable[str]) -> str:
    rows = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table class="tex2jax_ignore mathjax_ignore">{rows}</table>'


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else html.escape(str(value))

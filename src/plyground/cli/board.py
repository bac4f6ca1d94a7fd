"""Drawing a 2048 board in the terminal."""

from typing import Any

from rich.text import Text

# 256-colour backgrounds by rank, from the empty cell up. Larger tiles keep the last.
_BACKGROUNDS = (236, 253, 223, 215, 209, 203, 210, 222, 221, 220, 214, 226, 114, 80, 111, 177, 213)


def draw_board(state: Any, cell_width: int = 4) -> Text:
    """Without its colours this is text that reads back as the same board."""
    width = max(cell_width, len(str(state.top_tile)))
    lines = []
    for row in state.rows:
        line = Text()
        for tile in row:
            background = _BACKGROUNDS[min(max(tile.bit_length() - 1, 0), len(_BACKGROUNDS) - 1)]
            style = f"{'bold color(16)' if tile else 'color(245)'} on color({background})"
            line.append(f" {tile or '.':>{width}} ", style)
        lines.append(line)
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)

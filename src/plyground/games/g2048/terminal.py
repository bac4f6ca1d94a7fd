"""Drawing a 2048 board in the terminal."""

from collections.abc import Sequence

from rich.text import Text

from plyground.games.g2048.rules.game import State2048

_CELL_WIDTH = 4
# 256-colour backgrounds by rank, from the empty cell up. Larger tiles keep the last.
_BACKGROUNDS = (236, 253, 223, 215, 209, 203, 210, 222, 221, 220, 214, 226, 114, 80, 111, 177, 213)


def draw_board(state: State2048, cells: Sequence[tuple[int, int]] = ()) -> Text:
    """Without its colours or `cells`, this is text that reads back as the same board.

    `cells` are numbered in order, in a second grid beside the board.
    """
    width = max(_CELL_WIDTH, len(str(state.top_tile)))
    places = {cell: place for place, cell in enumerate(cells, 1)}
    lines = []
    for number, row in enumerate(state.rows):
        line = Text()
        for tile in row:
            background = _BACKGROUNDS[min(max(tile.bit_length() - 1, 0), len(_BACKGROUNDS) - 1)]
            style = f"{'bold color(16)' if tile else 'color(245)'} on color({background})"
            line.append(f" {tile or '.':>{width}} ", style)
        if places:
            marks = (places.get((number, column), ".") for column in range(len(row)))
            line.append("    " + " ".join(f"{mark:>{len(str(len(cells))) + 1}}" for mark in marks))
        lines.append(line)
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)

"""A 2048 board as an array of pixels."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_SIDE_PIXELS, _LEAST_CELL_PIXELS = 384, 16
_FRAME, _EMPTY, _INK = "#9c9285", "#cdc5b9", "#111111"


def picture_of_tiles(rows: Sequence[Sequence[int]]) -> NDArray[np.uint8]:
    side = max(_SIDE_PIXELS // max(len(rows), len(rows[0])), _LEAST_CELL_PIXELS)
    return np.vstack([np.hstack([_tile(tile, side) for tile in row]) for row in rows])


@functools.lru_cache(maxsize=256)
def _tile(tile: int, side: int) -> NDArray[np.uint8]:
    from PIL import Image, ImageDraw

    image, gap, text = Image.new("RGB", (side, side), _FRAME), side // 16, str(tile or "")
    pen = ImageDraw.Draw(image)
    colour = f"hsl({(72 - 12 * tile.bit_length()) % 360},75%,78%)" if tile else _EMPTY
    pen.rounded_rectangle((gap, gap, side - gap - 1, side - gap - 1), gap, colour)
    size = max(1.3 * side / max(len(text), 3), 1)
    pen.text((side / 2, side / 2), text, _INK, anchor="mm", font_size=size)
    return np.asarray(image)

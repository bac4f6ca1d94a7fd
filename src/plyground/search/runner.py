"""Running a search on a `ChanceBoard`: compiled where the game allows, and else as plain Python."""

from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.core.plain import plain
from plyground.rules.board import ChanceBoard
from plyground.rules.sequential import SequentialGame, SequentialState


class Runner:
    """A search whose value is plain Python has to be plain too, whatever its game."""

    def __init__(self, game: SequentialGame, has_plain_value: bool = False) -> None:
        self._words = 0 if has_plain_value else game.board_words
        self.is_compiled = self._words > 0

    def module(self, kernels: ModuleType) -> Any:
        return kernels if self.is_compiled else plain(kernels)

    def board_of(self, state: SequentialState) -> AbstractContextManager[ChanceBoard]:
        """Trust a result only once this is left, which raises any fault of compiled code."""
        return state.kernel_board() if self.is_compiled else nullcontext(state.plain_board())

    def new_store(self, boards: int) -> NDArray[Any]:
        """A row for each board, to `save` it in."""
        if self.is_compiled:
            return np.zeros((boards, self._words), np.int64)
        return np.empty((boards, 1), object)

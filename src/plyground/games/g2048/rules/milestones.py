"""The move at which a game first held each tile."""

import functools

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.games.g2048.rules.boards import MAX_RANK
from plyground.games.g2048.rules.episodes import spawn_of, step_names
from plyground.games.g2048.rules.game import State2048
from plyground.games.g2048.rules.grid import slide_ranks
from plyground.games.g2048.rules.kernel_rules import MOVES, Ranks

_MOVE_CODES = len(MOVES)


def milestones(start: State2048, steps: list[str]) -> dict[int, int]:
    """For each tile above 4 that outgrew all before it. Raises `KeyError` for an unknown step."""
    rows, columns = start.game.shape
    codes = np.array([*map(_codes(rows * columns, columns).__getitem__, steps)], np.int64)
    firsts = np.zeros(MAX_RANK + 1, np.int64)
    _follow(start.rank_array(), start.rank_array(), rows, columns, codes, firsts)
    return {1 << rank: move for rank, move in enumerate(firsts.tolist()) if move}


@functools.lru_cache(maxsize=4)
def _codes(cells: int, columns: int) -> dict[str, int]:
    return {name: code for code, name in enumerate(step_names(cells, columns))}


@kernel
def _follow(
    board: Ranks,
    spare: Ranks,
    rows: int,
    columns: int,
    codes: NDArray[np.int64],
    firsts: NDArray[np.int64],
) -> None:
    top, moves = max(_top_rank(board), 2), 0
    for code in codes:
        if code >= _MOVE_CODES:
            cell, rank = spawn_of(code)
            board[cell] = rank
            continue
        points = slide_ranks(board, spare, rows, columns, code)
        board, spare, moves = spare, board, moves + 1
        if top < MAX_RANK and points >> top + 1 and _top_rank(board) > top:
            top += 1
            firsts[top] = moves


@inlined
def _top_rank(board: Ranks) -> int:
    top = 0
    for rank in board:
        top = max(top, int(np.int64(rank)))
    return top

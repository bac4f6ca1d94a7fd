"""The data of `rollout`: the positions of some games, each labelled by playing on from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.intrinsics import is_set
from plyground.games.santorini.board import SantoriniBoard
from plyground.games.santorini.game import Santorini
from plyground.search.rollouts import Player, pick_move, play_out

FIELDS = len(SantoriniBoard._fields)
_PLACEMENTS = 2


class Labelled(NamedTuple):
    """A row of fields for each board, and the share of playouts that its mover won."""

    boards: NDArray[np.int64]
    labels: NDArray[np.float32]


def label_game(
    explorer: Player, labeller: Player, playouts: int, seed: int, stop: NDArray[np.uint8]
) -> Labelled:
    """The positions of a game that `explorer` plays against itself, placed at random."""
    boards = np.zeros((Santorini.longest_game, FIELDS), np.int64)
    labels, streams = np.zeros(len(boards), np.float32), np.array([seed], np.uint64)
    count = _record_game(explorer, Santorini().start().board, streams, boards)
    _label(labeller, boards[:count], playouts, streams, labels, stop)
    return Labelled(boards[:count], labels[:count])


@kernel
def _record_game(
    player: Player, board: SantoriniBoard, streams: NDArray[np.uint64], boards: NDArray[np.int64]
) -> int:
    count = 0
    while not board.is_over():
        for field in range(FIELDS):
            boards[count, field] = board[field]
        noise = 1.0 if count < _PLACEMENTS else player.noise
        board = board.after(pick_move(Player(player.value, noise, player.moves), board, streams, 0))
        count += 1
    return count


@kernel
def _label(
    player: Player,
    boards: NDArray[np.int64],
    playouts: int,
    streams: NDArray[np.uint64],
    labels: NDArray[np.float32],
    stop: NDArray[np.uint8],
) -> None:
    for place in range(len(boards)):
        row, wins = boards[place], 0
        board = SantoriniBoard(row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7])
        for _ in range(playouts):
            if is_set(stop):
                return
            wins += play_out(player, board, streams, 0) == board.side
        labels[place] = wins / playouts

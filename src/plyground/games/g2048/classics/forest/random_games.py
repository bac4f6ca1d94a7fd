"""The data set of `forest`: every afterstate of many random games, and how each game ended."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.playing import MAX_SOLO_MOVES
from plyground.core.compiling import kernel
from plyground.core.files import header, replaced
from plyground.core.seeding import stream_seed
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.baselines import BaselinePolicy
from plyground.games.g2048.rules import episodes
from plyground.games.g2048.rules.game import Game2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, Ranks, Rules

FORMAT_VERSION = 1
_GAMES_A_BATCH = 1000
_SLOTS = episodes.FIRST_POLICY_SLOT + 1


class RandomGames(NamedTuple):
    ranks: Ranks  # A row for each move: the board after it, before its new tile.
    scores: NDArray[np.int32]  # For each move: the score after it.
    lengths: NDArray[np.int64]  # For each game: its moves, which lie one after another.

    def targets(self, target: str, rows: NDArray[np.int64]) -> NDArray[np.float64]:
        """For these moves: the game's top tile, or the moves or the points that were to come."""
        ends = np.cumsum(self.lengths)
        last = ends[np.searchsorted(ends, rows, side="right")] - 1
        if target == "top":
            return np.asarray(2.0 ** self.ranks[last].max(axis=1), np.float64)
        to_come = last - rows if target == "length" else self.scores[last] - self.scores[rows]
        return to_come.astype(np.float64)


def play_random_games(
    game: Game2048, seed: int, numbers: range, jobs: int, stop: StopFlag
) -> RandomGames | None:
    """The games that `eval` gives the agent `random` under these numbers. None if stopped."""
    batches = [numbers[first:][:_GAMES_A_BATCH] for first in range(0, len(numbers), _GAMES_A_BATCH)]
    with ThreadPoolExecutor(jobs) as pool:
        parts: list[Any] = list(pool.map(lambda batch: _play(game, seed, batch, stop), batches))
    return None if stop else RandomGames(*map(np.concatenate, zip(*parts, strict=True)))


def save_random_games(path: Path, game: Game2048, seed: int, data: RandomGames) -> None:
    last = np.cumsum(data.lengths) - 1
    with replaced(path) as temporary:
        np.savez(
            temporary,
            header=header("data", FORMAT_VERSION, {"game": str(game), "seed": seed}),
            ranks=data.ranks.reshape(-1, *game.shape),
            scores=data.scores,
            lengths=data.lengths,
            final_scores=data.scores[last],
            top_tiles=data.targets("top", last).astype(np.int64),
        )


def _play(game: Game2048, seed: int, numbers: Sequence[int], stop: StopFlag) -> RandomGames | None:
    if stop:
        return None
    seeds = ([stream_seed(seed, number, use) for number in numbers] for use in ("chance", "agent"))
    games, rules = episodes.new_games(game, *seeds), game.fastest_rules(_SLOTS)
    pieces = episodes.play_out(rules, BaselinePolicy(False), games, MAX_SOLO_MOVES, stop)
    trace = np.concatenate([piece.copy() for piece in pieces])
    if stop:
        return None
    rows, cells = int(games.moves.sum()), game.shape.cells
    data = RandomGames(np.zeros((rows, cells), np.uint8), np.zeros(rows, np.int32), games.moves)
    _replay(rules, trace, np.zeros(cells, np.uint8), data)
    return data


@kernel
def _replay(rules: Rules, trace: NDArray[np.uint16], empty: Ranks, data: RandomGames) -> None:
    """Fill in the boards and the scores from the trace of whole games."""
    step = row = 0
    for game in range(len(data.lengths)):
        board, score = rules.load(empty, 0), 0
        for _ in range(2 + 2 * data.lengths[game]):
            code, step = int(np.int64(trace[step])), step + 1
            if code >= DIRECTIONS:
                cell, rank = episodes.spawn_of(code)
                board = rules.with_rank(board, cell, rank, 0)
                continue
            board, reward = rules.slide(board, code, 1)
            data.scores[row] = score = score + reward
            for cell in range(rules.cells):
                data.ranks[row, cell] = rules.rank_at(board, cell)
            row += 1

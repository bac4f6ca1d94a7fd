"""One small row for each game, and the statistics of those rows."""

import itertools
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.agents.playing import Ending, Playthrough
from plyground.arena.intervals import Interval, mean_interval
from plyground.core.notebook import Tabular, flat

_ROW = np.dtype(
    [("score", np.int64), ("top_tile", np.int64), ("moves", np.int32), ("ending", np.int8)]
)
_UNPLAYED = 0
_ENDINGS = {ending: code for code, ending in enumerate(typing.get_args(Ending), _UNPLAYED + 1)}
_LEAST_TILE_LISTED = 131072  # The largest on 4x4, so that asking about any tile there is safe.


@dataclass(frozen=True)
class Result:
    """One agent's games. `ci95` is the 95% interval of the mean, with None for an open end.

    `tile_rates` maps a tile to the share of games that reached it. `best_game` and `worst_game`
    are game numbers. `moves_per_second` is for one worker, without start-up.
    """

    agent: str
    games: int
    mean_score: float
    ci95: Interval
    median_score: float
    best_score: int
    best_game: int
    worst_score: int
    worst_game: int
    tile_rates: Mapping[int, float]
    moves: int
    moves_per_second: float
    capped: int
    resigned: int


@dataclass(frozen=True)
class Difference:
    """How much more `a` scored than `b`, paired over the games that both finished."""

    a: str
    b: str
    games: int
    mean_difference: float
    ci95: Interval


@dataclass(frozen=True)
class Evaluation(Tabular):
    """A result for each agent that finished a game, and a difference for each pair of them."""

    game: str
    seed: int
    results: Sequence[Result]
    differences: Sequence[Difference]

    def _rows(self) -> list[dict[str, Any]]:
        """With a column for each tile from the first that some game missed to the largest made."""
        rates = [(tile, rate) for each in self.results for tile, rate in each.tile_rates.items()]
        tiles = sorted({t for t, rate in rates if rate < 1} & {t for t, rate in rates if rate})
        return [
            flat(vars(each)) | {f"reached_{tile}": each.tile_rates.get(tile, 0.0) for tile in tiles}
            for each in self.results
        ]


class Scoreboard:
    """One agent's rows, by game number."""

    def __init__(self, label: str, games: int) -> None:
        self.label, self.rows, self.seconds = label, np.zeros(games, _ROW), 0.0

    def enter(self, numbers: Sequence[int], games: Sequence[Playthrough], seconds: float) -> None:
        rows = [(game.score, game.top_tile, game.moves, _ENDINGS[game.ending]) for game in games]
        self.rows[list(numbers)] = rows
        self.seconds += seconds

    def played(self, part: slice = slice(None)) -> NDArray[np.bool_]:
        return np.asarray(self.rows["ending"][part] != _UNPLAYED)


def summarise(game: str, seed: int, boards: Sequence[Scoreboard]) -> Evaluation:
    results = [_result(board) for board in boards if board.played().any()]
    differences = []
    for a, b in itertools.combinations(boards, 2):
        if (both := a.played() & b.played()).any():
            scores = a.rows["score"][both]
            gaps = scores - b.rows["score"][both]
            interval = mean_interval(gaps, float(scores.max()))
            differences.append(
                Difference(a.label, b.label, len(gaps), float(gaps.mean()), interval)
            )
    return Evaluation(game, seed, results, differences)


def _result(board: Scoreboard) -> Result:
    numbers = np.flatnonzero(board.played())
    rows = board.rows[numbers]
    scores, tiles, moves = rows["score"], rows["top_tile"], int(rows["moves"].sum(dtype=np.int64))
    low, high = mean_interval(scores, float(scores.max()))
    ranks = range(1, max(int(tiles.max()), _LEAST_TILE_LISTED).bit_length())
    return Result(
        agent=board.label,
        games=len(rows),
        mean_score=float(scores.mean()),
        ci95=(low and max(low, 0.0), high),
        median_score=float(np.median(scores)),
        best_score=int(scores.max()),
        best_game=int(numbers[scores.argmax()]),
        worst_score=int(scores.min()),
        worst_game=int(numbers[scores.argmin()]),
        tile_rates={1 << rank: float((tiles >= 1 << rank).mean()) for rank in ranks},
        moves=moves,
        moves_per_second=moves / board.seconds if board.seconds else 0.0,
        capped=int((rows["ending"] == _ENDINGS["capped"]).sum()),
        resigned=int((rows["ending"] == _ENDINGS["resigned"]).sum()),
    )

"""One small row for each game, and the statistics of those rows."""

import itertools
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.agents.playing import Ending, Playthrough
from plyground.arena.intervals import Interval, mean_interval
from plyground.core.notebook import Tabular, flat
from plyground.core.seeding import text_digest

_COLUMNS = [("top_tile", np.int64), ("moves", np.int32), ("ending", np.int8)]
_ROW = np.dtype([("score", np.int64), *_COLUMNS])
_FRACTIONAL_ROW = np.dtype([("score", np.float64), *_COLUMNS])
_LARGEST_WHOLE_SCORE = 2**62  # So that differences fit too.
_UNPLAYED = 0
_ENDINGS = {ending: code for code, ending in enumerate(typing.get_args(Ending), _UNPLAYED + 1)}
_LEAST_TILE_LISTED = 131072  # The largest on 4x4, so that asking about any tile there is safe.


@dataclass(frozen=True)
class Result:
    """One agent's games. `ci95` is the 95% interval of the mean, with None for an open end.

    `tile_rates` maps a tile to the share of games that reached it. `best_game` and `worst_game`
    are game numbers. `moves_per_second` is for one worker, without start-up.

    The mean, its interval and the median are of `counted_games`: all, unless the game has no
    chance and each start always gave the same game, which then counts once. `distinct_games` is
    None in a game with chance. `missing` games were asked for and not played.
    """

    agent: str
    games: int
    mean_score: float
    ci95: Interval
    median_score: float
    best_score: float
    best_game: int
    worst_score: float
    worst_game: int
    tile_rates: Mapping[int, float]
    moves: int
    moves_per_second: float
    capped: int
    resigned: int
    missing: int
    distinct_games: int | None
    counted_games: int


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
    """A result for each agent that finished a game, and a difference for each pair of them.

    `missing` counts the games of all agents that were asked for and not played.
    """

    game: str
    seed: int
    results: Sequence[Result]
    differences: Sequence[Difference]
    missing: int

    def _rows(self) -> list[dict[str, Any]]:
        """With a column for each tile from the first that some game missed to the largest made."""
        rates = [(tile, rate) for each in self.results for tile, rate in each.tile_rates.items()]
        tiles = sorted({t for t, rate in rates if rate < 1} & {t for t, rate in rates if rate})
        return [
            flat(vars(each)) | {f"reached_{tile}": each.tile_rates.get(tile, 0.0) for tile in tiles}
            for each in self.results
        ]


class Scoreboard:
    """One agent's rows, by game number.

    In a game without chance, `cycle` is the number of starts, which are used in turn.
    """

    def __init__(self, label: str, games: int, cycle: int | None = None) -> None:
        self.label, self.rows, self.seconds = label, np.zeros(games, _ROW), 0.0
        self.cycle, self.fingerprints = cycle, np.zeros(games if cycle else 0, np.uint64)

    def enter(
        self,
        numbers: Sequence[int],
        starts: Iterable[str | None],
        games: Sequence[Playthrough],
        seconds: float,
    ) -> None:
        """`starts` are as records have them, and are read only in a game without chance."""
        if self.rows.dtype == _ROW and not all(
            isinstance(game.score, int) and abs(game.score) < _LARGEST_WHOLE_SCORE for game in games
        ):
            self.rows = self.rows.astype(_FRACTIONAL_ROW)
        self.rows[list(numbers)] = [
            (game.score, game.top_tile or 0, game.moves, _ENDINGS[game.ending]) for game in games
        ]
        self.seconds += seconds
        if self.cycle:
            self.fingerprints[list(numbers)] = [
                text_digest(f"{start}\n{game.steps}")
                for start, game in zip(starts, games, strict=False)
            ]

    def played(self, part: slice = slice(None)) -> NDArray[np.bool_]:
        return np.asarray(self.rows["ending"][part] != _UNPLAYED)

    def repeats_itself(self) -> bool:
        """Whether there is no chance, and no start has led to two different games."""
        if not self.cycle:
            return False
        numbers = np.flatnonzero(self.played())
        starts, fingerprints = numbers % self.cycle, self.fingerprints[numbers]
        last = np.zeros(min(self.cycle, len(self.rows)), np.uint64)
        last[starts] = fingerprints
        return bool((last[starts] == fingerprints).all())


def summarise(game: str, seed: int, boards: Sequence[Scoreboard]) -> Evaluation:
    results = [_result(board) for board in boards if board.played().any()]
    differences = []
    for a, b in itertools.combinations(boards, 2):
        if (both := a.played() & b.played()).any():
            counted = _counted(np.flatnonzero(both), a, b)
            scores = a.rows["score"][counted]
            gaps = scores - b.rows["score"][counted]
            interval = mean_interval(gaps, float(np.abs(scores).max()))
            differences.append(
                Difference(a.label, b.label, len(gaps), float(gaps.mean()), interval)
            )
    missing = sum(int((~board.played()).sum()) for board in boards)
    return Evaluation(game, seed, results, differences, missing)


def _counted(numbers: NDArray[np.intp], *boards: Scoreboard) -> NDArray[np.intp]:
    """Those of the games that are evidence: a repeat is none, unless some agent draws lots."""
    if not all(board.repeats_itself() for board in boards):
        return numbers
    return numbers[np.unique(boards[0].fingerprints[numbers], return_index=True)[1]]


def _result(board: Scoreboard) -> Result:
    numbers = np.flatnonzero(board.played())
    rows = board.rows[numbers]
    scores, tiles, moves = rows["score"], rows["top_tile"], int(rows["moves"].sum(dtype=np.int64))
    counted = board.rows["score"][_counted(numbers, board)]
    low, high = mean_interval(counted, float(np.abs(counted).max()))
    has_tiles = bool(tiles.any())  # Their scores are sums of tiles, and so never negative.
    ranks = range(1, max(int(tiles.max()), _LEAST_TILE_LISTED).bit_length() if has_tiles else 0)
    return Result(
        agent=board.label,
        games=len(rows),
        mean_score=float(counted.mean()),
        ci95=(max(low, 0.0) if low and has_tiles else low, high),
        median_score=float(np.median(counted)),
        best_score=scores.max().item(),
        best_game=int(numbers[scores.argmax()]),
        worst_score=scores.min().item(),
        worst_game=int(numbers[scores.argmin()]),
        tile_rates={1 << rank: float((tiles >= 1 << rank).mean()) for rank in ranks},
        moves=moves,
        moves_per_second=moves / board.seconds if board.seconds else 0.0,
        capped=int((rows["ending"] == _ENDINGS["capped"]).sum()),
        resigned=int((rows["ending"] == _ENDINGS["resigned"]).sum()),
        missing=len(board.rows) - len(rows),
        distinct_games=len(np.unique(board.fingerprints[numbers])) if board.cycle else None,
        counted_games=len(counted),
    )

"""The games of a run as arrays to train on."""

import functools
import itertools
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from plyground.adapters.state_arrays import arrays_of
from plyground.api.records import load_records, rules_of
from plyground.arena.evaluations.records import Record
from plyground.arena.matches.records import MatchRecord
from plyground.core.errors import FileError, SpecError, unknown
from plyground.core.files import replaced
from plyground.rules.arrays import GameArrays, MoveRows, Transcript, WrongStepError
from plyground.rules.game import STEP_SEPARATOR, Game, State

_Game = tuple[int, Record | MatchRecord]  # With its place in the log.
_CHARACTERS_AT_ONCE = 2**16  # Of steps. A move takes at least two.


@dataclass(frozen=True)
class Export:
    """`out` has a row for each of `moves`, which were made in `games`."""

    game: str
    out: Path
    games: int
    moves: int


def export(
    run: str | Path,
    out: str | Path,
    *,
    agent: str | None = None,
    game: object = None,
    overwrite: bool = False,
) -> Export:
    """Write an evaluation or a match to an .npz file, with a row for each move.

    With `agent`, only the moves that the agent of that label chose are kept. A record never loads
    code, so a user's own `game` must be given. Raises `FileError` for a damaged run.
    """
    target = Path(out)
    if target.suffix.lower() != ".npz":
        raise SpecError(f"--out must end in .npz, and {out} does not.")
    if target.exists() and not overwrite:
        raise FileError(f"{out} exists. Give another name, or --overwrite to replace it.")
    games = _games_of(load_records(run), agent)
    if not (first := next(games, None)):
        raise FileError(f"{run} has no finished game.")
    rules = rules_of(first[1], game)
    reader, count = _Reader(rules, arrays_of(rules), first[1].game, str(run)), 0
    with replaced(target) as temporary, ExitStack() as stack:
        columns: dict[str, _Column] = {}
        for some in _in_parts(itertools.chain([first], games)):
            count += len(some)
            for name, array in reader.columns(some, agent).items():
                if name not in columns:
                    spool = stack.enter_context(temporary.with_name(name).open("w+b"))
                    columns[name] = _Column(spool, array, is_bits=name == "masks")
                columns[name].add(array)
        with zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, column in columns.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    column.write_to(member)
    return Export(str(rules), target, count, columns["actions"].rows)


def _labels(record: Record | MatchRecord) -> Sequence[str]:
    return record.players if isinstance(record, MatchRecord) else [record.agent]


def _games_of(records: Iterable[Record | MatchRecord], agent: str | None) -> Iterator[_Game]:
    labels: dict[str, None] = {}
    for place, record in enumerate(records):
        if agent is not None:
            labels |= dict.fromkeys(_labels(record))
        if agent is None or agent in _labels(record):
            yield place, record
    if agent is not None and labels and agent not in labels:
        raise unknown("agent of this run", agent, labels)


def _in_parts(games: Iterable[_Game]) -> Iterator[list[_Game]]:
    part, size = [], 0
    for game in games:
        part.append(game)
        if (size := size + len(game[1].steps) + 1) >= _CHARACTERS_AT_ONCE:
            yield part
            part, size = [], 0
    if part:
        yield part


class _Reader:
    def __init__(self, rules: Game, arrays: GameArrays, label: str, run: str) -> None:
        self._arrays, self._label, self._run = arrays, label, run
        self._start: Callable[[str | None], State] = functools.lru_cache(maxsize=1024)(
            lambda text: rules.start() if text is None else rules.parse(text)
        )

    def columns(self, games: Sequence[_Game], agent: str | None) -> dict[str, NDArray[Any]]:
        places, records = zip(*games, strict=True)
        rows = self._rows(records)
        owners = np.repeat(np.arange(len(games)), rows.lengths)
        if isinstance(records[0], MatchRecord):
            rewards, returns = _results(records, rows, owners)
        else:
            rewards, returns = rows.points, _still_to_come(rows)
        columns = {
            "observations": rows.observations,
            "masks": rows.masks,
            "actions": rows.actions,
            "rewards": rewards,
            "returns": returns,
            "games": np.array(places, np.int64)[owners],
        }
        if agent is None or not isinstance(records[0], MatchRecord):
            return columns
        plies = np.arange(len(owners)) - (np.cumsum(rows.lengths) - rows.lengths)[owners]
        seats = np.array([(r.players.index(agent) + 1, r.opening) for r in records])[owners]
        chosen = (rows.players == seats[:, 0]) & (plies >= seats[:, 1])
        return {name: array[chosen] for name, array in columns.items()}

    def _rows(self, records: Sequence[Record | MatchRecord]) -> MoveRows:
        try:
            return self._arrays.rows([*map(self._transcript, itertools.count(), records)])
        except WrongStepError as wrong:
            raise FileError(
                f"{self._run} is damaged: game {records[wrong.args[0]].number} does not follow "
                "the rules."
            ) from None

    def _transcript(self, place: int, record: Record | MatchRecord) -> Transcript:
        if record.game != self._label:
            raise WrongStepError(place)
        steps = record.steps.split(STEP_SEPARATOR) if record.steps else []
        return Transcript(self._start(record.start), steps)


def _still_to_come(rows: MoveRows) -> NDArray[np.float64]:
    games = np.split(rows.points, np.cumsum(rows.lengths)[:-1])
    return np.concatenate([points[::-1].cumsum()[::-1] for points in games])


def _results(
    records: Sequence[MatchRecord], rows: MoveRows, owners: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The result for the mover is the return of every move, and the reward of each side's last."""
    winners = np.array([record.winner or 0 for record in records])[owners]
    returns = np.where(winners == 0, 0.0, np.where(winners == rows.players, 1.0, -1.0))
    from_end = np.unique((2 * owners + rows.players)[::-1], return_index=True)[1]
    rewards, last = np.zeros(len(returns)), len(returns) - 1 - from_end
    rewards[last] = returns[last]
    return rewards, returns


class _Column:
    """An array that waits on the disk, because an .npz file takes one at a time, length first."""

    def __init__(self, spool: IO[bytes], like: NDArray[Any], is_bits: bool) -> None:
        self._spool, self._is_bits, self._parts, self.rows = spool, is_bits, 0, 0
        self._dtype, self._row_shape = like.dtype, like.shape[1:]

    def add(self, array: NDArray[Any]) -> None:
        np.save(self._spool, np.packbits(array, axis=1) if self._is_bits else array)
        self._parts, self.rows = self._parts + 1, self.rows + len(array)

    def write_to(self, member: IO[bytes]) -> None:
        shape = (self.rows, *self._row_shape)
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(member, header)
        self._spool.seek(0)
        for _ in range(self._parts):
            part = np.load(self._spool)
            member.write((np.unpackbits(part, 1, shape[1]) if self._is_bits else part).tobytes())

"""A worker's side of a match: play a batch of games between two agents."""

import contextlib
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Entrant
from plyground.agents.kernel_matches import CAPPED, BatchPlayer, KernelDeals
from plyground.agents.playing import Terms
from plyground.arena.matches.records import ENDINGS, Ending
from plyground.arena.matches.seats import ForfeitError, LocalSeat, ProcessSeat, Seat
from plyground.core.errors import Interrupted
from plyground.core.seeding import INCREMENT, mix, stream_seed
from plyground.rules.fingerprints import fingerprint
from plyground.rules.game import RESIGN, STEP_SEPARATOR, State
from plyground.rules.openings import play_opening

# `winner` is 0 for a draw. `moves`, `seconds` and `slowest` are of player 1 and player 2.
ROW = np.dtype(
    [
        ("winner", np.int8),
        ("ending", np.int8),
        ("opening", np.int32),
        ("moves", np.int32, 2),
        ("seconds", np.float64, 2),
        ("slowest", np.float64, 2),
        ("fingerprint", np.uint64),
    ]
)
_seats: dict[tuple[str, int], dict[str, Seat]] = {}  # By run and thread, and then by label.


@dataclass(frozen=True)
class Batch:
    """Everything that a worker needs, in a form that pickles.

    Games 2k and 2k + 1 share an opening. The first of `entrants` is player 1 in the even ones.
    `starts` are used in turn, from the batch's first pair on.
    """

    run_id: str
    entrants: tuple[Entrant, Entrant]
    seed: int
    numbers: range
    starts: Sequence[State]
    opening_moves: int
    move_limit: float | None
    terms: Terms

    def start_of(self, number: int) -> State:
        return self.starts[(number // 2 - self.numbers[0] // 2) % len(self.starts)]


class Played(NamedTuple):
    """The first games of a batch: all, unless it was stopped. `faults` are by game number."""

    rows: NDArray[Any]
    steps: Sequence[str]
    faults: dict[int, str]
    seconds: float


def play_batch(batch: Batch) -> Played:
    try:
        return _play_batch(batch)
    finally:
        if batch.terms.stop:  # The referee may have cleared up before these seats were taken.
            _leave((batch.run_id, threading.get_ident()))


def _play_batch(batch: Batch) -> Played:
    rows, steps, faults = [], [], {}
    seeds, began = _seeds(batch.seed, batch.numbers), time.perf_counter()
    with contextlib.suppress(Interrupted):
        seats = _take_seats(batch)
        if len(batch.starts) == 1 and (player := _batch_player(seats)):
            return _play_in_kernel(player, batch, seeds)
        began = time.perf_counter()
        for number, game_seeds in zip(batch.numbers, seeds.tolist(), strict=True):
            order = seats[::-1] if number % 2 else seats
            row, moves, fault = _play_game(order, batch.start_of(number), game_seeds, batch)
            rows.append(row)
            steps.append(STEP_SEPARATOR.join(moves) if batch.terms.record else "")
            if fault:
                faults[number] = fault
    return Played(np.array(rows, ROW), steps, faults, time.perf_counter() - began)


def leave_seats(run_id: str) -> None:
    """End the agents' processes that threads of this process started for a run."""
    for key in list(_seats):
        if key[0] == run_id:
            _leave(key)


def _leave(key: tuple[str, int]) -> None:
    for seat in list(_seats.pop(key, {}).values()):
        seat.close()


def _seeds(seed: int, numbers: range) -> NDArray[np.uint64]:
    """For each game, the streams of its opening and of its two players.

    These games hide no chance, so a quick mix serves in place of `stream_seed`'s one-way hash.
    """
    games = np.arange(numbers.start, numbers.stop, dtype=np.uint64)
    counts = {"opening": games // np.uint64(2), "player 1": games, "player 2": games}
    columns = [
        mix(np.uint64(stream_seed(seed, 0, purpose)) + count * np.uint64(INCREMENT))
        for purpose, count in counts.items()
    ]
    return np.stack(columns, axis=1)


def _take_seats(batch: Batch) -> list[Seat]:
    """This worker's own two agents. It keeps no others, since each may hold a process."""
    thread, game, stop = threading.get_ident(), batch.starts[0].game, batch.terms.stop
    for run_id, holder in list(_seats):
        if holder == thread and run_id != batch.run_id:  # In a worker of the caller's executor.
            _leave((run_id, thread))
    seats = _seats.setdefault((batch.run_id, thread), {})
    for label in seats.keys() - {entrant.label for entrant in batch.entrants}:
        seats.pop(label).close()
    for entrant in batch.entrants:
        if entrant.label not in seats:
            seats[entrant.label] = (
                LocalSeat(entrant, game, stop)
                if entrant.recipe.runs_in_threads and not batch.move_limit
                else ProcessSeat(entrant, game, stop, batch.move_limit)
            )
    return [seats[entrant.label] for entrant in batch.entrants]


def _batch_player(seats: Sequence[Seat]) -> BatchPlayer | None:
    """A kernel has no clock, so it plays only agents whose time a move is the same."""
    first, second = (seat.agent if isinstance(seat, LocalSeat) else None for seat in seats)
    return first if isinstance(first, BatchPlayer) and type(first) is type(second) else None


def _play_in_kernel(player: BatchPlayer, batch: Batch, seeds: NDArray[np.uint64]) -> Played:
    deals = KernelDeals(batch.starts[0], seeds, batch.opening_moves, batch.terms.max_moves)
    player.play_itself(deals._replace(seeds=seeds[:0]), False)  # So that compiling is not timed.
    began = time.perf_counter()
    games = player.play_itself(deals, batch.terms.record)
    seconds = time.perf_counter() - began
    rows, seconds_a_move = np.zeros(len(seeds), ROW), seconds / max(int(games.moves.sum()), 1)
    rows["winner"], rows["fingerprint"] = np.maximum(games.winners, 0), games.fingerprints
    rows["ending"][games.winners == CAPPED] = ENDINGS.index("capped")
    rows["opening"], rows["moves"] = games.moves[:, 0], games.moves[:, 1:]
    rows["seconds"], rows["slowest"] = games.moves[:, 1:] * seconds_a_move, seconds_a_move
    return Played(rows, [STEP_SEPARATOR.join(moves) for moves in games.steps], {}, seconds)


def _play_game(
    seats: Sequence[Seat], start: State, seeds: Sequence[int], batch: Batch
) -> tuple[tuple[Any, ...], list[str], str | None]:
    """A `ROW`, the moves, and the fault if there was one. Raises `Interrupted` if stopped."""
    max_moves = batch.terms.max_moves
    state, moves = play_opening(start, seeds[0], min(batch.opening_moves, max_moves))
    opening, times = len(moves), (list[float](), list[float]())
    ending: Ending = "over"
    fault, player = None, 1
    for seat in seats:
        seat.prepare(start)
    try:
        for player, seat in enumerate(seats, 1):
            seat.reset(state, seeds[player])
        while not state.over and ending == "over" and len(moves) < max_moves:
            if batch.terms.stop:
                break
            player = state.to_move
            move, seconds = seats[player - 1].choose(state)
            times[player - 1].append(seconds)
            if move == RESIGN:
                ending = "resigned"
            else:
                moves.append(move)
                state = state.play(move)
    except ForfeitError as forfeit:
        ending, fault = forfeit.args
    if batch.terms.stop:  # A search that was stopped gave no true move.
        raise Interrupted(None)
    winner = state.winner or 0 if ending == "over" else 3 - player
    if ending == "over" and not state.over:
        ending = "capped"
    clocks = [*map(len, times)], [*map(sum, times)], [max(part, default=0.0) for part in times]
    return (
        (winner, ENDINGS.index(ending), opening, *clocks, fingerprint(str(start), moves)),
        moves,
        fault,
    )

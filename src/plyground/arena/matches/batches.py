"""A worker's side of a match: play a batch of games between two agents."""

import contextlib
import functools
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Entrant
from plyground.agents.in_step import warm_up
from plyground.agents.kernel_matches import CAPPED, BatchPlayer, KernelDeals
from plyground.agents.random_player import RandomMoves
from plyground.arena.matches.in_step import play_sides
from plyground.arena.matches.records import ENDINGS, Ending
from plyground.arena.matches.seats import ForfeitError, LocalSeat, ProcessSeat, Seat
from plyground.arena.roster import AGENTS
from plyground.arena.workers import Batch, Played
from plyground.core.errors import GameError, Interrupted, PlygroundError
from plyground.core.seeding import INCREMENT, Stream, mix, stream_seed
from plyground.rules.arrays import GameArrays
from plyground.rules.fingerprints import fingerprint
from plyground.rules.game import RESIGN, STEP_SEPARATOR, State, settle
from plyground.rules.openings import Line, Opening, follow_line, play_opening
from plyground.rules.two_player import BuiltinState

# `winner` is 0 for a draw. `moves`, `seconds` and `slowest` are of player 1 and player 2.
ROW = np.dtype(
    [
        ("winner", np.int8),
        ("ending", np.int8),
        ("opening", np.int32),
        ("opening_steps", np.int32),
        ("moves", np.int32, 2),
        ("seconds", np.float64, 2),
        ("slowest", np.float64, 2),
        ("opening_fingerprint", np.uint64),
        ("fingerprint", np.uint64),
    ]
)


class MatchGames(NamedTuple):
    """A `ROW` and the steps of each game, and `faults` by game number."""

    rows: NDArray[Any]
    steps: Sequence[str]
    faults: dict[int, str]


@dataclass(frozen=True)
class MatchBatch(Batch[MatchGames]):
    """Games 2k and 2k + 1 share an opening and their luck. The first of `entrants` is player 1 in
    the even ones.

    `starts` are used in turn, and `lines` once each, from the batch's first pair on. A pair with no
    line draws `opening_moves` from its own seed. With `seats_apart`, each user's agent has its
    own process.
    """

    entrants: tuple[Entrant, Entrant]
    starts: Sequence[State]
    lines: Sequence[Line | None]
    opening_moves: int
    move_limit: float | None
    seats_apart: bool

    @property
    def in_threads(self) -> bool:
        agents_fit = self.seats_apart or all(each.recipe.runs_in_threads for each in self.entrants)
        return agents_fit and self.starts[0].game.runs_in_threads

    def death(self) -> PlygroundError:
        return GameError(
            f"A worker died in the games from {self.numbers[0]} of seed {self.seed}. "
            "The game's code ended it, or its class could not be imported there."
        )

    def start_of(self, number: int) -> State:
        return self.starts[self._place(number) % len(self.starts)]

    def play(self) -> Played[MatchGames]:
        rows, steps, faults = [], [], {}
        seeds, began = _seeds(self.seed, self.numbers), time.perf_counter()
        with contextlib.suppress(Interrupted):
            seats, start = self._take_seats(), self.starts[0]
            player = _batch_player(seats)
            if player and len(self.starts) == 1 and isinstance(start, BuiltinState):
                return self._play_in_kernel(player, start, seeds)
            if arrays := self._shared_arrays(seats):
                return self._play_in_step(arrays, seats, seeds)
            began = time.perf_counter()
            for number, game_seeds in zip(self.numbers, seeds.tolist(), strict=True):
                order = seats[::-1] if number % 2 else seats
                row, taken, fault = self._play_game(number, order, game_seeds)
                rows.append(row)
                steps.append(STEP_SEPARATOR.join(taken) if self.terms.record else "")
                if fault:
                    faults[number] = fault
        games = MatchGames(np.array(rows, ROW), steps, faults)
        return Played(games, len(rows), time.perf_counter() - began)

    def _place(self, number: int) -> int:
        return number // 2 - self.numbers[0] // 2

    def _line(self, number: int) -> Line | None:
        place = self._place(number)
        return self.lines[place] if place < len(self.lines) else None

    def _take_seats(self) -> list[Seat]:
        """This worker's own two agents. It keeps no others, since each may hold a process."""
        AGENTS.keep_only(self.ids.run, [entrant.label for entrant in self.entrants])
        return [
            AGENTS.kept(self.ids.run, each.label, functools.partial(self._seat, each), _leave)
            for each in self.entrants
        ]

    def _seat(self, entrant: Entrant) -> Seat:
        game, stop = self.starts[0].game, self.terms.stop
        if self.move_limit or (self.seats_apart and not entrant.recipe.runs_in_threads):
            return ProcessSeat(entrant, game, stop, self.move_limit)
        return LocalSeat(entrant, game, stop)

    def _play_in_kernel(
        self, player: BatchPlayer, start: BuiltinState, seeds: NDArray[np.uint64]
    ) -> Played[MatchGames]:
        lines = [self._line(number) or () for number in self.numbers[: self._lined_games()]]
        deals = KernelDeals(start, seeds, lines, self.opening_moves, self.terms.max_moves)
        player.play_itself(deals._replace(seeds=seeds[:0]), False)  # Compiling is not timed.
        began = time.perf_counter()
        games = player.play_itself(deals, self.terms.record)
        seconds = time.perf_counter() - began
        rows, seconds_a_move = np.zeros(len(seeds), ROW), seconds / max(int(games.moves.sum()), 1)
        rows["winner"] = np.maximum(games.winners, 0)
        rows["opening_fingerprint"], rows["fingerprint"] = games.fingerprints.T
        rows["ending"][games.winners == CAPPED] = ENDINGS.index("capped")
        rows["opening"] = rows["opening_steps"] = games.moves[:, 0]
        rows["moves"] = games.moves[:, 1:]
        rows["seconds"], rows["slowest"] = games.moves[:, 1:] * seconds_a_move, seconds_a_move
        steps = [STEP_SEPARATOR.join(moves) for moves in games.steps]
        return Played(MatchGames(rows, steps, {}), len(rows), seconds)

    def _shared_arrays(self, seats: Sequence[Seat]) -> GameArrays | None:
        """If the games can be played in step. Any other agent keeps one game's state at a time."""
        recipes = [entrant.recipe for entrant in self.entrants]
        asked = [place for place in (0, 1) if not isinstance(recipes[place], RandomMoves)]
        if self.move_limit or any(recipes[place].runs_in_threads for place in asked):
            return None
        arrays = None
        for place in asked:
            seats[place].prepare(self.starts[0])
            if not (arrays := seats[place].arrays()):
                break
        return arrays

    def _play_in_step(
        self, arrays: GameArrays, seats: Sequence[Seat], seeds: NDArray[np.uint64]
    ) -> Played[MatchGames]:
        warm_up(arrays, self.starts[0])
        began, numbers = time.perf_counter(), self.numbers
        firsts = {n // 2: (n, seed) for n, seed in zip(numbers, seeds[:, 0].tolist(), strict=True)}
        by_pair = {pair: self._opening(*first) for pair, first in firsts.items()}
        openings = [by_pair[number // 2] for number in numbers]
        luck = [stream_seed(self.seed, number // 2, "chance") for number in numbers]
        games = arrays.lockstep([opening.state for opening in openings], luck)
        sides = []
        for entrant, seat in zip(self.entrants, seats, strict=True):
            seat.reset(openings[0].state, int(seeds[0, 1]))
            sides.append(None if isinstance(entrant.recipe, RandomMoves) else seat.act)
        left = self.terms.max_moves - np.array([opening.moves for opening in openings])
        first_sides, streams = np.array(numbers) % 2, seeds[:, 1:].copy()
        tally = play_sides(games, sides, first_sides, streams, left, self.terms.stop)
        rows, texts, start_text = [], [], functools.cache(str)
        for game, (number, opening) in enumerate(zip(numbers, openings, strict=True)):
            mover, steps = int(games.movers[game]), opening.steps + games.steps(game)
            winner, ending = (0, "capped") if mover else (games.state(game).winner or 0, "over")
            if game in tally.faults:
                winner, ending = 3 - mover, "crashed"
            start = start_text(self.start_of(number))
            result = winner, ENDINGS.index(ending), opening.moves, len(opening.steps)
            clocks = tally.moves[game], tally.seconds[game], tally.slowest[game]
            marks = fingerprint(start, opening.steps), fingerprint(start, steps)
            rows.append((*result, *clocks, *marks))
            texts.append(STEP_SEPARATOR.join(steps) if self.terms.record else "")
        faults = {numbers[game]: what for game, what in sorted(tally.faults.items())}
        done = MatchGames(np.array(rows, ROW), texts, faults)
        return Played(done, len(rows), time.perf_counter() - began, in_step=True)

    def _lined_games(self) -> int:
        """From one start, the pairs that have a line all come before those that have none."""
        return max(0, 2 * sum(line is not None for line in self.lines) - self.numbers[0] % 2)

    def _opening(self, number: int, seed: int) -> Opening[Any]:
        start, line = self.start_of(number), self._line(number)
        if line is None:
            return play_opening(start, seed, min(self.opening_moves, self.terms.max_moves))
        return follow_line(start, line)

    def _play_game(
        self, number: int, seats: Sequence[Seat], seeds: Sequence[int]
    ) -> tuple[tuple[Any, ...], list[str], str | None]:
        """A `ROW`, the steps, and the fault if there was one. Raises `Interrupted` if stopped."""
        start, stop = self.start_of(number), self.terms.stop
        state, steps, opening = self._opening(number, seeds[0])
        opening_steps, times = len(steps), (list[float](), list[float]())
        chance = Stream(stream_seed(self.seed, number // 2, "chance"))
        ending: Ending = "over"
        fault, player, moves_left = None, 1, self.terms.max_moves - opening
        for seat in seats:
            seat.prepare(start)
        try:
            for player, seat in enumerate(seats, 1):
                seat.reset(state, seeds[player])
            while not (state.over or stop) and ending == "over" and moves_left:
                player = state.to_move
                move, seconds = seats[player - 1].choose(state)
                times[player - 1].append(seconds)
                if move == RESIGN:
                    ending = "resigned"
                else:
                    steps.append(move)
                    state, moves_left = settle(state.play(move), chance, steps), moves_left - 1
        except ForfeitError as forfeit:
            ending, fault = forfeit.args
        if stop:  # A search that was stopped gave no true move.
            raise Interrupted(None)
        winner = state.winner or 0 if ending == "over" else 3 - player
        if ending == "over" and not state.over:
            ending = "capped"
        clocks = [*map(len, times)], [*map(sum, times)], [max(part, default=0.0) for part in times]
        marks = fingerprint(str(start), steps[:opening_steps]), fingerprint(str(start), steps)
        return (
            (winner, ENDINGS.index(ending), opening, opening_steps, *clocks, *marks),
            steps,
            fault,
        )


def _leave(seat: Seat) -> None:
    seat.close()


def _seeds(seed: int, numbers: Sequence[int]) -> NDArray[np.uint64]:
    """For each of a run of games, the streams of its opening and of its two players.

    A quick mix serves here. The luck of the rest of a game has `stream_seed`'s one-way hash.
    """
    games = np.arange(numbers[0], numbers[-1] + 1, dtype=np.uint64)
    counts = {"opening": games // np.uint64(2), "player 1": games, "player 2": games}
    columns = [
        mix(np.uint64(stream_seed(seed, 0, purpose)) + count * np.uint64(INCREMENT))
        for purpose, count in counts.items()
    ]
    return np.stack(columns, axis=1)


def _batch_player(seats: Sequence[Seat]) -> BatchPlayer | None:
    """A kernel has no clock, so it plays only agents whose time a move is the same."""
    first, second = (seat.agent if isinstance(seat, LocalSeat) else None for seat in seats)
    return first if isinstance(first, BatchPlayer) and type(first) is type(second) else None

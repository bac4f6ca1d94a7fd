"""Playing many games inside one kernel, for any rules and any policy."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import is_set
from plyground.core.kernel_random import draw
from plyground.core.threads import StopFlag
from plyground.games.g2048.rules.game import Game2048, State2048, spawn_text
from plyground.games.g2048.rules.kernel_rules import (
    MOVES,
    Board,
    Ranks,
    Rules,
    reaches_target,
    spawn,
)

PLAYING, OVER, CAPPED, RESIGNED, OUTGROWN = range(5)
NO_MOVE, RESIGNS = -1, -2
TRACE_LENGTH = 2**17
FIRST_POLICY_SLOT = 2  # The game itself uses the two below.
_BOARD_SLOT, _AFTER_SLOT = range(FIRST_POLICY_SLOT)
_FIRST_SPAWN_CODE = len(MOVES)
_MOST_STEPS_A_TURN = 3


class Policy(Protocol):
    def choose(self, rules: Any, board: Board, streams: NDArray[np.uint64], game: int) -> int:
        """A legal direction or `RESIGNS`, or `NO_MOVE` if none is legal.

        Randomness comes from `streams[game]`. Even a search that was stopped keeps to this.
        """


class Episodes(NamedTuple):
    """The whole state of a batch, a row to a game, so that play can pause at any move."""

    ranks: Ranks
    spawns_due: NDArray[np.int64]
    scores: NDArray[np.int64]
    moves: NDArray[np.int64]
    chance_streams: NDArray[np.uint64]
    agent_streams: NDArray[np.uint64]
    statuses: NDArray[np.int64]
    choices: NDArray[np.int64]  # The policy's last answer, whether or not it was played.


def deal(
    starts: Sequence[State2048], chance_seeds: Sequence[int], agent_seeds: Sequence[int], cells: int
) -> Episodes:
    ranks = np.frombuffer(bytearray().join(start.ranks for start in starts), np.uint8)
    return Episodes(
        ranks.reshape(len(starts), cells),
        np.array([start.spawns_due for start in starts], np.int64),
        np.array([start.score for start in starts], np.int64),
        np.zeros(len(starts), np.int64),
        np.array(chance_seeds, np.uint64),
        np.array(agent_seeds, np.uint64),
        np.full(len(starts), PLAYING, np.int64),
        np.full(len(starts), NO_MOVE, np.int64),
    )


def new_games(game: Game2048, chance_seeds: Sequence[int], agent_seeds: Sequence[int]) -> Episodes:
    return deal([game.start()] * len(chance_seeds), chance_seeds, agent_seeds, game.shape.cells)


def play_out(
    rules: Rules, policy: Policy, games: Episodes, max_moves: int, stop: StopFlag
) -> Iterator[NDArray[np.uint16]]:
    """Play until every game has ended or `stop` is set, and yield the trace piece by piece.

    Each piece is overwritten by the next.
    """
    trace = np.empty(TRACE_LENGTH, np.uint16)
    while True:
        yield trace[: play_games(rules, policy, games, int(max_moves), trace, stop.array)]
        if stop or PLAYING not in games.statuses:
            return


def step_names(cells: int, columns: int) -> NDArray[np.object_]:
    """The notation of each code that a trace can hold."""
    spawns = [spawn_text(cell, rank, columns) for cell in range(cells) for rank in (1, 2)]
    return np.array([*MOVES, *spawns], object)


@inlined
def spawn_code(cell: int, rank: int) -> int:
    return _FIRST_SPAWN_CODE + 2 * cell + rank - 1


@inlined
def spawn_of(code: int) -> tuple[int, int]:
    """The cell and the rank of the new tile that a code stands for."""
    return (code - _FIRST_SPAWN_CODE) >> 1, 1 + ((code - _FIRST_SPAWN_CODE) & 1)


@kernel
def play_games(
    rules: Rules,
    policy: Policy,
    games: Episodes,
    max_moves: int,
    trace: NDArray[np.uint16],
    stop: NDArray[np.uint8],
) -> int:
    """Play on until every game has ended, the trace is full or `stop` is set.

    Each move and each new tile adds one code to `trace`. Returns how many were added. A game whose
    tiles become too large for the rules is left `OUTGROWN`, for the caller to finish.
    """
    steps = 0
    for game in range(len(games.statuses)):
        if games.statuses[game] == PLAYING:
            steps = _play(rules, policy, games, game, max_moves, trace, steps, stop)
            if games.statuses[game] == PLAYING:
                break
    return steps


@inlined
def _play(
    rules: Rules,
    policy: Policy,
    games: Episodes,
    game: int,
    max_moves: int,
    trace: NDArray[np.uint16],
    steps: int,
    stop: NDArray[np.uint8],
) -> int:
    board = rules.load(games.ranks[game], _BOARD_SLOT)
    status, won = PLAYING, False
    while status == PLAYING and (won or steps + 2 * _MOST_STEPS_A_TURN <= len(trace)):
        for _ in range(games.spawns_due[game]):
            board, cell, rank = spawn(rules, board, draw(games.chance_streams, game), _BOARD_SLOT)
            trace[steps] = spawn_code(cell, rank)
            steps += 1
        games.spawns_due[game] = 0
        direction = NO_MOVE if won else policy.choose(rules, board, games.agent_streams, game)
        games.choices[game] = direction
        if is_set(stop):
            break
        if direction == NO_MOVE:
            status = OVER
        elif games.moves[game] == max_moves:
            status = CAPPED
        elif direction == RESIGNS:
            status = RESIGNED
        else:
            board, reward = rules.slide(board, direction, _AFTER_SLOT)
            trace[steps] = direction
            steps += 1
            games.spawns_due[game] = 1
            games.scores[game] += reward
            games.moves[game] += 1
            won = reaches_target(rules, board, reward)
            if rules.ceiling_tiles(board) > 1:
                status = OUTGROWN
    for cell in range(rules.cells):
        games.ranks[game, cell] = rules.rank_at(board, cell)
    games.statuses[game] = status
    return steps

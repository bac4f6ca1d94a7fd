"""What the arena and a compiled agent must agree on to play the same two-player games."""

import functools
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.agents.agent import Agent
from plyground.core.seeding import Stream, mix, text_digest

USUAL_MAX_MOVES = 1000
CAPPED = -1  # In place of a winner.


class Deals(NamedTuple):
    """Games from one `start`. `seeds` has a row for each: its opening's, and each player's."""

    start: Any
    seeds: NDArray[np.uint64]
    opening_moves: int
    max_moves: int


class Games(NamedTuple):
    """By game: the winner (0 for a draw, or `CAPPED`), the moves of the opening, and those that
    each player chose. `steps` is all moves, or empty if they were not asked for."""

    winners: NDArray[np.int8]
    moves: NDArray[np.int32]
    fingerprints: NDArray[np.uint64]
    steps: Sequence[Sequence[str]]


class BatchPlayer(Agent):
    """An agent that plays whole games against its own kind in a kernel, as the referee would."""

    @abstractmethod
    def play_itself(self, deals: Deals, record: bool) -> Games: ...


class Preparing(Agent):
    """An agent with slow work to do once, which no clock should count."""

    @abstractmethod
    def prepare(self, state: Any) -> None:
        """Get ready for games from `state`. Raises `SpecError` if it cannot play them."""

    def close(self) -> None:
        """Let go of what was prepared, if that would outlive the agent."""


@contextmanager
def prepared(agent: Agent, state: Any) -> Iterator[Agent]:
    if not isinstance(agent, Preparing):
        yield agent
        return
    with closing(agent):
        agent.prepare(state)
        yield agent


def play_opening(state: Any, seed: int, length: int) -> tuple[Any, list[str]]:
    """Random moves. They stop short of one that would end the game."""
    stream, moves = Stream(seed), list[str]()
    while len(moves) < length and state.legal_moves:
        move = state.legal_moves[stream.below(len(state.legal_moves))]
        if (after := state.play(move)).over:
            break
        state = after
        moves.append(move)
    return state, moves


move_digest = functools.lru_cache(maxsize=2**14)(text_digest)


def fingerprint(start: str, moves: Iterable[str]) -> int:
    """64 bits that stand for a game, by which distinct games are counted."""
    bits = text_digest(start)
    for move in moves:
        bits = mix(bits ^ move_digest(move))
    return bits

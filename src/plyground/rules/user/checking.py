"""Finding the faults of a game by playing it at random."""

import pickle
from collections.abc import Iterator
from typing import Any

from plyground.core.errors import GameError, describe_exception, excerpt
from plyground.core.processes import packed
from plyground.core.seeding import Stream
from plyground.rules.two_player import TwoPlayerGame

_MOVES_TRIED = 8  # In each position, beside the one that is played.


def find_faults(game: TwoPlayerGame, games: int, max_moves: int, seed: int) -> list[str]:
    """A sentence for each kind of fault that `games` random games show."""
    faults: dict[str, str] = {}
    stream, seen = Stream(seed), dict[str, Any]()
    try:
        for _ in range(games):
            for kind, fault in _faults_of_a_game(game, max_moves, stream, seen):
                faults.setdefault(kind, fault)
    except GameError as error:
        faults["stopped"] = str(error)
    return list(faults.values())


def check_first_move(game: TwoPlayerGame) -> None:
    """The quick part of the check, which catches the usual mistakes. Raises `GameError`."""
    if (state := game.start()).legal_moves:
        _checked_step(state, state.legal_moves[0])


def _faults_of_a_game(
    game: TwoPlayerGame, max_moves: int, stream: Stream, seen: dict[str, Any]
) -> Iterator[tuple[str, str]]:
    state = game.start()
    if state.over:
        yield "empty", "The game is over in its first position."
    for _ in range(max_moves):
        facts = state.legal_moves, state.to_move, state.winner
        if seen.setdefault(str(state), facts) != facts:
            yield (
                "hidden",
                f"{excerpt(state, 200)} came twice with different moves, movers or winners. "
                "Keep all that matters in the position's own fields, and use no randomness.",
            )
        if state.over:
            break
        moves = state.legal_moves
        for _ in range(min(len(moves), _MOVES_TRIED)):
            after = _checked_step(state, moves[stream.below(len(moves))])
        state = after
    if not state.over:
        yield "endless", f"A random game was not over after {max_moves:,} moves."
    yield from _pickling_faults(state)


def _checked_step(state: Any, move: str) -> Any:
    def text_now() -> str:  # A state keeps its text, so a new one is asked.
        return str(state.game.state_of(getattr(state, "original", state)))

    before = text_now()
    after = state.play(move)
    if text_now() != before:
        raise GameError(
            f"play({move}) changed the position {excerpt(before, 200)} itself. "
            "Leave it as it is, and return a new one."
        )
    if str(state.play(move)) != str(after):
        raise GameError(
            f"play({move}) gave two different positions from {excerpt(before, 200)}. "
            "A game may use no randomness."
        )
    after.to_move  # noqa: B018  # Asking checks it.
    return after


def _pickling_faults(state: Any) -> Iterator[tuple[str, str]]:
    try:
        if pickle.loads(packed(state)) != state:
            yield "pickle", f"{excerpt(state, 200)} changes when it is sent to a worker process."
    except Exception as error:
        yield "pickle", f"A position cannot be sent to a worker: {describe_exception(error)}."

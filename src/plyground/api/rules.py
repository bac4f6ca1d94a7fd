"""Checking a game's rules."""

from typing import Any

import numpy as np

from plyground import catalog
from plyground.api.lookup import checked_seed, load_game, load_state
from plyground.core.errors import GameError, Interrupted, SpecError
from plyground.core.options import check_number
from plyground.core.plain import plain
from plyground.core.threads import StopFlag, interruptible
from plyground.rules.board import MAX_OUTCOMES
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.user.checking import USUAL_GAMES, find_faults
from plyground.search import perft as counting
from plyground.search.runner import Runner

MAX_CHECKED_GAMES = 10**5


def perft(game: Any, depth: int, position: Any = None) -> int:
    """The number of lines of play of `depth` plies from a position.

    An outcome of chance is a ply. A game that ends sooner counts as one line, except in
    Santorini, where it counts as none.
    """
    check_number("depth", depth, int, (0, counting.MAX_DEPTH))
    stop = StopFlag()

    def work() -> int:
        rules = load_game(game)
        if not isinstance(rules, SequentialGame):
            raise SpecError(f"perft cannot count the lines of {rules}.")
        state = rules.start() if position is None else load_state(rules, position)
        leaves = _count(state, int(depth), stop) if depth else 1
        if stop:
            raise Interrupted(None)
        return leaves

    return interruptible(work, stop)


def _count(state: SequentialState, depth: int, stop: StopFlag) -> int:
    game, steps = state.game, np.zeros((depth + 1, MAX_OUTCOMES), np.int32)
    if game.has_chance:
        runner = Runner(game)
        with runner.board_of(state) as board:
            count = runner.module(counting).count_leaves_with_chance
            return int(count(board, depth, steps, np.zeros(MAX_OUTCOMES), stop.array))
    terms = depth, int(game.perft_counts_finished), steps, stop.array
    if not game.has_kernel_board:
        return int(plain(counting).count_leaves(state.plain_board(), *terms))
    with state.kernel_board() as board:
        return counting.count_leaves(board, *terms)


def check_game(game: Any, *, games: int = USUAL_GAMES, seed: int = 0) -> list[str]:
    """Play a game at random, and return a sentence for each fault found. A sound game gives none.

    Raises `FileError` or `SpecError` if the game cannot be loaded at all.
    """
    check_number("games", games, int, (1, MAX_CHECKED_GAMES))
    try:
        rules = catalog.find_game(game, checked=False)
    except GameError as error:
        return [str(error)]
    return find_faults(rules, games, checked_seed(seed))

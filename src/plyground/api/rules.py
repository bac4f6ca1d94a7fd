"""Checking a game's rules."""

from typing import Any

import numpy as np

from plyground import catalog
from plyground.api.lookup import checked_seed, load_game_for, load_state
from plyground.core.errors import GameError, Interrupted
from plyground.core.options import check_number
from plyground.core.plain import plain
from plyground.core.threads import StopFlag, interruptible
from plyground.rules.board import MAX_LEGAL_MOVES
from plyground.rules.user.checking import USUAL_GAMES, find_faults
from plyground.search import perft as counting

MAX_CHECKED_GAMES = 10**5


def perft(game: Any, depth: int, position: Any = None) -> int:
    """The number of lines of play of `depth` plies from a position.

    A game that ends sooner counts as one line, except in Santorini, where it counts as none.
    """
    check_number("depth", depth, int, (0, counting.MAX_DEPTH))
    stop = StopFlag()

    def work() -> int:
        rules = load_game_for(2, game)
        state = load_state(rules, position)
        if depth == 0:
            return 1
        count = (counting if rules.has_kernel_board else plain(counting)).count_leaves
        board = state.board if rules.has_kernel_board else state.plain_board()
        moves = np.zeros((depth + 1, MAX_LEGAL_MOVES), np.int32)
        leaves = count(board, int(depth), int(rules.perft_counts_finished), moves, stop.array)
        if stop:
            raise Interrupted(None)
        return int(leaves)

    return interruptible(work, stop)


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

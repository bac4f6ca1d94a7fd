"""Matches between agents in a game for two."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from plyground.agents.agent import prepared
from plyground.api import contests
from plyground.api.executors import Booking
from plyground.api.lookup import checked_seed, load_game_for
from plyground.arena.matches.elo import Sprt
from plyground.arena.matches.results import Match
from plyground.arena.matches.schedule import Fixture, Referee
from plyground.arena.matches.seats import check_sendable
from plyground.core.errors import PositionError, SpecError
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible
from plyground.rules.two_player import USUAL_MAX_MOVES

USUAL_SPRT_GAMES = 20_000
MAX_OPENING_MOVES = 1000
MAX_MOVES = 10**6
MAX_MOVE_LIMIT = 86_400
MAX_ELO = 1000
_USUAL_SPRT = Sprt(elo0=0, elo1=20, error_rate=0.05)


def match(
    game: Any,
    *agents: Any,
    games: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    openings: int | None = None,
    positions: str | Path | Sequence[Any] | None = None,
    max_moves: int = USUAL_MAX_MOVES,
    move_limit: float | None = None,
    sprt: bool = False,
    elo0: float | None = None,
    elo1: float | None = None,
    error_rate: float | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
    cluster: Any = None,
) -> Match:
    """Let each two agents play `games`, in pairs that share an opening and swap colours.

    An opening is `openings` random moves, from the first position or from each of `positions` in
    turn. An agent that plays an illegal move, crashes or takes over `move_limit` seconds forfeits
    that game. With `sprt`, two agents stop once the first is found to lead by `elo0` or by `elo1`.

    Raises `Interrupted` on Ctrl-C, with the match so far.
    """
    check_number("The number of agents", len(agents), int, (2, contests.MAX_AGENTS))
    if games is None:
        games = USUAL_SPRT_GAMES if sprt else contests.USUAL_GAMES
    check_number("games", games, int, (1, contests.MAX_GAMES // math.comb(len(agents), 2)))
    check_number("max_moves", max_moves, int, (1, MAX_MOVES))
    if openings is not None:
        check_number("openings", openings, int, (0, MAX_OPENING_MOVES))
    if move_limit is not None:
        check_number("move_limit", move_limit, float, (0.001, MAX_MOVE_LIMIT))
    test = _test(sprt, {"elo0": elo0, "elo1": elo1, "error_rate": error_rate})
    folder = contests.Folder(out, resume, overwrite)
    seed, booking, stop = checked_seed(seed), Booking(jobs, executor, cluster), StopFlag()

    def work() -> Match:
        rules = load_game_for(2, game)
        starts = contests.starts(rules, positions)
        if finished := [start for start in starts if start.over]:
            raise PositionError(f"No game can begin at '{finished[0]}': it is over.")
        entrants = contests.entrants(rules, agents)
        for entrant in entrants:  # So that a bad spec is refused before the folder is touched.
            with prepared(entrant.recipe.build(rules, stop), starts[0]):
                check_sendable(entrant)
        usual = rules.opening_moves if positions is None else 0
        opening = usual if openings is None else int(openings)
        limit = move_limit and float(move_limit)
        fixture = Fixture(entrants, starts, int(games), seed, opening, int(max_moves), limit, test)
        cast, settings = [rules, *(entrant.recipe for entrant in entrants)], fixture.settings
        with booking.opened(stop, cast) as venue, folder.opened(settings) as log:
            return Referee(fixture, log, progress or contests.ignore, stop).run(*venue)

    return interruptible(work, stop)


def _test(sprt: bool, options: dict[str, float | None]) -> Sprt | None:
    given = {name: value for name, value in options.items() if value is not None}
    if not sprt:
        if given:
            raise SpecError(
                f"{next(iter(given))} is an option of the test. Ask for it with --sprt."
            )
        return None
    for name, value in given.items():
        limits = (0.0001, 0.25) if name == "error_rate" else (-MAX_ELO, MAX_ELO)
        check_number(name, value, float, limits)
    test = Sprt(**{name: float(value) for name, value in (vars(_USUAL_SPRT) | given).items()})
    if test.elo0 >= test.elo1:
        raise SpecError(f"elo0 must be less than elo1, not {test.elo0:g} and {test.elo1:g}.")
    return test

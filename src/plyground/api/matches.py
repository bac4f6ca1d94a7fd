"""Matches between agents in a game for two."""

import math
import typing
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from plyground.agents.agent import Entrant, prepared
from plyground.agents.identity import frozen_files
from plyground.api import contests
from plyground.api.executors import Booking
from plyground.api.lookup import checked_seed, load_game_for
from plyground.arena.dispatch import Arena
from plyground.arena.matches.elo import Sprt
from plyground.arena.matches.records import MATCH_LOG
from plyground.arena.matches.results import Match
from plyground.arena.matches.schedule import Draw, Fixture, MatchSchedule, Openings
from plyground.arena.workers import check_sendable
from plyground.core.errors import FileError, PositionError, SpecError
from plyground.core.folder import RunLog
from plyground.core.options import check_number
from plyground.core.threads import StopFlag, interruptible
from plyground.rules.game import State
from plyground.rules.two_player import MAX_DUEL_MOVES

USUAL_SPRT_GAMES = 20_000
MAX_OPENING_MOVES = 1000
MAX_MOVES = 10**6
MAX_MOVE_LIMIT = 86_400
MAX_ELO = 1000
_USUAL_SPRT = Sprt(elo0=0, elo1=20, error_rate=0.05)


def match(
    game: object,
    *agents: object,
    games: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    openings: int | None = None,
    positions: str | Path | Sequence[object] | None = None,
    max_moves: int = MAX_DUEL_MOVES,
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
    cluster: object = None,
) -> Match:
    """Let each two agents play `games`, in pairs that share an opening and swap colours.

    An opening is `openings` random moves, from the first position or from each of `positions` in
    turn. None is repeated while a new one is left, and with neither argument they grow longer if
    they must. An agent that plays an illegal move, crashes or takes over `move_limit` seconds
    forfeits that game. With `sprt`, two agents stop once the first is found to lead by `elo0` or
    by `elo1`.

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
        rules = starts[0].game
        if finished := [start for start in starts if start.over]:
            raise PositionError(f"No game can begin at '{finished[0]}': it is over.")
        entrants = contests.entrants(rules, agents)
        given = openings is not None or positions is not None
        opening = Openings(int(openings or 0), "distinct") if given else Openings.usual(rules)
        limits = int(max_moves), move_limit and float(move_limit), test
        cast = [rules, *(entrant.recipe for entrant in entrants)]
        with frozen_files(cast):
            identities, lots = _try_out(entrants, starts[0], folder, stop)
            fixture = Fixture(entrants, starts, int(games), seed, opening, *limits, lots)
            with (
                booking.opened(stop, cast) as workers,
                folder.opened(fixture.settings | identities, MATCH_LOG, ["opening_draw"]) as log,
                Arena(workers, stop) as arena,
            ):
                if log and resume:
                    fixture = replace(fixture, openings=replace(opening, draw=_saved_draw(log)))
                return arena.run(MatchSchedule(fixture), log, progress)

    return interruptible(work, stop)


def _try_out(
    entrants: Sequence[Entrant], start: State, folder: contests.Folder, stop: StopFlag
) -> tuple[dict[str, Any], set[str]]:
    """Build each agent, so that a bad one is refused before the folder is touched.

    Returns the settings that identify them, and the labels of those that draw lots.
    """
    digests, lots = dict[str, str](), set[str]()
    for entrant in entrants:
        agent = entrant.recipe.build(start.game, stop)
        digests |= folder.agent_digests(entrant, agent)
        with prepared(agent, start):
            check_sendable(entrant)
        if agent.draws_lots:
            lots.add(entrant.label)
    return folder.identities(start.game, digests), lots


def _saved_draw(log: RunLog) -> Draw:
    draw: Draw = log.saved_settings.get("opening_draw", "independent")  # As in release 0.1.0.
    if draw not in typing.get_args(Draw):
        raise FileError(f"{log.path.parent} is damaged: its settings make no sense.")
    return draw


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

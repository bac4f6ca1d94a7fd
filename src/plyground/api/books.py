"""The positions that games start from, out of a file of positions or any file of games."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from plyground.api.game_files import (
    GameFault,
    games_of,
    list_games,
    played_games,
    read_file,
    warn_of,
)
from plyground.api.lookup import holds_games
from plyground.core.errors import FileError, PositionError, SpecError
from plyground.rules.formats.printed import printed_states
from plyground.rules.formats.written import GameFile, PlayedGame
from plyground.rules.game import Game, State, after_step
from plyground.rules.reading import MAX_POSITIONS

OPENING_MOVES = 8
_OWN_RECORD = ('"steps":', '"plyground game"')


def read_book(rules: Game, path: Path) -> Sequence[State]:
    """A file's positions, or its games' openings. Raises `PositionError` or `FileError`."""
    faults: list[GameFault] = []
    file = None if path.is_dir() else read_file(path)
    if file and (printed := printed_states(rules, file.text)):
        return printed
    if file and not (holds_games(rules, file) or any(mark in file.text for mark in _OWN_RECORD)):
        return _of_plain_text(rules, file)
    listed = games_of(file, rules) if file else list_games(path, rules)
    games = (game for _, game in played_games(rules, listed, str(path), faults))
    openings = _openings(games, str(path))
    warn_of(faults, str(path))
    return openings


def _of_plain_text(rules: Game, file: GameFile) -> Sequence[State]:
    """Lines of moves are positions, unless some were played to the end or carry results."""
    states: Sequence[State] = ()
    refusal = None
    try:
        states = rules.parse_many(file.text)
        if not any(state.over for state in states):
            return states
    except PositionError as error:
        refusal = PositionError(f"{file.name}: {error}")
    faults: list[GameFault] = []
    try:
        games = [game for _, game in played_games(rules, games_of(file, rules), file.name, faults)]
    except (FileError, SpecError):
        games = []
    if any(game.last.over and game.moves for game in games) or (refusal and games and not faults):
        warn_of(faults, file.name)
        return _openings(games, file.name)
    if refusal:
        raise refusal
    return states


def _openings(games: Iterable[PlayedGame], name: str) -> list[State]:
    """Each comes once, though many games of a base begin alike."""
    openings: dict[State, None] = {}
    for game in games:
        openings[_opening(game)] = None
        if len(openings) > MAX_POSITIONS:
            raise PositionError(f"{name}: A file may hold at most {MAX_POSITIONS:,} positions.")
    return list(openings)


def _opening(game: PlayedGame) -> State:
    """A line with no result is an opening as it stands. A whole game gives its first moves."""
    if not (game.last.over or game.stoppage):
        return game.last
    state = game.start
    left = min(OPENING_MOVES, len(game.moves) // 2) if game.last.over else OPENING_MOVES
    for step in game.steps:
        if state.awaits_chance:
            state = after_step(state, step)
        elif (left := left - 1) < 0:
            break
        else:
            state = state.play(step)
    return state

"""A game as a file writes it, before its moves are checked, and the formats that give one."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from plyground.core.errors import FileError, IllegalMoveError, PositionError, printable
from plyground.rules.game import State
from plyground.rules.sequential import SequentialGame


class WrittenGame(NamedTuple):
    """`start` is a position, or None for a new game. `result` is the file's own word on it."""

    moves: Sequence[str]
    start: str | None = None
    players: Sequence[str] = ()
    result: str | None = None


class GameFile(NamedTuple):
    """`name` is for messages. `folder` is where it lies, unless it was pasted or sent."""

    data: bytes
    name: str
    folder: Path | None = None


class FileFormat(NamedTuple):
    """A format that only one game has. `read` raises `FileError`."""

    recognises: Callable[[GameFile], bool]
    read: Callable[[GameFile], Iterable[WrittenGame]]


class IllegalWrittenMoveError(FileError):
    def __init__(self, game: int, move: int, why: str) -> None:
        super().__init__(f"Game {game}, move {move}: {why}")
        self.move = move


def checked_steps(rules: SequentialGame, number: int, game: WrittenGame) -> tuple[list[str], State]:
    """The steps of game `number`, with any passes that it left out, and its last state."""
    try:
        state = rules.start() if game.start is None else rules.parse(game.start)
    except PositionError as error:
        raise FileError(f"Game {number}: {error}") from None
    steps = []
    for count, move in enumerate(game.moves, 1):
        if state.legal_moves == (rules.forced_pass,) and state.spell(move) != rules.forced_pass:
            steps.append(rules.forced_pass)
            state = state.play(rules.forced_pass)
        try:
            steps.append(move if state.awaits_chance else state.spell(move))
            state = rules.play_written(state, move)
        except IllegalMoveError:
            why = "the game is over" if state.over else state.objection(move)
            raise IllegalWrittenMoveError(
                number, count, f"'{printable(move)}' is not legal: {why}."
            ) from None
    return steps, state


def moves_in(rules: SequentialGame, number: int, lines: Sequence[str]) -> list[str]:
    """The moves that the lines of game `number` name, legal or not. Raises `FileError`."""
    try:
        return list(rules.split_moves(lines))
    except PositionError as error:
        raise FileError(f"Game {number}: {error}") from None

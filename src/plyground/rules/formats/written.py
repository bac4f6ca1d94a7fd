"""A game as a file writes it, the same game once it is checked, and what a format is."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from plyground.core.errors import FileError, IllegalMoveError, PositionError, printable
from plyground.core.files import as_text
from plyground.rules.game import State
from plyground.rules.sequential import SequentialGame
from plyground.rules.stoppage import Stoppage

_LONGEST_LABEL = 1000


class WrittenGame(NamedTuple):
    """`start` is a position, or None for a new game. `stoppage` counts if the moves stop early.

    `movers` has the player of each move, if the format says. `fault` is why it cannot be read.
    """

    moves: Sequence[str]
    start: str | None = None
    players: Sequence[str] = ()
    stoppage: Stoppage | None = None
    movers: Sequence[int] = ()
    fault: str | None = None


class PlayedGame(NamedTuple):
    """`steps` are legal, passes included, and lead from `start` to `last`.

    `moves` are the steps that are no outcome of chance. The first `opening` of them were random.
    """

    start: State
    steps: Sequence[str]
    moves: Sequence[str]
    last: State
    players: Sequence[str] = ()
    stoppage: Stoppage | None = None
    opening: int = 0

    @property
    def is_set_up(self) -> bool:
        rules = self.start.game
        return bool(rules.start_names_variant or self.start != rules.start())

    @property
    def winner(self) -> int | None:
        return self.stoppage.winner if self.stoppage else self.last.winner


@dataclass(frozen=True)
class GameFile:
    """`name` is for messages. `folder` is where it lies, unless it was pasted or sent."""

    data: bytes
    name: str
    folder: Path | None = None

    @classmethod
    def of_text(cls, text: str, name: str) -> "GameFile":
        return cls(text.encode(errors="replace"), name)

    @functools.cached_property
    def text(self) -> str:
        """Every line ends in a line feed."""
        return "".join(f"{line}\n" for line in as_text(self.data).splitlines())


class FileFormat(NamedTuple):
    """`read` raises `FileError` only for a fault that is not one game's alone.

    A format that can be written has the `suffix` that asks for it, and `write` gives one game.
    """

    recognises: Callable[[SequentialGame, GameFile], bool]
    read: Callable[[SequentialGame, GameFile], Iterable[WrittenGame]]
    suffix: str | None = None
    write: Callable[[PlayedGame], str] | None = None


class IllegalWrittenMoveError(FileError):
    def __init__(self, game: int, move: int, why: str) -> None:
        super().__init__(f"Game {game}, move {move}: {why}")
        self.move = move


def reported(result: str | None) -> Stoppage | None:
    """What a file's own word on the result says of a game whose moves stop early."""
    result = (result or "").strip()
    return None if result in ("", "*", "?") else Stoppage("reported", None, label(result))


def label(text: str) -> str:
    return printable(text.strip()[:_LONGEST_LABEL])


def named(first: str | None, second: str | None) -> Sequence[str]:
    """The players, if a file names either."""
    return (label(first or "?"), label(second or "?")) if first or second else ()


def with_moves(rules: SequentialGame, lines: Sequence[str], game: WrittenGame) -> WrittenGame:
    """`game` with the moves that the lines name, legal or not."""
    try:
        return game._replace(moves=rules.split_moves(lines))
    except PositionError as error:
        return game._replace(fault=str(error))


def checked(rules: SequentialGame, number: int, game: WrittenGame) -> PlayedGame:
    """Game `number`, with any passes that it left out. Raises `FileError`."""
    if game.fault:
        raise FileError(f"Game {number}: {game.fault}")
    try:
        given = game.start
        state = start = rules.start_before(game.moves) if given is None else rules.parse(given)
    except PositionError as error:
        raise FileError(f"Game {number}: {error}") from None
    if start == rules.start():  # Which knows that no move came before, as outside engines ask.
        state = start = rules.start()
    steps, moves = list[str](), list[str]()
    for count, step in enumerate(game.moves, 1):
        by_chance = state.awaits_chance
        spelled = state.spell_outcome(step) if by_chance else state.spell(step)
        if spelled == rules.forced_pass and state.over:  # Some programs end a game with passes.
            continue
        if state.legal_moves == (rules.forced_pass,) and spelled != rules.forced_pass:
            steps += state.legal_moves
            moves += state.legal_moves
            state = state.play(rules.forced_pass)
        try:
            if game.movers and state.to_move not in (None, game.movers[count - 1]):
                raise IllegalWrittenMoveError(number, count, "it is the other player's turn.")
            state = rules.play_written(state, step)
        except IllegalMoveError as error:
            why = "the game is over" if state.over else state.objection(step)
            sentence = str(error) if by_chance else f"'{label(step)}' is not legal: {why}."
            raise IllegalWrittenMoveError(number, count, sentence) from None
        steps.append(spelled)
        moves += [] if by_chance else [spelled]
    return PlayedGame(
        start, steps, moves, state, game.players, None if state.over else game.stoppage
    )

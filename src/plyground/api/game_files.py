"""The games in a run, a file or a paste, in any format. A fault in one costs only that game."""

import io
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from plyground import catalog
from plyground.api.game_tree import CHANCE, ROOT
from plyground.api.live import LiveGame
from plyground.api.saved import SavedGame, games_of_run, is_json, read_saved_games
from plyground.core.errors import FileError, Interrupted, SpecError, excerpt
from plyground.core.files import read_limited, reporting
from plyground.core.threads import StopFlag
from plyground.rules.formats.recognition import format_of
from plyground.rules.formats.written import FileFormat, GameFile, PlayedGame, WrittenGame, checked
from plyground.rules.game import STEP_SEPARATOR, Game
from plyground.rules.sequential import SequentialGame


class GameFault(NamedTuple):
    """Why game `number` of a file was left out."""

    number: int
    error: str


@dataclass(frozen=True)
class RecordedGame:
    """A game of a file in the product's own format. A run's games keep their own `number`."""

    number: int
    record: SavedGame

    @property
    def game(self) -> str:
        return self.record.game

    @property
    def players(self) -> Sequence[str]:
        return self.record.players

    def saved(self) -> SavedGame:
        return self.record

    def played(self, rules: Game) -> PlayedGame:
        """Raises `FileError`."""
        saved = self.record
        try:
            live = LiveGame.load(saved, [rules])
        except FileError as error:
            why = str(error)
            raise FileError(f"Game {self.number}, {why[0].lower()}{why[1:]}") from None
        # A live game goes on through any chance that its record ends before.
        nodes = live.main.nodes[: 1 + sum(map(bool, saved.steps.split(STEP_SEPARATOR)))]
        tree, last = live.tree, live.state_of(nodes[-1])
        return PlayedGame(
            live.state_of(ROOT),
            [tree.steps[node] for node in nodes[1:]],
            [tree.steps[node] for node in nodes[1:] if tree.movers[node] != CHANCE],
            last,
            saved.players,
            None if last.over else saved.stoppage,
            saved.opening,
        )


@dataclass(frozen=True)
class ImportedGame:
    """A game of a file in another format. Its moves are checked when it is asked for."""

    number: int
    written: WrittenGame
    rules: SequentialGame

    @property
    def game(self) -> str:
        return str(self.rules)

    @property
    def players(self) -> Sequence[str]:
        return self.written.players

    def saved(self) -> SavedGame:
        """Raises `FileError`."""
        game = self.played(self.rules)
        start, steps = str(game.start) if game.is_set_up else None, STEP_SEPARATOR.join(game.steps)
        return SavedGame(self.game, start, 0, steps, players=game.players, stoppage=game.stoppage)

    def played(self, rules: Game) -> PlayedGame:
        """Raises `FileError`."""
        return checked(self.rules, self.number, self.written)


ListedGame = RecordedGame | ImportedGame


def read_file(path: Path) -> GameFile:
    with reporting("read", path), path.open("rb") as file:
        return GameFile(read_limited(file, str(path)), str(path), path.parent)


def list_games(path: Path, rules: Game | None) -> Iterator[ListedGame]:
    """The games of a run's folder or of a file. Raises `FileError`."""
    return _numbered(games_of_run(path)) if path.is_dir() else games_of(read_file(path), rules)


def games_in(content: str | bytes, name: str, rules: Game | None = None) -> list[ListedGame]:
    """The games of a file's content, with its `name` for messages. Raises `FileError`."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    games = list(games_of(GameFile(read_limited(io.BytesIO(data), name), name), rules))
    if not games:
        raise FileError(f"{name} holds no game.")
    return games


def games_of(file: GameFile, rules: Game | None) -> Iterator[ListedGame]:
    """A record, or a file in one game's own format, says which game it is of, whatever `rules` is.

    Other files are read as games of `rules`.
    """
    for name, kind in catalog.BUILTIN_GAMES.items():
        for file_format in kind.declaration.file_formats:
            if file_format.recognises(owner := catalog.find_game(name), file):
                return _imported(owner, file_format, file)
    if is_json(file.text):
        return _numbered(read_saved_games(file.text, file.name))
    if rules is None:
        raise FileError(f"{file.name} does not say which game it is of. Give the game too.")
    if not isinstance(rules, SequentialGame):
        raise FileError(
            f"{file.name} is not a record. Give a run's folder, its log or a saved game."
        )
    return _imported(rules, format_of(rules, file), file)


def played_games(
    rules: Game,
    games: Iterable[ListedGame],
    name: str,
    faults: list[GameFault],
    wanted: int | None = None,
    stop: StopFlag | None = None,
) -> Iterator[tuple[int, PlayedGame]]:
    """The games, or those of the number `wanted`, with their numbers. Others go to `faults`.

    Raises `FileError` if none can be read, or if they are of another game.
    """
    found = False
    for listed in games:
        if stop:
            raise Interrupted(None)
        if not rules.covers(listed.game):
            raise FileError(f"{name} holds a game of {excerpt(listed.game)}, not of {rules}.")
        if wanted in (None, listed.number):
            try:
                game = listed.played(rules)
            except FileError as error:
                faults.append(GameFault(listed.number, str(error)))
            else:
                found = True
                yield listed.number, game
    if faults and not found:
        others = f" No other of its {len(faults):,} games can be read." * (len(faults) > 1)
        raise FileError(faults[0].error + others)
    if not found:
        raise SpecError(f"{name} holds no game{'' if wanted is None else f' number {wanted}'}.")


def warn_of(faults: Sequence[GameFault], name: str) -> None:
    for fault in faults:
        logging.getLogger("plyground").warning("Left out of %s: %s", name, fault.error)


def _numbered(games: Iterable[SavedGame]) -> Iterator[RecordedGame]:
    for place, saved in enumerate(games, 1):
        yield RecordedGame(place if saved.number is None else saved.number, saved)


def _imported(rules: SequentialGame, form: FileFormat, file: GameFile) -> Iterator[ImportedGame]:
    for number, game in enumerate(form.read(rules, file), 1):
        yield ImportedGame(number, game, rules)

"""The command `play`: people and agents at one game in the terminal."""

import re
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from plyground import catalog
from plyground.api.hints import Adviser
from plyground.api.live import LiveGame
from plyground.api.saved import read_saved_game
from plyground.cli.shell import before_termination
from plyground.cli.table_top import TableTop
from plyground.core.errors import (
    FileError,
    IllegalMoveError,
    PlygroundError,
    PositionError,
    SpecError,
    excerpt,
)
from plyground.core.files import read_text_file, replaced, reporting
from plyground.core.threads import StopFlag
from plyground.rules.game import RESIGN, Game, game_title
from plyground.rules.sequential import SequentialGame

HUMAN = "human"
_MORE_KEYS = {"?": "hint", "backspace": "undo"}  # Where single keys make the moves.
_SHORT_WORDS = {"h": "hint", "?": "hint", "q": "quit", "exit": "quit"}
_MOVES_A_FRAME = 200  # For an agent that plays 2048 alone.
_SECONDS_BETWEEN_SAVES = 1.0  # While only agents play, who may make thousands of moves in one.


@dataclass(frozen=True)
class PlayFlags:
    """The flags of `play`. `position` is text."""

    position: str | None
    load: Path | None
    save: Path | None
    overwrite: bool
    seed: int | None
    assist: bool
    adviser: str


def play(rules: Game, specs: Sequence[str], flags: PlayFlags) -> None:
    game, own_files = _opened(rules, flags)
    labels = _seating(game, specs)
    with ExitStack() as stack:

        def adviser(spec: str) -> Adviser:
            entrant = catalog.find_agent(game.rules, spec)
            return stack.enter_context(closing(Adviser(entrant, game.seed, StopFlag())))

        seats = [None if spec.strip().lower() == HUMAN else adviser(spec) for spec in labels]
        for seat in filter(None, seats):
            seat.prepare(game.state)
        keys = {**rules.declaration.keys, **_MORE_KEYS} if rules.declaration.keys else {}
        session = _Session(TableTop(game, adviser(flags.adviser), keys), seats, flags, own_files)
        if flags.save:
            session.claim(flags.save)
            stack.enter_context(before_termination(session.save_changes))
        try:
            session.run()
        finally:
            if flags.save:
                session.top.say(session.save(flags.save))


def _opened(rules: Game, flags: PlayFlags) -> tuple[LiveGame, set[Path]]:
    """The game, and the files that saving may replace. A line of a run's log is not one."""
    if flags.load is None:
        if flags.assist and flags.position is None and rules.declaration.read_outcome:
            raise SpecError("--assist needs the board as it stands. Give it with --position.")
        return LiveGame.new(rules, flags.position, flags.seed, flags.assist), set()
    if flags.position is not None:
        raise SpecError("Choose one of --position and --load.")
    saved = read_saved_game(read_text_file(flags.load), str(flags.load))
    saved.check_game(rules, flags.load)
    seed = saved.seed if flags.seed is None else flags.seed
    saved = replace(saved, seed=seed, assist=saved.assist or flags.assist)
    return LiveGame.load(saved, [rules]), {flags.load.resolve()} if saved.number is None else set()


def _seating(game: LiveGame, specs: Sequence[str]) -> list[str]:
    """One agent named in a game for two is the person's rival."""
    count = game.rules.players
    if len(specs) > count:
        title = game_title(game.rules)
        raise SpecError(f"{title} takes {count} player{'s' * (count > 1)}, not {len(specs)}.")
    if game.assist and [spec.strip().lower() for spec in specs] not in ([], [HUMAN]):
        raise SpecError("With --assist you make the moves. Name whom to ask with --hint-agent.")
    if len(specs) == count:
        return list(specs)
    rivals = [spec for spec in specs if spec.strip().lower() != HUMAN] or ["best"]
    return [HUMAN, *rivals][:count]


class _Session:
    def __init__(
        self, top: TableTop, seats: Sequence[Adviser | None], flags: PlayFlags, own_files: set[Path]
    ) -> None:
        self.top, self._game, self._seats = top, top.game, seats
        self._overwrite, self._by_keys = flags.overwrite, bool(top.game.rules.declaration.keys)
        self._own_files = own_files
        self._notes: list[str] = []
        self._kept_in, self._kept, self._save_due = flags.save, self._text(), 0.0

    def run(self) -> None:
        game = self._game
        while self._let_others_move():
            self.save_changes()
            self.top.draw(*self._notes)
            self._notes.clear()
            if game.state.over and not (self.top.prompts.interactive and None in self._seats):
                return
            if game.assist and game.state.legal_moves:
                self.top.show_hint()
            if not self._take_turn():
                return
        self.top.draw(*self._notes)

    def claim(self, path: Path) -> None:
        """Find out now if the file cannot be written. An old game stays until there is a move."""
        if not self._holds_a_game(path):
            self.save(path)

    def save(self, path: Path) -> str:
        self._holds_a_game(path)
        with replaced(path) as temporary:
            temporary.write_text(self._text(), "utf-8")
        self._own_files.add(path.resolve())
        return f"Saved {path}."

    def save_changes(self) -> None:
        """Bring the file of `--save` up to date. A full disk is no reason to end the game."""
        if self._kept_in and (text := self._text()) != self._kept:
            try:
                self.save(self._kept_in)
                self._kept = text
            except FileError as error:
                self._notes.append(str(error))
        self._save_due = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def _holds_a_game(self, path: Path) -> bool:
        """Raises `FileError` if there is a file that may not be replaced."""
        with reporting("write", path):
            if path.exists() and not (self._overwrite or path.resolve() in self._own_files):
                raise FileError(f"{path} exists. Choose another name, or give --overwrite.")
            return path.is_file()

    def _text(self) -> str:
        return self._game.saved([seat.label if seat else HUMAN for seat in self._seats]).text()

    def _let_others_move(self) -> bool:
        """Agents move until it is a person's turn. False if one resigns."""
        game = self._game
        while (player := game.state.to_move) and (seat := self._seats[player - 1]):
            if None in self._seats or time.monotonic() > self._save_due:
                self.save_changes()
            move = self.top.ask(seat, seat.choose)
            if move == RESIGN:
                self._notes.append(f"{seat.label} resigns.")
                return False
            game.play(move)
            if not self._by_keys:
                self._notes.append(f"{seat.label} played {move}.{self.top.luck_text()}")
            due = not self._by_keys or (
                self.top.prompts.interactive and game.ply % _MOVES_A_FRAME == 0
            )
            if None not in self._seats and due and not game.state.over:
                self.top.draw(*self._notes)
                self._notes.clear()
        return True

    def _take_turn(self) -> bool:
        """Ask until the game changes. False when the person leaves."""
        while (entry := self.top.prompts.ask(self._prompt())) is not None:
            word, _, rest = entry.partition(" ")
            word = _SHORT_WORDS.get(word.lower(), word.lower())
            if self._game.state.spell(entry) in self._game.state.legal_moves:
                word = "move"  # A user's game may have a move called undo.
            if word in ("hint", "help", "undo") and rest.strip():
                self.top.prompts.put_back([rest.strip()])
            try:
                if word == "quit":
                    return False
                if word == "hint":
                    self.top.show_hint()
                elif word == "save":
                    self.top.say(self.save(Path(rest.strip())) if rest else "Type: save FILE")
                elif word == "help":
                    self.top.say(self._help())
                elif entry and (self._undo() if word == "undo" else self._move(entry)):
                    return True
            except PlygroundError as error:
                self.top.say(str(error))
                if not self._by_keys:  # The moves after a wrong one would go to the wrong players.
                    self.top.prompts.drop_line()
        return False

    def _move(self, entry: str) -> bool:
        """A line may hold several moves, and may leave out a pass that is forced."""
        game = self._game
        must_pass = game.state.legal_moves == (game.rules.forced_pass,)
        if must_pass and game.state.spell(entry) != game.rules.forced_pass:
            self.top.prompts.put_back([entry])
            entry = game.state.legal_moves[0]
        try:
            game.play(entry)
        except IllegalMoveError:
            if len(steps := self._steps_in(entry)) < 2:
                raise
            self.top.prompts.put_back(steps)
            return False
        if luck := self.top.luck_text():
            self._notes.append(f"You played {game.last_steps[0]}.{luck}")
        return True

    def _steps_in(self, entry: str) -> list[str]:
        if self._by_keys:
            words = "|".join([*self._game.rules.declaration.keys.values(), "undo", "hint", "quit"])
            parts = re.split(rf"\b({words})\b", entry, flags=re.IGNORECASE)
            return list(filter(None, (part.strip(" ,\t") for part in parts)))
        try:
            return cast(SequentialGame, self._game.rules).split_moves([entry])
        except PositionError:
            return []

    def _undo(self) -> bool:
        people = [player for player, seat in enumerate(self._seats, 1) if seat is None]
        if not (undone := self._game.undo(people)):
            self.top.say("There is no move to undo.")
        return undone

    def _prompt(self) -> str:
        if self._game.state.over:
            return "undo, save FILE or quit: "
        if self._game.awaits_tile:
            return "The new tile, its row and its column (2 1 3), or undo: "
        if self._by_keys:
            return "Arrow keys, ? for a hint, Backspace to undo, save FILE or quit: "
        return "Your move, hint, undo, save FILE or quit: "

    def _help(self) -> str:
        moves = self._game.state.legal_moves
        example = f"a move such as {excerpt(moves[0])}, or " if moves else ""
        return f"Type {example}hint, undo, save FILE or quit."

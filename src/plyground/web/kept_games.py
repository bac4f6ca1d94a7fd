"""The server's games. Each change is on the disk before it is answered."""

import collections
import json
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, JsonValue

from plyground.api.live import Bookmark, LiveGame
from plyground.api.saved import read_saved_game
from plyground.core.errors import PlygroundError, printable
from plyground.rules.stoppage import Stoppage
from plyground.web import game_store
from plyground.web.errors import Refusal
from plyground.web.game_store import GameStore, StoredGame
from plyground.web.menu import Menu
from plyground.web.positions import score_of
from plyground.web.replies import GameSummary, Origin, RecentGame, Score

_Answer = TypeVar("_Answer")
_MOST_IN_MEMORY = 32


class _Heading(BaseModel):
    """All that is kept of a game beside its beginning and its tree."""

    summary: GameSummary
    bookmark: Bookmark
    stoppages: dict[int, Stoppage]


@dataclass
class KeptGame:
    id: str
    live: LiveGame
    origin: Origin
    source: str
    settings: Mapping[str, JsonValue]
    revision: int = 1
    _ending: tuple[int, str, Score] | None = None

    @property
    def players(self) -> list[str]:
        return [*self.live.players, "", ""][: self.live.rules.players]

    def ending(self) -> tuple[str, Score]:
        """The status and the score at the end of the main line."""
        live, end = self.live, self.live.main.end
        if not self._ending or self._ending[0] != end:
            self._ending = end, live.status_of(end), score_of(live.state_of(end))
        return self._ending[1:]


@dataclass
class _Slot:
    game: KeptGame | None = None
    lock: threading.RLock = field(default_factory=threading.RLock)


class KeptGames:
    """Those that were used last are in memory too. Each use first reads what other servers did."""

    def __init__(self, store: GameStore, menu: Menu) -> None:
        self._store, self._menu, self._lock = store, menu, threading.Lock()
        self._slots = collections.OrderedDict[str, _Slot]()

    def add(
        self,
        live: LiveGame,
        origin: Origin,
        source: str = "",
        settings: Mapping[str, JsonValue] | None = None,
    ) -> str:
        """Returns its id."""
        game = KeptGame(secrets.token_hex(8), live, origin, printable(source), settings or {})
        beginning, edits, heading = (
            live.beginning().text(),
            live.tree.take_edits(),
            self._heading(game),
        )
        is_own_work = origin == "position"
        self._store.add(game.id, beginning, edits, heading, json.dumps(game.settings), is_own_work)
        self._slot(game.id).game = game
        return game.id

    def recent(self) -> list[RecentGame]:
        """Newest first, and only of the games that this server offers."""
        games = [
            RecentGame(id=name, updated=updated, **json.loads(heading)["summary"])
            for name, heading, updated in self._store.headings()
        ]
        return [game for game in games if game.game in self._menu.games]

    def remove(self, name: str) -> None:
        self._store.remove(name)
        with self._lock:
            self._slots.pop(name, None)

    def keep_settings(self, name: str, settings: Mapping[str, JsonValue]) -> None:
        if not self._store.write_settings(name, json.dumps(settings)):
            raise _gone()

    @contextmanager
    def reading(self, name: str) -> Iterator[KeptGame]:
        """No other request of this server uses the game during the block."""
        slot = self._slot(name)
        with slot.lock:
            yield self._caught_up(name, slot)

    def change(self, name: str, action: Callable[[KeptGame], _Answer]) -> _Answer:
        """What `action` did before a refusal stands. It is redone if another server cut in."""
        slot = self._slot(name)
        with slot.lock:
            while True:
                game, refusal = self._caught_up(name, slot), None
                slot.game = None  # Until it is written, the disk's copy is the true one.
                try:
                    answer = action(game)
                except PlygroundError as error:
                    refusal = error
                edits = game.live.tree.take_edits()
                if self._store.write(name, game.revision, edits, self._heading(game)):
                    slot.game, game.revision = game, game.revision + 1
                    if refusal:
                        raise refusal
                    return answer

    def _slot(self, name: str) -> _Slot:
        with self._lock:
            slot = self._slots.setdefault(name, _Slot())
            self._slots.move_to_end(name)
            if len(self._slots) > _MOST_IN_MEMORY:
                self._slots.popitem(last=False)
            return slot

    def _caught_up(self, name: str, slot: _Slot) -> KeptGame:
        game = slot.game
        stored = self._store.read(name, game.revision if game else 0)
        if stored is None:
            raise _gone()
        if not game or game.revision != stored.revision:
            slot.game, heading = None, _Heading.model_validate_json(stored.heading)
            game = game or self._opened(name, stored, heading.summary)
            for edits in stored.edits:
                game.live.tree.apply(edits)
            game.live.bookmark, game.live.stoppages = heading.bookmark, heading.stoppages
            game.live.players, game.revision = heading.summary.players, stored.revision
        slot.game, game.settings = game, json.loads(stored.settings)
        return game

    def _opened(self, name: str, stored: StoredGame, summary: GameSummary) -> KeptGame:
        saved = read_saved_game(stored.beginning or "", str(self._store.path))
        live = LiveGame.unplayed(saved, [self._menu.rules_of(saved)])
        return KeptGame(name, live, summary.origin, summary.source, {})

    def _heading(self, game: KeptGame) -> str:
        live, (status, score) = game.live, game.ending()
        summary = GameSummary(
            game=self._menu.name_of(live.rules),
            rules=printable(live.rules),
            assist=live.assist,
            origin=game.origin,
            source=game.source,
            players=game.players,
            length=live.tree.plies[live.main.end],
            side_lines=live.side_line_count,
            status=status,
            score=score,
        )
        heading = _Heading(summary=summary, bookmark=live.bookmark, stoppages=live.stoppages)
        return heading.model_dump_json()


def _gone() -> Refusal:
    return Refusal(
        404,
        "There is no such game. It was deleted, or was older than the "
        f"{game_store.MAX_PLAYED} that are kept.",
    )

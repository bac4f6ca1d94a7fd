"""The server's live games. A game is never locked while an agent thinks about it."""

import collections
import functools
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from plyground.api.hints import Adviser, value_texts
from plyground.api.live import LiveGame, status_of
from plyground.core.errors import IllegalMoveError, SpecError, printable
from plyground.core.threads import StopFlag
from plyground.rules.game import RESIGN
from plyground.web.errors import Refusal
from plyground.web.menu import Menu, kind_of
from plyground.web.models import AgentMoves, Choice, GameView, HintView, MoveView
from plyground.web.thinking import Thinkers

MAX_GAMES = 32
_BATCH_SECONDS = 0.1  # An agent's moves are answered at least this often, to be drawn.


@dataclass
class _Table:
    id: str
    game: LiveGame
    lock: threading.RLock = field(default_factory=threading.RLock)
    version: int = 0


class Games:
    """Past `MAX_GAMES`, the one that was used longest ago is forgotten."""

    def __init__(self, menu: Menu) -> None:
        self._menu, self.thinkers, self._lock = menu, Thinkers(), threading.Lock()
        self._tables = collections.OrderedDict[str, _Table]()

    def add(self, game: LiveGame) -> GameView:
        table = _Table(secrets.token_hex(8), game)
        view = self._view(table)
        with self._lock:
            self._tables[table.id] = table
            if len(self._tables) > MAX_GAMES:
                self.thinkers.stop(self._tables.popitem(last=False)[0])
        return view

    def names(self) -> list[str]:
        with self._lock:
            return list(self._tables)

    def remove(self, name: str) -> None:
        with self._lock:
            self._tables.pop(name, None)
        self.thinkers.stop(name)

    def view(self, name: str) -> GameView:
        return self._view(self._table(name))

    def like(self, name: str, rules: Any) -> Any:
        """`rules`, with the options of a live game of 2048 but for its size."""
        other = self._table(name).game.rules
        return replace(other, size=rules.size) if rules.players == other.players == 1 else rules

    def record(self, name: str) -> str:
        table = self._table(name)
        with table.lock:
            return table.game.saved().text()

    def play(self, name: str, steps: Sequence[str], skip_illegal: bool) -> GameView:
        """The steps before an illegal one stand."""
        with self._changing(name) as table:
            for step in steps:
                try:
                    table.game.play(step)
                except IllegalMoveError:
                    if not skip_illegal:
                        raise
            return self._view(table)

    def change(self, name: str, action: Callable[[LiveGame], object]) -> GameView:
        with self._changing(name) as table:
            action(table.game)
            return self._view(table)

    def let_agents_move(self, name: str, asked: AgentMoves) -> GameView:
        table, players, resigned = self._table(name), asked.players, False
        with table.lock:
            count = asked.count if asked.ply in (None, table.game.ply) else 0
            version = table.version
        if len(players) != table.game.rules.players:
            raise SpecError(f"{table.game.rules} takes {table.game.rules.players} player(s).")
        if table.game.assist:
            raise SpecError("In an assisted game, each move and each tile is entered by hand.")
        deadline = time.monotonic() + _BATCH_SECONDS
        while count and (player := table.game.state.to_move) and (choice := players[player - 1]):
            work = functools.partial(_move_for, table, version, player, count, deadline)
            played, resigned = self._think(table, player, choice, work) or (0, False)
            count, version = count - played, version + played
            if resigned or not played or time.monotonic() > deadline:
                break
        return self._view(table).model_copy(update={"resigned": resigned})

    def hint(self, name: str, choice: Choice) -> HintView | None:
        """None if the game changed meanwhile."""
        table = self._table(name)
        with table.lock:
            state = table.game.state
            if table.game.awaits_tile:
                raise SpecError("Enter the new tile first.")
        hint = self._think(table, "hint", choice, lambda adviser: adviser.hint(state))
        if hint is None:
            return None
        values = [move.value for move in hint.moves]
        texts = zip(hint.moves, value_texts(values, hint.unit), strict=True)
        moves = [MoveView(**vars(move), text=text) for move, text in texts]
        return HintView(agent=hint.agent, position=str(state), best=hint.best, moves=moves)

    def _think(
        self, table: _Table, role: object, choice: Choice, work: Callable[[Adviser], Any]
    ) -> Any:
        def build() -> Adviser:
            entrant = self._menu.entrant(table.game.rules, choice)
            return Adviser(entrant, table.game.seed, StopFlag())

        return self.thinkers.run(table.id, (role, choice), build, work)

    def _table(self, name: str) -> _Table:
        with self._lock:
            if name not in self._tables:
                raise Refusal(404, "There is no such game. Load its record to go on.")
            self._tables.move_to_end(name)
            return self._tables[name]

    @contextmanager
    def _changing(self, name: str) -> Iterator[_Table]:
        table = self._table(name)
        self.thinkers.stop(name)
        with table.lock:
            table.version += 1
            yield table

    def _view(self, table: _Table) -> GameView:
        with table.lock:
            game, state, kind = table.game, table.game.state, kind_of(table.game.rules)
            if kind == "2048":
                before = game.state_at(game.ply - 1).rows if game.ply else None
                board = {"rows": state.rows, "before": before}
            elif kind == "plain":
                board = {"diagram": state.diagram(), "moves": game.moves}
            else:
                heights = getattr(state, "heights", None)
                board = {"rows": state.rows, "heights": heights, "moves": game.moves}
            return GameView(
                id=table.id,
                game=self._menu.name_of(game.rules),
                rules=printable(game.rules),
                kind=kind,
                seed=game.seed,
                assist=game.assist,
                ply=game.ply,
                length=game.length,
                position=str(state),
                status=status_of(state),
                legal=state.legal_moves,
                to_move=state.to_move,
                over=state.over,
                winner=state.winner,
                score=None if kind == "plain" else state.score,
                awaits_tile=game.awaits_tile,
                last=game.last_steps,
                **board,
            )


def _move_for(
    table: _Table, version: int, player: int, count: int, deadline: float, adviser: Adviser
) -> tuple[int, bool]:
    """Move while it is this player's turn. Returns how often, and whether it then resigned."""
    for played in range(count):
        state = table.game.state
        if state.to_move != player or (played and time.monotonic() > deadline):
            return played, False
        move = adviser.choose(state)
        with table.lock:
            if adviser.stop or table.version != version + played:
                return 0, False
            if move == RESIGN:
                return played, True
            table.game.play(move)
            table.version += 1
    return count, False

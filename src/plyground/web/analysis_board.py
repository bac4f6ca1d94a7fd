"""What a request can do in a game. A game is never locked while an agent thinks about it."""

import contextlib
import functools
import time
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from plyground.api.hints import Adviser, value_texts
from plyground.api.live import LiveGame
from plyground.core.errors import IllegalMoveError, SpecError
from plyground.core.threads import StopFlag
from plyground.rules.game import RESIGN, State
from plyground.web import requests
from plyground.web.game_view import game_view
from plyground.web.kept_games import KeptGame, KeptGames
from plyground.web.menu import Menu
from plyground.web.replies import GameView, HintView, MoveView
from plyground.web.searches import Searches

_Answer = TypeVar("_Answer")
HUMAN = "Human"
_BATCH_SECONDS = 0.1  # An agent's moves are answered at least this often, to be drawn.
_BETWEEN_LABELS, _MOST_LABELS = " + ", 4


class _Streak(NamedTuple):
    """An agent's moves in a row, each with the state that it was chosen in."""

    moves: list[tuple[State, str]]
    resigned: bool = False


class AnalysisBoard:
    def __init__(self, games: KeptGames, menu: Menu, searches: Searches) -> None:
        self._games, self._menu, self._searches = games, menu, searches

    def view(self, name: str) -> GameView:
        with self._games.reading(name) as game:
            try:
                return game_view(game, self._menu.name_of(game.live.rules))
            except IllegalMoveError as error:  # Each step was legal when it was made.
                raise SpecError(
                    f"The rules of {game.live.rules.title} have changed since this game was "
                    f"played: {error} It opens again under the old rules."
                ) from None

    def change(self, name: str, action: Callable[[LiveGame], str | None]) -> GameView:
        """It ends the game's searches. `action` may return why it passed over a step."""
        self._searches.stop(name)
        with self._games.reading(name):
            refused = self._games.change(name, lambda game: action(game.live))
            return self.view(name).model_copy(update={"refused": refused})

    def remove(self, name: str) -> None:
        self._games.remove(name)
        self._searches.stop(name)

    def play(self, name: str, asked: requests.Steps) -> GameView:
        """The steps before an illegal one stand."""

        def play_steps(live: LiveGame) -> str | None:
            _return_to(live, asked.node)
            refused = None
            play = live.play if asked.aside else functools.partial(_play_as, HUMAN, live)
            with live.aside() if asked.aside else contextlib.nullcontext():
                for step in asked.steps:
                    try:
                        play(step)
                    except IllegalMoveError as error:
                        if not asked.skip_illegal:
                            raise
                        refused = str(error)
            return refused

        return self.change(name, play_steps)

    def undo(self, name: str, asked: requests.Undo) -> GameView:
        def go_back(live: LiveGame) -> None:
            _return_to(live, asked.node)
            live.undo(asked.players)

        return self.change(name, go_back)

    def seek(self, name: str, asked: requests.Seek) -> GameView:
        def go(live: LiveGame) -> None:
            if asked.node is not None:
                live.go_to(asked.node)
            if asked.ply is not None and asked.main:
                live.go_to(live.main.node_at(asked.ply))
            elif asked.ply is not None:
                live.seek(asked.ply)

        return self.change(name, go)

    def let_agents_move(self, name: str, asked: requests.AgentMoves) -> GameView:
        with self._games.reading(name) as game:
            live, revision, rehearsal = game.live, game.revision, game.live.rehearsal()
            current = asked.ply in (None, live.ply) and asked.node in (None, live.node)
        if len(asked.players) != live.rules.players:
            raise SpecError(f"{live.rules} takes {live.rules.players} player(s).")
        if live.assist:
            raise SpecError("In an assisted game, each move and each tile is entered by hand.")
        count, resigned, deadline = asked.count * current, False, time.monotonic() + _BATCH_SECONDS
        while count and (side := rehearsal.state.to_move) and (choice := asked.players[side - 1]):
            work = functools.partial(_rehearse, rehearsal, count, deadline)
            streak = self._search(game, side, choice, rehearsal.state, work)
            if not (streak and self._enter(name, revision, streak, choice)):
                break
            count, revision, resigned = count - len(streak.moves), revision + 1, streak.resigned
            if resigned or time.monotonic() > deadline:
                break
        return self.view(name).model_copy(update={"resigned": resigned})

    def hint(self, name: str, choice: requests.Choice, node: int | None) -> HintView | None:
        """None if the game changed meanwhile."""
        with self._games.reading(name) as game:
            node = game.live.node if node is None else game.live.checked_node(node)
            state = game.live.state_of(node)
        if not (state.legal_moves or state.over):
            raise SpecError("Enter the new tile first.")
        hint = self._search(game, "hint", choice, state, lambda adviser: adviser.hint(state))
        if hint is None:
            return None
        values = [move.value for move in hint.moves]
        texts = zip(hint.moves, value_texts(values, hint.unit), strict=True)
        moves = [MoveView(**vars(move), text=text) for move, text in texts]
        return HintView(
            agent=hint.agent, node=node, position=str(state), best=hint.best, moves=moves
        )

    def _search(
        self,
        game: KeptGame,
        role: Hashable,
        choice: requests.Choice,
        state: State,
        work: Callable[[Adviser], _Answer],
    ) -> _Answer | None:
        entrant, stamp = self._menu.entrant(game.live.rules, choice)

        def build() -> Adviser:
            return Adviser(entrant, game.live.seed, StopFlag())

        return self._searches.run(game.id, (role, choice, stamp), build, state, work)

    def _enter(self, name: str, revision: int, streak: _Streak, choice: requests.Choice) -> bool:
        """Whether all the moves were made. None is if the game has changed since `revision`."""

        def play_streak(game: KeptGame) -> bool:
            for state, move in streak.moves:
                # Luck that a record holds may differ from the rehearsal's.
                if game.revision != revision or game.live.state != state:
                    return False
                _play_as(choice.label, game.live, move)
            return True

        with self._games.reading(name) as game:
            return game.revision == revision and self._games.change(name, play_streak)


def _rehearse(game: LiveGame, count: int, deadline: float, adviser: Adviser) -> _Streak:
    """Move while it is the same player's turn."""
    side, moves = game.state.to_move, list[tuple[State, str]]()
    while len(moves) < count and (state := game.state).to_move == side:
        move = adviser.choose(state)
        if move == RESIGN or adviser.stop:
            return _Streak(moves, move == RESIGN)
        moves.append((state, move))
        game.play(move)
        if time.monotonic() > deadline:
            break
    return _Streak(moves)


def _return_to(live: LiveGame, node: int | None) -> None:
    if node is not None:
        live.return_to(node)


def _play_as(label: str, live: LiveGame, step: str) -> None:
    """Whoever adds to the main line is named among the players of that side."""
    side, extends = live.state.to_move, live.node == live.main.end
    live.play(step)
    if side and extends:
        players = [*live.players, "", ""][: live.rules.players]
        labels = [name for name in players[side - 1].split(_BETWEEN_LABELS) if name]
        if label.lower() not in map(str.lower, labels) and len(labels) < _MOST_LABELS:
            players[side - 1] = _BETWEEN_LABELS.join([*labels, label])
            live.players = players

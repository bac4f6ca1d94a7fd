"""A position of Santorini with gods."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from plyground.games.santorini.board import PLACES, WINS, cells_of, height
from plyground.games.santorini.gods import turns
from plyground.games.santorini.gods.actions import walk_action
from plyground.games.santorini.gods.board import UNCHOSEN
from plyground.games.santorini.gods.powers import CLIMBED, HERMES, POWERS
from plyground.games.santorini.gods.typed import TypedTurns
from plyground.games.santorini.gods.ways import ways_of
from plyground.games.santorini.notation import UNNAMED
from plyground.games.santorini.state import SantoriniState

GOD_NAMES = [*POWERS, UNNAMED]


class GodsState(SantoriniState):
    @property
    def end_reason(self) -> str:
        if not (self.board.won and self.winner and self.gods[self.winner - 1] == "pan"):
            return super().end_reason
        on_top = self._workers[self.winner - 1] & self.board.third
        deed = "climbed to level 3, or stepped" if on_top else "stepped"
        return f"{self.game.player_names[self.winner - 1]} {deed} down two levels."

    @property
    def ways(self) -> Mapping[str, Sequence[str]]:
        turns = self._survey[0] if self.board.own else {}
        return {name: ways_of(self.board, turn) for name, turn in turns.items()}

    def observation(self, player: int) -> NDArray[np.int8]:
        """The base game's planes. Then, for the player and for the rival, a plane for each of the
        ten gods and one for Athena's having climbed, each all 0 or all 1."""
        marked = self._marked_gods[:: 1 if player == 1 else -1]
        facts = [
            fact
            for god in marked
            for fact in (*map(god.startswith, GOD_NAMES[1:UNCHOSEN]), god.endswith("[^]"))
        ]
        planes = np.broadcast_to(facts, (5, 5, len(facts)))
        return np.concatenate([super().observation(player), planes], axis=-1, dtype=np.int8)

    def action_of(self, move: str) -> str:
        kind, origin, target, build, _, further = turns.unpack_turn(self._survey[0][move])
        if self.board.own_god != HERMES or origin == PLACES or build == WINS:
            return move
        if kind != turns.PLAIN:
            return walk_action((target, further), build)
        if height(self.board, origin) != height(self.board, target):
            return move
        return walk_action(cells_of(self.board.own ^ 1 << origin ^ 1 << target), build)

    def spell(self, move: object) -> object:
        if not isinstance(move, str) or move in self._survey[0]:
            return move
        if self.board.own_god == UNCHOSEN:
            return move.strip().lower()
        if not self.board.own:
            return super().spell(move)
        meant = self._typed.meanings(move)
        return meant[0] if len(meant) == 1 else move

    def objection(self, move: str) -> str:
        if self.board.own_god == UNCHOSEN:
            return f"first name your god, one of: {', '.join(POWERS)}"
        return self._typed.objection(move) if self.board.own else super().objection(move)

    @property
    def _marked_gods(self) -> Sequence[str]:
        numbers = (self.board.own_god, self.board.other_god)[:: self.board.side]
        return [GOD_NAMES[god & ~CLIMBED] + "[^]" * bool(god & CLIMBED) for god in numbers]

    @property
    def _typed(self) -> TypedTurns:
        return _typed_turns(self)


@functools.lru_cache(4)  # A state does not keep its own, since Hermes's take megabytes.
def _typed_turns(state: GodsState) -> TypedTurns:
    return TypedTurns(state.board, state.ways)

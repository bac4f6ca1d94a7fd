"""The agent `perfect`, and the exact worth of a position, on boards of up to nine cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from plyground.agents.agent import Agent
from plyground.agents.builtin import BuiltinRecipe
from plyground.agents.playing import Deal, Playthrough, Terms
from plyground.core.errors import Interrupted
from plyground.core.threads import StopFlag
from plyground.games.g2048.exact import frame
from plyground.games.g2048.exact.solutions import first_boards, solution
from plyground.games.g2048.exact.solved import empty_table, look_up, solved
from plyground.games.g2048.exact.solver import solve_from
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.search import one_move
from plyground.games.g2048.search.kernel_agent import KernelAgent
from plyground.rules.units import POINTS_TO_COME


@dataclass(frozen=True)
class Perfect(BuiltinRecipe):
    """The highest expected score there is, from an exact solution. Boards of up to nine cells."""

    READY: ClassVar = False

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        return _Perfect2048Agent(game, stop)


def solve_state(state: State2048, stop: StopFlag) -> tuple[float, str | None]:
    """The points that perfect play still expects, and its move. `state` may be a game's start."""
    if state.awaits_chance:
        table = solution(state.game, stop)
        return sum(share * look_up(table, board) for board, share in first_boards(state.game)), None
    moves = _Perfect2048Agent(state.game, stop).analyse(state)
    return (moves[0].value or 0.0, moves[0].move) if moves else (0.0, None)


class _Perfect2048Agent(KernelAgent):
    def __init__(self, game: Game2048, stop: StopFlag) -> None:
        policy = one_move.one_move(solved(game.shape, solution(game, stop), empty_table()))
        unit = replace(POINTS_TO_COME, name="points that perfect play still expects")
        super().__init__(game, policy, one_move.SLOTS, stop, unit)

    def ask(self, policy: Any, state: State2048) -> str:
        if state.game.shape == self.game.shape:
            self._cover([state])
        return super().ask(self.policy, state)

    def play_batch(self, deals: Sequence[Deal], terms: Terms) -> list[Playthrough]:
        try:
            self._cover({deal.start for deal in deals})
        except Interrupted:
            return []
        return super().play_batch(deals, terms)

    def _cover(self, states: Iterable[Any]) -> None:
        """Solve for positions that no game reaches from its start, as typed ones may be."""
        value = self.policy.value
        afterstates = [
            frame.pack(self.game.shape, state.play(move).ranks)
            for state in states
            for move in state.legal_moves
        ]
        unusual = [after for after in afterstates if look_up(value.usual, after) < 0]
        if any(look_up(value.extra, after) < 0 for after in unusual):
            extra = solve_from(self.game, unusual, value.usual, self.stop)
            self.policy = self.policy._replace(value=value._replace(extra=extra))

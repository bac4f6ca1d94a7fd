"""An agent that searches over a user's function of the board."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from plyground.agents.playing import Deal, Playthrough, Terms
from plyground.agents.value_option import UserValue
from plyground.core.errors import AgentError
from plyground.core.threads import StopFlag
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.search.agent import SearchingAgent
from plyground.games.g2048.search.effort import Effort
from plyground.games.g2048.search.expectimax import Expectimax
from plyground.games.g2048.search.leaves import empty_leaves
from plyground.games.g2048.search.minimax import Minimax
from plyground.games.g2048.search.own_value import LossBelowAll, OwnValue, own_value
from plyground.games.g2048.search.python_call import PythonFunction
from plyground.rules.compiled.mark import is_marked
from plyground.rules.units import Unit

if TYPE_CHECKING:
    from plyground.rules.compiled.values import ArrayFunction

_COMPARED_BOARDS, _COMPARED_CELLS, _TOP_RANK = 300, 20_000, 11


class OwnValueAgent(SearchingAgent):
    """The search is always compiled. It calls a compiled copy of the function if that is marked."""

    def __init__(
        self,
        game: Game2048,
        value: UserValue,
        search_over: Callable[[OwnValue], Expectimax | Minimax],
        unit_name: str,
        effort: Effort,
        stop: StopFlag,
    ) -> None:
        plain = PythonFunction(*value, game.shape)
        self._is_plain = not is_marked(value.function)
        self._function = plain if self._is_plain else _compiled(value, plain, game.shape)
        search = search_over(own_value(self._function.call, game.shape.cells))
        unit = Unit(unit_name, symmetric=False)
        super().__init__(game, search, unit, effort, stop, slow=self._is_plain)
        self._leaves = search.leaves if isinstance(search, Expectimax) else empty_leaves(1)
        self.policy = LossBelowAll(self.policy, self._leaves, search.worths)

    def reset(self, seed: int) -> None:
        super().reset(seed)
        self._forget()  # A function that learns may have changed since the last game.

    def policy_at(self, depth: int) -> LossBelowAll:
        return LossBelowAll(self.policy.search._replace(depth=depth), *self.policy[1:])

    def ask(self, policy: Any, state: State2048) -> str:
        with self._running():
            return super().ask(policy, state)

    def play_batch(self, deals: Sequence[Deal], terms: Terms) -> list[Playthrough]:
        if not self._is_plain:
            with suppress(AgentError), self._running():
                return super().play_batch(deals, terms)
        return self.play_move_by_move(deals, terms)  # Which names the position of a fault.

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with self._function.running():
                yield
        except BaseException:
            self._forget()
            raise

    def _forget(self) -> None:
        self._leaves.entries["key"] = 0


def _compiled(value: UserValue, plain: PythonFunction, size: Size) -> "ArrayFunction":
    """It is compared on boards from nearly empty to nearly full, as they are after a move."""
    from plyground.rules.compiled.values import ArrayFunction

    random, boards = np.random.default_rng(0), []
    for _ in range(min(_COMPARED_BOARDS, _COMPARED_CELLS // size.cells)):
        ranks = random.integers(1, random.integers(1, _TOP_RANK) + 2, size.cells)
        boards.append(2**ranks * (random.permutation(size.cells) < random.integers(1, size.cells)))
    return ArrayFunction(*value, [board.reshape(size) for board in boards], plain.worth)

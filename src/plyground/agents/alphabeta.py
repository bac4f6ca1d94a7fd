"""The agents `alphabeta` and `heuristic`."""

from collections.abc import Callable
from dataclasses import dataclass

from plyground.agents.agent import Agent
from plyground.agents.builtin import BuiltinRecipe
from plyground.agents.search_agent import DEPTH_LIMITS, SearchAgent, SearchRecipe
from plyground.agents.user_value import UserMeasure, user_measure
from plyground.agents.value_option import TakesValue
from plyground.core.errors import SpecError, excerpt
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.rules.game import Game
from plyground.rules.values import Measure, in_unit
from plyground.search.board_value import Indifferent
from plyground.search.deepening import Deepening

_USUAL_NODES, _USUAL_PLAIN_NODES = 100_000, 20_000


_NO_HEURISTIC = Measure(Indifferent(), in_unit("no forced end", mistake=1))


@dataclass(frozen=True)
class AlphaBeta(TakesValue, SearchRecipe):
    """Alpha-beta search. With no limit it looks at 100,000 positions, or 20,000 in plain Python.

    `value` may be a function that gives a state's worth to the side to move.
    """

    value: str | Callable[..., float] | None = option(
        None, "heuristic (the default where there is one), none, or yours: my.py:worth."
    )

    @property
    def runs_in_threads(self) -> bool:
        return not self.has_user_value or super().runs_in_threads

    @property
    def has_user_value(self) -> bool:
        return self._keyword not in (None, "heuristic", "none")

    def build(self, game: Game, stop: StopFlag) -> Agent:
        measure, is_plain = self.measure(game)
        compiled = game.has_kernel_board and not is_plain
        limits = self.limits(_USUAL_NODES if compiled else _USUAL_PLAIN_NODES)
        return SearchAgent(game, Deepening(measure.value, limits, stop, compiled), measure.meaning)

    def measure(self, game: Game) -> UserMeasure:
        usual = game.declaration.heuristic
        if self._keyword == "heuristic" and usual is None:
            raise SpecError(f"{game} has no heuristic. Give your own, as in value=my.py:worth.")
        if not self.has_user_value:
            chosen = _NO_HEURISTIC if self._keyword == "none" or usual is None else usual
            return UserMeasure(chosen, False)
        if not (self.source or callable(self.value)):
            raise SpecError(
                "value must be heuristic, none or a function such as my.py:worth, "
                f"not {excerpt(self.value)}."
            )
        return user_measure(self.user_value(), game)

    @property
    def _keyword(self) -> object:
        return self.value.lower() if isinstance(self.value, str) else self.value


@dataclass(frozen=True)
class Heuristic(BuiltinRecipe):
    """The move that leaves the best position by the game's classic rules of thumb."""

    depth: int = option(1, "Plies to look ahead.", DEPTH_LIMITS)

    def build(self, game: Game, stop: StopFlag) -> Agent:
        return AlphaBeta(depth=self.depth, value="heuristic").build(game, stop)

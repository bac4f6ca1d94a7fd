"""The agents `alphabeta` and `heuristic`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground.agents.agent import Agent
from plyground.agents.builtin import BuiltinRecipe
from plyground.agents.search_agent import DEPTH_LIMITS, SearchAgent, SearchRecipe
from plyground.core.errors import SpecError, excerpt
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.core.user_code import load_name, name_of, split_user_spec
from plyground.rules.game import Game
from plyground.rules.values import Measure, in_unit
from plyground.search.board_value import FunctionValue, Indifferent
from plyground.search.deepening import Deepening

_USUAL_NODES, _USUAL_PLAIN_NODES = 100_000, 20_000


_NO_HEURISTIC = Measure(Indifferent(), in_unit("no forced end", mistake=1))


@dataclass(frozen=True)
class AlphaBeta(SearchRecipe):
    """Alpha-beta search. With no limit it looks at 100,000 positions, or 20,000 in plain Python.

    `value` may be a function that gives a state's worth to the side to move.
    """

    value: str | Callable[[Any], float] | None = option(
        None, "heuristic (the default where there is one), none, or yours: my.py:worth."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if named := self._named:  # A worker's current folder is another.
            object.__setattr__(self, "value", ":".join(filter(None, named)))

    @property
    def runs_in_threads(self) -> bool:
        return self._keyword in (None, "heuristic", "none")

    @property
    def identity(self) -> str:
        value = self.value
        named = name_of(value) if callable(value) else value and Path(value).name
        return super().identity.replace(f"value={value}", f"value={named}")

    @property
    def source(self) -> str | None:
        return self._named[0] if self._named else None

    def build(self, game: Game, stop: StopFlag) -> Agent:
        compiled = self.runs_in_threads and game.has_kernel_board
        limits = self.limits(_USUAL_NODES if compiled else _USUAL_PLAIN_NODES)
        measure = self._measure(game)
        return SearchAgent(game, Deepening(measure.value, limits, stop, compiled), measure.meaning)

    @property
    def _keyword(self) -> object:
        return self.value.lower() if isinstance(self.value, str) else self.value

    @property
    def _named(self) -> tuple[str, str, str] | None:
        return split_user_spec(self.value) if isinstance(self.value, str) else None

    def _measure(self, game: Game) -> Measure:
        usual = game.declaration.heuristic
        if self._keyword == "heuristic" and usual is None:
            raise SpecError(f"{game} has no heuristic. Give your own, as in value=my.py:worth.")
        if self.runs_in_threads:
            return _NO_HEURISTIC if self._keyword == "none" or usual is None else usual
        named = self._named
        function = load_name(*named[:2]) if named and not named[2] else self.value
        if not callable(function):
            raise SpecError(
                "value must be heuristic, none or a function such as my.py:worth, "
                f"not {excerpt(self.value)}."
            )
        return Measure(FunctionValue(function), in_unit(f"the value of {name_of(function)}"))


@dataclass(frozen=True)
class Heuristic(BuiltinRecipe):
    """The move that leaves the best position by the game's classic rules of thumb."""

    depth: int = option(1, "Plies to look ahead.", DEPTH_LIMITS)

    def build(self, game: Game, stop: StopFlag) -> Agent:
        return AlphaBeta(depth=self.depth, value="heuristic").build(game, stop)

"""The agent `best` of Santorini and Othello: a selective search over a model of `nnue`."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground.agents.agent import Agent
from plyground.agents.levels import LEVELS, Slipping, level_option
from plyground.agents.search_agent import SearchAgent, SearchRecipe
from plyground.core.errors import SpecError
from plyground.core.models import model_identity, model_path
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.othello.endgame_agent import EndgameAgent
from plyground.search.alphabeta import PROVEN
from plyground.search.deepening import Limits, SelectiveDeepening
from plyground.search.nnue import load_network, shipped_path
from plyground.search.nnue_inputs import DISCS_A_UNIT, INPUTS
from plyground.search.selective import TUNINGS, Tuning, new_guide

_USUAL_NODES = 1_000_000


@dataclass(frozen=True)
class BestSearch(SearchRecipe):
    """The strongest player: a network's search, of a million positions unless a limit is given."""

    level: int | None = level_option()
    model: str | None = option(None, "A run of nnue or its model file. Default: the shipped one.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.level and (self.depth or self.time or self.nodes):
            raise SpecError("A level sets its own search, so it takes no depth, time or nodes.")

    @property
    def identity(self) -> str:
        weights = sorted({model_identity(self._path(game)) for game in INPUTS})
        return f"{super().identity} weights={'+'.join(weights)}"

    def build(self, game: Any, stop: StopFlag) -> Agent:
        network = load_network(self._path(str(game)), str(game))

        def searcher(limits: Limits, window: float = 0) -> Agent:
            search = SelectiveDeepening(
                game, new_guide(network, self.tuning(str(game))), limits, stop
            )
            return SearchAgent(game, search, _MEANINGS[str(game)], window)

        if self.level:
            slips, window, depth = LEVELS[str(game)][self.level - 1]
            return Slipping(game, searcher(Limits(depth), window), slips)
        if str(game) == "othello":
            return EndgameAgent(game, searcher, self.limits(_USUAL_NODES), stop)
        return searcher(self.limits(_USUAL_NODES))

    def tuning(self, game: str) -> Tuning:
        return TUNINGS[game]

    def _path(self, game: str) -> Path:
        return model_path(self.model) if self.model else shipped_path(game)


def _chance(score: float) -> tuple[float, str]:
    return 0.5 + 0.5 * math.tanh(0.5 * score), "the chance of winning, at depth {depth}"


def _lead(score: float) -> tuple[float, str]:
    discs = score if abs(score) >= PROVEN else min(max(score * DISCS_A_UNIT, -64), 64)
    return discs, "the likely final disc difference, at depth {depth}"


_MEANINGS = {"santorini": _chance, "othello": _lead}

"""What the agents that deepen a search share: their limits, and how they choose and explain."""

import re
from dataclasses import dataclass, replace
from typing import Any

from plyground.agents.agent import Explaining, MoveValue
from plyground.agents.builtin import TIME_LIMITS, BuiltinRecipe
from plyground.core.options import option
from plyground.core.seeding import Stream
from plyground.rules.sequential import SequentialState
from plyground.rules.two_player import check_unfinished
from plyground.rules.values import Meaning
from plyground.search.alphabeta import MAX_DEPTH, PROVEN
from plyground.search.deepening import EVERY_MOVE, Deepening, Limits, SearchOutcome, plies_to_end

DEPTH_LIMITS, NODE_LIMITS = (1, MAX_DEPTH), (1, 10**12)


@dataclass(frozen=True)
class SearchRecipe(BuiltinRecipe):
    depth: int | None = option(None, "Plies to look ahead, at most.", DEPTH_LIMITS)
    time: float | None = option(None, "Seconds a move.", TIME_LIMITS)
    nodes: int | None = option(None, "Positions to look at for a move.", NODE_LIMITS)

    def limits(self, usual_nodes: int) -> Limits:
        nodes = self.nodes or (None if self.depth or self.time else usual_nodes)
        return Limits(self.depth or MAX_DEPTH, self.time, nodes)


class SearchAgent(Explaining):
    """It draws lots among the moves whose score is less than `window` behind the best."""

    def __init__(self, game: Any, search: Deepening, meaning: Meaning, window: float = 0) -> None:
        self._game, self._search, self._meaning, self._window = game, search, meaning, window
        self._stream = Stream(0)
        self._latest: SearchOutcome | None = None
        self.value_unit = replace(meaning.unit, proven_from=PROVEN)
        self.draws_lots = window > 0
        search.prepare(game.start())

    def reset(self, seed: int) -> None:
        self._search.forget()
        self._stream = Stream(seed)

    def choose(self, state: SequentialState) -> str:
        check_unfinished(state, self._game)
        if len(state.legal_moves) == 1:
            self._latest = None
            return str(state.legal_moves[0])
        self._latest = self._search.run(state, self._window)
        return self._latest.moves[self._stream.below(len(self._latest.moves))].move

    def explain(self, move: str) -> MoveValue:
        values = self._values(self._latest) if self._latest else []
        return next((value for value in values if value.move == move), MoveValue(move, None))

    def analyse(self, state: SequentialState) -> list[MoveValue]:
        if state.over:
            return []
        check_unfinished(state, self._game)
        return self._values(self._search.run(state, EVERY_MOVE))

    def _values(self, found: SearchOutcome) -> list[MoveValue]:
        return [
            MoveValue(move, self._meaning.shown(score)[0], self._reason(score, found), line=line)
            for move, score, line in found.moves
        ]

    def _reason(self, score: float, found: SearchOutcome) -> str:
        if plies := plies_to_end(score):
            return verdict_text(score, plies)
        if found.exact:
            return verdict_text(0, 0)
        return self._meaning.shown(score)[1].replace("{depth}", str(found.depth))


def depth_named(reason: str) -> int:
    """The plies that a search's reason speaks of, or 0."""
    found = re.search(r"(?:at depth|(?:wins|loses) in) ([0-9]{1,4})\b", reason)
    return int(found[1]) if found else 0


def verdict_text(result: float, plies: int) -> str:
    """A proven result for the mover, whose own move is the first of the `plies`."""
    if result == 0:
        return "draws"
    return f"{'wins' if result > 0 else 'loses'} {'at once' if plies == 1 else f'in {plies} plies'}"

"""The agent `chain`, and how it explains itself."""

import itertools
from dataclasses import dataclass

from plyground.agents.agent import Agent, MoveValue
from plyground.agents.builtin import BuiltinRecipe, rules_left_out
from plyground.core.options import option
from plyground.core.threads import StopFlag
from plyground.games.g2048.classics.chain.policy import PRESENT, RULES, SLOTS, chain_policy
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.g2048.search.kernel_agent import KernelAgent
from plyground.rules.units import Unit

_NAMES = list(RULES)
_OPTIONAL = _NAMES[1:-1]  # The first has no choice to make, and the last must leave one move.
_UNIT = Unit("the rules that a move passed", symmetric=False)


@dataclass(frozen=True)
class Chain(BuiltinRecipe):
    """Rules alone, with no search or score: a chain of tiles from a corner ("Two by Two")."""

    without: str | None = option(
        None, f"Rules to leave out, joined by +, from: {', '.join(_OPTIONAL)}."
    )

    def build(self, game: Game2048, stop: StopFlag) -> Agent:
        skipped = sum(1 << _NAMES.index(name) for name in rules_left_out(self.without, _OPTIONAL))
        policy = chain_policy(game.shape, skipped)
        return _ChainAgent(game, policy, SLOTS, stop, _UNIT)


class _ChainAgent(KernelAgent):
    def analyse(self, state: State2048) -> list[MoveValue]:
        """A move's value is the number of rules that it passed."""
        moves = super().analyse(state)
        if not moves:
            return []
        chain = self.policy.chains[PRESENT]
        cells = chain["cells"][: chain["length"]].tolist()
        chosen, rule = moves[0], _NAMES[int(moves[0].value or 0) - 1]
        reason = f"{rule}: {RULES[rule]}. {_describe([1 << state.ranks[cell] for cell in cells])}"
        places = tuple(divmod(cell, self.game.shape.columns) for cell in cells)
        return [
            MoveValue(chosen.move, chosen.value, reason, places),
            *(
                MoveValue(move.move, move.value, f"ruled out by {_NAMES[int(move.value or 0)]}")
                for move in moves[1:]
            ),
        ]


def _describe(tiles: list[int]) -> str:
    """The major chain lasts while each tile is at least half the one before."""
    if not tiles:
        return "The corner is empty"
    drops = (n for n, (a, b) in enumerate(itertools.pairwise(tiles), 1) if 2 * b < a)
    major = next(drops, len(tiles))
    parts = " ".join(map(str, tiles[:major])), " ".join(map(str, tiles[major:]))
    return f"Major chain {parts[0]}" + (f", minor chain {parts[1]}" if parts[1] else "")

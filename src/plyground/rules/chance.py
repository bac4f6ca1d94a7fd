"""What the states of general games with chance share: dice, cards, new tiles."""

import bisect
import itertools
from abc import abstractmethod
from typing import Self

from plyground.core.errors import IllegalMoveError, excerpt, some_of
from plyground.rules.sequential import SequentialState


class ChanceState(SequentialState):
    """While it `awaits_chance` it has no legal move, nobody is to move, and it is not over."""

    def outcomes(self) -> list[tuple[str, float]]:
        """All that can happen next, with its probability. Raises `IllegalMoveError`."""
        if not self.awaits_chance:
            raise IllegalMoveError(f"No chance is due in '{self}'.")
        return self._outcomes()

    def outcome(self, bits: int) -> str:
        """The outcome that 64 random bits select."""
        names, chances = zip(*self.outcomes(), strict=True)
        totals = list(itertools.accumulate(chances))
        place = bisect.bisect(totals, (bits >> 11) * 2.0**-53 * totals[-1], hi=len(totals) - 1)
        return str(names[place])

    def resolve(self, outcome: object) -> Self:
        """The state after an outcome. Raises `IllegalMoveError`."""
        names = [name for name, _ in self.outcomes()]
        spelled = self.spell_outcome(outcome)
        if not isinstance(spelled, str) or spelled not in names:
            raise IllegalMoveError(
                f"{excerpt(outcome)} cannot happen in '{self}' (outcomes: {some_of(names)})."
            )
        return self._resolved(spelled)

    @abstractmethod
    def spell_outcome(self, outcome: object) -> object:
        """An outcome as `outcomes` would write it, if it can be read as one."""

    @abstractmethod
    def _outcomes(self) -> list[tuple[str, float]]: ...

    @abstractmethod
    def _resolved(self, outcome: str) -> Self: ...

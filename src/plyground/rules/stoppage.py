"""Why a recorded game ended before its rules ended it."""

from dataclasses import dataclass
from typing import Literal

from plyground.rules.game import State

Cause = Literal["capped", "resigned", "illegal", "crashed", "overtime", "reported"]
OFFENCES = {
    "resigned": "resigned",
    "illegal": "forfeited by an illegal move",
    "crashed": "forfeited by crashing",
    "overtime": "forfeited on time",
}


@dataclass(frozen=True)
class Stoppage:
    """`detail` is what the agent did wrong or, if `reported`, the result that a file gives."""

    ending: Cause
    winner: int | None = None
    detail: str | None = None

    def text(self, last: State) -> str:
        """Sentences about a game that stopped in the state `last`."""
        if self.ending == "capped":
            return "The game was capped: it reached the most moves allowed."
        if self.ending == "reported":
            return f"The moves stop before the end. The file gives the result {self.detail}."
        offence = OFFENCES[self.ending]
        detail = f" It {self.detail.removesuffix('.')}." if self.detail else ""
        if self.winner is None:
            return f"The player {offence}.{detail}"
        names = last.game.player_names
        return f"{names[self.winner - 1]} has won. {names[2 - self.winner]} {offence}.{detail}"

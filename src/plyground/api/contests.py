"""The arguments that evaluations and matches share."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground import catalog
from plyground.agents.agent import Entrant
from plyground.api.books import read_book
from plyground.api.lookup import load_state
from plyground.core.errors import PositionError, SpecError
from plyground.core.folder import Log, open_run
from plyground.rules.game import Game

USUAL_GAMES = 100
MAX_AGENTS = 100
MAX_GAMES = 10**8


@dataclass(frozen=True)
class Folder:
    """Where games are recorded, if anywhere."""

    out: str | Path | None
    resume: bool
    overwrite: bool

    def __post_init__(self) -> None:
        if (self.resume or self.overwrite) and self.out is None:
            raise SpecError("To resume or overwrite a run, name its folder with --out.")

    def opened(self, settings: Mapping[str, Any]) -> AbstractContextManager[Log | None]:
        if self.out is None:
            return nullcontext()
        return open_run(Path(self.out), settings, resume=self.resume, overwrite=self.overwrite)


def ignore(done: int, total: int) -> None:
    pass


def starts(game: Game, positions: str | Path | Sequence[Any] | None) -> Sequence[Any]:
    if positions is None:
        return [game.start()]
    if isinstance(positions, str | Path):
        return read_book(game, Path(positions))
    if len(positions) == 0:
        raise PositionError("The list of positions is empty.")
    sized_game = load_state(game, positions[0]).game
    return [load_state(sized_game, position) for position in positions]


def entrants(game: Game, agents: Sequence[Any]) -> list[Entrant]:
    """The agents, with a number added to a label that is taken."""
    found: dict[str, Entrant] = {}
    for agent in agents:
        entrant = catalog.find_agent(game, agent)
        label, copy = entrant.label, 1
        while label in found:
            copy += 1
            label = f"{entrant.label} ({copy})"
        found[label] = Entrant(label, entrant.recipe)
    return list(found.values())

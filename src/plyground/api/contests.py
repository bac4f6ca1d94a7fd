"""The arguments that evaluations and matches share."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground import catalog
from plyground.agents.agent import Agent, Entrant
from plyground.agents.identity import agent_digest
from plyground.api.books import read_book
from plyground.api.lookup import load_state
from plyground.arena import resuming
from plyground.arena.records import RecordFormat
from plyground.core.errors import PositionError, SpecError
from plyground.core.folder import RunLog, open_run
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

    def agent_digests(self, entrant: Entrant, agent: Agent) -> dict[str, str]:
        """That of the user's part in a newly built agent, if there is one and it will be saved."""
        digest = self.out is not None and agent_digest(entrant.recipe, agent)
        return {entrant.label: digest} if digest else {}

    def identities(self, game: Game, digests: Mapping[str, str]) -> dict[str, Any]:
        """The settings that tie a run to its rules and to its agents' code."""
        return {} if self.out is None else {"rules": game.rules_digest, "agent_digests": digests}

    @contextmanager
    def opened(
        self, settings: Mapping[str, Any], lines: RecordFormat[Any], inherited: Collection[str] = ()
    ) -> Iterator[RunLog | None]:
        """A resumed run goes on with its own values of the `inherited` settings."""
        if self.out is None:
            yield None
            return
        with open_run(
            Path(self.out),
            settings,
            resume=self.resume,
            overwrite=self.overwrite,
            may_change=(*resuming.RENEWED, *inherited),
        ) as log:
            if self.resume:
                resuming.renew(log, settings, lines)
            yield log


def starts(game: Game, positions: str | Path | Sequence[object] | None) -> Sequence[Any]:
    if positions is None:
        return [game.start()]
    if isinstance(positions, str | Path):
        return game.of_one_game(read_book(game, Path(positions)))
    if len(positions) == 0:
        raise PositionError("The list of positions is empty.")
    sized_game = load_state(game, positions[0]).game if game.board_size else game
    return game.of_one_game([load_state(sized_game, position) for position in positions])


def entrants(game: Game, agents: Sequence[object]) -> list[Entrant]:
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

"""The games and agents on offer. A request only picks among them, so it can name no file."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

from plyground import catalog
from plyground.agents.agent import Entrant
from plyground.api.runs import TRAINING
from plyground.core import folder
from plyground.core.errors import PlygroundError, SpecError, printable, unknown
from plyground.core.threads import StopFlag
from plyground.web.models import AgentEntry, Choice, GameEntry
from plyground.web.shelf import Shelf

_TITLES = {"tictactoe": "Tic-tac-toe", "santorini": "Santorini", "othello": "Othello"}
_OPTIONS = ("level", "depth", "time")


class _Offer(NamedTuple):
    recipe: Any
    summary: str
    options: Sequence[str]


def kind_of(rules: Any) -> str:
    """Which board draws it."""
    return "2048" if rules.players == 1 else str(rules) if rules.has_own_notation else "plain"


class Menu:
    """`games` and `agents` are specs from the command line."""

    def __init__(self, shelf: Shelf, games: Sequence[str], agents: Sequence[str]) -> None:
        self._shelf = shelf
        specs = [*(entry["name"] for entry in catalog.describe_games()), *games]
        self.games = {_name_of(rules): rules for rules in map(catalog.find_game, specs)}
        self._named: dict[str, dict[str, _Offer]] = {_family(g): {} for g in self.games.values()}
        for spec in agents:
            self._add(spec)

    def entries(self) -> list[GameEntry]:
        return [
            GameEntry(
                name=name,
                title=rules.kind.__name__ if kind_of(rules) == "plain" else _TITLES.get(name, name),
                kind=kind_of(rules),
                players=list(getattr(rules, "player_names", ["Player"])),
                agents=[
                    AgentEntry(name=agent, summary=offer.summary, options=list(offer.options))
                    for agent, offer in (self._standing(rules) | self._trained(rules)).items()
                ],
            )
            for name, rules in self.games.items()
        ]

    def name_of(self, rules: Any) -> str:
        """The entry that a game is played under. Every size of 2048 has the same one."""
        return _name_of(rules) if _name_of(rules) in self.games else _family(rules)

    def game(self, name: str, size: str | None) -> Any:
        if name not in self.games:
            raise unknown("game", name, self.games)
        if size and self.games[name].players != 1:
            raise SpecError("Only 2048 has a size.")
        return dataclasses.replace(self.games[name], size=size) if size else self.games[name]

    def entrant(self, rules: Any, choice: Choice) -> Entrant:
        offers = self._standing(rules)
        offers |= {} if choice.name in offers else self._trained(rules)
        if choice.name not in offers:
            raise unknown("agent", choice.name, offers)
        offer = offers[choice.name]
        options = {key: value for key in _OPTIONS if (value := getattr(choice, key)) is not None}
        for key in options.keys() - set(offer.options):
            raise SpecError(f"{choice.name} takes no {key}.")
        recipe = dataclasses.replace(offer.recipe, **options) if options else offer.recipe
        return Entrant(choice.name, recipe)

    def _standing(self, rules: Any) -> dict[str, _Offer]:
        names = catalog.ready_agents(rules)
        offers = {name: _offer(catalog.find_agent(rules, name).recipe) for name in names}
        return offers | self._named[_family(rules)]

    def _trained(self, rules: Any) -> dict[str, _Offer]:
        offers = {}
        for name, run in self._shelf.runs().items():
            of_game = run.game.partition(":")[0] if rules.players == 1 else run.game
            if run.kind != TRAINING or of_game != _family(rules):
                continue
            try:
                agent = catalog.find_method(rules, run.title)[2]
            except SpecError:
                continue
            if (run.path / folder.MODEL).is_file():
                recipe: Any = catalog.find_agent(rules, agent).recipe
                offer = _offer(dataclasses.replace(recipe, model=str(run.path)))
                offers[f"{name} ({run.title})"] = offer._replace(summary=f"Trained on {run.game}.")
        return offers

    def _add(self, spec: str) -> None:
        """An agent is offered in each game that it can be built for."""
        faults = []
        for rules in self.games.values():
            try:
                entrant = catalog.find_agent(rules, spec)
                entrant.recipe.build(rules, StopFlag())
            except PlygroundError as error:
                faults.append(error)
            else:
                offer = _Offer(entrant.recipe, "Named on the command line.", ())
                name = printable(entrant.label)
                name += " (yours)" * (name in catalog.ready_agents(rules))
                self._named[_family(rules)][name] = offer
        if len(faults) == len(self.games):
            raise min(faults, key=lambda fault: str(fault).startswith("Unknown agent"))


def _name_of(rules: Any) -> str:
    return printable(rules)


def _family(rules: Any) -> str:
    return "2048" if rules.players == 1 else _name_of(rules)


def _offer(recipe: Any) -> _Offer:
    options = [key for key in _OPTIONS if key in vars(recipe)]
    return _Offer(recipe, recipe.describe("")["summary"], options)

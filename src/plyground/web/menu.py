"""The games and agents on offer. A request only picks among them, so it can name no file."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

from plyground import catalog
from plyground.agents.agent import Entrant, Recipe
from plyground.agents.builtin import BuiltinRecipe
from plyground.api.runs import TRAINING
from plyground.core import folder
from plyground.core.errors import FileError, PlygroundError, SpecError, printable, unknown
from plyground.core.models import model_path
from plyground.core.threads import StopFlag
from plyground.rules.game import Game
from plyground.web.replies import AgentEntry, GameEntry
from plyground.web.requests import Choice
from plyground.web.run_index import IndexedRun, RunIndex, file_stamp
from plyground.web.search_processes import SearchProcesses

_OPTIONS = ("level", "depth", "time")


class _Offer(NamedTuple):
    recipe: Recipe
    summary: str
    options: Sequence[str]


class Menu:
    """`games` and `agents` are specs from the command line."""

    def __init__(
        self,
        runs: RunIndex,
        processes: SearchProcesses,
        games: Sequence[str],
        agents: Sequence[str],
    ) -> None:
        self._runs, self._processes = runs, processes
        found = map(catalog.find_game, [*catalog.BUILTIN_GAMES, *games])
        self.games: dict[str, Game] = {printable(rules): rules for rules in found}
        self._named: dict[str, dict[str, _Offer]] = {_kin(g): {} for g in self.games.values()}
        for spec in agents:
            self._add(spec)

    @property
    def needs_processes(self) -> bool:
        named = [offer.recipe for offers in self._named.values() for offer in offers.values()]
        in_threads = [rules.runs_in_threads for rules in self.games.values()]
        return not (all(in_threads) and all(recipe.runs_in_threads for recipe in named))

    def entries(self) -> list[GameEntry]:
        runs = self._runs.runs()
        return [
            GameEntry(
                name=name,
                title=rules.title,
                kind=rules.declaration.page_module,
                about=rules.declaration.rules,
                notation=rules.declaration.notation,
                sized=rules.board_size is not None,
                assists=rules.declaration.read_outcome is not None,
                has_chance=rules.has_chance,
                players=["Player"] if rules.is_solo else list(rules.player_names),
                agents=self.agents(rules, runs),
            )
            for name, rules in self.games.items()
        ]

    def agents(self, rules: Game, runs: Sequence[IndexedRun] | None = None) -> list[AgentEntry]:
        """Those that can play this size."""
        offers = self._standing(rules)
        for run in self._runs.runs() if runs is None else runs:
            offers |= _trained(rules, run)
        return [
            AgentEntry(name=name, summary=offer.summary, options=list(offer.options))
            for name, offer in offers.items()
            if _plays_size(offer.recipe, rules)
        ]

    def name_of(self, rules: Game) -> str:
        """The entry that a game is played under. Every size of a game has the same one."""
        return printable(rules) if printable(rules) in self.games else _kin(rules)

    def game(self, name: str) -> Game:
        if name not in self.games:
            raise unknown("game", name, self.games)
        return self.games[name]

    def entrant(self, rules: Game, choice: Choice) -> tuple[Entrant, str]:
        """The agent, and text that changes when its model does."""
        offers = self._standing(rules)
        if choice.name not in offers and (run := self._runs.named(choice.name.rpartition(" (")[0])):
            offers |= _trained(rules, run)
        if choice.name not in offers:
            raise unknown("agent", choice.name, [agent.name for agent in self.agents(rules)])
        offer = offers[choice.name]
        for key in choice.options.keys() - set(offer.options):
            raise SpecError(f"{choice.name} takes no {key}.")
        recipe = _with(offer.recipe, **choice.options)
        model = getattr(recipe, "model", None)
        stamp = file_stamp(model_path(model)) if model else ""
        in_thread = recipe.runs_in_threads and rules.runs_in_threads
        return Entrant(choice.name, recipe if in_thread else self._processes.recipe(recipe)), stamp

    def _standing(self, rules: Game) -> dict[str, _Offer]:
        names = catalog.ready_agents(rules)
        offers = {name: _offer(catalog.find_agent(rules, name).recipe) for name in names}
        return offers | self._named[_kin(rules)]

    def _add(self, spec: str) -> None:
        """An agent is offered in each game that it can be built for, on some size of board."""
        faults = []
        for rules in self.games.values():
            try:
                entrant = catalog.find_agent(rules, spec)
                recipe = entrant.recipe
                if (
                    not isinstance(recipe, BuiltinRecipe)
                    or not rules.board_size
                    or recipe.plays_size_of(rules)
                ):
                    recipe.build(rules, StopFlag())
            except PlygroundError as error:
                faults.append(error)
            else:
                name = printable(entrant.label)
                name += " (yours)" * (name in catalog.ready_agents(rules))
                self._named[_kin(rules)][name] = _Offer(recipe, "Named on the command line.", ())
        if len(faults) == len(self.games):
            raise min(faults, key=lambda fault: str(fault).startswith("Unknown agent"))


def _kin(rules: Game) -> str:
    """The games that share their agents have the same."""
    return rules.family if rules.board_size else printable(rules)


def _trained(rules: Game, indexed: IndexedRun) -> dict[str, _Offer]:
    """The run's model, if it has one for this game."""
    run = indexed.run
    trained_on = run.game.partition(":")[0] if rules.board_size else run.game
    if run.kind != TRAINING or trained_on != _kin(rules) or not (run.path / folder.MODEL).is_file():
        return {}
    try:
        agent = catalog.find_method(rules, run.title)[2]
    except SpecError:
        return {}
    offer = _offer(_with(catalog.find_agent(rules, agent).recipe, model=str(run.path)))
    return {f"{indexed.name} ({run.title})": offer._replace(summary=f"Trained on {run.game}.")}


def _plays_size(recipe: Recipe, rules: Game) -> bool:
    try:
        return not isinstance(recipe, BuiltinRecipe) or recipe.plays_size_of(rules)
    except FileError:
        return False


def _with(recipe: Recipe, **options: Any) -> Recipe:
    return dataclasses.replace(recipe, **options) if isinstance(recipe, BuiltinRecipe) else recipe


def _offer(recipe: Recipe) -> _Offer:
    assert isinstance(recipe, BuiltinRecipe)
    options = [key for key in _OPTIONS if key in vars(recipe)]
    return _Offer(recipe, recipe.describe("")["summary"], options)

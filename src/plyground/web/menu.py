"""The games and agents on offer. A request only picks among them, so it can name no file."""

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from plyground import catalog
from plyground.agents.agent import Entrant, Recipe
from plyground.agents.builtin import BuiltinRecipe
from plyground.api.runs import TRAINING
from plyground.api.saved import SavedGame
from plyground.core import folder
from plyground.core.errors import FileError, PlygroundError, SpecError, excerpt, printable, unknown
from plyground.core.models import model_path
from plyground.core.threads import StopFlag
from plyground.rules.game import Game, game_title
from plyground.web.replies import AgentEntry, GameEntry
from plyground.web.requests import AGENT_OPTIONS, Choice
from plyground.web.run_index import IndexedRun, RunIndex, file_stamp
from plyground.web.search_processes import SearchProcesses

_LONGEST_TITLE = 60


class _Offer(NamedTuple):
    recipe: Recipe
    summary: str
    options: Sequence[str]
    spec: str = ""  # If it was named on the command line.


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
        self.games: dict[str, Game] = {}
        for spec in [*catalog.BUILTIN_GAMES, *games]:
            rules = catalog.find_game(spec)
            first = self.games.setdefault(printable(rules), rules)
            if first is not rules and first.rules_digest != rules.rules_digest:
                raise SpecError(
                    f"{spec} has the name and first position of another game on offer, so their "
                    "saved games could not be told apart. Rename its class."
                )
        self._named: dict[str, dict[str, _Offer]] = {_base_name(g): {} for g in self.games.values()}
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
                title=self._title_of(name, rules),
                kind=rules.declaration.page_module,
                about=rules.declaration.rules,
                notation=rules.declaration.notation,
                sized=rules.board_size is not None,
                assists=rules.declaration.read_outcome is not None,
                has_chance=rules.has_chance,
                powers=dict(powers.about) if (powers := rules.declaration.powers) else {},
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
        return printable(rules) if printable(rules) in self.games else _base_name(rules)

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

    def rules_of(self, saved: SavedGame) -> Game:
        """A record loads no code, so its game must be built in or on offer."""
        if rules := self.games.get(printable(saved.game)):
            return rules
        if saved.game.partition(":")[0] not in catalog.BUILTIN_GAMES:
            raise SpecError(
                f"This is a game of {excerpt(game_title(saved.game))}, which this server does not "
                "offer, or not from that first position. Start it with --game for that game."
            )
        recorded: Game = catalog.find_recorded_game(saved.game)
        return recorded

    def _title_of(self, name: str, rules: Game) -> str:
        """Of two variants on offer, the later one is told apart by its label."""
        first = next(other for other in self.games.values() if other.title == rules.title)
        return printable(rules.title) if first is rules else name[:_LONGEST_TITLE]

    def _standing(self, rules: Game) -> dict[str, _Offer]:
        names = catalog.ready_agents(rules)
        offers = {name: _offer(catalog.find_agent(rules, name).recipe) for name in names}
        for name, offer in self._named[_base_name(rules)].items():
            with contextlib.suppress(SpecError):
                offers[name] = _for_variant(offer, rules)
        return offers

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
                self._named[_base_name(rules)][name] = _Offer(
                    recipe, "Named on the command line.", (), spec
                )
        if len(faults) == len(self.games):
            raise min(faults, key=lambda fault: str(fault).startswith("Unknown agent"))


def _base_name(rules: Game) -> str:
    """All variants of a built-in game have the same, and share the agents that were named."""
    return rules.family if rules.family in catalog.BUILTIN_GAMES else printable(rules)


def _for_variant(offer: _Offer, rules: Game) -> _Offer:
    """With powers, a built-in agent's name may stand for another agent, or for none."""
    if not (rules.declaration.powers and isinstance(offer.recipe, BuiltinRecipe)):
        return offer
    return offer._replace(recipe=catalog.find_agent(rules, offer.spec).recipe)


def _trained(rules: Game, indexed: IndexedRun) -> dict[str, _Offer]:
    """The run's model, if it has one for this game."""
    run = indexed.run
    other_size = rules.board_size and run.game.partition(":")[0] == rules.family
    of_this_game = other_size or run.game in map(printable, rules.model_labels)
    if not (run.kind == TRAINING and of_this_game and (run.path / folder.MODEL).is_file()):
        return {}
    try:
        agent = catalog.find_method(rules, run.title)[2]
    except SpecError:
        return {}
    offer = _offer(_with(catalog.find_agent(rules, agent).recipe, model=str(run.path)))
    return {f"{indexed.name} ({run.title})": offer._replace(summary=f"Trained on {run.game_name}.")}


def _plays_size(recipe: Recipe, rules: Game) -> bool:
    try:
        return not isinstance(recipe, BuiltinRecipe) or recipe.plays_size_of(rules)
    except FileError:
        return False


def _with(recipe: Recipe, **options: object) -> Recipe:
    return dataclasses.replace(recipe, **options) if isinstance(recipe, BuiltinRecipe) else recipe


def _offer(recipe: Recipe) -> _Offer:
    assert isinstance(recipe, BuiltinRecipe)
    options = [key for key in AGENT_OPTIONS if key in vars(recipe)]
    return _Offer(recipe, recipe.describe("")["summary"], options)

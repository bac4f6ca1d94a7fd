"""A game's agents, methods and solver: those that it declares, and the general ones that fit it."""

from typing import Any, cast

from plyground.adapters.openspiel import SpielGame
from plyground.adapters.openspiel_bots import SpielBot
from plyground.agents.agent import Entrant
from plyground.agents.alphabeta import AlphaBeta
from plyground.agents.builtin import BuiltinRecipe
from plyground.agents.expectimax import GeneralExpectimax, Greedy
from plyground.agents.general_best import GeneralBest
from plyground.agents.learned import Classifier, Memory, SelfPlay
from plyground.agents.mcts import TreeSearch
from plyground.agents.perfect_play import PerfectPlay, solve_small_game
from plyground.agents.random_player import RandomMoves
from plyground.agents.users import UserObject, UserSource
from plyground.catalog.specs import look_up, split_spec, user_spec
from plyground.core.errors import SpecError
from plyground.core.options import read_options
from plyground.core.user_code import name_of
from plyground.learn.best.method import LearnBest
from plyground.learn.classifier import FitClassifier
from plyground.learn.memory import RememberWins
from plyground.learn.run import Method
from plyground.learn.selfplay import LearnBySelfPlay
from plyground.rules.declaration import MethodOffer, Solver
from plyground.rules.game import Game
from plyground.rules.sequential import SequentialGame

BEST = "best"  # The name of a game's recommended agent, and of the method that trains one.
_AGENTS_OF_ANY_GAME = {BEST: GeneralBest, "perfect": PerfectPlay}
_SEARCHES_OF_A_DUEL = {"alphabeta": AlphaBeta, "mcts": TreeSearch}
_SEARCHES_WITH_CHANCE = {"expectimax": GeneralExpectimax, "mcts": TreeSearch}
_AGENTS_FOR_ONE = {"greedy": Greedy, "random": RandomMoves}
_AGENTS_FOR_TWO = {
    "random": RandomMoves,
    "memory": Memory,
    "selfplay": SelfPlay,
    "classifier": Classifier,
}
_METHODS_FOR_TWO = {
    "memory": MethodOffer(RememberWins, "memory"),
    "selfplay": MethodOffer(LearnBySelfPlay, "selfplay"),
    "classifier": MethodOffer(FitClassifier, "classifier"),
}


def describe_players(game: Game) -> dict[str, list[dict[str, Any]]]:
    return {
        "agents": [settings.describe(name) for name, settings in _agents(game).items()],
        "methods": [offer.settings.describe(name) for name, offer in _methods(game).items()],
    }


def ready_agents(game: Game) -> list[str]:
    """The agents that need no file or program of the user's, and no long wait for a table."""
    return [name for name, agent in _agents(game).items() if agent.READY]


def find_method(game: Game, spec: str) -> tuple[str, Method, str]:
    """A method's name and settings, and the name of the agent that plays its models.

    In a game with a learner of its own, the name of `best` is that learner's.
    """
    name, options = split_spec(spec)
    settings, agent = look_up("method", name, _methods(game))
    method = cast(Method, settings.from_text(name, read_options(options)))
    return (name == BEST and game.declaration.best_method) or name, method, agent


def find_solver(game: Game) -> Solver:
    return game.declaration.solver or solve_small_game


def find_agent(game: Game, spec: object) -> Entrant:
    """The agent that a spec names, or that a Python function, class or `Agent` is."""
    agents = _agents(game)
    if isinstance(spec, AlphaBeta) and "alphabeta" in agents:
        return Entrant("alphabeta", spec)
    if isinstance(spec, BuiltinRecipe):
        if not (names := [name for name, kind in agents.items() if kind is type(spec)]):
            raise SpecError(f"{name_of(spec)} does not play {game.title}.")
        return Entrant(names[0], spec)
    if not isinstance(spec, str):
        return Entrant(name_of(spec), UserObject(spec))
    spec = spec.strip()
    name, text = split_spec(spec)
    if user := user_spec(spec, agents, "function or class"):
        options = read_options(user[2], keep_case=True)
        return Entrant(options.pop("label", spec), UserSource(*user[:2], options))
    settings, options = look_up("agent", name, agents), read_options(text)
    return Entrant(options.pop("label", spec), settings.from_text(name, options))


def _agents(game: Game) -> dict[str, Any]:
    agents: dict[str, Any] = dict(game.declaration.agents or _AGENTS_OF_ANY_GAME)
    if game.declaration.openspiel or isinstance(game, SpielGame):
        agents["openspiel"] = SpielBot
    if not isinstance(game, SequentialGame):
        return agents
    agents |= _SEARCHES_OF_A_DUEL if game.is_pure_duel else _SEARCHES_WITH_CHANCE
    return agents | (_AGENTS_FOR_ONE if game.is_solo else _AGENTS_FOR_TWO)


def _methods(game: Game) -> dict[str, MethodOffer]:
    own, named = dict(game.declaration.methods), game.declaration.best_method
    best = MethodOffer(own[named].settings if named else LearnBest, BEST)
    return {BEST: best} | own | ({} if game.is_solo else _METHODS_FOR_TWO)

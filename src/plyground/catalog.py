"""Names for games, agents and methods, and the specs that choose them.

A spec is `name` or `name:key=value,key=value`. A user's game or agent is `file.py:Name` or
`package.module:Name`, and may have options too.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from plyground.adapters.openspiel import SpielGame
from plyground.adapters.openspiel_bots import SpielBot
from plyground.agents import perfect_play as perfect
from plyground.agents.agent import Entrant
from plyground.agents.alphabeta import AlphaBeta, Heuristic
from plyground.agents.builtin import TrainedRecipe
from plyground.agents.engine import EngineRecipe
from plyground.agents.learned import Classifier, Memory, SelfPlay
from plyground.agents.mcts import TreeSearch
from plyground.agents.network_search import BestSearch
from plyground.agents.random_player import RandomMoves
from plyground.agents.users import UserObject, UserSource
from plyground.core.errors import SpecError, excerpt, unknown
from plyground.core.threads import StopFlag
from plyground.core.user_code import literal_options, load_name, name_of, split_user_spec
from plyground.games.g2048.best.agent import Best, Record
from plyground.games.g2048.classics.baselines import Greedy, Random
from plyground.games.g2048.classics.chain.agent import Chain
from plyground.games.g2048.classics.evolve.agent import Evolved
from plyground.games.g2048.classics.evolve.method import Evolve
from plyground.games.g2048.classics.forest.agent import Forest
from plyground.games.g2048.classics.forest.method import FitForest
from plyground.games.g2048.classics.searches import Expectimax, Minimax, MonteCarlo
from plyground.games.g2048.classics.snake.agent import Snake
from plyground.games.g2048.exact.agent import Perfect, solve_state
from plyground.games.g2048.ntuple.agent import NTuple
from plyground.games.g2048.ntuple.refine import Refinement
from plyground.games.g2048.ntuple.td import TemporalDifference
from plyground.games.g2048.rules.game import Game2048, State2048
from plyground.games.othello.endgame_agent import solve_othello
from plyground.games.othello.game import Othello
from plyground.games.othello.gtp import Gtp
from plyground.games.santorini.engine import SantoriniAi
from plyground.games.santorini.game import Santorini
from plyground.games.santorini.heuristic_agent import SomeRules
from plyground.games.santorini.rollout.agent import Network
from plyground.games.santorini.rollout.method import Rollout
from plyground.games.tictactoe.game import TicTacToe
from plyground.learn.classifier import FitClassifier
from plyground.learn.memory import RememberWins
from plyground.learn.nnue import FitNnue
from plyground.learn.run import Method
from plyground.learn.selfplay import LearnBySelfPlay
from plyground.rules.game import Game
from plyground.rules.two_player import TwoPlayerState
from plyground.rules.user.checking import check_first_move
from plyground.rules.user.game import Home, UserGame

MAX_SPEC_CHARACTERS = 4096
_Value = TypeVar("_Value")
Solver = Callable[[Any, StopFlag], tuple[float, str | None]]


class _Entry(NamedTuple):
    game: Any
    agents: Mapping[str, Any]
    methods: Mapping[str, tuple[Any, str]]  # The settings, and the agent that plays its models.
    solver: Solver


def _for_two(
    game: Any, solver: Solver, agents: dict[str, Any], **own_methods: tuple[Any, str]
) -> _Entry:
    """A game for two has the general agents and methods, beside its own."""
    general = {"alphabeta": AlphaBeta, "mcts": TreeSearch, "random": RandomMoves}
    learned = {"memory": Memory, "selfplay": SelfPlay, "classifier": Classifier}
    learners = {"memory": RememberWins, "selfplay": LearnBySelfPlay, "classifier": FitClassifier}
    methods = {name: (settings, name) for name, settings in learners.items()}
    return _Entry(game, agents | general | learned, own_methods | methods, solver)


_SMALL_GAME_AGENTS = {"best": perfect.BestOfSmallGame, "perfect": perfect.PerfectPlay}
_WITH_BOTS = _SMALL_GAME_AGENTS | {"openspiel": SpielBot}
_USERS_GAME = _for_two(UserGame, perfect.solve_small_game, _SMALL_GAME_AGENTS)
_GAMES = {
    "2048": _Entry(
        Game2048,
        agents={
            "best": Best,
            "record": Record,
            "ntuple": NTuple,
            "expectimax": Expectimax,
            "minimax": Minimax,
            "montecarlo": MonteCarlo,
            "snake": Snake,
            "chain": Chain,
            "evolved": Evolved,
            "forest": Forest,
            "perfect": Perfect,
            "greedy": Greedy,
            "random": Random,
        },
        methods={
            "td": (TemporalDifference, "ntuple"),
            "refine": (Refinement, "ntuple"),
            "evolve": (Evolve, "evolved"),
            "forest": (FitForest, "forest"),
        },
        solver=solve_state,
    ),
    "tictactoe": _for_two(TicTacToe, perfect.solve_small_game, _WITH_BOTS),
    "santorini": _for_two(
        Santorini,
        perfect.solve_santorini,
        {"best": BestSearch, "heuristic": SomeRules, "network": Network, "engine": SantoriniAi},
        nnue=(FitNnue, "best"),
        rollout=(Rollout, "network"),
    ),
    "othello": _for_two(
        Othello,
        solve_othello,
        {"best": BestSearch, "heuristic": Heuristic, "gtp": Gtp, "openspiel": SpielBot},
        nnue=(FitNnue, "best"),
    ),
}
# Its options go to another library and may name files, so it is neither offered nor read unasked.
_ALL_GAMES = _GAMES | {"openspiel": _for_two(SpielGame, perfect.solve_small_game, _WITH_BOTS)}
_KINDS = (UserGame, *(entry.game for entry in _ALL_GAMES.values()))

_OPTION = re.compile(r"""\s*(\w+)\s*=\s*(?:"([^"]*)"\s*|'([^']*)'\s*|((?!["'])[^,]*))(?:,\s*|$)""")


def describe_games() -> list[dict[str, Any]]:
    return [entry.game.describe(name) for name, entry in _GAMES.items()]


def describe_players(game: Game) -> dict[str, list[dict[str, Any]]]:
    entry = _entry_of(game)
    return {
        "agents": [settings.describe(name) for name, settings in entry.agents.items()],
        "methods": [settings.describe(name) for name, (settings, _) in entry.methods.items()],
    }


def ready_agents(game: Game) -> list[str]:
    """The agents that need no file or program of the user's, and no long wait for a table."""
    needy = (TrainedRecipe, EngineRecipe, Perfect, Record, SpielBot)
    return [name for name, agent in _entry_of(game).agents.items() if not issubclass(agent, needy)]


def find_game(spec: Any) -> Any:
    """The game that a spec names, or that a user's class or first position is."""
    if isinstance(spec, _KINDS):
        return spec
    if not isinstance(spec, str | int):
        return _users_game(spec, {}, None)
    spec = str(spec).strip()
    name, text = _split(spec)
    if user := _user_spec(spec, _ALL_GAMES, "class"):
        options = literal_options(_options(user[2], keep_case=True))
        return _users_game(load_name(*user[:2]), options, Home(*user[:2]))
    return _look_up("game", name, _ALL_GAMES).game.from_text(name, _options(text))


def find_recorded_game(label: str) -> Any:
    """A game's name in a file is only a label, so it loads no code."""
    if _split(label)[0] not in _GAMES:
        raise SpecError(f"{excerpt(label)} is not a built-in game. Give the game too.")
    return find_game(label)


def find_method(game: Game, spec: str) -> tuple[str, Method, str]:
    """A method's name and settings, and the name of the agent that plays its models."""
    name, options = _split(spec)
    settings, agent = _look_up("method", name, _entry_of(game).methods)
    return name, settings.from_text(name, _options(options)), agent


def find_solver(game: Game) -> Solver:
    return _entry_of(game).solver


def find_agent(game: Game, spec: object) -> Entrant:
    """The agent that a spec names, or that a Python function, class or `Agent` is."""
    agents = _entry_of(game).agents
    if isinstance(spec, AlphaBeta) and "alphabeta" in agents:
        return Entrant("alphabeta", spec)
    if not isinstance(spec, str):
        return Entrant(name_of(spec), UserObject(spec))
    spec = spec.strip()
    name, text = _split(spec)
    if user := _user_spec(spec, agents, "function or class"):
        options = _options(user[2], keep_case=True)
        return Entrant(options.pop("label", spec), UserSource(*user[:2], options))
    settings, options = _look_up("agent", name, agents), _options(text)
    return Entrant(options.pop("label", spec), settings.from_text(name, options))


def _user_spec(spec: str, known: Mapping[str, Any], kind: str) -> tuple[str, str, str] | None:
    name = _split(spec)[0]
    user = None if name in known else split_user_spec(spec)
    if not user and name.endswith(".py"):
        example = "Nim" if kind == "class" else "play"
        raise SpecError(f"Name the {kind} in that file too, as in {spec.split(':')[0]}:{example}.")
    return user


def _users_game(rules: Any, options: Mapping[str, Any], home: Home | None) -> UserGame:
    is_state = isinstance(rules, TwoPlayerState | State2048)
    if is_state or not (callable(rules) or hasattr(rules, "play")):
        raise SpecError(f"{excerpt(rules)} is not a game. Give a spec such as '2048', or a class.")
    game = UserGame.create(rules, options, home)
    check_first_move(game)
    return game


def _entry_of(game: Game) -> _Entry:
    return next(
        entry for entry in (*_ALL_GAMES.values(), _USERS_GAME) if isinstance(game, entry.game)
    )


def _look_up(kind: str, name: str, known: Mapping[str, _Value]) -> _Value:
    if name not in known:
        raise unknown(kind, name, known)
    return known[name]


def _split(spec: str) -> tuple[str, str]:
    if len(spec) > MAX_SPEC_CHARACTERS:
        raise SpecError(f"A spec may have at most {MAX_SPEC_CHARACTERS} characters.")
    name, _, options = spec.partition(":")
    return name.strip().lower(), options


def _options(text: str, keep_case: bool = False) -> dict[str, str]:
    options: dict[str, str] = {}
    text, place = text.strip(), 0
    while place < len(text):
        found = _OPTION.match(text, place)
        if not found:
            raise SpecError(
                f"Cannot read the option {excerpt(text[place:])}. "
                "Write key=value, with commas between, and quote a value that holds a comma."
            )
        key = found[1] if keep_case else found[1].lower()
        value = found[2] or found[3] or (found[4] or "").strip()
        if key in options or not value:
            raise SpecError(f"The option {key} {'is given twice' if value else 'has no value'}.")
        options[key], place = value, found.end()
    return options

"""Names for games, agents and methods, and the specs that choose them.

A spec is `name` or `name:key=value,key=value`. A user's agent is `file.py:Name` or
`package.module:Name`, and may have options too.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from plyground.agents.baselines import Greedy, Random
from plyground.agents.best import Best
from plyground.agents.chain import Chain
from plyground.agents.classic_searches import Expectimax, Minimax, MonteCarlo
from plyground.agents.evolved import Evolved
from plyground.agents.forest import Forest
from plyground.agents.ntuple import NTuple
from plyground.agents.perfect import Perfect, solve_state
from plyground.agents.snake import Snake
from plyground.agents.users import UserObject, UserSource, name_of
from plyground.core.agent import Entrant
from plyground.core.errors import SpecError, excerpt, unknown
from plyground.core.game import Game
from plyground.core.threads import StopFlag
from plyground.games.g2048.game import Game2048
from plyground.learn.evolve import Evolve
from plyground.learn.forest import FitForest
from plyground.learn.run import Method
from plyground.learn.td import TemporalDifference

MAX_SPEC_CHARACTERS = 4096
_Value = TypeVar("_Value")
Solver = Callable[[Any, StopFlag], tuple[float, str | None]]


class _Entry(NamedTuple):
    game: Any
    agents: Mapping[str, Any]
    methods: Mapping[str, tuple[Any, str]]  # The settings, and the agent that plays its models.
    solver: Solver


_GAMES = {
    "2048": _Entry(
        Game2048,
        agents={
            "best": Best,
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
            "evolve": (Evolve, "evolved"),
            "forest": (FitForest, "forest"),
        },
        solver=solve_state,
    ),
}

_OPTION = re.compile(r"""\s*(\w+)\s*=\s*(?:"([^"]*)"\s*|'([^']*)'\s*|((?!["'])[^,]*))(?:,\s*|$)""")
_USER_FILE = re.compile(r"(.+?\.py):(\w+)(?::(.*))?", re.DOTALL)
_USER_MODULE = re.compile(r"([^\W\d][\w.]*):([^\W\d]\w*)(?::(.*))?", re.DOTALL)


def describe_games() -> list[dict[str, Any]]:
    return [entry.game.describe(name) for name, entry in _GAMES.items()]


def describe_players(game: Game) -> dict[str, list[dict[str, Any]]]:
    entry = _entry_of(game)
    return {
        "agents": [settings.describe(name) for name, settings in entry.agents.items()],
        "methods": [settings.describe(name) for name, (settings, _) in entry.methods.items()],
    }


def find_game(spec: str) -> Game:
    name, options = _split(spec)
    game: Game = _look_up("game", name, _GAMES).game.from_text(name, _options(options))
    return game


def find_method(game: Game, spec: str) -> tuple[str, Method, str]:
    """A method's name and settings, and the name of the agent that plays its models."""
    name, options = _split(spec)
    settings, agent = _look_up("method", name, _entry_of(game).methods)
    return name, settings.from_text(name, _options(options)), agent


def find_solver(game: Game) -> Solver:
    return _entry_of(game).solver


def find_agent(game: Game, spec: object) -> Entrant:
    """The agent that a spec names, or that a Python function, class or `Agent` is."""
    if not isinstance(spec, str):
        return Entrant(name_of(spec), UserObject(spec))
    spec, agents = spec.strip(), _entry_of(game).agents
    name, text = _split(spec)
    user = None if name in agents else _USER_FILE.fullmatch(spec) or _USER_MODULE.fullmatch(spec)
    if user:
        options = _options(user[3] or "", keep_case=True)
        source = str(Path(user[1]).expanduser().absolute()) if user[1].endswith(".py") else user[1]
        return Entrant(options.pop("label", spec), UserSource(source, user[2], options))
    if name.endswith(".py"):
        raise SpecError(
            f"Name the function or class in that file too, as in {spec.split(':')[0]}:play."
        )
    settings, options = _look_up("agent", name, agents), _options(text)
    return Entrant(options.pop("label", spec), settings.from_text(name, options))


def _entry_of(game: Game) -> _Entry:
    for entry in _GAMES.values():
        if isinstance(game, entry.game):
            return entry
    raise SpecError(f"{excerpt(game)} is not a game. Give a spec such as '2048'.")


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

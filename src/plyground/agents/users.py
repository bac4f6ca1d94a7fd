"""A user's own agent: a function or a class, given in Python or named by file or module."""

import functools
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from plyground.agents.agent import Agent, FunctionAgent
from plyground.core.errors import SpecError, describe_exception
from plyground.core.threads import StopFlag
from plyground.core.user_code import literal_options, load_name, name_of
from plyground.rules.game import Game


@dataclass(frozen=True)
class UserObject:
    """A recipe from a function, an `Agent` or a class of either kind."""

    player: Any
    arguments: Mapping[str, Any] = field(default_factory=dict)
    runs_in_threads = False
    identity = ""

    def build(self, game: Game, stop: StopFlag) -> Agent:
        player, name = self.player, name_of(self.player)
        try:
            if inspect.isclass(player):
                player = player(**self.arguments)
            elif self.arguments:
                player = functools.partial(player, **self.arguments)
        except Exception as error:
            raise SpecError(f"Cannot create {name}: {describe_exception(error)}.") from error
        if isinstance(player, Agent):
            return player
        if not callable(player):
            raise SpecError(
                f"{name} is not an agent. Give a function from state to move, "
                "or a subclass of plyground.Agent."
            )
        return FunctionAgent(player)


@dataclass(frozen=True)
class UserSource:
    """A recipe from a name in a `.py` file or an importable module, which each worker loads."""

    source: str
    name: str
    options: Mapping[str, str]
    runs_in_threads = False

    @property
    def identity(self) -> str:
        """Its name and options. `agent_digest` covers its code."""
        return f"{Path(self.source).name}:{self.name} {dict(self.options)}"

    def build(self, game: Game, stop: StopFlag) -> Agent:
        player = load_name(self.source, self.name)
        return UserObject(player, literal_options(self.options)).build(game, stop)

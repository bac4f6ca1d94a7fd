"""A user's own agent: a function or a class, given in Python or named by file or module."""

import ast
import functools
import hashlib
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from plyground.core.agent import Agent, FunctionAgent
from plyground.core.errors import FileError, PlygroundError, SpecError, excerpt, unknown
from plyground.core.playing import describe_exception
from plyground.core.threads import StopFlag


@dataclass(frozen=True)
class UserObject:
    """A recipe from a function, an `Agent` or a class of either kind."""

    player: Any
    arguments: Mapping[str, Any] = field(default_factory=dict)
    compiled = False
    identity = ""

    def build(self, game: Any, stop: StopFlag) -> Agent:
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
    compiled = False

    @property
    def identity(self) -> str:
        """Not the code itself, so that a run can resume once a fault in it is mended."""
        return f"{Path(self.source).name}:{self.name} {dict(self.options)}"

    def build(self, game: Any, stop: StopFlag) -> Agent:
        try:
            is_file = self.source.endswith(".py")
            module = (
                _load_file(Path(self.source)) if is_file else importlib.import_module(self.source)
            )
        except PlygroundError:
            raise
        except (Exception, SystemExit) as error:
            raise SpecError(f"Cannot load {self.source}: {describe_exception(error)}.") from error
        if not hasattr(module, self.name):
            names = [
                name for name, value in vars(module).items() if callable(value) and name[0] != "_"
            ]
            raise unknown(f"name in {self.source}:", self.name, names)
        arguments = {key: _literal(text) for key, text in self.options.items()}
        return UserObject(getattr(module, self.name), arguments).build(game, stop)


def name_of(player: object) -> str:
    return str(getattr(player, "__name__", type(player).__name__))


def _load_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise FileError(f"There is no file {excerpt(str(path), 200)}.")
    # A name of its own, so that a user's random.py does not replace the standard one.
    name = f"_plyground_user_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None  # Every .py path has a spec and a loader.
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # For the modules beside it.
    spec.loader.exec_module(module)
    return module


def _literal(text: str) -> object:
    """A number or a truth value if the text is one, and otherwise the text."""
    try:
        return ast.literal_eval(text.capitalize() if text.lower() in ("true", "false") else text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text

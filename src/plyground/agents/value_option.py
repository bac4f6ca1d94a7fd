"""The option `value=my.py:worth:key=1`, by which a search takes a user's function."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from plyground.agents.builtin import BuiltinRecipe
from plyground.core.errors import SpecError, excerpt, unknown
from plyground.core.options import option, read_options
from plyground.core.user_code import literal_options, load_name, name_of, split_user_spec
from plyground.rules.compiled.mark import is_marked


class UserValue(NamedTuple):
    """A user's function of one position, and the keywords to call it with."""

    function: Callable[..., float]
    options: Mapping[str, Any]


@dataclass(frozen=True)
class TakesValue(BuiltinRecipe):
    """A recipe whose `value` may be a user's function, or the spec of one."""

    value: str | Callable[..., float] | None = option(
        None, "Your own function, as in my.py:worth or 'my.py:worth:empty=2.5,edge=1'."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if named := self._named:  # A worker's current folder is another.
            object.__setattr__(self, "value", ":".join(filter(None, named)))

    @property
    def runs_in_threads(self) -> bool:
        return self.value is None or is_marked(self.user_value().function)

    @property
    def identity(self) -> str:
        """Without the file's folder, so that it may be moved."""
        shown = self.value
        if named := self._named:
            shown = ":".join(filter(None, (Path(named[0]).name, *named[1:])))
        elif callable(shown):
            shown = name_of(shown)
        return super().identity.replace(f"value={self.value}", f"value={shown}")

    @property
    def source(self) -> str | None:
        return self._named[0] if self._named else None

    def user_value(self) -> UserValue:
        """Raises `SpecError` or `FileError`."""
        function: Any = self.value
        options: dict[str, Any] = {}
        if named := self._named:
            function = load_name(*named[:2])
            options = literal_options(read_options(named[2], keep_case=True))
        if isinstance(function, functools.partial) and not function.args:
            function, options = function.func, function.keywords | options
        if not callable(function) or inspect.isclass(function):
            raise SpecError(
                f"value must be a function, as in value=my.py:worth, not {excerpt(self.value)}."
            )
        _check_keywords(function, options)
        return UserValue(function, options)

    @property
    def _named(self) -> tuple[str, str, str] | None:
        return split_user_spec(self.value) if isinstance(self.value, str) else None


def _check_keywords(function: Callable[..., float], options: Mapping[str, Any]) -> None:
    try:
        signature = inspect.signature(function)
    except ValueError:  # A function written in C may not say what it takes.
        return
    parameters = list(signature.parameters.values())[1:]
    if not any(each.kind is each.VAR_KEYWORD for each in parameters):
        defaults = {each.name: each.default for each in parameters}
        for name, given in options.items():
            if name not in defaults:
                raise unknown(f"option of {name_of(function)}", name, defaults)
            if isinstance(given, str) and type(defaults[name]) in (int, float):
                raise SpecError(f"{name} must be a number, not {excerpt(given)}.")
    try:
        signature.bind(None, **options)
    except TypeError as error:
        raise SpecError(f"{name_of(function)} cannot value one position: {error}.") from None

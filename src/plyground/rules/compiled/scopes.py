"""All that one compiled copy reaches: which compiled function stands for each Python object."""

import ast
import copy
import dataclasses
import functools
import inspect
import itertools
from collections.abc import Hashable, Sequence
from types import FunctionType
from typing import Any

from plyground.core.user_code import name_of
from plyground.rules.compiled import (
    array_tools,
    arrays,
    containers,
    mathematics,
    members,
    operations,
)
from plyground.rules.compiled.callees import ALL, Callee, Native, constant, numbas
from plyground.rules.compiled.explaining import located
from plyground.rules.compiled.kinds import Position, Type, types
from plyground.rules.compiled.mark import functions_in, sources_of, unwrapped
from plyground.rules.compiled.refusal import USUAL_ADVICE, Place, UnsupportedError
from plyground.rules.compiled.statements import rewritten

_FUNCTIONS: dict[object, Callee] = operations.FUNCTIONS | containers.FUNCTIONS | arrays.FUNCTIONS
_FUNCTIONS |= {dataclasses.replace: members.replace, copy.copy: members.copy}
_FUNCTIONS |= {copy.deepcopy: members.deep_copy, **array_tools.FUNCTIONS, **mathematics.FUNCTIONS}
_ADVICE = {
    "random": "The rules may use no randomness. For luck, give outcomes() and resolve(outcome).",
    "print": "Compiled code cannot print. Remove the line.",
    "str": "Compiled code cannot make strings. Use integers or tuples of them.",
    "isinstance": "A variable has one type in compiled code. Give all its values one form.",
}
_ADVICE |= dict.fromkeys(("chr", "ord", "repr", "format"), _ADVICE["str"])


class Scope:
    """For one marked thing. `position` is the type of the game's objects, if there is a game."""

    def __init__(self, marked: object, position: Position | None = None) -> None:
        self.position, self._marked, self._sources = position, marked, sources_of(marked)
        self._callees: dict[object, Callee] = {}

    def is_value(self, function: object) -> bool:
        """Whether Python would give it one of our states, and not the user's own object."""
        return function is self._marked and self.position is not None

    def member(self, name: str) -> Any:
        """Of the game's class, as it was written."""
        assert self.position is not None
        return inspect.getattr_static(self.position.cls, name, members.ABSENT)

    def place(self, thing: Any) -> Place:
        """Where a function or a class begins."""
        if not inspect.isclass(thing):
            code = thing.__code__
            filename = self._sources.file_of(code)
            return Place(filename, code.co_firstlineno, self._sources.text(filename))
        places = map(self.place, functions_in(thing))
        place = next((place for place in places if place.text), Place(thing.__name__, 1, ""))
        classes = (n for n in ast.walk(ast.parse(place.text)) if isinstance(n, ast.ClassDef))
        return place._replace(
            line=max((n.lineno for n in classes if n.lineno < place.line), default=1)
        )

    def callee(self, thing: Any) -> Callee:
        """Raises `UnsupportedError`."""
        if isinstance(thing, Callee):
            return thing
        if not callable(thing) or not isinstance(thing, Hashable):
            raise UnsupportedError(f"This cannot be called. {USUAL_ADVICE}.")
        if thing not in self._callees:
            self._callees[thing] = _FUNCTIONS.get(thing) or self._new_callee(thing)
        return self._callees[thing]

    def _new_callee(self, thing: Any) -> Callee:
        owner = getattr(thing, "__self__", None)
        module = getattr(thing, "__module__", None) or type(owner or thing).__module__
        advice = _ADVICE.get("random" if "random" in module.split(".") else name_of(thing))
        if advice and module.partition(".")[0] in ("builtins", "random", "numpy"):
            raise UnsupportedError(advice)
        if module == "_random":
            raise UnsupportedError(_ADVICE["random"])
        if self.position is not None and thing is self.position.cls:
            return Callee(self._constructed)
        if inspect.isclass(thing) and hasattr(thing, "_fields"):
            return Callee(functools.partial(_named_tuple, thing))
        if module.partition(".")[0] == "numpy":
            return Callee(lambda *given, **named: arrays.left_to_numba(thing, given, named))
        if module in ("math", "_operator"):
            return Callee(functools.partial(numbas, thing), present=ALL)
        if inspect.isfunction(function := unwrapped(thing)):
            routine = functools.cache(lambda: self._routine(function, owner))
            return Callee(lambda *given, **named: routine().native(*given, **named))
        raise UnsupportedError(f"`{name_of(thing)}` is not there in compiled code. {USUAL_ADVICE}.")

    def _routine(self, function: FunctionType, owner: object) -> Any:
        place = self.place(function)
        if not place.text:
            raise UnsupportedError(
                f"Python kept no text of `{function.__name__}`. Put it in a file or a notebook."
            )
        nodes = [n for n in ast.walk(ast.parse(place.text)) if _begins(n) == place.line]
        named = [n for n in nodes if getattr(n, "name", "<lambda>") == function.__code__.co_name]
        if len(named) != 1:
            raise located(place, "Write this function with def, on lines of its own.")
        return rewritten(self, function, named[0], place, owner)

    def _constructed(self, /, *given: Type, **named: Type) -> Native:
        kind: Any = self.position
        initialiser = self.member("__init__")
        if inspect.isfunction(initialiser) and self.place(initialiser).text:
            called = self.callee(initialiser).native(kind, *given, **named)
            return members.initialised(members.blank(kind), called, passes_arguments=True)
        names = _argument_names(kind.cls, given, named)
        made = members.with_fields(members.blank(kind), [*given, *named.values()], names)
        for name, value in _defaults(kind.cls).items():
            if name not in names:
                made = members.initialised(made, _default_setter(kind, name, value))
        return members.finished(made)


def _argument_names(cls: type, given: Sequence[Type], named: dict[str, Type]) -> list[str]:
    try:
        inspect.signature(cls).bind(*given, **named)
    except TypeError as error:
        raise UnsupportedError(f"The call does not fit: {error}. Mend it.") from None
    return [*itertools.islice(inspect.signature(cls).parameters, len(given)), *named]


def _defaults(cls: Any) -> dict[str, object]:
    if not dataclasses.is_dataclass(cls):
        return dict(getattr(cls, "_field_defaults", {}))
    missing, fields = dataclasses.MISSING, dataclasses.fields(cls)
    made = {f.name: f.default_factory() for f in fields if callable(f.default_factory)}
    return made | {field.name: field.default for field in fields if field.default is not missing}


def _default_setter(kind: Position, name: str, value: object) -> Native:
    shared = constant(() if isinstance(value, list) and not value else value)
    own = shared if value is None else containers.deep_copy.native(shared.result)
    setter = members.set_attribute(name).native(kind, own.result)
    return Native(
        types.none,
        lambda c, b, v: setter.lower(c, b, [v[0], own.lower(c, b, [shared.lower(c, b, [])])]),
    )


def _named_tuple(cls: Any, /, *given: Type, **named: Type) -> Native:
    names, actual = _argument_names(cls, given, named), [*given, *named.values()]
    parts = [
        Native(actual[at := names.index(name)], lambda c, b, v, at=at: v[at])  # type: ignore[misc]
        if name in names
        else constant(cls._field_defaults[name])
        for name in cls._fields
    ]
    kind = types.BaseTuple.from_types([part.result for part in parts], cls)
    return Native(kind, lambda c, b, v: c.make_tuple(b, kind, [p.lower(c, b, v) for p in parts]))


def _begins(node: ast.AST) -> int | None:
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        return None
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])

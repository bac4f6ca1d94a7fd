"""What follows a dot in users' code: attributes and methods, of positions and of all else."""

import functools
import inspect
from collections.abc import Sequence
from typing import Any

from numba.core import cgutils

from plyground.rules.compiled import array_tools, arrays, containers, kinds
from plyground.rules.compiled.callees import ALL, Callee, Native, callee, constant, unchanged
from plyground.rules.compiled.fitting import fields_in, fit, new_position, require
from plyground.rules.compiled.kinds import Builder, Context, Position, Type, Value, described, types
from plyground.rules.compiled.refusal import USUAL_ADVICE, UnsupportedError

ABSENT = object()


@functools.cache
def attribute(name: str) -> Any:
    """`owner.name`."""

    def choose(owner: Type) -> Any:
        if isinstance(owner, Position):
            return _of_position(owner, name)
        if name in getattr(owner, "fields", ()):
            at = owner.fields.index(name)
            return Native(
                owner[at], lambda c, builder, values: builder.extract_value(values[0], at)
            )
        if kinds.is_array(owner):
            return arrays.attribute(owner, name)
        raise _missing(owner, name)

    return Callee(choose, present=1)


@functools.cache
def method(name: str) -> Any:
    """`owner.name(...)`."""

    def choose(owner: Type, /, *given: Type, **named: Type) -> Any:
        if isinstance(owner, Position):
            return _method_of_position(owner, name, given, named)
        if known := _methods_of(owner).get(name):
            return known.native(owner, *given, **named)
        if kinds.is_array(owner):
            return arrays.left_to_numba(name, (owner, *given), named)
        raise _missing(owner, name)

    return Callee(choose, present=1)


@functools.cache
def answer(name: str) -> Any:
    """One of the members that make a game, which may be a field, a property or a method."""

    def choose(owner: Type) -> Any:
        is_method = name not in owner.fields and inspect.isfunction(owner.scope.member(name))
        return (method if is_method else attribute)(name).native(owner)

    return Callee(choose, present=1)


@functools.cache
def set_attribute(name: str) -> Any:
    """`owner.name = value`."""

    def choose(owner: Type, value: Type) -> Native:
        if not isinstance(owner, Position) or name not in owner.fields:
            raise UnsupportedError(
                f"`{name}` is no field that every position has. Declare it as one, or use a "
                "local variable."
            )
        if not kinds.fits(value, wanted := owner.fields[name]):
            raise UnsupportedError(
                f"In random games `{name}` held {described(wanted)}, and this is "
                f"{described(value)}. Keep each field to one type and one size."
            )

        def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
            fitted = fit(context, builder, values[1], value, wanted)
            builder.store(fitted, _field(context, builder, owner, values[0], name))
            return context.get_dummy_value()

        return Native(types.none, lower)

    return Callee(choose, present=1)


def blank(kind: Position) -> Native:
    """A position whose fields are yet to be set."""
    return Native(kind, lambda context, builder, _: new_position(context, builder, kind, []))


def with_fields(start: Native, given: Sequence[Type], names: Sequence[str | None]) -> Native:
    """The position that `start` gives, with each argument that has a name set as that field."""
    setters = [
        (place, set_attribute(name).native(start.result, kind))
        for place, (name, kind) in enumerate(zip(names, given, strict=True))
        if name
    ]

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        position = start.lower(context, builder, values)
        for place, setter in setters:
            setter.lower(context, builder, [position, values[place]])
        return position

    return Native(start.result, lower)


def initialised(made: Native, initialiser: Native, passes_arguments: bool = False) -> Native:
    """The position that `made` gives, once it has been handed to `initialiser`."""

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        position = made.lower(context, builder, values)
        initialiser.lower(context, builder, [position, *(values if passes_arguments else ())])
        return position

    return Native(made.result, lower)


def finished(made: Native) -> Native:
    """As a dataclass ends its construction."""
    if made.result.scope.member("__post_init__") is ABSENT:
        return made
    return initialised(made, method("__post_init__").native(made.result))


@callee(present=1)
def replace(owner: Type, /, **changes: Type) -> Native:
    if not isinstance(owner, Position):
        raise UnsupportedError("Only a position can be replaced. Make the new value in full.")
    return finished(with_fields(copy.native(owner), [owner, *changes.values()], [None, *changes]))


@callee(present=ALL)
def copy(value: Type) -> Any:
    if not isinstance(value, Position):
        return containers.shallow_copy.native(value)

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        fields = builder.load(fields_in(context, builder, value, values[0]))
        return new_position(
            context, builder, value, cgutils.unpack_tuple(builder, fields, len(value.fields))
        )

    return Native(value, lower)


@callee(present=ALL)
def deep_copy(value: Type) -> Any:
    if not isinstance(value, Position):
        return containers.deep_copy.native(value)
    made = copy.native(value)
    for name, kind in value.fields.items():
        if not isinstance(kind, types.Optional):
            made = initialised(made, _field_copier(value, name))
    return made


def _field_copier(owner: Position, name: str) -> Native:
    old = attribute(name).native(owner)
    new = containers.deep_copy.native(old.result)
    setter = set_attribute(name).native(owner, new.result)
    return Native(
        types.none,
        lambda c, b, v: setter.lower(c, b, [v[0], new.lower(c, b, [old.lower(c, b, v)])]),
    )


def _field(context: Context, builder: Builder, kind: Position, position: Value, name: str) -> Value:
    fields = fields_in(context, builder, kind, position)
    return cgutils.gep_inbounds(builder, fields, 0, list(kind.fields).index(name))


def _of_position(owner: Position, name: str) -> Any:
    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        value = builder.load(_field(context, builder, owner, values[0], name))
        if isinstance(owner.fields[name], types.List):  # Null until it is set.
            require(context, builder, cgutils.is_not_null(builder, builder.extract_value(value, 0)))
        return value

    if name in owner.fields:
        return Native(owner.fields[name], lower)
    member = owner.scope.member(name)
    if member is ABSENT and name == "original":  # As a value function's state has it.
        return unchanged(owner)
    if isinstance(member, property | functools.cached_property):
        getter = member.fget if isinstance(member, property) else member.func
        return owner.scope.callee(getter).native(owner)
    if member is ABSENT:
        raise _missing(owner, name)
    if callable(member):
        raise UnsupportedError(f"`{name}` is a method. Call it.")
    return constant(member)


def _method_of_position(
    owner: Position, name: str, given: Sequence[Type], named: dict[str, Type]
) -> Any:
    member = owner.scope.member(name)
    if name == "_replace":
        return replace.native(owner, *given, **named)
    if not callable(member) and not isinstance(member, classmethod):
        raise _missing(owner, f"{name}()")
    if not isinstance(member, staticmethod | classmethod):
        return owner.scope.callee(member).native(owner, *given, **named)
    called = owner.scope.callee(getattr(owner.cls, name)).native(*given, **named)
    return Native(called.result, lambda c, builder, values: called.lower(c, builder, values[1:]))


def _methods_of(owner: Type) -> dict[str, Callee]:
    if kinds.is_array(owner):
        return arrays.METHODS | array_tools.METHODS
    if kinds.is_table(owner):
        return containers.TABLE_METHODS
    if isinstance(owner, kinds.Distinct):
        return containers.SET_METHODS
    if kinds.is_sequence(owner):
        return containers.LIST_METHODS
    return containers.NUMBER_METHODS if kinds.is_number(owner) else {}


def _missing(owner: Type, name: str) -> UnsupportedError:
    return UnsupportedError(f"In compiled code {described(owner)} has no `{name}`. {USUAL_ADVICE}.")

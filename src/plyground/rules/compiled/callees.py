"""Functions that users' code can call: its own, and those that stand in for Python's.

A `Callee` is asked for the types at each call. It answers with a Python function, which Numba then
compiles, or with the machine code itself.
"""

import inspect
import itertools
import warnings
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, NamedTuple

import numba.extending
from llvmlite import ir
from numba.core import cgutils, errors, imputils
from numba.core.datamodel import models

from plyground.rules.compiled import explaining
from plyground.rules.compiled.constants import constant_kind, load_constant
from plyground.rules.compiled.contexts import (
    OwnFunction,
    compile_piece,
    target_context,
    typing_context,
)
from plyground.rules.compiled.fitting import fit, require
from plyground.rules.compiled.kinds import (
    WORD,
    Builder,
    Context,
    Type,
    Value,
    types,
    widened,
    without_none,
)
from plyground.rules.compiled.refusal import Place, UnsupportedError

ALL = 1000
_STACK_BYTES = 2**18  # For recursion. The smallest threads have twice this.
_numbers = itertools.count()
_guessing: list[object] = []  # The recursive functions whose result's type is being sought.


class Native(NamedTuple):
    """The type of a call's result, and what writes its machine code from the arguments."""

    result: Type
    lower: Callable[[Context, Builder, Sequence[Value]], Value]

    def taking(self, given: Sequence[Type], wanted: Sequence[Type]) -> "Native":
        """The same for arguments of other types, which must fit. Any more are left out."""

        def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
            each = zip(values[: len(given)], given, wanted, strict=True)
            return self.lower(context, builder, [fit(context, builder, *one) for one in each])

        return Native(self.result, lower)

    def giving(self, result: Type) -> "Native":
        return Native(result, lambda c, b, v: fit(c, b, self.lower(c, b, v), self.result, result))


def unchanged(kind: Type) -> Native:
    return Native(kind, lambda context, builder, values: values[0])


def constant(value: object) -> Native:
    """Whatever the arguments. Raises `UnsupportedError`."""
    kind = constant_kind(value)
    return Native(kind, lambda context, builder, _: load_constant(context, builder, kind, value))


def numbas(function: object, *given: Type) -> Native:
    """Numba's own version of a function or an operator."""
    try:
        callee, plain = typing_context().resolve_value_type(function), map(types.unliteral, given)
        signature = callee.get_call_type(typing_context(), tuple(plain), {})
    except (errors.TypingError, ValueError):  # The second, if it does not know the function.
        raise UnsupportedError(explaining.misuse(function, given)) from None

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        each = zip(values, given, signature.args, strict=True)
        cast = [context.cast(builder, *one) for one in each]
        result = context.get_function(callee, signature)(builder, cast)
        return context.get_dummy_value() if result is None else result

    return Native(signature.return_type, lower)


class Callee(OwnFunction):
    """`choose` gets the arguments' types. It may raise `UnsupportedError`.

    The first `present` arguments must not be None. With `literal`, the type of a constant index
    tells its value.
    """

    def __init__(self, choose: Callable[..., Any], present: int = 0, literal: bool = False) -> None:
        super().__init__(f"function{next(_numbers)}")
        self._choose, self._present, self._literal = choose, present, literal
        self._known: dict[object, Native] = {}
        self._routines: dict[object, Routine] = {}

    def native(self, /, *given: Type, **named: Type) -> Native:
        actual = (*given, *named.values())
        seen = tuple(self._seen(kind, place) for place, kind in enumerate(actual))
        if (key := (seen, tuple(named))) not in self._known:
            given, named = seen[: len(given)], dict(zip(named, seen[len(given) :], strict=True))
            _bound(inspect.signature(self._choose), given, named)
            chosen = self._choose(*given, **named)
            if isinstance(chosen, FunctionType):
                chosen = self._routines.setdefault(key, Routine(chosen)).native(*given, **named)
            self._known[key] = chosen
        return self._known[key].taking(actual, seen)

    def _seen(self, kind: Type, place: int) -> Type:
        if self._literal and isinstance(kind, types.IntegerLiteral | types.SliceLiteral):
            return kind
        return widened(without_none(kind) if place < self._present else kind)

    def get_call_type(self, context: Any, args: Sequence[Type], kws: Any) -> Any:
        named = dict(kws)
        try:
            result = self.native(*args, **named).result
        except UnsupportedError as error:
            raise errors.TypingError(explaining.wrapped(error)) from None
        names = [*(f"_{place}" for place in range(len(args))), *named]
        parameters = [inspect.Parameter(n, inspect.Parameter.POSITIONAL_OR_KEYWORD) for n in names]
        signature = result(*args, *named.values())
        return signature.replace(pysig=inspect.Signature(parameters)) if named else signature

    def lower(self, context: Context, builder: Builder, signature: Any, values: Any) -> Value:
        names = signature.pysig.parameters if signature.pysig else ()
        each = zip(names, signature.args, strict=False)
        named = {name: kind for place, (name, kind) in enumerate(each) if name != f"_{place}"}
        given = signature.args[: len(signature.args) - len(named)]
        return self.native(*given, **named).lower(context, builder, values)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_impl_key(self, sig: Any) -> "Callee":
        return self


numba.extending.register_model(Callee)(models.OpaqueModel)


def callee(present: int = 0, literal: bool = False) -> Callable[[Callable[..., Any]], Any]:
    return lambda choose: Callee(choose, present, literal)


def routine(function: Callable[..., Any]) -> Any:
    """A function that is the same for all types."""
    return Callee(Routine(function).native)


class Routine:
    """A Python function, compiled once for each set of types. `place` is given for a user's own."""

    def __init__(
        self, function: Any, place: Place | None = None, signature: inspect.Signature | None = None
    ) -> None:
        self.function, self.place = function, place
        self._signature = signature or inspect.signature(function)
        self._done: dict[tuple[Type, ...], Any] = {}  # A compilation, or why there is none.
        self._open: dict[tuple[Type, ...], tuple[str, Type] | None] = {}

    def native(self, /, *given: Type, **named: Type) -> Native:
        """A call, whose keywords and defaults are put in their places."""
        actual = (*given, *named.values())
        numbered = {name: len(given) + place for place, name in enumerate(named)}
        places = _bound(self._signature, range(len(given)), numbered)
        parts = [
            Native(actual[at], lambda c, b, values, at=at: values[at])  # type: ignore[misc]
            if (at := places.get(name)) is not None
            else constant(parameter.default)
            for name, parameter in self._signature.parameters.items()
        ]
        inner = self._call(tuple(part.result for part in parts))
        return Native(
            inner.result, lambda c, b, v: inner.lower(c, b, [p.lower(c, b, v) for p in parts])
        )

    def compilation(self, given: tuple[Type, ...]) -> Any:
        """Numba's result. Raises `UnsupportedError`."""
        done = self._done.get(given) or self._compile(given)
        if isinstance(done, str):
            raise UnsupportedError(done)
        return done

    def _call(self, given: tuple[Type, ...]) -> Native:
        if given in self._open:
            return self._recursive_call(given)
        done = self.compilation(given)

        def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
            context.add_linking_libs([done.library])
            return context.call_internal(builder, done.fndesc, done.signature, values)

        return Native(done.signature.return_type, lower)

    def _compile(self, given: tuple[Type, ...]) -> Any:
        self._open[given] = None
        try:
            with warnings.catch_warnings(action="ignore"):
                done = compile_piece(self.function, given)
            if promised := self._open[given]:
                _keep_promise(done, *promised)
        except Exception as error:  # Numba raises many kinds at code that it does not expect.
            done = explaining.reason(error, self.place)
        finally:
            del self._open[given]
        if not (_guessing and isinstance(done, str)):
            self._done[given] = done
        return done

    def _recursive_call(self, given: tuple[Type, ...]) -> Native:
        """The result's type is that of the returns which do not depend on the call."""
        promised = self._open[given]
        if promised is None:
            result = None
            if (self, given) not in _guessing:
                _guessing.append((self, given))
                try:
                    frame = typing_context().callstack.match(self.function, given)
                    result = frame.typeinfer.return_types_from_partial()
                finally:
                    _guessing.pop()
            if result is None:
                raise UnsupportedError("This recursion has no plain end. Write it as a loop.")
            promised = self._open[given] = f"recursion.{next(_numbers)}", widened(result)
        name, signature = promised[0], promised[1](*given)
        return Native(promised[1], lambda c, b, values: _call_back(c, b, name, signature, values))


def _bound(signature: Any, given: Sequence[Any], named: dict[str, Any]) -> dict[str, Any]:
    try:
        return dict(signature.bind(*given, **named).arguments)
    except TypeError as error:
        raise UnsupportedError(f"The call does not fit: {error}. Mend it or use a loop.") from None


def _call_back(
    context: Context, builder: Builder, name: str, signature: Any, values: Sequence[Value]
) -> Value:
    """Call a function that is still being compiled, through a pointer that it will leave."""
    module = builder.module
    depth = cgutils.get_or_insert_function(module, ir.FunctionType(WORD, []), "stack_bytes")
    require(context, builder, builder.icmp_signed("<", builder.call(depth, []), WORD(_STACK_BYTES)))
    form = context.call_conv.get_function_type(signature.return_type, signature.args)
    pointer = module.globals.get(name) or ir.GlobalVariable(module, form.as_pointer(), name)
    status, result = context.call_conv.call_function(
        builder, builder.load(pointer), signature.return_type, signature.args, values
    )
    require(context, builder, builder.not_(status.is_error))
    return imputils.fix_returning_optional(context, builder, signature, status, result)


def _keep_promise(done: Any, name: str, result: Type) -> None:
    if widened(done.signature.return_type) != result:
        raise UnsupportedError("Make each return of this recursive function give the same type.")
    module = done.library.create_ir_module(name)
    function = target_context().declare_function(module, done.fndesc)
    pointer = ir.GlobalVariable(module, function.type, name)
    pointer.initializer, pointer.global_constant = function, True
    done.library.add_ir_module(module)

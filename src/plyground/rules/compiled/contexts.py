"""Numba as users' code meets it: private copies of its two contexts, so that nothing else does.

They differ from Numba's own in three ways. Tuples, lists and ranges may meet in one variable.
Nothing counts references, since linking.py frees all memory when a call ends. And a function is
only turned into LLVM's text: optimising each by itself would take most of the time.
"""

import functools
from abc import ABC, abstractmethod
from typing import Any

from numba.core import bytecode, compiler, cpu, interpreter, postproc, registry, typing
from numba.core.codegen import CodeLibrary
from numba.core.runtime.context import NRTContext

from plyground.rules.compiled import kinds
from plyground.rules.compiled.fitting import fit
from plyground.rules.compiled.kinds import Builder, Context, LongTuple, Type, Value, types


class OwnFunction(types.Callable, types.Dummy, ABC):  # type: ignore[misc]
    """A function that only these contexts know. It is its own type."""

    @abstractmethod
    def lower(self, context: Context, builder: Builder, signature: Any, values: Any) -> Value: ...


class Piece(CodeLibrary):
    """The LLVM text of one function, and the libraries that it calls."""

    def __init__(self, name: str) -> None:
        super().__init__(registry.cpu_target.target_context.codegen(), name)
        self.texts: list[str] = []
        self.needs: list[Any] = []

    def add_ir_module(self, ir_module: Any) -> None:
        self.texts.append(str(ir_module))

    def add_linking_library(self, library: Any) -> None:
        self.needs.append(library)

    def finalize(self) -> None:
        """linking.py does that, once for all pieces."""

    def get_llvm_str(self) -> str:
        return "\n".join(self.texts)

    get_asm_str = get_llvm_str

    def get_function(self, name: str) -> None:
        raise NotImplementedError


class _PieceMaker:
    """Stands for Numba's code generator, when one of its own routines needs a library."""

    create_library = Piece

    def __getattr__(self, name: str) -> Any:
        return getattr(registry.cpu_target.target_context.codegen(), name)


class _Uncounted(NRTContext):
    def incref(self, builder: Builder, typ: Type, value: Value) -> None:
        pass

    decref = incref


class _Typing(typing.Context):  # type: ignore[name-defined, misc]
    def refresh(self) -> None:
        registry.cpu_target.typing_context.refresh()  # Its tables are shared.

    def resolve_value_type(self, val: object) -> Type:
        return val if isinstance(val, OwnFunction) else super().resolve_value_type(val)

    def resolve_function_type(self, func: Any, args: Any, kws: Any) -> Any:
        if isinstance(func, OwnFunction):
            return func.get_call_type(self, args, kws)
        return super().resolve_function_type(func, args, kws)

    def unify_pairs(self, first: Type, second: Type) -> Type:
        pair = first, second
        items = kinds.item_kinds(first), kinds.item_kinds(second)
        tuples = all(map(kinds.is_short_tuple, pair)) and len(first) == len(second)
        if first == second or tuples or items[0] is None or items[1] is None:
            return super().unify_pairs(first, second)
        if not any(map(kinds.is_sequence, pair)):
            return super().unify_pairs(first, second)
        item = self.unify_types(*items[0], *items[1])
        if item is not None and any(isinstance(kind, kinds.Distinct) for kind in pair):
            return kinds.Distinct(item)
        unchanging = all(isinstance(kind, types.BaseTuple | LongTuple) for kind in pair)
        return None if item is None else (LongTuple if unchanging else types.List)(item)


class _Target(cpu.CPUContext):
    _maker = _PieceMaker()

    def refresh(self) -> None:
        registry.cpu_target.target_context.refresh()

    def codegen(self) -> Any:
        return self._maker

    @property
    def enable_boundscheck(self) -> bool:
        return True

    @enable_boundscheck.setter
    def enable_boundscheck(self, value: bool) -> None:
        """Not even Numba's environment variable turns the checks off."""

    @property
    def nrt(self) -> Any:
        return _Uncounted(self, True)  # type: ignore[no-untyped-call]

    def cast(self, builder: Builder, val: Value, fromty: Type, toty: Type) -> Value:
        if isinstance(toty, types.List) and kinds.item_kinds(fromty) is not None:
            same = type(fromty) is type(toty) and fromty.dtype == toty.dtype
            return val if same else fit(self, builder, val, fromty, toty)
        return super().cast(builder, val, fromty, toty)  # type: ignore[no-untyped-call]

    def get_constant_generic(self, builder: Builder, ty: Type, val: object) -> Value:
        if isinstance(ty, OwnFunction):
            return self.get_dummy_value()  # type: ignore[no-untyped-call]
        return super().get_constant_generic(builder, ty, val)  # type: ignore[no-untyped-call]

    def get_function(self, fn: Any, sig: Any, _firstcall: bool = True) -> Any:
        if isinstance(fn, OwnFunction):
            return lambda builder, values, loc=None: fn.lower(self, builder, sig, values)
        return super().get_function(fn, sig, _firstcall)  # type: ignore[no-untyped-call]


@functools.cache
def typing_context() -> Any:
    registry.cpu_target.target_context.refresh()
    return _copy_as(_Typing, registry.cpu_target.typing_context)


@functools.cache
def target_context() -> Any:
    context = _copy_as(_Target, registry.cpu_target.target_context)
    context.typing_context, context.cached_internal_func = typing_context(), {}
    return context


class _Interpreter(interpreter.Interpreter):
    def _remove_unused_temporaries(self) -> None:
        """Numba's would also remove the value of `(name := value)`."""


def compile_piece(function: Any, given: tuple[Type, ...]) -> Any:
    """Numba's result, whose library is a `Piece`."""
    flags: Any = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = True
    identity = bytecode.FunctionIdentity.from_function(function)
    code = _Interpreter(identity).interpret(bytecode.ByteCode(identity))  # type: ignore[no-untyped-call]
    postproc.PostProcessor(code).run()
    contexts, piece = (typing_context(), target_context()), Piece(function.__name__)
    return compiler.compile_ir(*contexts, code, given, None, flags, {}, library=piece)


def common_kind(items: list[Type]) -> Type:
    """The type that holds all of these, or None. Where nothing tells, items are integers."""
    common = typing_context().unify_types(*items) if items else types.int64
    return types.Optional(types.int64) if common == types.none else common


def _copy_as(kind: type, original: Any) -> Any:
    original.refresh()
    copy: Any = object.__new__(kind)
    vars(copy).update(vars(original))
    return copy

"""From the pieces of a user's code to machine code that kernels call by its address.

All that one call allocates comes from its thread's heap, which the next call starts afresh. So no
reference is counted, nothing is freed, and an exception leaks nothing.
"""

import ctypes
import functools
from collections.abc import Iterator, Sequence
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import registry
from numba.core.runtime.nrt import rtsys

from plyground.rules.compiled.callees import Routine
from plyground.rules.compiled.contexts import Piece, target_context
from plyground.rules.compiled.kinds import WORD, types
from plyground.rules.compiled.refusal import USUAL_ADVICE, UnsupportedError

# Numba's runtime, on a heap whose first words are its free address, its end, and where the call's
# stack began. Numba's header of an allocation is: references, destructor, its data, data, size.
_RUNTIME = """
declare i32 @PyThread_tss_set(ptr, ptr)
declare ptr @PyThread_tss_get(ptr) memory(none) nounwind willreturn
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @begin_call(i64 %address) {
  %heap = inttoptr i64 %address to ptr
  call i32 @PyThread_tss_set(ptr KEY, ptr %heap)
  %first = getelementptr i64, ptr %heap, i64 4
  store ptr %first, ptr %heap
  %here = alloca i64
  %stack = getelementptr i64, ptr %heap, i64 2
  %base = ptrtoint ptr %here to i64
  store i64 %base, ptr %stack
  ret void
}
define i64 @stack_bytes() noinline {
  %heap = call ptr @PyThread_tss_get(ptr KEY)
  %stack = getelementptr i64, ptr %heap, i64 2
  %base = load i64, ptr %stack
  %here = alloca i64
  %top = ptrtoint ptr %here to i64
  %used = sub i64 %base, %top
  ret i64 %used
}
define noalias ptr @NRT_Allocate(i64 %size) {
  %heap = call ptr @PyThread_tss_get(ptr KEY)
  %free = load i64, ptr %heap
  %at = getelementptr i64, ptr %heap, i64 1
  %end = load i64, ptr %at
  %left = sub i64 %end, %free
  %fits = icmp ult i64 %size, %left
  br i1 %fits, label %take, label %full
take:
  %last = add i64 %free, %size
  %over = add i64 %last, 31
  %next = and i64 %over, -32
  store i64 %next, ptr %heap
  %data = inttoptr i64 %free to ptr
  ret ptr %data
full:
  ret ptr null
}
define noalias ptr @NRT_MemInfo_alloc(i64 %size) {
  %whole = add i64 %size, 64
  %header = call ptr @NRT_Allocate(i64 %whole)
  %none = icmp eq ptr %header, null
  br i1 %none, label %done, label %fill
fill:
  %data = getelementptr i8, ptr %header, i64 64
  store i64 1, ptr %header
  call void @point(ptr %header, ptr %data, i64 %size)
  br label %done
done:
  ret ptr %header
}
define void @point(ptr %header, ptr %data, i64 %size) {
  %where = getelementptr i64, ptr %header, i64 3
  store ptr %data, ptr %where
  %length = getelementptr i64, ptr %header, i64 4
  store i64 %size, ptr %length
  ret void
}
define ptr @NRT_MemInfo_data_fast(ptr %header) {
  %where = getelementptr i64, ptr %header, i64 3
  %data = load ptr, ptr %where
  ret ptr %data
}
define ptr @NRT_MemInfo_varsize_alloc(ptr %header, i64 %size) {
  %data = call ptr @NRT_Allocate(i64 %size)
  call void @point(ptr %header, ptr %data, i64 %size)
  ret ptr %data
}
define ptr @NRT_MemInfo_varsize_realloc(ptr %header, i64 %size) noinline {
  %old = call ptr @NRT_MemInfo_data_fast(ptr %header)
  %length = getelementptr i64, ptr %header, i64 4
  %had = load i64, ptr %length
  %enough = icmp ule i64 %size, %had
  br i1 %enough, label %keep, label %grow
keep:
  ret ptr %old
grow:
  %data = call ptr @NRT_MemInfo_varsize_alloc(ptr %header, i64 %size)
  %none = icmp eq ptr %data, null
  %bytes = select i1 %none, i64 0, i64 %had
  call void @llvm.memcpy.p0.p0.i64(ptr %data, ptr %old, i64 %bytes, i1 false)
  ret ptr %data
}
define void @NRT_MemInfo_varsize_free(ptr %header, ptr %data) { ret void }
define void @NRT_Free(ptr %data) { ret void }
define void @NRT_incref(ptr %header) { ret void }
define void @NRT_decref(ptr %header) { ret void }
"""
_ALLOCATORS = {"alloc_safe": "", "new_varsize": "", "new_varsize_dtor": ", ptr"}
_ALLOCATORS |= {"alloc_dtor": ", ptr", "alloc_dtor_safe": ", ptr"}
_ALLOCATORS |= {"alloc_aligned": ", i32", "alloc_safe_aligned": ", i32"}
_ALLOCATOR = """
define noalias ptr @NRT_MemInfo_{}(i64 %size{}) {{
  %header = call ptr @NRT_MemInfo_alloc(i64 %size)
  ret ptr %header
}}"""
ARGUMENTS = (types.int64,) * 3


class MachineCode:
    """Each routine takes three integers. `addresses` has a function for each, which takes a heap
    before those, and returns 0 unless the routine raised. They last as long as this object.

    Raises `UnsupportedError`.
    """

    def __init__(self, routines: Sequence[Routine]) -> None:
        compiled = [routine.compilation(ARGUMENTS) for routine in routines]
        module, names = llvm.parse_assembly(_runtime()), [f"enter{n}" for n in range(len(compiled))]
        entries = Piece("entries")
        for name, each in zip(names, compiled, strict=True):
            entries.add_ir_module(_entry(entries.create_ir_module(name), name, each))  # type: ignore[no-untyped-call]
            entries.add_linking_library(each.library)
        module.triple, module.data_layout = llvm.get_process_triple(), _data_layout()
        for part in _modules(entries, {rtsys.library}):
            module.link_in(part, preserve=True)
        machine = _target_machine()
        _optimise(module, machine, names)
        self._engine = llvm.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        self.addresses: list[int] = [self._engine.get_function_address(name) for name in names]


def _entry(module: Any, name: str, compiled: Any) -> Any:
    """The call has a function of its own, so that it cannot look for its heap too early."""
    context = target_context()
    inner = ir.Function(module, ir.FunctionType(WORD, [WORD] * len(ARGUMENTS)), f"{name}.call")
    inner.attributes.add("noinline")
    builder = ir.IRBuilder(inner.append_basic_block())
    status, _ = context.call_internal_no_propagate(
        builder, compiled.fndesc, compiled.signature, inner.args
    )
    builder.ret(builder.zext(status.is_error, WORD))
    outer = ir.Function(module, ir.FunctionType(WORD, [WORD] * (1 + len(ARGUMENTS))), name)
    builder = ir.IRBuilder(outer.append_basic_block())
    begin = ir.Function(module, ir.FunctionType(ir.VoidType(), [WORD]), "begin_call")
    builder.call(begin, outer.args[:1])
    builder.ret(builder.call(inner, outer.args[1:]))
    return module


def _modules(library: Any, seen: set[Any]) -> Iterator[Any]:
    if library in seen:
        return
    seen.add(library)
    if not isinstance(library, Piece):  # One of Numba's own, which holds all that it calls.
        yield library._get_module_for_linking()
        return
    yield from map(llvm.parse_assembly, library.texts)
    for needed in library.needs:
        yield from _modules(needed, seen)


def _optimise(module: Any, machine: Any, entries: list[str]) -> None:
    for part in [*module.functions, *module.global_variables]:
        if not (part.is_declaration or part.name in entries):
            part.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    for part in [*module.functions, *module.global_variables]:
        known = part.name.startswith("llvm.") or not part.is_declaration
        if not (known or llvm.address_of_symbol(part.name)):  # LLVM would end the process.
            raise UnsupportedError(f"It calls something that compiled code lacks. {USUAL_ADVICE}.")


def _data_layout() -> str:
    return str(registry.cpu_target.target_context.target_data)


def _target_machine() -> Any:
    options = {"opt": 2}
    registry.cpu_target.target_context.codegen()._customize_tm_options(options)
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(**options)


@functools.cache
def _runtime() -> str:
    """A thread finds its heap by Python's own thread-local storage, which needs no GIL."""
    key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
    ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(("PyThread_tss_create", ctypes.pythonapi))(key)
    allocators = "".join(_ALLOCATOR.format(*each) for each in _ALLOCATORS.items())
    return _RUNTIME.replace("KEY", f"inttoptr (i64 {key} to ptr)") + allocators

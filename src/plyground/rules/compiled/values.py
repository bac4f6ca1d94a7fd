"""Marked value functions, for kernels: of a marked game's position, or of an array.

Their keywords are read as they run, so that one compilation serves all that a tuner tries.
"""

import inspect
import math
import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numpy.typing import NDArray

from plyground.core.compiling import kernel, with_methods
from plyground.core.errors import excerpt
from plyground.rules.compiled import kinds
from plyground.rules.compiled.board import (
    ANSWER,
    FAULT,
    FIELDS,
    HEAP,
    IN_VALUE,
    CompiledBoard,
    note_fault,
)
from plyground.rules.compiled.cache_keys import cache_key
from plyground.rules.compiled.callees import Callee, Native, Routine
from plyground.rules.compiled.copies import DIFFERENCES, CompiledCopy
from plyground.rules.compiled.explaining import refusal
from plyground.rules.compiled.layouts import Layout, MisfitError, kind_of, layout_of
from plyground.rules.compiled.linking import MachineCode
from plyground.rules.compiled.memory import BYTES, Workspace, fails, float_at, put, word_at
from plyground.rules.compiled.refusal import CompileError, UnsupportedError
from plyground.rules.compiled.scopes import Scope
from plyground.rules.user.board import UserBoard

Options = Mapping[str, Any]
_COMPARED, _COMPARED_AGAIN = 300, 10  # Examples, for new code and for new keywords.
_ROUNDING = 1e-6  # Enough for float32, and for sums in another order.
_FAULTY_CELLS = ANSWER + 1  # A place in an array function's workspace.
_codes: dict[Hashable, MachineCode] = {}
_compared: set[Hashable] = set()


@with_methods
class CompiledValue(NamedTuple):
    """A `BoardValue` for a `CompiledBoard`. A worth beyond `limit` is a fault."""

    function: int
    options: NDArray[np.int64]
    limit: float

    def appraise(self, board: Any) -> float:
        work, options = board.work, self.options.ctypes.data
        fields, answer = board.row + FIELDS * BYTES, work + ANSWER * BYTES
        if word_at(work, FAULT):
            return 0.0
        failed = fails(self.function, word_at(work, HEAP), fields, options, answer)
        if failed or not abs(float_at(answer, 0)) <= self.limit:
            note_fault(work, IN_VALUE, board.row, int(np.int64(options)))
            return 0.0
        return float(float_at(answer, 0))


@with_methods
class ArrayCall(NamedTuple):
    function: int
    options: NDArray[np.int64]
    work: int

    def worth_of_cells(self, cells: NDArray[np.int64]) -> float:
        """For a contiguous array of the examples' size. After a fault it is 0."""
        work, answer = self.work, self.work + ANSWER * BYTES
        if word_at(work, FAULT):
            return 0.0
        given = cells.ctypes.data, self.options.ctypes.data
        failed = fails(self.function, word_at(work, HEAP), given[0], given[1], answer)
        if failed or not math.isfinite(float_at(answer, 0)):
            put(work, FAULT, IN_VALUE)
            for place in range(cells.size):
                put(work, _FAULTY_CELLS + place, word_at(cells.ctypes.data, place))
            return 0.0
        return float(float_at(answer, 0))


def compiled_value(
    function: Any,
    options: Options,
    copy: CompiledCopy,
    plainly: Callable[[UserBoard], float],
    limit: float,
) -> CompiledValue:
    """`plainly` is the same value in Python, which raises at a fault. Raises `CompileError`."""
    made = _Compilation(function, options, copy.rules.layout, copy.rules.kind)

    def explain(board: UserBoard) -> CompileError:
        plainly(board)
        return made.disagreement("fails", board.text())

    value, address = CompiledValue(made.address, made.options, limit), made.options.ctypes.data
    copy.value_faults[address] = explain
    weakref.finalize(made.options, copy.value_faults.pop, address)
    made.options = None  # So that it goes with the value.
    for plain in made.some_of([board for board in copy.examples if board.move_count()]):
        with copy.board_of(plain) as board:
            worth = _appraised(value, board)
        made.compare(worth, plainly(plain), plain.text())
    return value


class ArrayFunction:
    """A marked function of an int64 array, for one thread. Kernels use `call`.

    It is compared on `examples` with `plainly`, the same value in Python, which raises at a fault.
    Raises `CompileError`.
    """

    def __init__(
        self,
        function: Any,
        options: Options,
        examples: Sequence[NDArray[Any]],
        plainly: Callable[[NDArray[Any]], float],
    ) -> None:
        self._plainly, self._workspace = plainly, Workspace()
        examples = [np.ascontiguousarray(each, np.int64) for each in examples]
        self._layout = layout_of(kind_of(examples), examples)
        self._made = made = _Compilation(function, options, self._layout)
        self._workspace.words[HEAP] = self._workspace.heap
        self.call = ArrayCall(made.address, made.options, self._workspace.address)
        for cells in made.some_of(examples):
            with self.running():
                worth = _worth(self.call, cells)
            made.compare(worth, self._plainly(cells), cells.tolist())

    @contextmanager
    def running(self) -> Iterator[None]:
        """Trust a kernel's result only once this is left, which raises any fault."""
        words = self._workspace.words
        words[FAULT] = 0
        yield
        if words[FAULT]:
            cells = self._layout.unpack(iter(words[_FAULTY_CELLS:][: self._layout.words].tolist()))
            self._plainly(cells)
            raise self._made.disagreement("fails", cells.tolist())


class _Compilation:
    """`address` takes the words of its subject, those of `options`, and room for the answer."""

    def __init__(
        self, function: Any, options: Options, subject: Layout, position: Any = None
    ) -> None:
        self._scope = Scope(function, position)
        self._place = self._scope.place(function).first_with("def ")
        values = tuple(_as_declared(function, *each) for each in options.items())
        try:
            parts = [kind_of([value]) for value in values]
            keywords = layout_of(kinds.types.BaseTuple.from_types(parts), [values])
            self.options: Any = np.array([*keywords.pack(values), 0], np.int64)
            key = cache_key(function), subject.key, keywords.key, *options
            with global_compiler_lock:
                if key not in _codes:
                    entry = _entry(self._scope.callee(function), subject, keywords, list(options))
                    _codes[key] = MachineCode([entry])
        except (UnsupportedError, MisfitError) as error:
            raise refusal(error, self._place) from None
        self._key, self.address = key, _codes[key].addresses[0]

    def some_of(self, examples: Sequence[Any]) -> Iterator[Any]:
        """Code counts as compared only once all of these were taken."""
        count = _COMPARED_AGAIN if self._key in _compared else _COMPARED
        yield from examples[:: max(len(examples) // count, 1)]
        _compared.add(self._key)

    def compare(self, worth: float, plain_worth: float, where: object) -> None:
        if not math.isclose(worth, plain_worth, rel_tol=_ROUNDING, abs_tol=_ROUNDING):
            raise self.disagreement(f"gives {worth:g} in place of {plain_worth:g}", where)

    def disagreement(self, what: str, where: object) -> CompileError:
        return self._place.refusal(
            f"Unlike Python, the compiled copy {what} in {excerpt(where, 200)}. {DIFFERENCES}"
        )


def _as_declared(function: Any, name: str, value: object) -> object:
    """A weight is a float whether it is written 1 or 1.0."""
    declared = inspect.signature(function).parameters.get(name)
    is_float = declared is not None and isinstance(declared.default, float)
    return float(value) if is_float and type(value) is int else value


def _entry(function: Callee, subject: Layout, keywords: Layout, names: list[str]) -> Routine:
    called = function.native(subject.kind, **dict(zip(names, keywords.kind, strict=True)))
    if not kinds.is_number(kinds.without_none(called.result)):
        raise UnsupportedError(f"It gives {kinds.described(called.result)}. Return a number.")
    called = called.giving(kinds.types.float64)

    def lower(context: Any, builder: Any, values: Any) -> Any:
        given = [builder.extract_value(values[1], place) for place in range(len(names))]
        return called.lower(context, builder, [values[0], *given])

    worth: Any = Callee(lambda subject, keywords: Native(called.result, lower))
    load, load_keywords = subject.loader(), keywords.loader()
    return Routine(
        lambda words, options, out: put(out, 0, worth(load(words), load_keywords(options)))
    )


@kernel
def _appraised(value: CompiledValue, board: CompiledBoard) -> float:
    return value.appraise(board)


@kernel
def _worth(call: ArrayCall, cells: NDArray[np.int64]) -> float:
    return call.worth_of_cells(cells)

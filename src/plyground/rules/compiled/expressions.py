"""A user's expressions, rewritten as calls of functions that Numba can type."""

import ast
import builtins
import enum
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from plyground.rules.compiled import containers, members, operations
from plyground.rules.compiled.array_tools import dot
from plyground.rules.compiled.callees import Callee, constant
from plyground.rules.compiled.explaining import located
from plyground.rules.compiled.idioms import Idioms
from plyground.rules.compiled.members import ABSENT
from plyground.rules.compiled.operations import general
from plyground.rules.compiled.refusal import USUAL_ADVICE, Place, UnsupportedError
from plyground.rules.compiled.syntax import built, new_name

OPERATORS: dict[type, Any] = {
    ast.Add: operations.add,
    ast.Sub: operations.subtract,
    ast.Mult: operations.multiply,
    ast.Pow: operations.power,
    ast.LShift: operations.shift_left,
    ast.RShift: operations.shift_right,
    ast.Eq: operations.equal,
    ast.Is: operations.equal,
    ast.NotEq: operations.unequal,
    ast.IsNot: operations.unequal,
    ast.Div: general(operator.truediv),
    ast.FloorDiv: general(operator.floordiv),
    ast.Mod: general(operator.mod),
    ast.MatMult: dot,
    ast.BitAnd: general(operator.and_),
    ast.BitOr: general(operator.or_),
    ast.BitXor: general(operator.xor),
    ast.Lt: general(operator.lt),
    ast.LtE: general(operator.le),
    ast.Gt: general(operator.gt),
    ast.GtE: general(operator.ge),
    ast.USub: general(operator.neg),
    ast.UAdd: general(operator.pos),
    ast.Invert: general(operator.invert),
}
_ADVICE: dict[type, str] = {
    ast.JoinedStr: "Compiled code cannot make strings. Use integers or tuples of them.",
    ast.Try: "Compiled code cannot catch exceptions. Test with `if` beforehand.",
    ast.Match: "Write it with `if` and `elif`.",
    ast.Global: "Keep all that changes in the position's fields.",
    ast.Nonlocal: "Return the value, and assign it in the outer function.",
    ast.Import: "Move it to the top of the file.",
    ast.ImportFrom: "Move it to the top of the file.",
}
_DTYPES = {int: np.int64, float: np.float64, bool: np.bool_}
_STATE_MEMBERS = ("legal_moves", "to_move", "winner", "score", "awaits_chance")


class Expressions(ast.NodeVisitor, ABC):
    """`names` are the globals of the new code, and `variables` this function's own names.

    `outer` gives what any other name means in the user's file.
    """

    def __init__(
        self, scope: Any, place: Place, names: dict[str, Any], outer: Callable[[str], Any]
    ) -> None:
        self.scope, self.place, self.names, self.outer = scope, place, names, outer
        self.variables: set[str] = set()
        self.inner: dict[str, tuple[Callee, list[str]]] = {}  # Functions, and what they capture.
        self.states: set[str] = set()  # The variables that Python would give a state of ours.

    @abstractmethod
    def lifted(self, body: list[ast.stmt], needs: Sequence[ast.AST]) -> ast.expr: ...

    @abstractmethod
    def define(self, name: str, function: ast.FunctionDef | ast.Lambda) -> None: ...

    @abstractmethod
    def variable(self, node: ast.Name) -> ast.expr: ...

    def visit(self, node: Any) -> Any:
        try:
            known = self.static(node) if isinstance(node, ast.expr) else ABSENT
            return super().visit(node) if known is ABSENT else self.value(known, node)
        except UnsupportedError as error:
            raise located(self.place._replace(line=node.lineno), error) from None

    def generic_visit(self, node: ast.AST) -> Any:
        raise UnsupportedError(_ADVICE.get(type(node), f"{USUAL_ADVICE}."))

    def refer(self, thing: object) -> ast.expr:
        self.names[name := new_name()] = thing
        return ast.Name(name, ast.Load())

    def call(self, function: object, at: ast.AST, *given: Any) -> Any:
        """Of arguments that are rewritten already."""
        return ast.copy_location(ast.Call(self.refer(function), list(given), []), at)

    def static(self, node: ast.expr) -> Any:
        """What an expression is whenever it runs, or `ABSENT`."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name not in self.variables and name not in self.inner:
                return self._global(name)
            case ast.Call(ast.Name("type"), [_]) | ast.Attribute(_, "__class__"):
                return self.scope.position.cls if self.scope.position else ABSENT
            case ast.Attribute(ast.Call(ast.Name("super"), []), name):
                inherited = super(self.outer("__class__"), self.scope.position.cls)
                return getattr(inherited, name, ABSENT)
            case ast.Attribute(value, name) if (owner := self.static(value)) is not ABSENT:
                found = getattr(owner, name, ABSENT)
                holds_functions = inspect.ismodule(owner) or inspect.isclass(owner)
                return found if holds_functions or not callable(found) else ABSENT
            case ast.UnaryOp(ast.USub(), value) if type(number := self.static(value)) in (
                int,
                float,
            ):
                return -number
            case ast.Tuple(parts) if parts:
                items = tuple(map(self.static, parts))
                return ABSENT if any(item is ABSENT or callable(item) for item in items) else items
        return ABSENT

    def _global(self, name: str) -> Any:
        found = self.names[name] if name in self.names else self.outer(name)
        found = getattr(builtins, name, ABSENT) if found is ABSENT else found
        if found is ABSENT:
            raise UnsupportedError(f"`{name}` is not defined. Mend the name.")
        return found

    def value(self, known: Any, at: ast.AST) -> Any:
        if isinstance(known, np.dtype) or inspect.isclass(known):
            kind = known.type if isinstance(known, np.dtype) else _DTYPES.get(known, known)
            if issubclass(kind, np.generic):
                return self.refer(kind)
        if callable(known):
            return self.refer(self.scope.callee(known))
        loaded = constant(known)
        if known is None or type(known) in (bool, int, float):
            return ast.copy_location(ast.Constant(known), at)
        return self.call(Callee(lambda: loaded), at)

    def test(self, node: ast.expr) -> Any:
        if isinstance(node, ast.BoolOp):
            return ast.copy_location(ast.BoolOp(node.op, [*map(self.test, node.values)]), node)
        value = self.visit(node)
        plain = isinstance(value, ast.Compare | ast.UnaryOp | ast.Constant)
        return value if plain else self.call(operations.truth, node, value)

    def items(self, node: ast.expr) -> Any:
        """What is only read, so that a list need not be made, and a string may be its letters."""
        if isinstance(node, ast.List) and node.elts:
            node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
        known = self.static(node)
        is_text = isinstance(known, str) and not isinstance(known, enum.Enum)
        is_enum = isinstance(known, enum.EnumType)
        return self.value(tuple(known), node) if is_text or is_enum else self.visit(node)

    def iterated(self, node: ast.expr) -> Any:
        return self.call(operations.iterable, node, self.items(node))

    def visit_Name(self, node: ast.Name) -> Any:
        if node.id in self.inner:
            raise UnsupportedError("Call this function here, or move it to the top of the file.")
        return self.variable(node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        return ast.copy_location(ast.NamedExpr(node.target, self.visit(node.value)), node)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        of_state = isinstance(node.value, ast.Name) and node.value.id in self.states
        getter = members.answer if of_state and node.attr in _STATE_MEMBERS else members.attribute
        return self.call(getter(node.attr), node, self.visit(node.value))

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return self.call(OPERATORS[type(node.op)], node, *map(self.visit, (node.left, node.right)))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            return ast.copy_location(ast.UnaryOp(node.op, self.test(node.operand)), node)
        return self.call(OPERATORS[type(node.op)], node, self.visit(node.operand))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        first, *rest = node.values
        other = self.visit(
            ast.copy_location(ast.BoolOp(node.op, rest), node) if rest[1:] else rest[0]
        )
        template = (
            "P(_a) if T(_a := A) else B"
            if isinstance(node.op, ast.Or)
            else "B if T(_a := A) else _a"
        )
        helpers = {"P": self.refer(operations.present), "T": self.refer(operations.truth)}
        return built(template, node, A=self.visit(first), B=other, **helpers)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        parts = self.test(node.test), self.visit(node.body), self.visit(node.orelse)
        return ast.copy_location(ast.IfExp(*parts), node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        left, tests = self.visit(node.left), []
        for sign, other in zip(node.ops, node.comparators, strict=True):
            right = self.items(other) if isinstance(sign, ast.In | ast.NotIn) else self.visit(other)
            kept = right
            if other is not node.comparators[-1] and not isinstance(right, ast.Name | ast.Constant):
                right = built("(_a := A)", node, A=right)
                kept = built("A", node, A=right.target.id)
            tests.append(self._compared(sign, left, right, node))
            left = kept
        return ast.copy_location(ast.BoolOp(ast.And(), tests), node) if tests[1:] else tests[0]

    def _compared(self, sign: ast.cmpop, left: Any, right: Any, at: ast.AST) -> Any:
        if isinstance(sign, ast.In | ast.NotIn):
            found = self.call(operations.contains, at, right, left)
            return found if isinstance(sign, ast.In) else built("not A", at, A=found)
        with_none = isinstance(right, ast.Constant) and right.value is None
        if with_none and isinstance(sign, ast.Is | ast.IsNot):  # So that Numba drops a dead branch.
            return ast.copy_location(ast.Compare(left, [sign], [right]), at)
        return self.call(OPERATORS[type(sign)], at, left, right)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        getter = operations.item
        if isinstance(at := node.slice, ast.Slice):
            bounds = [each and self.static(each) for each in (at.lower, at.upper, at.step)]
            if all(isinstance(bound, int | None) for bound in bounds):
                getter = operations.fixed_slice(*bounds)
        return self.call(getter, node, self.items(node.value), self.visit(node.slice))

    def visit_Slice(self, node: ast.Slice) -> Any:
        bounds = [node.lower, node.upper, node.step][: 3 if node.step else 2]
        return self.call(slice, node, *(self.visit(b) if b else ast.Constant(None) for b in bounds))

    def visit_Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Any:
        if not any(isinstance(part, ast.Starred) for part in node.elts):
            return ast.copy_location(ast.Tuple([*map(self.visit, node.elts)], ast.Load()), node)
        whole = None
        for part in node.elts:
            if isinstance(part, ast.Starred):
                more = self.call(operations.tuple_of, node, self.items(part.value))
            else:
                more = built("(A,)", node, A=self.visit(part))
            whole = self.call(operations.add, node, whole, more) if whole else more
        return whole

    def visit_List(self, node: ast.List) -> Any:
        return self.call(operations.list_of, node, self.visit_Tuple(node))

    def visit_Set(self, node: ast.Set) -> Any:
        return self.call(containers.set_of, node, self.visit_Tuple(node))

    def visit_Dict(self, node: ast.Dict) -> Any:
        if not node.keys or None in node.keys:
            raise UnsupportedError("A compiled dict cannot grow. Write it whole, or use a list.")
        pairs = [
            built("(A, B)", node, A=a, B=b) for a, b in zip(node.keys, node.values, strict=True)
        ]
        return self.call(containers.table_of, node, self.visit(built("(A,)", node, A=pairs)))

    def visit_ListComp(self, node: Any) -> Any:
        return self.visit(Idioms(node, self.refer, self.lifted).comprehension(node))

    visit_SetComp = visit_GeneratorExp = visit_DictComp = visit_ListComp

    def visit_Starred(self, node: ast.Starred) -> Any:
        return ast.copy_location(ast.Starred(self.visit(node.value), ast.Load()), node)

    def visit_Call(self, node: ast.Call) -> Any:
        if any(word.arg is None for word in node.keywords):
            raise UnsupportedError("** does not compile. Name each argument.")
        function, given = self.static(node.func), node.args
        if function is ABSENT:
            return self._call_at_run_time(node)
        if spelled := self._special_call(function, node):
            return spelled
        if inspect.isfunction(function) and ast.unparse(node.func).startswith("super("):
            given = [built("A", node, A=self.outer("__self__")), *given]
        return self._called(self.scope.callee(function), node, given)

    def _called(self, function: object, node: ast.Call, given: Sequence[ast.expr]) -> Any:
        called = self.call(function, node, *map(self.visit, given))
        for word in node.keywords:
            known = self.static(word.value)
            named_type = word.arg == "dtype" and isinstance(known, str)
            value = self.value(np.dtype(known), node) if named_type else self.visit(word.value)
            called.keywords.append(ast.keyword(word.arg, value))
        return called

    def _call_at_run_time(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Attribute):
            return self._called(members.method(node.func.attr), node, [node.func.value, *node.args])
        name = getattr(node.func, "id", None) or new_name()
        if isinstance(node.func, ast.Lambda):
            self.define(name, node.func)
        if name in self.inner:
            function, captured = self.inner[name]
            return self._called(
                function, node, [*(built("A", node, A=n) for n in captured), *node.args]
            )
        called = self._called(None, node, node.args)
        called.func = self.visit(node.func)
        return called

    def _special_call(self, function: Any, node: ast.Call) -> Any:
        given, named = node.args, {str(word.arg): word.value for word in node.keywords}
        if function in (list, tuple, set, frozenset) and not given:
            return built("()", node)
        if function is zip and len(given) == 1 and isinstance(given[0], ast.Starred):
            return self.call(containers.transposed, node, self.visit(given[0].value))
        if function is zip:
            return self.call(zip, node, *map(self.iterated, given))
        if function is enumerate and given:
            start = map(self.visit, [*given[1:], *named.values()])
            return self.call(enumerate, node, self.iterated(given[0]), *start)
        if function in (setattr, object.__setattr__) and isinstance(
            name := self.static(given[1]), str
        ):
            return self.call(members.set_attribute(name), node, *map(self.visit, given[::2]))
        if function in (list, tuple, set) and isinstance(self.static(given[0]), str):
            return self.call(self.scope.callee(function), node, self.items(given[0]))
        if idiom := Idioms(node, self.refer, self.lifted).of(function):
            try:
                inspect.signature(idiom).bind(*given, **named)
            except TypeError as error:
                raise UnsupportedError(f"The call does not fit: {error}. Use a loop.") from None
            return self.visit(ast.fix_missing_locations(idiom(*given, **named)))
        return None

"""A user's function, rewritten as one that Numba compiles and that does what Python would.

Comprehensions and inner functions become functions of their own, which are given what they capture.
"""

import ast
import inspect
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from plyground.rules.compiled import containers, members, operations
from plyground.rules.compiled.callees import Callee, Routine
from plyground.rules.compiled.explaining import located
from plyground.rules.compiled.expressions import OPERATORS, Expressions
from plyground.rules.compiled.members import ABSENT
from plyground.rules.compiled.refusal import Place, UnsupportedError
from plyground.rules.compiled.syntax import (
    bound_names,
    built,
    filled,
    needed_names,
    new_name,
    parameters_of,
)

_GROWERS = {"append": operations.appended, "add": containers.added, "extend": containers.extended}
_LEAVING = ast.Return | ast.Raise | ast.Break | ast.Continue
_YIELDED = "_yielded_"


def rewritten(
    scope: Any, function: FunctionType, node: Any, place: Place, owner: object
) -> Routine:
    """`owner` is the class of a class method. Raises `UnsupportedError`."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    known, parameters = {name: cell.cell_contents for name, cell in cells}, parameters_of(node)
    known["__self__"] = parameters[0] if parameters else ""
    if owner is not None:
        known[parameters.pop(0)] = owner

    def outer(name: str) -> Any:
        return known[name] if name in known else function.__globals__.get(name, ABSENT)

    rewriter = _Statements(scope, place, {"__name__": "marked"}, outer)
    rewriter.states = set(parameters[:1]) if scope.is_value(function) else set()
    signature = inspect.signature(function, follow_wrapped=False)
    defaults = {name: each.default for name, each in signature.parameters.items()}
    return rewriter.function(node, parameters, defaults)


class _Statements(Expressions):
    """Rewrites one function. Each statement becomes a list of them."""

    def function(self, node: Any, parameters: list[str], defaults: dict[str, Any]) -> Routine:
        place = self.place._replace(line=node.lineno)
        if node.args.vararg or node.args.kwarg:
            raise located(place, "*args and **kwargs do not compile. Name each parameter.")
        body = filled("return A", node, A=node.body) if isinstance(node, ast.Lambda) else node.body
        return self._routine(body, parameters, defaults, place)

    def _routine(
        self, body: list[ast.stmt], parameters: list[str], defaults: dict[str, Any], place: Place
    ) -> Routine:
        at, assigned = body[0], {name for statement in body for name in bound_names(statement)}
        self._yields = any(map(_yields, body))
        if self._yields:
            body = [*filled("A = ()", at, A=_YIELDED), *body, *filled("return", body[-1])]
        self.variables, self._own = {*parameters, *assigned}, assigned - set(parameters)
        self.inner = {name: each for name, each in self.inner.items() if name not in self.variables}
        self._assigned: set[str] = set(parameters)  # Surely, at the statement in hand.
        self._lists: set[str] = set()  # The variables that were given a new list.
        self._doubted: set[str] = set()
        self._marks: dict[ast.stmt, str] = {}
        self._watched = {name for each in body for name in _assigned_by_statements(each)}
        self.variables.add(_YIELDED)
        block = self._block(body)
        flags = [filled("A = False", at, A=_flag(name))[0] for name in sorted(self._doubted)]
        definition: Any = filled(f"def marked({', '.join(parameters)}): pass", at)[0]
        definition.body = flags + block
        for node in ast.walk(definition):
            for part in (getattr(node, "body", None), getattr(node, "orelse", None)):
                if isinstance(part, list) and part:
                    kept = [
                        s for s in part if s not in self._marks or self._marks[s] in self._doubted
                    ]
                    part[:] = kept or filled("pass", at)
        module = ast.fix_missing_locations(ast.Module([definition], []))
        exec(compile(module, place.filename, "exec"), self.names)
        function = self.names.pop("marked")
        kind, none = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
        listed = [inspect.Parameter(n, kind, default=defaults.get(n, none)) for n in parameters]
        return Routine(function, place, inspect.Signature(listed, __validate_parameters__=False))

    def _inside(self) -> "_Statements":
        inside = _Statements(self.scope, self.place, self.names, self.outer)
        inside.inner, inside.states = dict(self.inner), self.states
        return inside

    def _captured(self, needs: Sequence[ast.AST]) -> list[str]:
        names: set[str] = set().union(*map(needed_names, needs))
        names.update(name for inner in names & self.inner.keys() for name in self.inner[inner][1])
        return sorted(name for name in names if name in self.variables and name not in self.inner)

    def lifted(self, body: list[ast.stmt], needs: Sequence[ast.AST]) -> Any:
        captured, at = self._captured(needs), body[-1]
        routine = self._inside()._routine(body, captured, {}, self.place._replace(line=at.lineno))
        given = [built("A", at, A=name) for name in captured]
        return built("F(A)", at, F=self.refer(Callee(routine.native)), A=given)

    def define(self, name: str, function: ast.FunctionDef | ast.Lambda) -> None:
        self.variables.discard(name)
        captured, parameters = self._captured([function]), parameters_of(function)
        values = [self.static(default) for default in function.args.defaults]
        if any(value is ABSENT for value in values):
            raise UnsupportedError("Give this function constant defaults, or none.")
        self.inner[name] = Callee(lambda *given, **named: routine.native(*given, **named)), captured
        defaults = dict(zip(parameters[::-1], values[::-1], strict=False))
        routine = self._inside().function(function, captured + parameters, defaults)

    def variable(self, node: ast.Name) -> Any:
        """Numba would read zeros from a variable that was never assigned, where Python raises."""
        if node.id in self._assigned or node.id not in self._watched:
            return node
        self._doubted.add(node.id)
        check = self.call(operations.holds, node, built("A", node, A=_flag(node.id)))
        return self.call(operations.second, node, check, node)

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.expr):  # The idioms bind new variables as they go.
            self.variables.update(bound_names(node))
        return super().visit(node)

    def _block(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        return [new for statement in body for new in self.visit(statement)]

    def _branch(self, body: Sequence[ast.stmt]) -> tuple[list[ast.stmt], set[str]]:
        """A block that may not run, and the variables that are assigned if it ends."""
        before = set(self._assigned)
        block, after = self._block(body), self._assigned
        self._assigned = before
        return block, self.variables if body and isinstance(body[-1], _LEAVING) else after

    def _assignment(self, target: ast.expr, value: ast.expr) -> list[ast.stmt]:
        """Of a value that is rewritten already."""
        match target:
            case ast.Name(name):
                self.variables.add(name)
                self._assigned.add(name)
                assignment, mark = filled("A = B; F = True", target, A=name, B=value, F=_flag(name))
                self._marks[mark] = name
                return [assignment, mark]
            case ast.Attribute(owner, name):
                done = self.call(members.set_attribute(name), target, self.visit(owner), value)
            case ast.Subscript(ast.Name(name) as owner, at) if name in self._lists:
                changed = self.call(
                    containers.set_own_item, target, *map(self.visit, (owner, at)), value
                )
                return self._assignment(owner, changed)
            case ast.Subscript(owner, at):
                done = self.call(containers.set_item, target, *map(self.visit, (owner, at)), value)
            case ast.Tuple(parts) | ast.List(parts):
                return self._unpacking(target, parts, value)
        return filled("A", target, A=done)

    def _unpacking(self, at: ast.expr, parts: list[ast.expr], value: ast.expr) -> list[ast.stmt]:
        stars = [place for place, part in enumerate(parts) if isinstance(part, ast.Starred)]
        if not stars:
            names = [new_name() for _ in parts]
            targets: list[ast.expr] = [ast.Name(name, ast.Store()) for name in names]
            block = filled("[A] = B", at, A=targets, B=self.call(operations.present, at, value))
            for part, name in zip(parts, names, strict=True):
                block += self._assignment(part, built("A", at, A=name))
            return block
        whole, star = new_name(), stars[0]
        block = self._assignment(built("A", at, A=whole), self.call(operations.list_of, at, value))
        for place, part in enumerate(parts):
            index = place if place < star else place - len(parts)
            where = f"{star}:{index + 1 or ''}" if place == star else index
            item = self.visit(built(f"A[{where}]", at, A=whole))
            block += self._assignment(part.value if isinstance(part, ast.Starred) else part, item)
        return block

    def _saved(self, node: ast.expr, block: list[ast.stmt]) -> Any:
        """A variable that holds an expression, so that it runs once."""
        if isinstance(node, ast.Name | ast.Constant):
            return node
        name = built("_a", node)
        block += self._assignment(name, self.visit(node))
        return name

    def visit_Assign(self, node: ast.Assign) -> Any:
        block: list[ast.stmt] = []
        if isinstance(name := getattr(node.targets[0], "id", None), str):
            if isinstance(node.value, ast.Lambda):
                self.define(name, node.value)
                return block
            if isinstance(getattr(node.value, "left", node.value), ast.List | ast.ListComp):
                self._lists.add(name)
        value = self._saved(node.value, block) if node.targets[1:] else node.value
        for target in node.targets:
            block += self._assignment(target, self.visit(value))
        return block

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self._block(
            [ast.copy_location(ast.Assign([node.target], node.value), node)] if node.value else []
        )

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        block: list[ast.stmt] = []
        target: Any = node.target
        if isinstance(target, ast.Subscript):
            owner, at = self._saved(target.value, block), self._saved(target.slice, block)
            target = built("A[B]", node, A=owner, B=at)
        elif isinstance(target, ast.Attribute):
            target = built(f"A.{target.attr}", node, A=self._saved(target.value, block))
        else:
            target = built("A", node, A=target.id)
        operation = containers.in_place(OPERATORS[type(node.op)])
        value = self.call(operation, node, self.visit(target), self.visit(node.value))
        return block + self._assignment(target, value)

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Constant():
                return []
            case ast.Yield(value) | ast.YieldFrom(value):
                grow = _GROWERS["append" if isinstance(node.value, ast.Yield) else "extend"]
                more = self.visit(value or built("None", node))
                return filled("A = F(A, B)", node, A=_YIELDED, F=self.refer(grow), B=more)
            case ast.Call(ast.Attribute(ast.Name(name) as items, how), [value], []) if (
                how in _GROWERS and name in self._own
            ):
                grown = self.call(_GROWERS[how], node, self.visit(items), self.visit(value))
                return self._assignment(items, grown)
            case ast.Call(ast.Attribute(items, "sort"), [], keywords):
                ordered = built("F(A)", node, F=self.refer(sorted), A=items)
                ordered.keywords = keywords
                return self._block(filled("A[:] = B", node, A=items, B=ordered))
        return filled("A", node, A=self.visit(node.value))

    def visit_Delete(self, node: ast.Delete) -> Any:
        items = [each for each in node.targets if isinstance(each, ast.Subscript)]
        template = {True: "A[B] = ()", False: "A.pop(B)"}
        return [
            new
            for each in items
            for new in self._block(
                filled(
                    template[isinstance(each.slice, ast.Slice)], node, A=each.value, B=each.slice
                )
            )
        ]

    def visit_If(self, node: ast.If) -> Any:
        test = self.test(node.test)
        (body, one), (orelse, other) = self._branch(node.body), self._branch(node.orelse)
        self._assigned = one & other
        return [ast.copy_location(ast.If(test, body or filled("pass", node), orelse), node)]

    def visit_While(self, node: ast.While) -> Any:
        test, body, orelse = (
            self.test(node.test),
            self._branch(node.body),
            self._branch(node.orelse),
        )
        return [
            ast.copy_location(ast.While(test, body[0] or filled("pass", node), orelse[0]), node)
        ]

    def visit_For(self, node: ast.For) -> Any:
        items, each = self.iterated(node.iter), new_name()
        self.variables.add(each)
        first = ast.copy_location(ast.Assign([node.target], built("A", node, A=each)), node)
        body, orelse = self._branch([first, *node.body])[0], self._branch(node.orelse)[0]
        return [ast.copy_location(ast.For(ast.Name(each, ast.Store()), items, body, orelse), node)]

    def visit_Return(self, node: ast.Return) -> Any:
        value = built(_YIELDED if self._yields else "None", node, **{_YIELDED: _YIELDED})
        if node.value and not self._yields:
            value = self.call(containers.kept, node, self.visit(node.value))
        return filled("return A", node, A=value)

    def visit_Raise(self, node: ast.Raise) -> Any:
        """Python is asked for the message, if it comes to that."""
        return filled("raise E", node, E=self.refer(ValueError))

    def visit_Assert(self, node: ast.Assert) -> Any:
        return self._block(filled("if not A: raise", node, A=node.test))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        self.define(node.name, node)
        return []

    def visit_Pass(self, node: ast.stmt) -> Any:
        return [node]

    visit_Break = visit_Continue = visit_Pass


def _flag(name: str) -> str:
    return f"_{name}_is_assigned_"


def _assigned_by_statements(statement: ast.stmt) -> set[str]:
    in_expressions = {n.target.id for n in ast.walk(statement) if isinstance(n, ast.NamedExpr)}
    return set(bound_names(statement)) - in_expressions


def _yields(node: ast.AST) -> bool:
    inside = () if isinstance(node, ast.FunctionDef | ast.Lambda) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Yield | ast.YieldFrom) or any(map(_yields, inside))

"""Making Python's syntax trees, and telling which names one binds and needs."""

import ast
import copy
import itertools
from collections.abc import Iterator
from typing import Any

COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
_numbers = itertools.count()


def new_name() -> str:
    """One that no user's code has, and that no message quotes."""
    return f"_{next(_numbers)}_"


def filled(template: str, at: ast.AST, /, **parts: Any) -> list[ast.stmt]:
    """Statements on the line of `at`. Each name in `parts` stands for a tree, a list of trees or
    another name. Any other name that starts with `_` is a new variable."""
    fresh: dict[str, str] = {}

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            part = parts.get(node.id, node.id)
            if not isinstance(part, str):
                return copy.deepcopy(part)
            is_new = node.id.startswith("_") and node.id not in parts
            node.id = fresh.setdefault(part, new_name()) if is_new else part
            return node

    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    Filler().visit(tree)
    return tree.body


def built(template: str, at: ast.AST, /, **parts: Any) -> Any:
    """An expression, as `filled` makes statements."""
    statement: Any = filled(template, at, **parts)[0]
    return statement.value


def parameters_of(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    given = function.args
    return [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]


def bound_names(node: ast.AST) -> Iterator[str]:
    """Those that are assigned in it, but not in a function or a comprehension inside it."""
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif not isinstance(node, COMPREHENSIONS | ast.Lambda | ast.FunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


def needed_names(node: ast.AST) -> set[str]:
    """Those that it reads from the function around it, or from the file."""
    if isinstance(node, ast.Name):
        return {node.id}
    children = list(ast.iter_child_nodes(node))
    names: set[str] = set().union(*map(needed_names, children))
    if isinstance(node, COMPREHENSIONS | ast.Lambda | ast.FunctionDef):
        names -= {name for child in children for name in bound_names(child)}
    if isinstance(node, ast.Lambda | ast.FunctionDef):
        names -= set(parameters_of(node))
    return (
        names | needed_names(node.generators[0].iter) if isinstance(node, COMPREHENSIONS) else names
    )

"""Calls of Python's own functions that take functions or generators, spelled out as loops."""

import ast
import functools
import itertools
from collections.abc import Callable
from typing import Any

from plyground.rules.compiled import containers, operations
from plyground.rules.compiled.refusal import UnsupportedError
from plyground.rules.compiled.syntax import built, filled, new_name

_FALSE = ast.Constant(False)


class Idioms:
    """Each method returns a tree that is yet to be rewritten.

    `refer` gives the tree that stands for an object. `lifted` makes statements a function of their
    own, and gives the call of it.
    """

    def __init__(
        self, at: ast.expr, refer: Callable[[object], ast.expr], lifted: Callable[..., ast.expr]
    ) -> None:
        self._at, self._refer, self._lifted = at, refer, lifted

    def of(self, function: object) -> Callable[..., Any] | None:
        idioms: dict[object, Callable[..., Any]] = {
            any: self._any,
            all: self._all,
            sum: self._sum,
            next: self._next,
            min: functools.partial(self._extreme, False),
            max: functools.partial(self._extreme, True),
            sorted: self._sorted,
            map: self._map,
            filter: self._filter,
            reversed: lambda items: self._built("L(A)[::-1]", L=list, A=items),
            itertools.product: self._product,
            itertools.combinations: functools.partial(self._arrangements, True),
            itertools.permutations: functools.partial(self._arrangements, False),
            itertools.pairwise: lambda items: self._built(
                "Z(_a := L(A), _a[1:])", Z=zip, L=list, A=items
            ),
            itertools.chain: lambda *parts: self._chained(self._built("(A,)", A=list(parts))),
            itertools.chain.from_iterable: self._chained,
        }
        return idioms.get(function)

    def comprehension(self, node: Any) -> Any:
        if isinstance(node, ast.DictComp):
            pair = self._built("(A, B)", A=node.key, B=node.value)
            return self._built("F(A)", F=dict, A=self._listed(pair, node.generators))
        grow = containers.added if isinstance(node, ast.SetComp) else operations.appended
        return self._loop(node, "S = ()", "S = F(S, E)", "return S", F=grow)

    def _built(self, template: str, **parts: Any) -> Any:
        return built(template, self._at, **self._trees(parts))

    def _trees(self, parts: dict[str, Any]) -> dict[str, Any]:
        return {name: self._refer(part) if callable(part) else part for name, part in parts.items()}

    def _listed(self, item: ast.expr, loops: list[ast.comprehension]) -> ast.expr:
        return ast.copy_location(ast.ListComp(item, loops), self._at)

    def _loop(self, items: Any, before: str, each: str, after: str, **parts: Any) -> Any:
        """`each` is done for every item `E`. `S` is a variable."""
        if not isinstance(items, ast.GeneratorExp | ast.ListComp) and items is not self._at:
            items = self._built("(_a for _a in A)", A=items)
        parts = self._trees(parts) | {"S": new_name(), "E": items.elt}
        body = filled(each, items.elt, **parts)
        for loop in reversed(items.generators):
            for test in reversed(loop.ifs):
                body = [ast.copy_location(ast.If(test, body, []), test)]
            body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), loop.iter)]
        body = [*filled(before, self._at, **parts), *body, *filled(after, self._at, **parts)]
        return self._lifted(body, [items, parts.get("D", _FALSE)])

    def _any(self, items: ast.expr) -> Any:
        return self._loop(items, "", "if E: return True", "return False")

    def _all(self, items: ast.expr) -> Any:
        return self._loop(items, "", "if not E: return False", "return True")

    def _sum(self, items: ast.expr, start: ast.expr | None = None) -> Any:
        return self._loop(items, "S = D", "S = S + E", "return S", D=start or ast.Constant(0))

    def _next(self, items: ast.expr, default: ast.expr | None = None) -> Any:
        if not isinstance(items, ast.GeneratorExp):
            raise UnsupportedError("Only next(... for ...) compiles. Use that, or an index.")
        if default is None:
            return self._loop(items, "", "return E", "raise")
        return self._loop(items, "", "return E", "return D", D=default)

    def _keys(self, key: ast.expr | None, items: str) -> Any:
        return items if key is None else self._map(key, self._built("A", A=items))

    def _extreme(self, most: bool, *given: ast.expr, key: Any = None, default: Any = None) -> Any:
        if len(given) > 1 and key is None:
            choice = operations.larger if most else operations.smaller
            return functools.reduce(lambda a, b: self._built("F(A, B)", F=choice, A=a, B=b), given)
        name, items = (
            new_name(),
            given[0] if len(given) == 1 else self._built("(A,)", A=list(given)),
        )
        template = "F(S, K, M) if (S := L(A)) else D" if default else "F(S := L(A), K, M)"
        parts = {"S": name, "K": self._keys(key, name), "M": ast.Constant(most), "D": default}
        return self._built(template, F=containers.extreme, L=list, A=items, **parts)

    def _sorted(self, items: ast.expr, key: Any = None, reverse: ast.expr = _FALSE) -> Any:
        name = new_name()
        parts = {"S": name, "K": self._keys(key, name), "R": reverse}
        return self._built("F(S := L(A), K, R)", F=containers.ordered, L=list, A=items, **parts)

    def _map(self, function: ast.expr, *columns: ast.expr) -> Any:
        if len(columns) > 1:
            return self._built("[F(*_a) for _a in Z(A)]", F=function, Z=zip, A=list(columns))
        return self._built("[F(_a) for _a in A]", F=function, A=columns[0])

    def _filter(self, function: ast.expr, items: ast.expr) -> Any:
        test = bool if isinstance(function, ast.Constant) else function
        return self._built("[_a for _a in A if F(_a)]", F=test, A=items)

    def _chained(self, parts: ast.expr) -> Any:
        return self._built("[_b for _a in A for _b in _a]", A=parts)

    def _product(self, *factors: ast.expr, repeat: ast.expr | None = None) -> Any:
        factors *= _small_number(repeat) if repeat else 1
        loops = [self._built("[_a for _a in A]", A=factor) for factor in factors]
        item = self._built("(A,)", A=[loop.elt for loop in loops])
        return self._listed(item, [loop.generators[0] for loop in loops])

    def _arrangements(self, in_order: bool, items: ast.expr, r: ast.expr) -> Any:
        places = [f"_{place}" for place in range(_small_number(r))]
        loops, test = "", ">" if in_order else "!="
        for at, name in enumerate(places):
            tests = "".join(f" if {name} {test} {earlier}" for earlier in places[:at])
            loops += f" for {name} in R(N(_a)){tests}"
        item = "".join(f"_a[{name}], " for name in places)
        return self._built(f"[({item}) for _a in (L(A),) {loops}]", R=range, N=len, L=list, A=items)


def _small_number(node: ast.expr) -> int:
    if not (isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value > 0):
        raise UnsupportedError("Write the length as a number, such as 2, or use loops.")
    return node.value

"""Plyground's use of Numba changes nothing for other code that uses it."""

from typing import NamedTuple

import numba
import pytest
from numba.core import types
from numba.extending import overload_method

from plyground.core.compiling import kernel, with_methods


@with_methods
class Marked(NamedTuple):
    count: int

    def tally(self):
        return self.count + 1

    def doubled(self):
        return 2 * self.count


class Stranger(NamedTuple):
    tally: int

    def doubled(self):
        return 0


def test_a_marked_method_does_not_hide_the_field_of_another_tuple():
    assert kernel(lambda ours, theirs: ours.tally() + theirs.tally)(Marked(1), Stranger(40)) == 42


def test_other_tuples_gain_no_methods_and_keep_their_own_overloads():
    with pytest.raises(numba.TypingError, match="Unknown attribute 'doubled'"):
        numba.njit(lambda theirs: theirs.doubled())(Stranger(4))

    @overload_method(types.BaseNamedTuple, "doubled")
    def doubled(self):
        return lambda self: -self[0]

    both = numba.njit(lambda ours, theirs: (ours.doubled(), theirs.doubled()))
    assert both(Marked(4), Stranger(4)) == (8, -4)


def test_a_function_of_no_module_compiles():
    names = {}
    exec("def add_one(number): return number + 1", names)
    names["add_one"].__module__ = None
    assert numba.njit(names["add_one"])(1) == 2

"""From a page of Numba's to a sentence or two.

Numba passes on only the text of an error. So a reason travels outwards between brackets, until a
function of the user's gives it a line. From there it travels between other brackets, complete.
"""

import re
from collections.abc import Sequence

from plyground.rules.compiled.kinds import Type, described
from plyground.rules.compiled.refusal import USUAL_ADVICE, CompileError, Place, UnsupportedError

_REASON, _COMPLETE = re.compile("⟦(.*?)⟧", re.DOTALL), re.compile("⟪(.*?)⟫", re.DOTALL)
_SIGNS = {"eq": "==", "ne": "!=", "add": "+", "iadd": "+=", "mul": "*", "imul": "*=", "sub": "-"}
_SIGNS |= {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "truediv": "/", "floordiv": "//"}
_SIGNS |= {"mod": "%", "getitem": "[]", "setitem": "[] =", "contains": "in"}
_KNOWN = {
    r"Cannot unify .* for '([^\W\d_]\w*)": (
        "`{}` holds values of different types. Give each its own name, or make them alike."
    ),
    r"Can't unify return type": (
        "The function returns values of different types. Make each return give the same."
    ),
    r"Cannot unify|Cannot refine|Invalid use of BoundFunction\(list\.": (
        "Values of different types meet here. Make them alike, as in (row, column) for each move."
    ),
    r"imprecise type|list\(undefined\)|set\(undefined\)": (
        "Nothing shows what an empty list or set will hold. Add to it in the function that makes "
        "it, or write a comprehension."
    ),
    r"Unknown attribute '(\w+)'": f"`.{{}}` is not there in compiled code. {USUAL_ADVICE}.",
    r"Use of unsupported NumPy function '([\w.]+)'": (
        "`{}` is not there in compiled code. Write it as a loop."
    ),
    r"No implementation of function Function\(<(?:[\w-]+ function|function|ufunc|class) '?(\w+)": (
        f"`{{}}` cannot take these values in compiled code. {USUAL_ADVICE}."
    ),
}


def misuse(function: object, given: Sequence[Type]) -> str:
    name = str(getattr(function, "__name__", function))
    values = " and ".join(map(described, given))
    return f"`{_SIGNS.get(name, name)}` cannot take {values} in compiled code. {USUAL_ADVICE}."


def wrapped(error: UnsupportedError) -> str:
    return str(error) if _COMPLETE.match(str(error)) else f"⟦{error}⟧"


def reason(error: Exception, place: Place | None) -> str:
    """Why a function did not compile. It is complete if the function is a user's, at `place`."""
    text = wrapped(error) if isinstance(error, UnsupportedError) else str(error)
    if complete := _COMPLETE.search(text):
        return complete[0]
    why = found[1] if (found := _REASON.search(text)) else _in_plain_words(text)
    if place is None:
        return why
    where = getattr(error, "loc", None)
    if where is not None and where.filename == place.filename and where.line:
        place = place._replace(line=where.line)
    elif line := re.search(rf'{re.escape(place.filename)}", line (\d+)', text):
        place = place._replace(line=int(line[1]))
    return f"⟪{place.refusal(why)}⟫"


def located(place: Place, why: object) -> UnsupportedError:
    return UnsupportedError(why if _COMPLETE.match(str(why)) else f"⟪{place.refusal(why)}⟫")


def refusal(error: Exception, place: Place) -> CompileError:
    complete = _COMPLETE.match(str(error))
    return CompileError(complete[1]) if complete else place.refusal(error)


def _in_plain_words(text: str) -> str:
    for pattern, sentence in _KNOWN.items():
        if found := re.search(pattern, text):
            return sentence.format(*(_SIGNS.get(name, name) for name in found.groups()))
    return f"This is beyond the compiler. {USUAL_ADVICE}."

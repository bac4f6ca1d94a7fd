"""What a user's position holds, as bytes that are taken some ten times as fast as its text.

They are the same in every process, but are no format: nothing that is saved may rest on them.
"""

import marshal
import operator
from typing import Any

import numpy as np

from plyground.rules.user.text import declared_fields, fields_of, known_names, object_text, parts_of

_WITHOUT_REFERENCES = 2  # From version 3 on, marshal's bytes depend on objects' reference counts.


class Imprints:
    """For positions like `first`. Any other, and any that marshal cannot write, gives its text.

    If they `tell_apart`, two positions with one imprint are the same. One position may have two,
    as when a 1 is NumPy's here and Python's there, which costs a search only some time.
    """

    def __init__(self, first: Any) -> None:
        fields, self._kind = fields_of(first), type(first)
        arrays = [name for name, value in fields.items() if isinstance(value, np.ndarray)]
        names = dict.fromkeys([*fields, *declared_fields(self._kind)])
        shapes = [f"{name}.shape" for name in arrays]  # Marshal writes only an array's bytes.
        self._fields = operator.attrgetter(*[*names, *shapes] or ["__class__"])
        self._known = known_names(first) if hasattr(first, "__dict__") else None
        parts = list(parts_of(first))
        numeric = sum(fields[name].dtype != object for name in arrays)
        # The bytes of a dict follow the order of its keys, so it would have many imprints.
        self.tell_apart = numeric == sum(isinstance(part, np.ndarray | dict) for part in parts)

    def of(self, position: Any) -> bytes:
        known = self._known
        if type(position) is self._kind and (known is None or known.issuperset(position.__dict__)):
            try:
                return marshal.dumps(self._fields(position), _WITHOUT_REFERENCES)
            except (ValueError, AttributeError):
                pass
        return marshal.dumps(object_text(position), _WITHOUT_REFERENCES)


def differ(one: bytes, other: bytes) -> bool:
    """Of two imprints. A dict in another order gives other bytes, and is the same."""
    return bool(marshal.loads(one) != marshal.loads(other))

"""Libraries that only some users need."""

import importlib
from typing import Any

from plyground.core.errors import SpecError


def load_extra(module: str, extra: str, need: str) -> Any:
    """The module, or a `SpecError` that begins with `need` and says how to install its extra."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise SpecError(
            f'{need}. In your clone of Plyground, run: pip install -e ".[{extra}]"'
        ) from None

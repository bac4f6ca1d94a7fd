"""Reading a spec: `name`, or `name:key=value,key=value`.

A user's game or agent is `file.py:Name` or `package.module:Name`, and may have options too.
"""

from collections.abc import Container, Mapping
from typing import TypeVar

from plyground.core.errors import SpecError, unknown
from plyground.core.user_code import split_user_spec

MAX_SPEC_CHARACTERS = 4096
_Value = TypeVar("_Value")


def split_spec(spec: str) -> tuple[str, str]:
    if len(spec) > MAX_SPEC_CHARACTERS:
        raise SpecError(f"A spec may have at most {MAX_SPEC_CHARACTERS} characters.")
    name, _, options = spec.partition(":")
    return name.strip().lower(), options


def user_spec(spec: str, known: Container[str], kind: str) -> tuple[str, str, str] | None:
    name = split_spec(spec)[0]
    user = None if name in known else split_user_spec(spec)
    if not user and name.endswith(".py"):
        example = "Nim" if kind == "class" else "play"
        raise SpecError(f"Name the {kind} in that file too, as in {spec.split(':')[0]}:{example}.")
    return user


def look_up(kind: str, name: str, known: Mapping[str, _Value]) -> _Value:
    if name not in known:
        raise unknown(kind, name, known)
    return known[name]

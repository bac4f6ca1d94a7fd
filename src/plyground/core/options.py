"""Settings are dataclasses. Their parsing, checking and help all come from their fields."""

import dataclasses
import numbers
import re
import typing
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from plyground.core.errors import SpecError, excerpt, unknown

_Value = TypeVar("_Value")
_Settings = TypeVar("_Settings", bound="Settings")
Limits = tuple[float, float]
_OPTION = re.compile(r"""\s*(\w+)\s*=\s*(?:"([^"]*)"\s*|'([^']*)'\s*|((?!["'])[^,]*))(?:,\s*|$)""")


def option(
    default: _Value, summary: str, limits: Limits | None = None, choices: Sequence[Any] = ()
) -> _Value:
    """Declare a field of a `Settings` class.

    A number needs its `limits`, both included, or its `choices`. Choices are lower case.
    """
    metadata = {"summary": summary, "limits": limits, "choices": list(choices) or None}
    return dataclasses.field(default=default, metadata=metadata)


def read_options(text: str, keep_case: bool = False) -> dict[str, str]:
    """The options of a spec: `key=value,key=value`. Raises `SpecError`."""
    options: dict[str, str] = {}
    text, place = text.strip(), 0
    while place < len(text):
        found = _OPTION.match(text, place)
        if not found:
            raise SpecError(
                f"Cannot read the option {excerpt(text[place:])}. "
                "Write key=value, with commas between, and quote a value that holds a comma."
            )
        key = found[1] if keep_case else found[1].lower()
        value = found[2] or found[3] or (found[4] or "").strip()
        if key in options or not value:
            raise SpecError(f"The option {key} {'is given twice' if value else 'has no value'}.")
        options[key], place = value, found.end()
    return options


def with_options(name: str, options: Mapping[str, object]) -> str:
    """The spec from which `read_options` reads these. An option that is None is left out."""
    texts = [f"{key}={_quoted(str(value))}" for key, value in options.items() if value is not None]
    return f"{name}:{','.join(texts)}" if texts else name


def _quoted(text: str) -> str:
    if "," not in text and text == text.strip() and not text.startswith(("'", '"')):
        return text
    if "'" in text and '"' in text:
        raise SpecError(f"A spec cannot hold {excerpt(text)}, which has both kinds of quotes.")
    return f'"{text}"' if "'" in text else f"'{text}'"


def check_number(name: str, value: object, kind: type, limits: Limits) -> None:
    """Raise `SpecError` unless `value` is an int or a float, as `kind` asks, within `limits`."""
    low, high = limits
    number: Any = value
    accepted = numbers.Integral if kind is int else numbers.Real
    if isinstance(value, bool) or not isinstance(value, accepted) or not low <= number <= high:
        noun = "a whole number" if kind is int else "a number"
        raise SpecError(f"{name} must be {noun} from {low} to {high}, not {excerpt(value)}.")


@dataclasses.dataclass(frozen=True)
class Settings:
    """The options of a game, agent or method. The first line of the docstring is its summary."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value, choices = getattr(self, field.name), field.metadata["choices"]
            if value is None and field.default is None:
                continue
            if field.metadata["limits"]:
                check_number(field.name, value, _kind(field), field.metadata["limits"])
            if choices and value not in choices:
                raise unknown(f"value of {field.name}", str(value), map(str, choices))

    @classmethod
    def from_text(cls: type[_Settings], name: str, texts: Mapping[str, str]) -> _Settings:
        """Build the settings of `name` from the options of a spec."""
        fields = {field.name: field for field in dataclasses.fields(cls)}
        for key in texts:
            if key not in fields:
                raise unknown(f"{name} option", key, fields)
        return cls(**{key: _convert(fields[key], text) for key, text in texts.items()})

    def label(self, name: str) -> str:
        """The spec that gives these settings: the name, and each option that is not its default."""
        changed = [
            f"{field.name}={value}"
            for field in dataclasses.fields(self)
            if (value := getattr(self, field.name)) != field.default
        ]
        return f"{name}:{','.join(changed)}" if changed else name

    @classmethod
    def describe(cls, name: str) -> dict[str, Any]:
        options = [
            {"name": field.name, "default": field.default, **field.metadata}
            for field in dataclasses.fields(cls)
        ]
        return {"name": name, "summary": (cls.__doc__ or "").split("\n")[0], "options": options}


def _kind(field: dataclasses.Field[Any]) -> Any:
    """A field's type, or the first of a union, which is the one that text can give."""
    return (*typing.get_args(field.type), field.type)[0]


def _convert(field: dataclasses.Field[Any], text: str) -> object:
    try:
        return _kind(field)(text.lower() if field.metadata["choices"] else text)
    except ValueError:
        return text  # The check of its limits refuses it and says what is allowed.

"""Which numbers of an agent can be tuned, and the same agent with other values for them."""

import dataclasses
import functools
import inspect
import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from plyground import catalog
from plyground.agents.agent import Recipe
from plyground.agents.users import UserObject, UserSource
from plyground.catalog.specs import split_spec
from plyground.core.errors import SpecError, excerpt, unknown
from plyground.core.options import Settings, read_options, with_options
from plyground.core.user_code import literal_options, load_name, split_user_spec
from plyground.learn.tuning.weights import LARGEST_WEIGHT, MAX_WEIGHTS, Values, Weight
from plyground.rules.game import Game

# More effort nearly always scores more, so a search would only make the agent slow.
_EFFORT = re.compile(
    r"(?:^|_)(?:depth|plies|lookahead|nodes|simulations|sims|playouts|rollouts|iterations|samples"
    r"|seconds|time|time_limit|timeout|seed)$",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"(\w+)(?:=(.+?)\.\.(.+))?")


class TunableAgent:
    """An agent's numbers: the keywords of a user's function, class or value, and its options."""

    def __init__(self, game: Game, agent: object) -> None:
        entrant = catalog.find_agent(game, agent)
        self.label, self.start = entrant.label, entrant.recipe
        self._game, self._given = game, agent.strip() if isinstance(agent, str) else agent
        users_code = _users_code(self.start)
        self._keywords = _keywords(*users_code) if users_code else {}
        self._options = _numeric_options(self.start) if isinstance(self.start, Settings) else {}

    def weights(self, choices: Sequence[str]) -> list[Weight]:
        """Those that are named as `name` or `name=LOW..HIGH`, or else the usual ones."""
        words = re.split(r"[\s,]+", re.sub(r"\s*(=|\.\.)\s*", r"\1", ",".join(choices)))
        weights = [self._chosen(word) for word in words if word] or self._usual()
        names = [weight.name for weight in weights]
        if twice := [name for name in names if names.count(name) > 1]:
            raise SpecError(f"The option {twice[0]} is named twice.")
        if len(weights) > MAX_WEIGHTS:
            raise SpecError(
                f"At most {MAX_WEIGHTS} numbers can be tuned at once, not {len(weights)}. "
                "Name some with --option."
            )
        return weights

    def left_alone(self, weights: Sequence[Weight]) -> list[str]:
        """The user's own numeric keywords that are not among these."""
        return [name for name in self._keywords if name not in {each.name for each in weights}]

    def agent(self, values: Values) -> object:
        """The agent with these values: a spec if it was given as one."""
        given, recipe = self._given, self.start
        keywords = {name: value for name, value in values.items() if name in self._keywords}
        options: dict[str, Any] = {k: value for k, value in values.items() if k not in keywords}
        if isinstance(recipe, UserObject):
            is_class = inspect.isclass(recipe.player)
            return (
                recipe.player(**values) if is_class else functools.partial(recipe.player, **values)
            )
        if isinstance(recipe, UserSource):
            return _user_spec_with(str(given), {**values, "label": None})
        if isinstance(given, str):
            name, text = split_spec(given)
            own = read_options(text)
            options |= {"value": _user_spec_with(own["value"], keywords)} if keywords else {}
            return with_options(name, own | options | {"label": None})
        assert isinstance(recipe, Settings)  # Nothing else has numbers to tune.
        if keywords:
            value = vars(recipe)["value"]
            is_spec = isinstance(value, str)
            options["value"] = (
                _user_spec_with(value, keywords)
                if is_spec
                else functools.partial(value, **keywords)
            )
        return dataclasses.replace(recipe, **options)

    def recipe(self, values: Values) -> Recipe:
        """Raises `SpecError` for values that a built-in agent refuses."""
        if isinstance(self.start, UserObject):  # Each worker makes its own instance of a class.
            return UserObject(self.start.player, values)
        return catalog.find_agent(self._game, self.agent(values)).recipe

    def _usual(self) -> list[Weight]:
        """The user's own keywords, or else a built-in agent's fractions: those given, or all."""
        usual = [weight for name, weight in self._keywords.items() if not _EFFORT.search(name)]
        if not self._keywords:
            fractions = [w for n, w in self._options.items() if not (w.whole or _EFFORT.search(n))]
            given = self._given if isinstance(self._given, str) and fractions else ""
            named = read_options(split_spec(given)[1])
            usual = [weight for weight in fractions if weight.name in named] or fractions
        if usual:
            return usual
        if others := [*self._keywords, *self._options]:
            raise SpecError(
                f"{self.label} has no weights. To tune one of its other numbers, name it with "
                f"--option: {', '.join(others)}."
            )
        raise SpecError(
            f"{self.label} has no number to tune. Give your function or class a keyword for each, "
            "as in def worth(board, empty=1.0, corner=1.0)."
        )

    def _chosen(self, choice: str) -> Weight:
        if not (found := _CHOICE.fullmatch(choice)):
            raise SpecError(f"Cannot read {excerpt(choice)}. Write NAME, or NAME=LOW..HIGH.")
        name, known = found[1], self._options | self._keywords
        name = name if name in known else name.lower()
        if name not in known:
            if isinstance(self.start, Settings) and vars(self.start).get(name, 0) is None:
                raise SpecError(f"Give {name} a number to start from, in the agent's spec.")
            raise unknown("number to tune", found[1], known)
        return _within(known[name], found[2], found[3]) if found[2] else known[name]


def _within(weight: Weight, *ends: str) -> Weight:
    try:
        low, high = map(int if weight.whole else float, ends)
    except ValueError:
        kind = "whole numbers" if weight.whole else "numbers"
        raise SpecError(f"The ends of the range of {weight.name} must be {kind}.") from None
    if not weight.low <= low < high <= weight.high:
        raise SpecError(
            f"The range of {weight.name} must rise, and lie within {weight.low:g}..{weight.high:g}."
        )
    if not low <= weight.start <= high:
        raise SpecError(
            f"{weight.name} starts at {weight.start}, outside {low:g}..{high:g}. "
            "Widen the range, or give another start in the agent's spec."
        )
    return dataclasses.replace(weight, low=low, high=high)


def _users_code(recipe: Recipe) -> tuple[Callable[..., object], Mapping[str, object]] | None:
    """The function or class behind an agent or its value, and the keywords that it is given."""
    if isinstance(recipe, UserSource):
        return load_name(recipe.source, recipe.name), literal_options(recipe.options)
    own = recipe.player if isinstance(recipe, UserObject) else getattr(recipe, "value", None)
    if isinstance(own, str) and (named := split_user_spec(own)):
        return load_name(*named[:2]), literal_options(read_options(named[2], keep_case=True))
    return (own, {}) if callable(own) else None


def _keywords(code: Callable[..., object], given: Mapping[str, object]) -> dict[str, Weight]:
    try:
        parameters = inspect.signature(code).parameters
    except (TypeError, ValueError):  # It is not callable, or is native code.
        return {}
    starts = {name: p.default for name, p in parameters.items() if p.kind != p.POSITIONAL_ONLY}
    weights = {}
    for name, start in {**starts, **given}.items():
        if isinstance(start, numbers.Real) and not isinstance(start, bool):
            annotated = name in parameters and parameters[name].annotation in (int, "int")
            is_int = isinstance(start, numbers.Integral)
            number = int(float(start)) if is_int else float(start)
            if abs(number) < LARGEST_WEIGHT:
                whole = is_int and (annotated or bool(_EFFORT.search(name)))
                weights[name] = Weight(name, number, whole=whole)
    return weights


def _numeric_options(settings: Settings) -> dict[str, Weight]:
    weights = {}
    for field in dataclasses.fields(settings):
        if (start := getattr(settings, field.name)) is not None and field.metadata["limits"]:
            whole = field.type in (int, int | None)
            low, high = field.metadata["limits"]
            weights[field.name] = Weight(field.name, start, low, high, whole)
    return weights


def _user_spec_with(spec: str, changes: Mapping[str, object]) -> str:
    """It keeps the path as the user wrote it."""
    named = split_user_spec(spec)
    assert named is not None  # The code was loaded from it.
    head = spec.removesuffix(named[2]).removesuffix(":")
    return with_options(head, {**read_options(named[2], keep_case=True), **changes})

"""A user's value function as the general searches take it."""

import functools
from typing import Any, NamedTuple

from plyground.agents.value_option import UserValue
from plyground.core.user_code import name_of
from plyground.rules.compiled.mark import is_marked
from plyground.rules.game import Game
from plyground.rules.user.game import UserGame
from plyground.rules.values import Measure, in_unit
from plyground.search.board_value import MAX_WORTH, FunctionValue


class UserMeasure(NamedTuple):
    """Unless both the game and the function are marked, the search must be plain Python."""

    measure: Measure
    is_plain: bool


def user_measure(value: UserValue, game: Game) -> UserMeasure:
    meaning = in_unit(f"the value of {name_of(value.function)}")
    plain: Any = FunctionValue(functools.partial(value.function, **value.options))
    if not (isinstance(game, UserGame) and game.has_kernel_board and is_marked(value.function)):
        return UserMeasure(Measure(plain, meaning), True)
    from plyground.rules.compiled.values import compiled_value

    compiled = compiled_value(*value, game.compiled_copy, plain.appraise, MAX_WORTH)
    return UserMeasure(Measure(compiled, meaning), False)

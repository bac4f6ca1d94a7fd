"""Whether the luck of a user's game is dice. Its class does not say, so random games are asked."""

import functools
import itertools
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from plyground.core.errors import GameError
from plyground.rules.game import Game, after_luck, awaiting

_SAMPLED_STEPS, _SAMPLED_ROLLS = 200, 20
_FEWEST_FACES, _MOST_FACES = 3, 6  # Two would be a coin, and more have no pips.
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


@functools.lru_cache(maxsize=64)
def rolls_dice(rules: Game) -> bool:
    """Whether every number in an outcome is a face: each can be anything from 1 to the highest."""
    rolls = list[list[str]]()
    with suppress(GameError):  # The person is told if their own game comes to that position.
        rolls.extend(itertools.islice(_possible_outcomes(rules), _SAMPLED_ROLLS))
    return bool(rolls) and all(map(_are_faces, rolls))


def _possible_outcomes(rules: Game) -> Iterator[list[str]]:
    draw, state = random.Random(0), rules.start()
    for _ in range(_SAMPLED_STEPS if rules.has_chance else 0):
        if state.over:
            state = rules.start()
        elif state.legal_moves:
            state = state.play(draw.choice(state.legal_moves))
        else:
            yield [outcome for outcome, _ in awaiting(state).outcomes()]
            state = after_luck(state, draw.getrandbits(64))


def _are_faces(outcomes: Sequence[str]) -> bool:
    numbers = [_NUMBER.findall(outcome) for outcome in outcomes]
    dice = [set(faces) for faces in itertools.zip_longest(*numbers)]
    return bool(dice) and all(
        _FEWEST_FACES <= len(faces) <= _MOST_FACES
        and faces == {str(face + 1) for face in range(len(faces))}
        for faces in dice
    )

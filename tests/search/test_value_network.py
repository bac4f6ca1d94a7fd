"""The network of the method best, beside a twin in NumPy."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from two_player import EXAMPLES

from plyground import load_game
from plyground.core.threads import StopFlag
from plyground.learn.best.descent import LabelledPositions
from plyground.learn.best.fitting import ValueFitting
from plyground.rules.inputs.survey import survey_game
from plyground.search.value_network import LOG_ODDS, NARROW, SHARES, NetworkWeights


class Numbers:
    """A board that is nothing but its numbers."""

    def __init__(self, layout, numbers, seat):
        ends = np.cumsum([part.size for part in layout.parts])
        pieces = zip(layout.parts, np.split(numbers, ends[:-1]), strict=True)
        self.parts = lambda found={part.name: own for part, own in pieces}: found
        self.mover = lambda: 1 - 2 * seat


def naive_output(layout, model, numbers, seat):
    rows, width = model["rows"].astype(float), model["rows"].shape[1]
    sums, first, digits = np.zeros(width), 0, []
    for part, number in zip(layout.by_number(), numbers, strict=True):
        place = np.interp(number, part.marks, range(len(part.marks)))
        low = math.floor(place)
        share = math.floor((place - low) * SHARES + 0.5) / SHARES
        sums += (1 - share) * rows[first + low] + share * rows[first + math.ceil(place)]
        first += len(part.marks)
        digits.append(min(low, part.digits - 1))
    for pattern in layout.patterns:
        sides = [layout.digits()[place] for place in pattern]
        sums += rows[first + np.ravel_multi_index([digits[p] for p in pattern], sides, order="F")]
        first += math.prod(sides)
    head = model["heads"][seat].astype(float)
    *narrow, biases, outputs, offset = head[:-width].reshape(-1, NARROW)
    return (
        np.maximum(np.maximum(sums + head[-width:], 0) @ narrow + biases, 0) @ outputs + offset[0]
    )


def positions(layout, count, random):
    """With values between the marks and beyond them, which no game need have."""
    columns = [
        random.choice([*part.marks[:6], part.marks[1] - 0.3, -1e9, 1e9], count)
        for part in layout.by_number()
    ]
    seats, labels = random.integers(2, size=count, dtype=np.uint8), random.uniform(-1, 1, count)
    return LabelledPositions(np.stack(columns, 1, dtype=np.float32), seats, labels.astype("f4"))


@pytest.mark.parametrize(
    "example", ["connect_four.py:ConnectFour", "kalah.py:Kalah", "tiles.py:Tiles"]
)
def test_searching_and_learning_see_the_network_of_the_naive_twin(example):
    survey, random = survey_game(load_game(f"{EXAMPLES}/{example}")), np.random.default_rng(0)
    survey, layout = survey.model_copy(update={"symmetries": survey.symmetries[:1]}), survey.layout
    data, blank = positions(layout, 40, random), ValueFitting(survey, False, 32, 0.2, 0)
    fitting = blank.fitted(data, 4000, 0, StopFlag())
    model = fitting.model()
    network = NetworkWeights(layout, model).network(LOG_ODDS, compiled=False)
    cases = list(zip(data.numbers, data.seats.tolist(), strict=True))
    right = np.array([naive_output(layout, model, *case) for case in cases])
    found = [network.appraise(Numbers(layout, *case)) for case in cases]
    assert found == pytest.approx(right, abs=1e-3)
    assert [network.appraise(Numbers(layout, *case)) for case in cases[::-1]] == found[::-1]
    error = math.sqrt(np.mean((np.tanh(right / 2) - data.labels) ** 2))
    assert fitting.error(data) == pytest.approx(error, abs=0.005)
    assert error < blank.error(data) / 3


@pytest.mark.parametrize(
    ("example", "kinds", "patterns", "symmetries"),
    [
        ("connect_four.py:ConnectFour", {"board": "pieces"}, 69 + 30, 2),
        ("reversi.py:Reversi", {"board": "pieces"}, 130 + 49, 4),
        ("tiles.py:Tiles", {"board": "tiles", "score": "counts"}, 8, 8),
        ("kalah.py:Kalah", {"pits": "counts"}, 0, 1),
    ],
)
def test_inputs_come_from_the_fields(example, kinds, patterns, symmetries):
    survey = survey_game(load_game(f"{EXAMPLES}/{example}"))
    assert kinds.items() <= {part.name: part.kind for part in survey.layout.parts}.items()
    assert (len(survey.layout.patterns), len(survey.symmetries)) == (patterns, symmetries)


@dataclass(frozen=True)
class LateEnd:
    """Light and darken lamps for 200 moves. Only then does it show that the top row counts."""

    lamps: tuple = (0,) * 9
    made: int = 0

    def to_move(self):
        return 1 + self.made % 2

    def legal_moves(self):
        return list(range(9))

    def play(self, cell):
        lamps = tuple(lamp ^ (place == cell) for place, lamp in enumerate(self.lamps))
        return LateEnd(lamps, self.made + 1)

    def winner(self):
        return 1 + sum(self.lamps[:3]) % 2 if self.made == 200 else None


def test_a_symmetry_must_hold_to_the_end_of_a_long_game():
    assert len(survey_game(load_game(LateEnd)).symmetries) == 2

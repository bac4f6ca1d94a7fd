import os
import subprocess
import sys

import pytest

from plyground.core.digests import survey

BOT = """
import functools, random, threading
import numpy as np

LIMIT, CORNERS = 3, {"a1", "c1", "a3", "c3"}

@functools.cache
def worth(move):
    return LIMIT * (move in CORNERS)

class Bot:
    bonus = 1

    def __init__(self):
        self.weights, self.luck, self.lock = np.ones(4), random.Random(), threading.Lock()

    def choose(self, state, depth=2):
        return max(state.legal_moves, key=lambda move: worth(move) + self.bonus)

def unrelated():
    return 0
"""


def digest(code):
    names = {"__name__": "bot"}
    exec(code, names)
    return survey(names["Bot"]()).digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 3,", "= 4,"),
        ('"c3"', '"b2"'),
        ("LIMIT * ", "LIMIT + "),
        ("bonus = 1", "bonus = 2"),
        ("np.ones", "np.zeros"),
        ("depth=2", "depth=3"),
        ("max(", "min("),
    ],
)
def test_all_that_an_object_can_reach_counts(old, new):
    assert digest(BOT.replace(old, new)) != digest(BOT)


def test_comments_and_code_out_of_its_reach_do_not_count():
    assert digest("# A comment.\n\n" + BOT.replace("return 0", "return 1")) == digest(BOT)


def test_another_process_finds_the_same_digest():
    code = f"{BOT}\nfrom plyground.core.digests import survey\nprint(survey(Bot()).digest)"
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(printed) == 1

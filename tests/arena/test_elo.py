import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from plyground.arena.matches.elo import Sprt, elo_interval, elo_of, mean_score, score_of

SCORES = np.arange(5) / 4


@pytest.mark.parametrize(("won", "lost"), [(1, 0), (0, 7), (3, 9), (500, 480)])
def test_pairs_won_or_lost_whole_give_wilsons_interval(won, lost):
    wilson = binomtest(won, won + lost).proportion_ci(method="wilson")
    ends = [elo_of(round(end, 12)) for end in wilson]
    assert list(elo_interval([lost, 0, 0, 0, won])) == pytest.approx(ends, abs=1e-3)


@given(st.lists(st.sampled_from([0, 0, 1, 2, 40, 10**7]), min_size=5, max_size=5).filter(any))
def test_an_interval_is_wide_symmetric_and_open_only_after_a_sweep(counts):
    (low, high), elo = elo_interval(counts), elo_of(mean_score(counts))
    assert (low is None, high is None) == (not any(counts[1:]), not any(counts[:-1]))
    assert elo is None or low < elo < high
    mirrored = [end and -end for end in elo_interval(counts[::-1])]
    assert mirrored == pytest.approx([high, low], abs=0.1)


def test_the_interval_respects_the_pairing():
    """Both have 50 wins and 50 losses, but in the first the opening decided every game."""
    assert elo_interval([0, 0, 50, 0, 0])[1] < elo_interval([13, 0, 24, 0, 13])[1] / 2


def test_intervals_cover_the_truth():
    chances, random = np.array([0.1, 0.15, 0.35, 0.2, 0.2]), np.random.default_rng(0)
    truth = elo_of(chances @ SCORES)
    intervals = map(elo_interval, random.multinomial(50, chances, 1500).tolist())
    assert 0.93 < np.mean([low < truth < high for low, high in intervals]) < 0.97


@pytest.mark.parametrize("truth", ["elo0", "elo1"])
def test_the_sequential_test_keeps_its_error_rate(truth):
    test, random, wrong = Sprt(0, 120, 0.1), np.random.default_rng(0), 0
    win, accepted = score_of(getattr(test, truth)), functools.cache(test.accepted)
    for _ in range(1000):
        counts = [0] * 5
        while not (found := accepted(tuple(counts))):
            counts[2 * random.binomial(2, win)] += 1
        wrong += found != truth
    assert 40 < wrong < 120

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyground import SpecError, load_game, load_state
from plyground.core.threads import StopFlag
from plyground.games.g2048.ntuple import sparse
from plyground.games.g2048.ntuple.network import Network
from plyground.games.g2048.ntuple.tuples import TupleSet
from plyground.games.g2048.rules.boards import Size
from plyground.games.g2048.search.agent import SearchingAgent
from plyground.games.g2048.search.downgrading import downgrade
from plyground.games.g2048.search.effort import Effort
from plyground.games.g2048.search.expectimax import expectimax
from plyground.rules.units import Unit


def random_network(size, tuples):
    tuple_set = TupleSet.parse(tuples, size)
    weights = np.random.default_rng(0).integers(-(2**15), 2**15, tuple_set.weight_count, np.int16)
    weights.flags.writeable = False
    return Network(tuple_set, weights, 0.5)


@pytest.mark.parametrize(
    ("size", "tuples"),
    [
        ((4, 4), "fa5369+0123+45+9"),
        ((3, 3), "blocks+lines"),
        ((3, 5), "squares"),
        ((5, 5), "o1c4+0"),
    ],
)
def test_a_network_sums_a_weight_for_each_tuple_and_symmetry(size, tuples):
    network = random_network(Size(*size), tuples)
    game, effort, stop = load_game(f"2048:size={Size(*size)}"), Effort(depth=1), StopFlag()
    agent = SearchingAgent(game, expectimax(network.value(), effort, stop), Unit(""), effort, stop)

    @given(naive.boards(*size, top_rank=14))
    def check(rows):
        values = {move.move: move.value for move in agent.analyse(load_state(game, rows))}
        for move, (after, points) in naive.slides(rows).items():
            shown = naive.downgrade(after, 32768) if size == (4, 4) else after
            assert values[move] == points + naive.network_worth(network, shown)

    check()


@given(naive.boards(), st.integers(4, 17))
def test_downgrading_halves_above_the_highest_gaps_and_keeps_the_moves(rows, ceiling):
    state = load_state("2048", rows)
    rules = state.game.grid_rules(1)
    rules.slots[0] = state.rank_array()
    downgrade(rules, np.uint64(0), ceiling, 0)
    expected = load_state("2048", naive.downgrade(rows, 1 << ceiling))
    assert rules.slots[0].tobytes() == expected.ranks
    assert expected.legal_moves == state.legal_moves


@pytest.mark.parametrize(
    ("size", "text", "expected"),
    [
        ((4, 4), "4X6", "012345+456789+012456+45689a"),
        ((4, 4), "lines squares 0123", "0123+4567+0145+1256+569a"),
        ((2, 3), "lines", "012+03+14"),
        ((2, 2), "blocks", "0123"),
    ],
)
def test_tuple_sets(size, text, expected):
    assert str(TupleSet.parse(text, Size(*size))) == expected


@pytest.mark.parametrize(
    ("size", "text", "cause"),
    [
        ((3, 3), "4x6", "is for 4x4"),
        ((4, 4), "sqares", "Did you mean 'squares'"),
        ((4, 4), "012g", "Unknown"),
        ((4, 4), "0110", "repeats a cell"),
        ((4, 4), "0123456", "more than 6 cells"),
        ((4, 4), "+", "1 to 32 tuples"),
        ((5, 5), "blocks", "the limit is"),
        ((7, 7), "lines", "at most 36 cells"),
    ],
)
def test_bad_tuple_sets(size, text, cause):
    with pytest.raises(SpecError, match=cause):
        TupleSet.parse(text, Size(*size))


@given(st.lists(st.sampled_from([0, 0, 1, -7]), min_size=1, max_size=200))
def test_sparse_tables_round_trip(values):
    table, copy = np.array(values, np.int16), np.zeros(len(values), np.int16)
    present = sparse.present_in(table)
    packed = sparse.pack(present, table)
    sparse.unpack(present, packed, copy)
    assert (copy.tolist(), packed.tolist()) == (values, [value for value in values if value])


@pytest.mark.parametrize(("words", "count"), [([1 << 10], 1), ([3], 1), ([1, 0], 1)])
def test_sparse_data_cannot_write_outside_its_table(words, count):
    with pytest.raises(ValueError, match="do not fit"):
        sparse.unpack(np.array(words, np.uint64), np.ones(count, np.int16), np.zeros(10, np.int16))

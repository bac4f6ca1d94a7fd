import random

import pytest

import plyground

WINS_ON_B5 = "2300000000000000000000000/1/mortal:A5,C3/mortal:E1,D1"
MUST_CAP_D1 = "0000000000000000000000032/1/mortal:C3,A5/mortal:E1,A1"


def choice(position, without):
    options = f":without={without}" if without else ""
    return plyground.hint("santorini", position, f"heuristic{options}").best


def test_each_of_the_first_two_rules_can_be_left_out():
    assert choice(WINS_ON_B5, "height+centre") == "A5>B5#"
    assert choice(WINS_ON_B5, "win+height") != "A5>B5#"
    assert choice(MUST_CAP_D1, "distance").endswith("^D1")
    assert not choice(MUST_CAP_D1, "block").endswith("^D1")


def test_the_other_three_add_up_to_the_whole_value():
    state, luck = plyground.load_state("santorini"), random.Random(0)
    for _ in range(10):
        state = state.play(luck.choice(state.legal_moves))
    specs = "", ":without=height+centre", ":without=Centre+distance", ":without=height+distance"
    whole, *parts = (
        {m.move: m.value for m in plyground.hint("santorini", state, f"heuristic{spec}").moves}
        for spec in specs
    )
    assert whole == {move: sum(part[move] for part in parts) for move in whole}


def test_a_deeper_search_cannot_leave_rules_out():
    with pytest.raises(plyground.SpecError, match="depth=1"):
        plyground.load_agent("santorini", "heuristic:without=win,depth=2")

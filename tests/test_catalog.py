import pytest

import plyground
from plyground import SpecError, catalog, load_game


def agent(spec):
    return catalog.find_agent(load_game("2048"), spec)


@pytest.mark.parametrize(
    "spec", ["ntuple:depth=3,cutoff=0.01", " NTuple : Depth = 3 , cutoff='1e-2' ,"]
)
def test_specs_forgive_case_and_spaces(spec):
    recipe = agent(spec).recipe
    assert (recipe.depth, recipe.cutoff) == (3, 0.01)


def test_quoted_values_and_labels():
    entrant = agent('ntuple:model="runs/a,b=c.py:x",label=[red]Mine')
    assert (entrant.recipe.model, entrant.label) == ("runs/a,b=c.py:x", "[red]Mine")


def test_a_game_prints_as_its_spec():
    assert str(load_game("2048:size=4,four=0.10")) == "2048"
    assert str(load_game("2048:target=64,size=3X5")) == "2048:size=3x5,target=64"


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("bset", "Unknown agent 'bset'. Did you mean 'best'?"),
        ("ntuple:dept=2", "Did you mean 'depth'?"),
        ("random:depth=2", "There are none to set"),
        ("ntuple:depth", "Write key=value"),
        ("ntuple:depth=", "has no value"),
        ("ntuple:depth=1,depth=2", "given twice"),
        ('ntuple:model="a', "Cannot read the option"),
        ("ntuple:depth=0", "from 1 to 12, not 0"),
        ("ntuple:depth=2.5", "whole number"),
        ("ntuple:time=inf", "time must be"),
        ("ntuple:time=0,5", "Cannot read the option '5'"),
        ("ntuple:downgrade=1000", "must be a tile"),
        ("x" * 5000, "at most 4096"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_specs(spec, cause):
    with pytest.raises(SpecError) as error:
        agent(spec)
    assert cause in str(error.value)


def test_unknown_games_and_methods_suggest_the_nearest():
    with pytest.raises(SpecError, match="Did you mean '2048'"):
        load_game("2084")
    with pytest.raises(SpecError, match="Did you mean 'td'"):
        plyground.train("2048", "tdl", out="unused")

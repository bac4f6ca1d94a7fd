import shutil
from pathlib import Path

import pytest
from two_player import NIM
from web_calls import get, named, new, post

import plyground
from plyground import catalog

TRAINED = Path(__file__).parents[1] / "formats" / "v1"


def test_each_built_in_game_has_its_rules_and_notation(api):
    for entry in get(api, "menu")[: len(catalog.BUILTIN_GAMES)]:
        assert (len(entry["about"]) > 100, len(entry["notation"]) > 30) == (True, True)


def test_agents_and_models_are_offered_for_the_sizes_that_they_play(serve, tmp_path):
    for name in ("training-4x4", "evolve-2x3", "forest-2x3"):
        shutil.copytree(TRAINED / name, tmp_path / "runs" / name)
    mine = f"ntuple:label=mine,model='{TRAINED / 'training-3x3'}'"
    with serve(tmp_path / "runs", agents=[mine]) as api:
        offered = {
            size: {agent["name"] for agent in get(api, f"{new(api, '2048', size=size)}/agents")}
            for size in ("4x4", "3x3", "2x3")
        }
    everywhere = set.intersection(*offered.values())
    assert {"best", "random"} <= everywhere
    assert {size: names - everywhere for size, names in offered.items()} == {
        "4x4": {"ntuple", "expectimax", "training-4x4 (td)"},
        "3x3": {"ntuple", "mine"},
        "2x3": {"evolve-2x3 (evolve)", "forest-2x3 (forest)"},
    }


@pytest.mark.parametrize("size", ["2x2", "3x4", "9x9"])
def test_an_agent_is_offered_if_and_only_if_it_can_be_built(api, size):
    offered = {agent["name"] for agent in get(api, f"{new(api, '2048', size=size)}/agents")}
    rules = plyground.load_game(f"2048:size={size}")
    for name in catalog.ready_agents(rules):
        try:
            built = bool(plyground.load_agent(rules, name))
        except plyground.SpecError:
            built = False
        assert (name in offered) == built, name


def test_variants_of_a_users_game_have_different_titles(serve):
    with serve(games=[NIM, f"{NIM}:heaps='(1,2)'"]) as api:
        titles = [entry["title"] for entry in get(api, "menu")[-2:]]
    assert titles == ["Nim", "Nim(heaps=(1, 2), to_move=1)"]


def test_a_game_of_openspiel_is_played(serve):
    pytest.importorskip("pyspiel")
    with serve(games=["openspiel:name=connect_four"]) as api:
        game = new(api, named(api, "Connect Four (OpenSpiel)"), "x3")
        view = post(api, f"{game}/agent-moves", players=[None, {"name": "alphabeta", "depth": 2}])
        assert (view["ply"], "x" in view["diagram"]) == (2, True)
        assert post(api, "records", text=api.get(f"{game}/record").text)["moves"] == view["moves"]

import io
import json
import random
import re

import naive_gods
import numpy as np
import pytest
from commands import data

import plyground
from plyground import IllegalMoveError, PositionError, SpecError, load_game, load_state
from plyground.api.engines import serve_engine
from plyground.games.santorini.gods.powers import POWERS

FLAT = "0" * 25
# From JPricey/santorini-ai v0.1.15: the positions that can follow, and the wins among them.
COUNTS = [
    ("1210214134124222232014101/2/demeter:A5,E2/apollo:B3,D2", 47, 2),
    ("0130101423002220043001300/1/artemis:D4,E3/minotaur:D3,D1", 42, 5),
    ("0221221312322431133011300/2/mortal:B4,D1/athena:C5,B3", 43, 4),
    ("4404424440244444344441232/1/atlas:E4,C1/minotaur:B1,E1", 2, 2),
    ("2123113121044424443204420/2/atlas:A1,D1/demeter:A5,E3", 64, 2),
    ("0332032030024331122011120/1/hephaestus:D5,B2/apollo:C4,A2", 52, 2),
    ("0122241242001220111101232/2/mortal:C4,D3/hermes:C1,E1", 44, 2),
    ("1021111200221423113300111/1/minotaur:A3,E3/prometheus:A4,C3", 36, 3),
    ("0120130412313324214032131/2/hephaestus:B3,B2/pan:C5,B1", 22, 3),
    ("0322221444244412123424112/1/prometheus:A4,E1/hermes:D5,D1", 52, 2),
]
GODS = pytest.mark.parametrize("god", POWERS)


def position(god, rival="mortal", heights=FLAT):
    return load_state("santorini", f"{heights}/1/{god}:B3,E1/{rival}:C3,A5")


def scattered(god, count):
    """Positions with more heights, and with Athena's mark more often, than games have."""
    luck = random.Random(god)
    for _ in range(count):
        cells = luck.sample(naive_gods.CELLS, 4)
        heights = "".join(luck.choice("0112233" + "4" * (c not in cells)) for c in naive_gods.CELLS)
        rival = luck.choice([*POWERS, "athena[^]", "athena[^]"])
        sides = [f"{god}:{cells[0]},{cells[1]}", f"{rival}:{cells[2]},{cells[3]}"]
        side = luck.choice((1, -1))
        yield load_state("santorini", "/".join([heights, " 12"[side], *sides[::side]]))


@pytest.mark.parametrize(("text", "following", "wins"), COUNTS)
def test_outside_counts(text, following, wins):
    moves = load_state("santorini", text).legal_moves
    assert (len(moves), sum(move.endswith("#") for move in moves)) == (following, wins)


@GODS
def test_each_position_follows_once_and_by_every_turn_that_reaches_it(god):
    for state in scattered(god, 40):
        turns = list(naive_gods.following(str(state)))
        assert sorted(str(state.play(move)) for move in state.legal_moves) == sorted(
            {after for _, after in turns}
        )
        assert state.over == (not turns)
        for typed, after in turns:
            assert str(state.play(typed + "#" * ("#" in after))) == after, typed


@GODS
def test_a_search_sees_just_the_wins_and_the_losses_that_the_rules_give(god):
    agent = "best:depth=1"
    for state in scattered(god, 12):
        for each in plyground.hint("santorini", state, agent).moves[::7]:
            replies = [] if each.after.over else naive_gods.following(str(each.after))
            if any("#" in after for _, after in replies):
                assert each.value == 0, (state, each.move)
            elif each.after.over:
                assert each.value == 1, (state, each.move)


@pytest.mark.parametrize(
    ("god", "typed", "move"),
    [
        ("apollo", "b3 c3 c4", "B3<>C3^C4"),
        ("artemis", "B3 > B4 > C5 ^ D5", "B3>C5^D5"),
        ("athena", "B3>B4!^A4", "B3>B4^A4"),
        ("atlas", "b3-b4-a4x", "B3>B4^A4X"),
        ("demeter", "B3>B4^A3^A4", "B3>B4^A4^A3"),
        ("hephaestus", "B3 B4 A4 A4", "B3>B4^^A4"),
        ("hermes", "(E1,B3)>(E5,A1)^A2", "B3>E5+E1>A1^A2"),
        ("hermes", "B3>B2>B1 E1>E1 ^A1", "B3>B1^A1"),
        ("minotaur", "B3>C3(>D3)^C4", "B3>>C3^C4"),
        ("prometheus", "B3 A3 A4", "B3>A3^A4"),
        ("prometheus", "^A2 B3>B4^C5", "B3^A2>B4^C5"),
    ],
)
def test_turns_as_people_and_other_programs_write_them(god, typed, move):
    assert position(god).spell(typed) == move


@pytest.mark.parametrize(
    ("state", "typed", "why"),
    [
        (("minotaur",), "B3>C3(>D4)^C4", "pushes no worker to D4"),
        (("atlas",), "B3 B4", "the turns that begin so are B3>B4^B5"),
        (("demeter",), "B3>B4^A4^A4", "no turn goes on from B3 B4 A4 to A4"),
        (("pan",), "C3>C4^C5", "you have no worker on C3"),
        (("pan", "athena[^]", "0" * 6 + "1" + "0" * 18), "B3>B4^A4", "Athena has climbed"),
        (("artemis",), "B3>B4>B3^A4", "no turn goes on"),
    ],
)
def test_a_wrong_turn_is_refused_with_the_reason(state, typed, why):
    state = position(*state)
    with pytest.raises(IllegalMoveError):
        state.play(typed)
    assert why in state.objection(typed)


def test_a_variant_has_one_name_and_a_position_names_its_own():
    assert str(load_game("santorini:gods=Apollo + PAN")) == "santorini:gods=apollo+pan"
    assert load_game("santorini:gods=mortal+mortal") == load_game("santorini")
    assert position("apollo", "pan").game == load_game("santorini:gods=apollo+pan")
    assert load_state("santorini", "hermes atlas").gods == ("hermes", "atlas")
    with pytest.raises(SpecError, match="two of these"):
        load_game("santorini:gods=zeus+pan")
    with pytest.raises(PositionError, match="gods are pan and apollo"):
        load_state("santorini:gods=apollo+pan", str(position("pan", "apollo")))


@pytest.fixture(scope="module")
def mixed_match(tmp_path_factory):
    out, gods = tmp_path_factory.mktemp("gods") / "match", list(POWERS)
    starts = [f"{FLAT}/1/{a}/{b}" for a, b in zip(gods, ["mortal", *gods[:0:-1]], strict=True)]
    options = {"games": 22, "positions": starts, "openings": 2, "out": out}
    return plyground.match("santorini", "best:nodes=500", "heuristic", **options), out


def test_best_plays_every_god(mixed_match):
    (pair,) = mixed_match[0].pairs
    assert (pair.wins >= 19, pair.forfeits) == (True, (0, 0))


def test_games_with_gods_are_converted_and_reviewed(mixed_match, tmp_path):
    plyground.convert("santorini", mixed_match[1], tmp_path / "games.pgn")
    records = plyground.load_records(mixed_match[1])
    read = plyground.review("santorini", tmp_path / "games.pgn", "none").games
    assert [list(game.moves) for game in read] == [list(each.move_list) for each in records]
    (judged,) = plyground.review(
        "santorini", tmp_path / "games.pgn", "best:depth=1", number=3
    ).games
    assert len(judged.values) >= len(judged.moves) > 4


@pytest.mark.parametrize("ending", ["pgn", "txt"])
def test_a_file_of_one_pairing_reads_back(ending, tmp_path):
    game, out = "santorini:gods=hermes+minotaur", tmp_path / f"games.{ending}"
    plyground.match(game, "random", "heuristic", games=4, out=tmp_path / "match")
    assert plyground.convert(game, tmp_path / "match", out).games == 4
    reader = "santorini" if ending == "pgn" else game
    assert all(each.over for each in plyground.review(reader, out, "none").games)


def test_a_line_that_names_the_gods_is_no_title(tmp_path):
    (file := tmp_path / "game.txt").write_text("Hermes, Pan\nPB3 PE1, PC3 PA5\nB3>B4^A4 *\n")
    (game,) = plyground.review("santorini", file, "none").games
    assert game.moves == ["hermes", "pan", "PB3 PE1", "PA5 PC3", "B3>B4^A4"]


def test_endless_threats_do_not_hold_up_a_search():
    match = plyground.match("santorini:gods=apollo+minotaur", "best:depth=1", "random", games=40)
    assert match.pairs[0].wins > 30


def test_pan_is_solved_by_his_drop():
    solved = data("solve", "santorini", str(position("pan", heights="0" * 11 + "2" + "0" * 13)))
    assert solved["value"] == 1


@pytest.mark.parametrize("gods", ["hermes+artemis", "demeter+minotaur", "prometheus+apollo", "any"])
def test_an_environment_has_one_action_for_each_move(gods):
    env, luck = plyground.pettingzoo_env(f"santorini:gods={gods}"), np.random.default_rng(0)
    env.reset(seed=0)
    for agent in env.agent_iter():
        seen, _, ended, _, _ = env.last()
        assert env.observation_space(agent).contains(seen)
        assert ended or seen["action_mask"].sum() == len(env.unwrapped.position.legal_moves)
        env.step(None if ended else luck.choice(np.flatnonzero(seen["action_mask"])))


def test_as_an_engine_it_follows_each_position_s_gods():
    states, said = [position("minotaur"), position("mortal"), position("prometheus")], []
    for state in states:
        commands = io.BytesIO(f"next_moves {state}\nset_position {state}\n".encode())
        serve_engine("santorini", "best:depth=1", None, 0, commands, said.append)
        listed, chosen = map(json.loads, said[-2:])
        following = {each["next_state"] for each in listed["next_states"]}
        assert following == {str(state.play(move)) for move in state.legal_moves}
        assert str(state.play(chosen["meta"]["action_str"])) == chosen["next_state"]
    push = (
        '"dest": "C3", "meta": {"type": "move_enemy_worker", "value": {"from": "C3", "to": "D3"}}'
    )
    assert push in said[1]
    assert re.search(r'\[{"type": "build", "value": "A2"}, {"type": "select_worker"', said[-2])

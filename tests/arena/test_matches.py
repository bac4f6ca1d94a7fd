import dataclasses
import functools
import json
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from two_player import EXAMPLES, NIM, Again, Endless

import plyground
from plyground import AgentError, FileError, PositionError, SpecError, load_records, match, replay
from plyground.arena.matches import batches as tables


def untimed(result):
    return [dataclasses.replace(p, seconds_per_move=0, slowest_move=0) for p in result.pairs]


def games_in(folder):
    return [
        (r.number, r.players, r.winner, r.ending, r.opening, r.moves, r.steps)
        for r in load_records(folder)
    ]


def test_colours_swap_over_shared_and_varied_openings(tmp_path):
    pair = match("othello", "heuristic", "alphabeta:depth=2", games=40, out=tmp_path).pairs[0]
    records = list(load_records(tmp_path))
    openings = [tuple(record.move_list[:6]) for record in records]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) > 17
    assert [record.players[0] for record in records] == ["heuristic", "alphabeta:depth=2"] * 20
    assert pair.distinct_games == len({record.steps for record in records}) > 34
    assert [list(replay(record))[-1].winner for record in records] == [r.winner for r in records]
    assert pair.as_first.wins == sum(record.winner == 1 for record in records[::2])
    assert pair.as_second.losses == sum(record.winner == 1 for record in records[1::2])
    assert pair.wins + pair.draws + pair.losses == 40
    assert pair.ci95[0] < pair.elo < min(0, pair.ci95[1])
    assert min(pair.seconds_per_move) > 0


def test_without_openings_two_deterministic_agents_repeat_two_games():
    pair = match("othello", "heuristic", "alphabeta:depth=2", games=10, openings=0).pairs[0]
    assert pair.distinct_games == 2


def test_results_do_not_depend_on_workers_or_on_earlier_games():
    agents = "alphabeta:nodes=2000", "mcts:simulations=50", "random"
    one, three = (match("santorini", *agents, games=9, jobs=jobs, seed=5) for jobs in (1, 3))
    with ThreadPoolExecutor(2) as pool:
        given = match("santorini", *agents, games=9, seed=5, executor=pool)
    assert untimed(one) == untimed(three) == untimed(given)
    assert [(p.a, p.b, p.games) for p in one.pairs] == [
        (agents[a], agents[b], 9) for a, b in ((0, 1), (0, 2), (1, 2))
    ]
    assert [standing.agent for standing in one.standings] == list(agents)


@pytest.mark.parametrize(
    ("game", "options"),
    [("tictactoe", {"openings": 9}), ("othello", {"max_moves": 60}), ("santorini", {})],
)
def test_the_kernel_plays_the_same_games_as_the_referee(game, options, tmp_path, monkeypatch):
    fast = match(game, "random", "random", games=41, out=tmp_path / "fast", **options)
    monkeypatch.setattr(tables, "_batch_player", lambda seats: None)
    slow = match(game, "random", "random", games=41, out=tmp_path / "slow", **options)
    assert untimed(fast) == untimed(slow)
    assert games_in(tmp_path / "fast") == games_in(tmp_path / "slow")


def test_random_tictactoe_has_the_exact_odds():
    pair = match("tictactoe", "random", "random", games=400_000, openings=0).pairs[0]
    x_wins, o_wins = (
        pair.as_first.wins + pair.as_second.losses,
        pair.as_first.losses + pair.as_second.wins,
    )
    odds = [count / pair.games for count in (x_wins, o_wins, pair.draws)]
    assert odds == pytest.approx([737 / 1260, 363 / 1260, 160 / 1260], abs=0.003)


@pytest.mark.parametrize("sprt", [False, True])
@pytest.mark.parametrize("kept", [0, 3, 11])
def test_a_match_resumes_from_any_line(tmp_path, kept, sprt):
    arguments = "tictactoe", "alphabeta", "random", "mcts:simulations=3"
    options = {"games": 30, "out": tmp_path, "sprt": sprt, "elo1": 400 if sprt else None}
    whole, games = match(*arguments, **options), games_in(tmp_path)
    lines = (tmp_path / "log.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "log.jsonl").write_text("".join(lines[:kept]) + lines[kept][:30])
    for _ in "12":
        assert untimed(match(*arguments, **options, resume=True)) == untimed(whole)
        assert games_in(tmp_path) == games


def test_a_changed_or_damaged_match_is_refused(tmp_path):
    def again(**options):
        match("tictactoe", "random", "best", games=4, out=tmp_path, resume=True, **options)

    match("tictactoe", "random", "best", games=4, out=tmp_path)
    with pytest.raises(FileError, match="'openings' was 1"):
        again(openings=0)
    first, *_ = lines = (tmp_path / "log.jsonl").read_text().splitlines(keepends=True)
    for text, cause in [
        (first * 2, "game 0 is repeated"),
        ("".join(lines) + first, "game 0 is repeated"),
        (json.dumps(json.loads(first) | {"moves": [1]}) + "\n", "line 1 is not the record"),
        (json.dumps(json.loads(first) | {"version": 2}) + "\n", "newer format"),
    ]:
        (tmp_path / "log.jsonl").write_text(text)
        with pytest.raises(FileError, match=cause):
            again()


def test_sprt_stops_at_the_same_game_with_any_workers():
    one, two = (match("othello", "heuristic", "random", sprt=True, jobs=jobs) for jobs in (1, 2))
    assert untimed(one) == untimed(two)
    assert (one.pairs[0].sprt.accepted, one.pairs[0].games < 200) == ("elo1", True)
    assert match("othello", "random", "heuristic", sprt=True).pairs[0].sprt.accepted == "elo0"
    assert match("othello", "random", "random", sprt=True, games=4).pairs[0].sprt.accepted is None


def test_one_game_one_pair_and_a_sweep_are_honest():
    one, pair, sweep = (
        match("santorini", "heuristic", "random", games=n).pairs[0] for n in (1, 2, 40)
    )
    assert (one.wins, one.elo, one.ci95) == (1, None, (None, None))
    assert pair.ci95[0] < 0 < sweep.ci95[0]
    assert (sweep.wins, sweep.elo, sweep.ci95[1]) == (40, None, None)


def test_games_start_from_given_positions_in_turn(tmp_path):
    starts = ["x../.../...", "xo./x../...", ".../.x./..."]
    match("tictactoe", "best", "random", games=14, positions=starts, out=tmp_path)
    records = list(load_records(tmp_path))
    assert [str(next(replay(r))) for r in records] == [starts[n // 2 % 3] for n in range(14)]
    assert {record.opening for record in records} == {0}


def test_each_offence_forfeits_one_game_and_leaves_no_process(tmp_path):
    class Rogue(plyground.Agent):
        """As player 1 it offends in a way that the first position chooses."""

        def choose(self, state):
            if state.to_move == 2:
                return random.choice(state.legal_moves)
            return [
                lambda: "z9",
                lambda: 1 / 0,
                lambda: os._exit(1),
                lambda: time.sleep(600),
                lambda: plyground.RESIGN,
            ][str(state).replace("/", "").index("o") - 1]()

    before = {child.pid for child in psutil.Process().children(recursive=True)}
    starts = [f"a1 {move}" for move in ("b1", "c1", "a2", "b2", "c2")]
    pair = match(
        "tictactoe", Rogue, "best", games=10, positions=starts, move_limit=1, jobs=1, out=tmp_path
    ).pairs[0]
    records = list(load_records(tmp_path))
    assert [r.ending for r in records[::2]] == [
        "illegal",
        "crashed",
        "crashed",
        "overtime",
        "resigned",
    ]
    assert {r.ending for r in records[1::2]} == {"over"}
    assert (pair.forfeits, pair.resigned, pair.as_first.losses) == ((4, 0), (1, 0), 5)
    assert pair.faults[0].startswith("Game 0: Rogue returned the illegal move 'z9'")
    causes = ["ZeroDivisionError", "ended its process", "overran the limit of 1 s"]
    assert all(cause in fault for cause, fault in zip(causes, pair.faults[1:], strict=True))
    left = [c for c in psutil.Process().children(recursive=True) if c.pid not in before]
    assert [c for c in left if "resource_tracker" not in " ".join(c.cmdline())] == []


def test_a_compiled_search_that_overruns_forfeits():
    pair = match("othello", "random", "alphabeta:depth=60", games=1, move_limit=0.3).pairs[0]
    assert (pair.wins, pair.forfeits) == (1, (0, 1))


def test_a_users_game_agent_and_value_play_the_same_with_several_workers(tmp_path):
    players = f"{EXAMPLES}/nim_players.py"
    agents = f"alphabeta:depth=1,value={players}:worth", f"{players}:greedy"
    one = match(NIM, *agents, games=12, jobs=1, out=tmp_path)
    assert untimed(one) == untimed(match(NIM, *agents, games=12, jobs=2))
    assert (one.pairs[0].wins > 9, one.pairs[0].forfeits) == (True, (0, 0))
    record = next(load_records(tmp_path))
    assert list(replay(record, NIM))[-1].winner == record.winner
    with pytest.raises(SpecError, match="Give the game too"):
        replay(dataclasses.replace(record, game=NIM))
    with pytest.raises(SpecError, match="not of Again"):
        replay(record, Again)


def test_two_versions_of_an_agent_each_get_their_own_modules(tmp_path):
    for name, answer in (("old", "'resign'"), ("new", "state.legal_moves[0]")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "bot.py").write_text("from bot_helper import play")
        (tmp_path / name / "bot_helper.py").write_text(f"def play(state): return {answer}")
    agents = [f"{tmp_path}/{name}/bot.py:play" for name in ("old", "new")]
    assert match("tictactoe", *agents, games=2, jobs=1).pairs[0].resigned == (2, 0)
    assert [plyground.hint("tictactoe", None, agent).best for agent in agents] == ["resign", "a1"]


def test_an_agent_may_cache_and_cannot_change_the_state_or_the_rules(tmp_path):
    source = tmp_path / "nim.py"
    source.write_text((EXAMPLES / "nim.py").read_text())

    @functools.cache
    def triangle(n):
        return n and n + triangle(n - 1)

    def meddle(state):
        source.write_text("half saved (")
        object.__setattr__(state.original, "heaps", (triangle(9),))
        return "a45"

    pair = match(f"{source}:Nim", meddle, "random", games=2, jobs=1, openings=0).pairs[0]
    assert [" illegal move 'a45'" in fault for fault in pair.faults] == [True, True]


def test_a_capped_game_is_a_reported_draw():
    pair = match(Endless, "best", "perfect", games=2, max_moves=9, jobs=1).pairs[0]
    assert (pair.draws, pair.capped) == (2, 2)


@pytest.mark.parametrize(
    ("arguments", "options", "error", "cause"),
    [
        (("2048", "random", "best"), {}, SpecError, "Use eval"),
        (("othello", "random"), {}, SpecError, "number of agents"),
        (("othello", "random", "perfect"), {}, SpecError, "Unknown agent"),
        (("othello", "random", "memory"), {}, SpecError, "needs a model"),
        (("othello", "random", "alphabeta:value=nice"), {}, SpecError, "value must be"),
        (("othello", "random", "best"), {"elo1": 5}, SpecError, "--sprt"),
        (("othello", "random", "best"), {"sprt": True, "elo0": 30}, SpecError, "less than elo1"),
        (("othello", "random", "best"), {"move_limit": 0}, SpecError, "move_limit must"),
        (("tictactoe", "random", "best"), {"positions": ["xxx/oo./..."]}, PositionError, "is over"),
        (
            ("tictactoe", "random", functools.partial(print, threading.Lock())),
            {},
            AgentError,
            "cannot be sent",
        ),
    ],
)
def test_bad_input_is_refused_before_the_folder_is_made(tmp_path, arguments, options, error, cause):
    with pytest.raises(error, match=cause):
        match(*arguments, **options, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()

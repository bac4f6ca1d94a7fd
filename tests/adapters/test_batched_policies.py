"""A batched policy plays the very games of the same policy asked one position at a time."""

import dataclasses
import os
from pathlib import Path

import numpy as np
import pytest

from plyground import AgentError, SpecError, evaluate, hint, load_records, match, policy_agent

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG, PEGS = f"{EXAMPLES}/pig.py:Pig:goal=20", f"{EXAMPLES}/pegs.py:Pegs"


def agents(game, salt=0, flaw=None):
    """A policy that every number of an observation sways, unbatched and batched."""

    def many(observations, masks):
        seen = observations.reshape(len(masks), -1).astype(np.int64)
        keys = seen @ (np.arange(1, seen.shape[1] + 1) ** 3) + salt
        actions = (masks * (1 + keys[:, None] * np.arange(1, masks.shape[1] + 1) % 1009)).argmax(1)
        return flaw(keys, actions) if flaw else actions

    def one(observation, mask):
        return many(observation[None], mask[None])[0]

    one.__name__ = many.__name__ = f"policy{salt}"
    return policy_agent(game, one), policy_agent(game, many, batched=True)


def games_of(folder):
    records = [dataclasses.asdict(record) for record in load_records(folder)]
    kept = [{key: r[key] for key in r.keys() - {"seconds", "slowest", "fault"}} for r in records]
    return sorted(kept, key=lambda record: record["number"])


def same_games(tmp_path, contest, game, line_ups, **options):
    for name, line_up in zip("ab", line_ups, strict=True):
        result = contest(game, *line_up, out=tmp_path / name, **{"jobs": 1} | options)
    assert games_of(tmp_path / "a") == games_of(tmp_path / "b")
    return result


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("2048", {"max_moves": 110, "jobs": 2}),
        ("2048:target=32", {"positions": ["2 2 0/0 0 4", "32 0 0/0 0 0", "2 4 2/4 2 4"]}),
        (PEGS, {}),
    ],
    ids=["capped", "positions", "own game"],
)
def test_an_evaluation(tmp_path, game, options):
    same_games(tmp_path, evaluate, game, zip(agents(game.split(":t")[0])), games=21, **options)


@pytest.mark.parametrize(
    ("game", "options"),
    [("othello", {}), ("santorini", {"max_moves": 40}), (PIG, {})],
    ids=["othello", "santorini", "dice"],
)
def test_a_match_with_random(tmp_path, game, options):
    line_ups = [("random", agent) for agent in agents(game)]
    same_games(tmp_path, match, game, line_ups, games=21, **options)


def test_a_round_robin_of_policies_and_a_search(tmp_path):
    line_ups = zip(
        agents("tictactoe"), agents("tictactoe", 1), ["mcts:simulations=9"] * 2, strict=True
    )
    same_games(tmp_path, match, "tictactoe", line_ups, games=10)


def test_a_fault_costs_only_the_games_in_which_it_is_made(tmp_path):
    def flaw(keys, actions):
        assert (keys % 11 != 1).all()
        return np.where(keys % 11 == 2, -1, actions)

    line_ups = [(agent, "random") for agent in agents("tictactoe", flaw=flaw)]
    pair = same_games(tmp_path, match, "tictactoe", line_ups, games=40).pairs[0]
    assert 0 < pair.forfeits[0] < 40


def test_a_policy_that_ends_its_process_forfeits():
    agent = policy_agent("tictactoe", lambda *_: os._exit(1), batched=True)
    assert match("tictactoe", agent, "random", games=1, jobs=1).pairs[0].forfeits == (1, 0)


def test_an_evaluation_keeps_the_games_before_a_fault(tmp_path):
    messages = []
    flawed = agents("2048", flaw=lambda keys, actions: np.where(keys % 499, actions, 7))
    for name, agent in zip("ab", flawed, strict=True):
        with pytest.raises(AgentError) as failure:
            evaluate("2048", agent, games=40, jobs=1, out=tmp_path / name)
        messages.append(str(failure.value).rpartition(" in the position ")[2])
    assert messages[0] == messages[1]
    assert games_of(tmp_path / "a") == games_of(tmp_path / "b") != []


def test_the_rows_are_many_and_come_in_few_sizes(tmp_path):
    def policy(observations, masks):
        with (tmp_path / "sizes").open("a") as file:
            print(len(masks), file=file)
        return masks.argmax(axis=1)

    evaluate("2048:size=3x3", policy_agent("2048", policy, batched=True), games=100, jobs=1)
    sizes = set(map(int, (tmp_path / "sizes").read_text().split()))
    assert 128 in sizes <= {2**power for power in range(8)}


@pytest.mark.parametrize(
    ("policy", "batched", "advice"),
    [
        (lambda _, mask: (mask.argmax(), None), False, "a tuple. Return one action"),
        (lambda _, masks: (masks.argmax(1), None), True, "a tuple. Return an array of actions"),
        (lambda _, masks: masks.argmax(), True, "a whole number for each of the rows"),
        (lambda _, masks: masks * 0.5, True, "a whole number for each of the rows"),
    ],
)
def test_a_wrong_kind_of_answer_is_told_what_to_be(policy, batched, advice):
    with pytest.raises(AgentError, match=advice):
        hint("2048", None, policy_agent("2048", policy, batched=batched))


def test_a_policy_for_another_game_is_refused():
    with pytest.raises(SpecError, match="made for santorini, not tictactoe"):
        match("tictactoe", agents("santorini")[1], "random", games=2, jobs=1)

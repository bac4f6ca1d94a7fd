import itertools

import numpy as np
import pytest
from two_player import random_game

from plyground import SpecError, hint, load_agent, load_game, load_state, match
from plyground.core.threads import StopFlag
from plyground.search.deepening import (
    EVERY_MOVE,
    Deepening,
    Limits,
    SelectiveDeepening,
    plies_to_end,
)
from plyground.search.selective import new_guide

GAMES = pytest.mark.parametrize("game", ["santorini", "othello"])


def shipped_network(name):
    game = load_game(name)
    return game.declaration.agents["best"]().network(game)


def selective(game, limits, **changes):
    pruning = load_game(game).declaration.network.pruning
    guide = new_guide(shipped_network(game), pruning._replace(**changes))
    return SelectiveDeepening(guide, limits, StopFlag(), True, load_game(game).most_moves)


def test_without_its_guesses_it_gives_the_scores_of_alphabeta():
    never = (1e6, 0.0)
    search = selective("othello", Limits(4), lead_margin=never, lag_margin=never, reduction=0.0)
    network = shipped_network("othello")
    for state in random_game("othello", 2)[5:45:8]:
        search.forget()
        plain = Deepening(network, Limits(4), StopFlag(), compiled=True)
        found, expected = (each.run(state, EVERY_MOVE).moves for each in (search, plain))
        assert {m.move: m.score for m in found} == pytest.approx(
            {m.move: m.score for m in expected}, abs=2e-4
        )


def test_what_it_calls_proven_in_santorini_is_true():
    search, checked = selective("santorini", Limits(3)), 0
    for state in (state for seed in range(12) for state in random_game("santorini", seed)[-9:-1]):
        search.forget()
        best = search.run(state).moves[0]
        if (plies := plies_to_end(best.score)) and plies <= 5:
            truth = hint("santorini", state, f"alphabeta:depth={plies}").moves
            value = {move.move: move.value for move in truth}[best.move]
            assert plies_to_end(value)
            assert np.sign(value) == np.sign(best.score)
            checked += plies > 1
    assert checked > 10


def test_it_answers_a_threat_and_takes_a_win_at_one_ply():
    heights, agent = "2300000000000000000000032", load_agent("santorini", "best:depth=1")
    assert (
        agent.choose(load_state("santorini", f"{heights}/1/mortal:A5,C3/mortal:E1,A1")) == "A5>B5#"
    )
    assert agent.choose(load_state("santorini", f"{heights}/1/mortal:A3,C3/mortal:E1,A1")).endswith(
        "^D1"
    )


@GAMES
def test_a_short_search_beats_the_heuristic_and_repeats_with_any_workers(game):
    one, two = (
        match(game, "best:nodes=2000", "heuristic:depth=2", games=20, jobs=jobs).pairs[0]
        for jobs in (1, 2)
    )
    assert one.wins >= 18
    assert (one.wins, one.as_first, one.distinct_games) == (two.wins, two.as_first, 20)


@pytest.mark.parametrize("game", ["santorini", "othello", "tictactoe"])
def test_levels_rise_and_their_games_vary(game):
    for low, high in itertools.pairwise((1, 4, 8)):
        agents = f"best:level={high}", f"best:level={low}"
        pair = match(game, *agents, games=60, openings=0, jobs=1).pairs[0]
        assert pair.ci95[0] > 0
        assert pair.distinct_games > 45


def test_a_level_takes_no_other_limit():
    with pytest.raises(SpecError, match="sets its own search"):
        load_agent("othello", "best:level=3,time=1")

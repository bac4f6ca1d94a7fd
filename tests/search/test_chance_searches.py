"""Expectimax, tree search and perft with chance, beside obvious versions and the solver."""

from dataclasses import dataclass

import pytest
from chance_games import Corridor, Tiles

import plyground
from plyground import SpecError, hint, load_agent, load_game, load_state, perft
from plyground.agents.expectimax import GeneralExpectimax
from plyground.core.threads import StopFlag

PIG = "examples/pig.py:Pig:goal=12"
PEGS = "examples/pegs.py:Pegs"


def lead(state):
    own, other = state.banked[state.to_move - 1], state.banked[2 - state.to_move]
    return (own + state.at_stake / 2 - other) / 20


def expected(state, depth, value):
    """For the first player."""
    if state.over:
        return state.score if state.game.is_solo else {1: 1, 2: -1, None: 0}[state.winner]
    if state.awaits_chance:
        return sum(p * expected(state.resolve(o), depth, value) for o, p in state.outcomes())
    sign = 1 if state.to_move == 1 else -1
    if depth == 0:
        return sign * value(state) + (state.score if state.game.is_solo else 0)
    return sign * max(sign * expected(state.play(m), depth - 1, value) for m in state.legal_moves)


def empty_cells(state):
    return int((state.board == 0).sum())


@pytest.mark.parametrize(
    ("game", "position", "value"),
    [(PIG, "roll; 1; roll; 5", lead), (PIG, "roll; 6", lead), (Tiles, None, empty_cells)],
)
@pytest.mark.parametrize("depth", [1, 3])
def test_expectimax_beside_the_obvious_one(game, position, value, depth):
    state = load_state(game, position)
    agent = GeneralExpectimax(depth=depth, value=value).build(state.game, StopFlag())
    sign, so_far = 1 if state.to_move == 1 else -1, state.score or 0
    assert {each.move: each.value for each in agent.analyse(state)} == pytest.approx(
        {
            move: sign * expected(state.play(move), depth - 1, value) - so_far
            for move in state.legal_moves
        }
    )


def test_a_win_outweighs_a_value_of_any_scale():
    state = load_state(PIG, "roll; 6; roll; 5")
    agent = GeneralExpectimax(depth=1, value=lambda state: 1e6 * lead(state)).build(
        state.game, StopFlag()
    )
    assert agent.choose(state) == "roll"


def test_expectimax_says_when_it_has_seen_every_end():
    state = load_state(Tiles, "Tiles(board=[[16, 8], [2, 2]], score=60, tiles_due=0)")
    found, exact = (hint(Tiles, state, agent).moves for agent in ("expectimax", "perfect"))
    assert found[0].value == pytest.approx(exact[0].value)
    assert found[0].reason == "points still to come, to the end"


def test_expectimax_takes_the_quicker_of_equal_ways():
    for seed in range(5):
        found = hint(Corridor, "1; 1; 1", "expectimax:depth=8", seed=seed)
        assert (found.best, found.moves[0].line[:1]) == ("1", ("1",))
        assert [move.value for move in found.moves] == [1, 1]


def test_greedy_takes_the_points_at_hand():
    state = load_state(Tiles, "Tiles(board=[[4, 4], [0, 2]], score=8, tiles_due=0)")
    assert {move.move: move.value for move in hint(Tiles, state, "greedy").moves} == pytest.approx(
        {"0": 8, "1": 8, "3": 0}
    )


@dataclass(frozen=True)
class LongDeal:
    """Thirty dice are thrown after the one move, and their sum is the score."""

    players = 1
    score: int = 0
    left: int = -1

    @property
    def awaits_chance(self):
        return self.left > 0

    def legal_moves(self):
        return ["throw"] * (self.left < 0)

    def play(self, move):
        return LongDeal(0, 30)

    def outcomes(self):
        return [(face, 1 / 6) for face in range(1, 7)]

    def resolve(self, face):
        return LongDeal(self.score + face, self.left - 1)


def test_a_long_run_of_chance_is_sampled():
    found = hint(LongDeal, None, "greedy").moves[0]
    assert 85 < found.value < 125
    assert "to the end" not in found.reason


@pytest.mark.parametrize(
    ("game", "position"),
    [
        (PIG, "Pig(goal=12, banked=(0, 0), at_stake=2, to_move=2, awaits_chance=False)"),
        (Tiles, "Tiles(board=[[16, 8], [4, 0]], score=60, tiles_due=0)"),
    ],
)
def test_tree_search_comes_near_the_exact_values(game, position):
    found, exact = (hint(game, position, agent) for agent in ("mcts:simulations=4000", "perfect"))
    assert found.best == exact.best
    assert found.moves[0].value == pytest.approx(exact.moves[0].value, rel=0.3)


def test_tree_search_repeats_from_its_seed():
    first, again, other = (hint(PEGS, None, "mcts:simulations=30", seed=s) for s in (1, 1, 2))
    assert first.moves == again.moves != other.moves


@pytest.mark.parametrize("agent", ["expectimax", "mcts"])
def test_time_ends_a_search_that_has_no_other_limit(agent):
    state = load_state("examples/pig.py:Pig", "roll; 3")
    assert load_agent(state.game, f"{agent}:time=0.02").choose(state) in state.legal_moves


def lines(state, depth):
    if depth == 0 or state.over:
        return 1
    if state.awaits_chance:
        return sum(lines(state.resolve(outcome), depth - 1) for outcome, _ in state.outcomes())
    return sum(lines(state.play(move), depth - 1) for move in state.legal_moves)


@pytest.mark.parametrize("game", [PIG, Tiles, PEGS])
def test_perft_counts_outcomes_as_plies(game):
    assert perft(game, 5) == lines(load_game(game).start(), 5)


def test_each_kind_of_game_is_offered_the_searches_that_fit_it():
    def names(game):
        return {agent["name"] for agent in plyground.describe(game)["agents"]}

    assert {"expectimax", "mcts", "random", "perfect"} <= names(PIG) & names(PEGS)
    assert "greedy" in names(PEGS) - names(PIG)
    with pytest.raises(SpecError, match="expectimax"):
        load_agent(PIG, "alphabeta")

import functools
import itertools

import numba
import numpy as np
import pytest
from two_player import (
    NIM,
    SMALL_NIM,
    Again,
    Endless,
    minimax,
    othello_worth,
    outcome,
    random_game,
    santorini_worth,
)

import plyground
from plyground import AgentError, AlphaBeta, SpecError, hint, load_agent, load_state, solve
from plyground.core.clock import Timer
from plyground.core.plain import plain
from plyground.core.threads import StopFlag
from plyground.games.othello import endgame_agent as endgame
from plyground.games.othello.heuristic import stable_discs
from plyground.rules.plain_board import PlainBoard
from plyground.search import mcts
from plyground.search.solver import SolvedGame

SMALL_GAMES = pytest.mark.parametrize(
    "game", ["tictactoe", SMALL_NIM, Again], ids=["ttt", "nim", "again"]
)


def unfinished(game, seeds):
    return [state for seed in seeds for state in random_game(game, seed)[:-1]]


@pytest.mark.parametrize(
    ("game", "worth", "depth"), [("othello", othello_worth, 3), ("santorini", santorini_worth, 2)]
)
def test_alphabeta_gives_the_scores_of_minimax(game, worth, depth):
    agent, worth = load_agent(game, f"alphabeta:depth={depth}"), functools.cache(worth)
    states = unfinished(game, [3])
    for state in [states[6], *states[-12::2]]:
        agent.reset(0)
        moves = agent.analyse(state)
        reached = depth if "depth" in moves[0].reason else None
        scores = {
            m: minimax(state.play(m), depth - 1, worth, state.to_move, 1) for m in state.legal_moves
        }
        assert moves[0].value == max(scores.values())
        assert not reached or {move.move: move.value for move in moves} == scores
        agent.reset(0)
        assert scores[agent.choose(state)] == max(scores.values())


def test_the_plain_search_equals_the_compiled_one_and_its_line_earns_its_score():
    state = unfinished("othello", [1])[7]
    compiled = hint("othello", state, "alphabeta:depth=4").moves
    slow = hint("othello", state, AlphaBeta(depth=4, value=functools.cache(othello_worth))).moves
    assert {m.move: m.value for m in compiled} == {m.move: m.value for m in slow}
    for move in (compiled[0], slow[0]):
        assert len(move.line) == 4
        assert othello_worth(functools.reduce(type(state).play, move.line, state)) == move.value


@SMALL_GAMES
@pytest.mark.parametrize("spec", ["alphabeta", "perfect"])
def test_the_fastest_win_and_the_slowest_loss(game, spec):
    agent = load_agent(game, spec)
    for state in unfinished(game, range(12)):
        winner, plies = outcome(state)
        assert outcome(state.play(agent.choose(state))) == (winner, max(plies - 1, 0))
        for move in agent.analyse(state):
            winner, plies = outcome(state.play(move.move))
            verb = "draws" if winner is None else "wins" if winner == state.to_move else "loses"
            when = "" if winner is None else f" in {plies + 1} plies" if plies else " at once"
            assert move.reason == verb + when


@SMALL_GAMES
def test_tree_search_proves_what_is_true(game):
    agent, proofs = load_agent(game, "mcts:simulations=20000"), 0
    for state in unfinished(game, range(4))[1:]:
        moves = agent.analyse(state)
        assert outcome(state.play(moves[0].move))[0] == outcome(state)[0]
        for move in (move for move in moves if "playouts" not in move.reason):
            proofs += 1
            winner = outcome(state.play(move.move))[0]
            assert move.value == (0 if winner is None else 1 if winner == state.to_move else -1)
    assert proofs > 20


@pytest.mark.parametrize("game", ["tictactoe", "othello", "santorini"])
def test_the_plain_tree_equals_the_compiled_one(game):
    state, trees = random_game(game, 2)[3], []
    for module, board in ((mcts, state.board), (plain(mcts), PlainBoard(state))):
        tree = mcts.new_tree(StopFlag().array, Timer().array, 1.4)
        tree.streams[0] = 2**63 + 5
        module.grow(tree, board, 120)
        trees.append(tree.nodes[: tree.counts[mcts.USED]][["visits", "total", "plies"]].tolist())
    assert trees[0] == trees[1]
    assert trees[0][0][0] > 50


def test_a_full_tree_goes_on_sampling():
    tree = mcts.new_tree(StopFlag().array, Timer().array, 1.4)
    tree = tree._replace(nodes=tree.nodes[:5000])
    mcts.grow(tree, load_state("othello").board, 5000)
    assert tree.counts[mcts.USED] < 5000 == tree.counts[mcts.SIMULATIONS]


def test_solving_nim_follows_boutons_rule():
    for heaps in itertools.product(range(4), repeat=3):
        value = solve(NIM, f"Nim(heaps={heaps})").value
        assert value == (1 if heaps[0] ^ heaps[1] ^ heaps[2] else -1)


def test_a_game_that_can_go_on_for_ever_is_a_draw():
    assert (solve(Endless).value, solve(Endless).best) == (0, "wait")
    assert [hint(Endless, None, agent).best for agent in ("alphabeta", "mcts")] == ["wait"] * 2
    assert "cut short" in hint(Endless(moves=("wait",)), None, "mcts:simulations=2").moves[0].reason


def test_solving_othello_gives_the_disc_difference():
    @functools.cache
    def margin(state):
        if state.over:
            return state.score[0] - state.score[1]
        return (max if state.to_move == 1 else min)(
            margin(state.play(m)) for m in state.legal_moves
        )

    for seed in range(6):
        state = random_game("othello", seed)[-9 if seed < 4 else -seed + 2]
        solution = solve("othello", state)
        assert solution.value == margin(state) * (1 if state.to_move == 1 else -1)
        assert margin(state.play(solution.best)) == margin(state)
    assert solve("othello", "e6f4e3f6g5d6e7f5c5").value == -64


@pytest.mark.parametrize("seed", range(3))
def test_the_endgame_solver_agrees_with_alphabeta_and_best_uses_it(seed):
    state = random_game("othello", seed)[-15]
    exact, proven = (hint("othello", state, a).moves for a in ("best", "alphabeta:depth=40"))
    assert "with best play" in exact[0].reason
    assert {m.move: np.sign(m.value) for m in exact} == {m.move: np.sign(m.value) for m in proven}
    chosen = load_agent("othello", "best").choose(state)
    assert (
        {m.move: m.value for m in exact}[chosen] == exact[0].value == solve("othello", state).value
    )


def test_published_endgames():
    """Problems 1 and 40 of FForum, the French Othello federation's magazine."""
    first = solve("othello", "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X")
    other = solve("othello", "O--OOOOX-OOOOOOXOOXXOOOXOOXOOOXXOOOOOOXX---OOOOX----O--X-------- X")
    assert (first.value, first.best, other.value, other.best) == (18, "g8", 38, "a2")


def test_best_still_moves_when_the_solver_is_cut_short(monkeypatch):
    monkeypatch.setattr(endgame, "_GROWTH", 1.1)
    state, agent = random_game("othello", 0)[-25], load_agent("othello", "best:nodes=50")
    assert agent.choose(state) in state.legal_moves
    assert "likely" in agent.analyse(state)[0].reason


def test_stable_discs_are_never_flipped():
    stable, found = numba.njit(lambda own, other: stable_discs(own, other)), 0
    for seed in range(30):
        kept = {1: 0, -1: 0}
        for own, other, side in (state.board for state in random_game("othello", seed)):
            assert (kept[side] & ~own, kept[-side] & ~other) == (0, 0)
            kept[side] |= stable(own, other)
        found += (kept[1] % 2**64).bit_count()
    assert found > 300


def test_solving_santorini():
    assert (
        solve("santorini", "2300000000000000000000000/1/mortal:A5,E1/mortal:C3,A1").best == "A5>B5#"
    )
    assert solve("santorini", "2300030000000000000000000/2/mortal:A5,E1/mortal:D2,A1").value == -1


def test_what_is_too_large_is_refused():
    with pytest.raises(SpecError, match="60 empty cells"):
        solve("othello")
    with pytest.raises(SpecError, match="limit is 50 positions"):
        SolvedGame(load_state(NIM), StopFlag(), 50)


@pytest.mark.parametrize("agent", ["alphabeta", "mcts"])
@pytest.mark.parametrize(
    "game", ["othello", f"{NIM}:heaps='(30,40,50,60)'"], ids=["compiled", "plain"]
)
def test_time_ends_a_search_that_has_no_other_limit(game, agent):
    state = load_state(game)
    assert load_agent(game, f"{agent}:time=0.02").choose(state) in state.legal_moves


def test_the_heuristic_wins_first_and_then_stops_a_win():
    heights = "2300000000000000000000032"
    both = hint("santorini", f"{heights}/1/mortal:A5,C3/mortal:E1,A1", "heuristic")
    assert both.best == "A5>B5#"
    threat = hint("santorini", f"{heights}/1/mortal:A3,C3/mortal:E1,A1", "heuristic")
    assert threat.best.endswith("^D1")
    assert threat.moves[-1].reason == "lets the other side win"


@pytest.mark.parametrize("worth", [None, "3", float("nan"), float("inf")])
def test_a_value_function_must_give_a_number(worth):
    with pytest.raises(AgentError, match="value function that gave"):
        hint("tictactoe", None, AlphaBeta(depth=1, value=lambda state: worth))


def test_an_agent_refuses_a_state_that_it_cannot_play():
    for spec in ("alphabeta", "mcts", "best"):
        agent = load_agent("tictactoe", spec)
        with pytest.raises(SpecError, match="built for tictactoe"):
            agent.choose(load_state("othello"))
        with pytest.raises(plyground.IllegalMoveError):
            agent.choose(load_state("tictactoe", "xxx/oo./..."))

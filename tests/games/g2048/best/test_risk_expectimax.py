import naive
import pytest
from hypothesis import given, settings

from plyground import load_game, load_state
from plyground.core.threads import StopFlag
from plyground.games.g2048.best.joined import JoinedAgent
from plyground.games.g2048.best.risk_expectimax import Care
from plyground.games.g2048.endgames.pruned_tables import shipped_tables
from plyground.games.g2048.ntuple.network_file import shipped_network

CROWDED = "2048 1024 512 64/4 32 16 8/8 2 0 4/2 16 4 2"
OPEN = "2048 1024 512 64/2 0 0 4/0 0 0 0/0 2 0 0"


def agent_with(care, game="2048"):
    return JoinedAgent(load_game(game), shipped_network(), shipped_tables(), care, None, StopFlag())


def values(agent, state):
    return {move.move: move.value for move in agent.analyse(state)}


def naive_worth(after, stake, moves_left, four=0.1):
    """A line's chance is folded into its stake."""

    def glances(board):
        moves = naive.slides(board).values()
        return [
            (points + naive.network_worth(network, rows), points, rows) for rows, points in moves
        ]

    network = shipped_network()
    tiles = [(glances(board), share) for board, share in naive.spawns(after, four)]
    tiles = [(max([0, *(move[0] for move in moves)]), moves, share) for moves, share in tiles]
    mean = sum(share * best for best, _, share in tiles)
    risk = sum(share * abs(best - mean) for best, _, share in tiles)
    risk += abs(mean - naive.network_worth(network, after))
    total = 0
    for best, moves, share in tiles:
        own_risk = risk + abs(best - mean) / 2
        goes_on = moves_left > 1 and share * own_risk**2 / (own_risk + 10_000) > stake
        worths = [
            points + naive_worth(rows, stake / share, moves_left - 1, four)
            if goes_on and glance >= best - own_risk / 2
            else glance
            for glance, points, rows in moves
        ]
        total += share * max([0, *worths])
    return total


def naive_values(rows, *arguments):
    moves = naive.slides(rows).items()
    return {move: points + naive_worth(after, *arguments) for move, (after, points) in moves}


def test_two_rounds_look_two_moves_ahead():
    game = "2048:four=0.3"
    agent = agent_with(Care(2, 1.0), game)

    @settings(max_examples=20)
    @given(naive.boards(4, 4, top_rank=6))
    def check(rows):
        expected = naive_values(rows, 1, 1, 0.3)
        assert values(agent, load_state(game, rows)) == pytest.approx(expected, rel=1e-5)

    check()


@pytest.mark.parametrize(("rounds", "stake", "longest"), [(3, 3000.0, 3), (4, 12_000.0, 3)])
def test_later_rounds_follow_the_lines_that_matter(rounds, stake, longest):
    state = load_state("2048", CROWDED)
    found = values(agent_with(Care(rounds, stake, longest, doubt=1e9)), state)
    assert found == pytest.approx(naive_values(state.rows, 3000, longest - 1), rel=1e-5)
    assert found != pytest.approx(naive_values(state.rows, 3000, 1), rel=1e-3)


def test_a_dangerous_board_is_searched_deeper():
    agent = agent_with(Care(4, 300.0))
    calm, tight = (agent.look(load_state("2048", board), 4)[0] for board in (OPEN, CROWDED))
    assert calm + 2 <= tight


def test_an_answer_does_not_depend_on_earlier_questions():
    agent, state = agent_with(Care(4, 300.0)), load_state("2048", CROWDED)
    for move in state.legal_moves:
        agent.analyse(state.play(move).resolve(state.play(move).outcome(0)))
    assert agent.analyse(state) == agent_with(Care(4, 300.0)).analyse(state)

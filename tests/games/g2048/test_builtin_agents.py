import naive
import pytest
from hypothesis import given, settings

import plyground
from plyground import SpecError, load_agent, load_game, load_state
from plyground.agents.playing import Deal, Terms, play_game
from plyground.core import shipping
from plyground.core.threads import StopFlag
from plyground.games.g2048.ntuple import network_file
from plyground.games.g2048.rules import episodes
from plyground.games.g2048.rules.boards import Size

CLASSICS = ["chain", "snake:depth=2", "minimax:depth=2", "montecarlo:playouts=3"]
HUGE_BOARDS = [
    "131072 65536 32768 16384/1024 2048 4096 8192/512 256 128 64/4 4 16 32",
    "65536 65536 0 0/0 0 0 0/0 0 0 0/0 0 0 2",
    "32768 32768 16384 8192/512 1024 2048 4096/256 128 64 32/2 4 8 16",
    f"{2**40} {2**30} 2 0/0 0 0 0/0 0 0 0/0 0 0 2",
]


def both_paths(game, spec, position=None, max_moves=400):
    agent = load_agent(game, spec)
    start = load_game(game).start() if position is None else load_state(game, position)
    deals = [Deal(start, 2**64 - 1 - number, 2**63 + number) for number in range(5)]
    terms = Terms(max_moves, True, StopFlag())
    batched = agent.play_batch(deals, terms)
    assert batched == [play_game(agent, deal, terms) for deal in deals]
    return batched


@pytest.mark.parametrize("spec", ["random", "greedy", "best:depth=2"])
@pytest.mark.parametrize(
    "game", ["2048", "2048:size=2x2", "2048:size=3x5,four=0.5", "2048:target=64"]
)
def test_a_kernel_plays_the_same_games_as_python(game, spec):
    assert all(played.moves for played in both_paths(game, spec))


@pytest.mark.parametrize("spec", [*CLASSICS, "expectimax:offset=4,least=1"])
def test_a_classic_plays_the_same_games_in_a_batch(spec):
    assert all(played.moves > 50 for played in both_paths("2048", spec, max_moves=150))


@pytest.mark.parametrize("spec", [*CLASSICS, "perfect"])
def test_a_classic_plays_the_same_games_on_a_grid(spec):
    assert all(played.ending == "over" for played in both_paths("2048:size=2x3", spec))


def test_games_go_on_across_a_full_trace(monkeypatch):
    monkeypatch.setattr(episodes, "TRACE_LENGTH", 17)
    both_paths("2048", "greedy")
    both_paths("2048:target=16", "greedy")


@pytest.mark.parametrize("spec", ["greedy", "best", "chain", "snake"])
@pytest.mark.parametrize(
    "position",
    [
        "16384 16384 16384 16384/0 0 0 0/0 0 0 0/0 0 0 0",
        "32768 16384 8192 8192/0 0 0 0/0 0 0 0/0 0 0 2",
    ],
)
def test_a_game_outgrows_the_bitboard_without_a_slip(spec, position):
    assert max(played.top_tile for played in both_paths("2048", spec, position, 150)) == 65536


@pytest.mark.parametrize(
    ("game", "position"), [("2048:size=2x2", "2 4/4 2"), ("2048:size=2x2,target=8", "8 0/0 0")]
)
def test_a_game_that_starts_over(game, position):
    assert {(played.moves, played.ending) for played in both_paths(game, "random", position)} == {
        (0, "over")
    }


@pytest.mark.parametrize(
    "spec",
    ["random", "greedy", "ntuple:depth=1", "best", "best:time=0.005", "expectimax", *CLASSICS],
)
@pytest.mark.parametrize("board", HUGE_BOARDS)
def test_every_agent_answers_about_huge_tiles(spec, board):
    hint = plyground.hint("2048", board, spec)
    expected = naive.slides(hint.state.rows)
    assert {m.move: (list(map(list, m.after.rows)), m.reward) for m in hint.moves} == expected
    assert all(abs(move.value) < 2**50 for move in hint.moves)


@settings(max_examples=40)
@given(naive.boards())
def test_greedy_takes_the_most_points(rows):
    points = {move: reward for move, (_, reward) in naive.slides(rows).items()}
    assert points.get(plyground.hint("2048", rows, "greedy").best) == max(
        points.values(), default=None
    )


def test_best_is_strong_on_4x4():
    assert plyground.evaluate("2048", "ntuple:depth=1", games=100).results[0].ci95[0] > 150_000
    assert plyground.evaluate("2048", "best", games=2, max_moves=3000).results[0].capped == 2


@pytest.mark.parametrize(
    ("size", "times_greedy"), [("2x3", 3), ("2x4", 4), ("3x3", 14), ("4x3", 25)]
)
def test_best_plays_well_on_other_sizes(size, times_greedy):
    agents = "best:depth=2", "greedy"
    best, greedy = plyground.evaluate(f"2048:size={size}", *agents, games=20).results
    assert best.mean_score > times_greedy * greedy.mean_score


def test_best_answers_on_the_largest_board():
    assert plyground.evaluate("2048:size=100", "best", games=1, max_moves=20).results[0].capped == 1


def test_an_agent_refuses_a_board_of_another_size():
    with pytest.raises(SpecError, match="built for 4x4, not 2x2"):
        load_agent("2048", "best").analyse(load_state("2048", "2 0/0 0"))
    with pytest.raises(SpecError, match="shipped networks play 3x3, 3x4, 4x4, 5x5, not 6x6"):
        load_agent("2048:size=6", "ntuple")


def test_a_damaged_copy_of_the_shipped_network_is_unpacked_again(tmp_path, monkeypatch):
    expected = network_file.shipped_network(size := Size(3, 3))
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    folder = shipping.unpacked_place(network_file.SHIPPED[size])
    folder.mkdir(parents=True)
    (folder / "weights.npy").write_bytes(b"\x93NUMPY cut short")
    rebuilt = network_file.shipped_network.__wrapped__(size)
    assert (rebuilt.weights == expected.weights).all()

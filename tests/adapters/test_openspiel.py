import pickle
import random

import pyspiel
import pytest
from commands import data

import plyground
from plyground import SpecError

FOUR = "openspiel:name=connect_four"


def suits(kind):
    return (
        kind.default_loadable
        and kind.short_name != "morpion_solitaire"
        and kind.chance_mode != kind.ChanceMode.SAMPLED_STOCHASTIC
        and kind.dynamics == kind.Dynamics.SEQUENTIAL
        and kind.information == kind.Information.PERFECT_INFORMATION
        and kind.min_num_players <= 2
    )


@pytest.mark.parametrize("name", [k.short_name for k in pyspiel.registered_games() if suits(k)])
def test_every_suitable_game_plays_and_its_positions_read_back(name):
    game, luck = plyground.load_game(f"openspiel:name={name}"), random.Random(0)
    state = game.start()
    assert game.parse(str(state)) == state
    for _ in range(150):
        if state.awaits_chance:
            state = state.resolve(state.outcome(luck.getrandbits(64)))
        elif not state.over:
            assert len(state.legal_moves) == len(state.original.legal_actions())
            state = state.play(luck.choice(state.legal_moves))
    for copy in (game.parse(str(state)), pickle.loads(pickle.dumps(state))):
        assert (copy, copy.original.history()) == (state, state.original.history())
    assert str(state.plain_board().state) == str(state)
    if game.is_solo:
        assert [state.score] == state.original.returns()
    elif state.over:
        one, two = state.original.returns()
        assert state.winner == (None if one == two else 1 if one > two else 2)


def test_no_player_chooses_the_first_row_of_chess960():
    game = plyground.load_game("openspiel:name=chess,chess960=true")
    start = game.start()
    assert (game.has_chance, start.legal_moves, len(start.outcomes())) == (True, (), 960)
    assert len(plyground.load_state(game).legal_moves) in range(18, 22)
    assert not plyground.load_game("openspiel:name=chess").has_chance


def test_a_variants_label_keeps_its_options_and_names_it_again():
    game = plyground.load_game("openspiel:name=pig,winscore=10,players=2,piglet=TRUE")
    assert (str(game), game.family) == ("openspiel:name=pig,piglet=True,winscore=10", "openspiel")
    assert plyground.load_game(str(game)) == game != plyground.load_game("openspiel:name=pig")


def test_the_commands_work_on_its_games():
    assert data("perft", "openspiel:name=tic_tac_toe", 4)["nodes"] == 9 * 8 * 7 * 6
    assert (
        data("hint", FOUR, "X0, o1, x0 o1; x0 o1", "--agent", "alphabeta:depth=2")["best"] == "x0"
    )
    assert data("solve", "openspiel:name=nim,pile_sizes=1;2,is_misere=false")["value"] == 1


def test_its_games_with_chance_are_solved_and_searched():
    """A ball that falls for one move more can always be caught."""
    assert data("solve", "openspiel:name=catch,rows=3,columns=3")["value"] == pytest.approx(1)
    for agent in ("expectimax:depth=2", "mcts:simulations=50"):
        hint = data("hint", "openspiel:name=pig,winscore=6", "roll Roll_6", "--agent", agent)
        assert hint["best"] == "stop"


@pytest.mark.parametrize("game", [FOUR, "tictactoe", "othello"])
def test_its_bots_enter_a_match(game, tmp_path):
    agents = "openspiel:simulations=60", "random"
    pair = plyground.match(game, *agents, games=6, jobs=1, out=tmp_path).pairs[0]
    assert (pair.forfeits, pair.wins >= 4) == ((0, 0), True)
    for record in plyground.load_records(tmp_path):
        assert list(plyground.replay(record, game))[-1].winner == record.winner


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "name=connect_four"),
        ("name=conect_four", "name=connect_four"),
        ("name=stones_and_gems", "lists no outcomes"),
        ("name=pig,players=3", "one or two players"),
        ("name=morpion_solitaire", "crashes"),
        ("name=phantom_ttt", "hides"),
        ("name=matrix_rps", "turns"),
        ("name=hex,board_size=big", "board_size must be"),
        ("name=hex,sise=3", "Unknown hex option"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(options, cause):
    with pytest.raises(SpecError, match=cause):
        plyground.load_game(f"openspiel:{options}")

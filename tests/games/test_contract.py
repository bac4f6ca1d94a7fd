"""What holds for every game."""

import pickle
import random

import pytest
from two_player import NIM, Again

import plyground
from plyground import IllegalMoveError, PositionError

GAMES = [game["name"] for game in plyground.describe()["games"]] + [NIM, Again]
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: str(game)[-12:])


def states_of(game):
    luck = random.Random(1)
    for seed in range(4):
        state = plyground.load_state(game, seed=seed)
        yield state
        while not state.over:
            state = state.play(luck.choice(state.legal_moves))
            if state.game.players == 1:
                state = state.resolve(luck.choice(state.outcomes())[0])
            yield state


@every_game
def test_states_are_values_that_pickle_and_read_back(game):
    for state in states_of(game):
        copy, read = pickle.loads(pickle.dumps(state)), plyground.load_state(game, str(state))
        assert (copy, hash(copy)) == (state, hash(state))
        facts = [(str(s), s.legal_moves, s.to_move, s.winner) for s in (state, copy, read)]
        assert facts[0] == facts[1] == facts[2]
        assert plyground.load_state(game, state) == state


@every_game
def test_a_game_is_over_just_when_nobody_can_move(game):
    for state in states_of(game):
        assert state.over == (not state.legal_moves) == (state.to_move is None)
        assert state.over or state.winner is None
        assert len(set(state.legal_moves)) == len(state.legal_moves)


@every_game
def test_playing_changes_nothing_and_refuses_other_moves(game):
    states = list(states_of(game))
    strangers = {move for state in states[:6] for move in state.legal_moves[:5]} | {"", "x", None}
    for state in states[::3] + states[-1:]:
        text = str(state)
        assert all(state.play(move) != state for move in state.legal_moves)
        for move in strangers - set(state.legal_moves):
            with pytest.raises(IllegalMoveError):
                state.play(move)
        assert str(state) == text


@every_game
def test_best_and_random_rank_every_legal_move(game):
    states = list(states_of(game))
    for agent in ("random", "best"):
        hint = plyground.hint(game, states[2], agent)
        assert sorted(move.move for move in hint.moves) == sorted(states[2].legal_moves)
        assert plyground.hint(game, states[-1], agent).best is None


@every_game
@pytest.mark.parametrize(
    "text",
    [
        "",
        "nonsense",
        "\0",
        "/" * 50,
        "x" * 3_000_000,
        "=" * 99_000 + "x",
        ";" + "a1:1  " * 99 + "x",
    ],
    ids=len,
)
def test_what_is_no_position_is_refused(game, text):
    with pytest.raises(PositionError):
        plyground.load_state(game, text)


@every_game
def test_a_state_of_another_game_is_refused(game):
    with pytest.raises(PositionError):
        plyground.load_state(game, plyground.load_state("othello" if game != "othello" else "2048"))


@pytest.mark.parametrize("game", GAMES[1:], ids=lambda game: str(game)[-12:])
def test_games_for_two_pass_the_check_and_count_as_they_play(game):
    def lines(state, depth):
        if depth == 0 or state.over:
            return 1 if depth == 0 else int(game != "santorini")
        return sum(lines(state.play(move), depth - 1) for move in state.legal_moves)

    assert plyground.check_game(game, games=5) == []
    for state in list(states_of(game))[-4:]:
        assert [plyground.perft(game, d, state) for d in range(3)] == [
            lines(state, d) for d in range(3)
        ]

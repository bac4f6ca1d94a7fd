"""The rules and the first position that a request asks for."""

from plyground.api.live import LiveGame
from plyground.api.lookup import load_state
from plyground.core.errors import SpecError
from plyground.rules.game import Game
from plyground.web import requests
from plyground.web.kept_games import KeptGames
from plyground.web.menu import Menu
from plyground.web.positions import position_view, score_of
from plyground.web.replies import PositionView


def start_game(menu: Menu, games: KeptGames, asked: requests.NewGame) -> str:
    """Returns its id."""
    rules, position = _rules_of(menu, games, asked), asked.position
    if asked.powers:
        if not rules.declaration.powers:
            raise SpecError(f"{rules.title} has no powers to choose.")
        rules = rules.declaration.powers.game(asked.powers)
    if asked.score is not None and not (rules.has_tiles and position is not None):
        raise SpecError(
            "A score goes only with a position that does not tell it, of a game for one."
        )
    score = _assisted_score(games, asked) if asked.score is None else asked.score
    start: object = position
    if score and position is not None:
        state = load_state(rules, position)
        # A score that was typed with the board comes before that of the game that is edited.
        start = state if asked.score is None and state.score else state.with_score(score)
    live = LiveGame.new(rules, start, asked.seed, asked.assist)
    return games.add(live, "new" if position is None else "position", settings=asked.settings)


def read_position(menu: Menu, games: KeptGames, asked: requests.PositionRequest) -> PositionView:
    return position_view(load_state(_rules_of(menu, games, asked), asked.position))


def _rules_of(menu: Menu, games: KeptGames, asked: requests.PositionRequest) -> Game:
    rules = menu.game(asked.game)
    rules = rules.resized(asked.size) if asked.size else rules
    if not (asked.like and rules.board_size):
        return rules
    with games.reading(asked.like) as like:
        other = like.live.rules
    if other.family != rules.family:
        return rules
    any_size = rules == rules.resized(None)
    return other.resized(None if any_size else rules.board_size)


def _assisted_score(games: KeptGames, asked: requests.NewGame) -> int:
    """Mending the board of a game that is played elsewhere does not change its score."""
    if not (asked.assist and asked.like):
        return 0
    with games.reading(asked.like) as like:
        score = score_of(like.live.state)
        return score if like.live.assist and isinstance(score, int) else 0

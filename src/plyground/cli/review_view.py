"""A review, as JSON and as a drawing."""

import dataclasses
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from plyground.api.hints import value_texts
from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.search.alphabeta import PROVEN

if TYPE_CHECKING:
    from plyground import Mistake, Review, ReviewedGame

_MOST_MISTAKES = 20


def review_view(review: "Review") -> View:
    parts: list[RenderableType] = []
    for game in review.games:
        parts.append(_heading(game))
        if review.agent:
            parts += [*_mistakes(game), ""]
    count, mistakes = len(review.games), sum(len(game.mistakes) for game in review.games)
    found = f" Mistakes that {review.agent} finds: {mistakes:,}." if review.agent else ""
    parts.append(f"{count:,} game{'s' * (count != 1)} of {review.game}.{found}")
    return View(dataclasses.asdict(review), Group(*parts))


def _heading(game: "ReviewedGame") -> str:
    players = f" ({' against '.join(game.players)})" if game.players else ""
    if isinstance(game.score, int):
        result = f"score {game.score:,}"
    elif game.score:
        result = f"Black {game.score[0]}, White {game.score[1]}"
    else:
        result = f"player {game.winner} won" if game.winner else "no winner"
    unfinished = "" if game.over else ", unfinished"
    return f"Game {game.number}{players}: {len(game.moves):,} moves, {result}{unfinished}."


def _mistakes(game: "ReviewedGame") -> list[RenderableType]:
    worst = sorted(game.mistakes, key=lambda mistake: -(mistake.cost or 0))[:_MOST_MISTAKES]
    players = 1 if isinstance(game.score, int) else 2
    rows = (_row(each, players) for each in sorted(worst, key=lambda mistake: mistake.number))
    drawn = table(("Move", "Player", "Played", "Value", "Better", "Value", "Cost"), rows)
    rest = len(game.mistakes) - len(worst)
    note = [f" These cost the most. {rest:,} more are in --json."] if rest else []
    return [drawn, *note] if worst else [" No mistakes."]


def _row(mistake: "Mistake", players: int) -> list[str]:
    decisive = players == 2 and (mistake.cost or 0) > PROVEN / 2
    numbers = mistake.value, mistake.better_value, None if decisive else mistake.cost
    value, better, cost = value_texts(numbers, players)
    if decisive:
        cost = "the game" if value == "loss" else "a forced win"
    return [
        str(mistake.number),
        str(mistake.player),
        mistake.move,
        value,
        mistake.better,
        better,
        cost,
    ]

"""A review, as JSON and as a drawing."""

from typing import TYPE_CHECKING, Any

from rich.console import Group, RenderableType

from plyground.cli.shell import View
from plyground.cli.tables import table

if TYPE_CHECKING:
    from plyground import Review, ReviewedGame

_MOST_MISTAKES, _MOST_MOVES_OF_A_LINE = 20, 4


def review_view(review: "Review") -> View:
    parts: list[RenderableType] = []
    for game in review.games:
        parts.append(_heading(game))
        if review.agent:
            parts += [*_mistakes(game), ""]
    count, mistakes = len(review.games), sum(len(game.mistakes) for game in review.games)
    found = f" Mistakes that {review.agent} finds: {mistakes:,}." if review.agent else ""
    units = {game.unit.name for game in review.games if game.unit and game.mistakes}
    measure = f" Values are for the mover: {units.pop()}." if len(units) == 1 else ""
    parts.append(f"{count:,} game{'s' * (count != 1)} of {review.game}.{found}{measure}")
    return View(vars(review) | {"games": list(map(_data, review.games))}, Group(*parts))


def _data(game: "ReviewedGame") -> dict[str, Any]:
    mistakes = list(map(vars, game.mistakes))
    return vars(game) | {"mistakes": mistakes, "unit": game.unit and game.unit.name}


def _heading(game: "ReviewedGame") -> str:
    players = f" ({' against '.join(game.players)})" if game.players else ""
    if isinstance(game.score, int | float):
        score = f", score {game.score:,}"
    else:
        score = f", Black {game.score[0]}, White {game.score[1]}" if game.score else ""
    moves = f"{len(game.moves):,} move{'s' * (len(game.moves) != 1)}"
    return f"Game {game.number}{players}: {moves}{score}. {game.ending_text}"


def _mistakes(game: "ReviewedGame") -> list[RenderableType]:
    worst = sorted(game.mistakes, key=lambda mistake: -(mistake.cost or 0))[:_MOST_MISTAKES]
    lined = any(len(mistake.line) > 1 for mistake in worst)
    rows = []
    for each in sorted(worst, key=lambda mistake: mistake.number):
        value, better, cost = each.texts(game.unit)
        then = [", ".join(each.line[1 : 1 + _MOST_MOVES_OF_A_LINE])] if lined else []
        move = str(each.number), str(each.player), each.move
        rows.append([*move, value, each.better, better, cost, *then])
    headings = ["Move", "Player", "Played", "Value", "Better", "Value", "Cost", *["Then"] * lined]
    drawn = table(headings, rows)
    if lined:
        drawn.columns[-1].justify = "left"
    rest = len(game.mistakes) - len(worst)
    note = [f" These cost the most. {rest:,} more are in --json."] if rest else []
    return [drawn, *note] if worst else [" No mistakes."]

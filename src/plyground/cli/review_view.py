"""A review and a conversion, as JSON and as a drawing."""

from typing import TYPE_CHECKING, Any

from rich.console import Group, RenderableType

from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.core.errors import some_of
from plyground.rules.game import Game, game_title
from plyground.rules.sequential import SequentialGame

if TYPE_CHECKING:
    from plyground import Conversion, Review, ReviewedGame

_MOST_MISTAKES, _MOST_MOVES_OF_A_LINE = 20, 4


def review_view(review: "Review", rules: Game) -> View:
    parts: list[RenderableType] = []
    for game in review.games:
        parts.append(_heading(game, rules))
        if review.agent:
            parts += [*_mistakes(game), ""]
    count, mistakes = len(review.games), sum(len(game.mistakes) for game in review.games)
    found = f" Mistakes that {review.agent} finds: {mistakes:,}." if review.agent else ""
    units = {game.unit.name for game in review.games if game.unit and game.mistakes}
    measure = f" Values are for the mover: {units.pop()}." if len(units) == 1 else ""
    parts.append(f"{_games(count)} of {game_title(rules)}.{found}{measure}{_left_out(review)}")
    data = {"games": list(map(_data, review.games)), "faults": _faults(review)}
    return View(vars(review) | data, Group(*parts))


def conversion_view(done: "Conversion") -> View:
    data = vars(done) | {"out": str(done.out), "faults": _faults(done)}
    return View(data, f"Wrote {_games(done.games)} to {done.out}.{_left_out(done)}")


def _games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def _faults(result: "Review | Conversion") -> list[dict[str, Any]]:
    return [fault._asdict() for fault in result.faults]


def _left_out(result: "Review | Conversion") -> str:
    numbers = some_of(str(fault.number) for fault in result.faults)
    return f" {_games(len(result.faults))} could not be read: {numbers}." * bool(result.faults)


def _data(game: "ReviewedGame") -> dict[str, Any]:
    mistakes = list(map(vars, game.mistakes))
    return vars(game) | {"mistakes": mistakes, "unit": game.unit and game.unit.name}


def _heading(game: "ReviewedGame", rules: Game) -> str:
    players = f" ({' against '.join(game.players)})" if game.players else ""
    score = ""
    if rules.is_solo:
        score = f", score {game.score:,}"
    elif game.score and isinstance(rules, SequentialGame):
        sides = zip(rules.player_names, game.score, strict=True)
        score = "".join(f", {name.partition(' (')[0]} {count}" for name, count in sides)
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

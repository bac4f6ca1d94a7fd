"""Copy this file, change it, and run it with: plyground study my_copy.py GAME --out DIR"""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import plyground

DOUBLINGS = 4  # The model is kept at 1/16, 1/8, 1/4, 1/2 and all of the training.
PLAYER_SECONDS = 40  # For the games of each.
Stage = tuple[float, str]  # A model's minutes of training, and its spec.
Estimate = tuple[float | None, tuple[float | None, float | None]]


def run(study: plyground.Study, game: object = "tictactoe", minutes: float = 4) -> None:
    """Strength against minutes of training.

    The method best learns the game, and its model is measured each time that the training has
    doubled. The searches beside it have no training. All get the same time for a move.
    """
    rules = plyground.load_game(game)
    with tempfile.TemporaryDirectory() as models:
        trained, length = train(study, rules, study.size(minutes, min(minutes, 0.02)), Path(models))
        measure(study, rules, trained, length)


def measure(study: plyground.Study, rules: Any, trained: list[Stage], length: float) -> None:
    """Long games get less time for a move, and fewer of them are played."""
    seconds = study.size(0.01 if length < 200 else 0.001, 0.001)
    games = study.size(2 * round(min(max(PLAYER_SECONDS / (length * seconds), 6), 100) / 2), 2)
    searches = [name for name in ("mcts", "alphabeta", "expectimax") if plays(name, rules)]
    agents = [f"{spec},time={seconds}" for _, spec in trained]
    rivals = [f"{name}:time={seconds},label={name}" for name in searches]
    if rules.is_solo:
        moves = study.size(50_000, 20)
        unit = f"Mean score within {moves:,} moves"
        arguments = study.arguments("scores")
        done = plyground.evaluate(
            rules, *agents, *rivals, games=games, max_moves=moves, **arguments
        )
        found: list[Estimate] = [(each.mean_score, each.ci95) for each in done.results]
    else:
        unit = "Share of the points against mcts"
        found = [share(study, rules, each, rivals[0], games) for each in [*agents, rivals[1]]]
        found.insert(len(agents), (0.5, (0.5, 0.5)))
    caption = f"{unit}, at {seconds} seconds a move, in {games} games each."
    times = [spent for spent, _ in trained]
    draw(study.plot("learning", caption, "Minutes of training", unit), times, found, searches)
    names = [*(f"best after {spent:.2g} minutes" for spent in times), *searches]
    rows = [row for row in zip(names, found, strict=True) if rules.is_solo or row[0] != "mcts"]
    study.table(caption, ["Player", unit + " %" * (not rules.is_solo)], rows)
    if rules.is_solo:
        study.say(f"After {times[-1]:.2g} minutes it scored {found[len(times) - 1][0]:,.6g}.")
    for name, (_, (_, high)) in zip(searches, found[len(agents) :], strict=True):
        lows = (low for _, (low, _) in found)
        ahead = [t for t, low in zip(times, lows, strict=False) if leads(low, high)]
        when = (
            f"first clearly ahead after {ahead[0]:.2g} minutes" if ahead else "never clearly ahead"
        )
        study.say(f"Beside {name}, the trained player was {when}.")


def train(
    study: plyground.Study, game: Any, minutes: float, models: Path
) -> tuple[list[Stage], float]:
    """The models that were kept, and the mean length of a training game."""
    arguments, kept, spent = study.arguments("training"), list[Stage](), 0.0
    for stage in range(study.size(0, DOUBLINGS - 1), DOUBLINGS + 1):
        more = max(minutes / 2 ** (DOUBLINGS - stage) - spent, 0.001)
        done = plyground.train(game, "best", minutes=more, resume=bool(kept), **arguments)
        model = shutil.copy(done.model, models / f"{stage}.safetensors")
        spent = done.seconds / 60
        kept.append((spent, f'best:model="{model}",label=best at stage {stage}'))
    return kept, max(done.moves / max(done.games, 1), 1)


def plays(name: str, game: Any) -> bool:
    try:
        plyground.load_agent(game, name)
    except plyground.SpecError:
        return False
    return True


def share(study: plyground.Study, game: Any, agent: str, rival: str, games: int) -> Estimate:
    pair = plyground.match(game, agent, rival, games=games, **study.arguments("match")).pairs[0]
    low, high = (None if elo is None else 1 / (1 + 10 ** (-elo / 400)) for elo in pair.ci95)
    return pair.score, (low or 0.0, 1.0 if high is None else high)


def leads(low: float | None, high: float | None) -> bool:
    return low is not None and high is not None and low > high


def draw(axes: Any, times: list[float], found: list[Estimate], searches: Sequence[str]) -> None:
    """A search is a level line. A band is a 95% interval."""
    series = {"best": found[: len(times)]}
    series |= {name: [found[len(times) + at]] * len(times) for at, name in enumerate(searches)}
    for name, estimates in series.items():
        values = [value for value, _ in estimates]
        (line,) = axes.plot(times, values, "o-" if name == "best" else "--", label=name)
        ends = [[value if end is None else end for end in ci95] for value, ci95 in estimates]
        axes.fill_between(times, *zip(*ends, strict=True), color=line.get_color(), alpha=0.2)
    axes.set_xscale("log")
    axes.set_xticks(times, [f"{spent:.2g}" for spent in times])
    axes.minorticks_off()

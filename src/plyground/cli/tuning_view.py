"""A tuning run's result, as JSON and as a drawing."""

import dataclasses

from rich.console import Group, RenderableType

from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.cli.views import shell_line
from plyground.learn.tuning.judges import DuelJudge, FinalTest
from plyground.learn.tuning.run import Tuning
from plyground.learn.tuning.verdict import UNTESTED, verdict


def tuning_view(tuning: Tuning, game: str) -> View:
    data = vars(tuning) | {"out": str(tuning.out)}
    del data["fraction_done"]
    rows = [
        (name, str(tuning.start_weights[name]), str(tuned))
        for name, tuned in tuning.weights.items()
    ]
    resumed = f", resumed from generation {tuning.resumed_from:,}" if tuning.resumed_from else ""
    parts: list[RenderableType] = [
        f"Generations: {tuning.generations:,}{resumed}. Games: {tuning.games:,}.",
        "",
        table(("Weight", "Start", "Tuned"), rows),
        "",
    ]
    if tuning.test_games:
        test = FinalTest(*(getattr(tuning, each.name) for each in dataclasses.fields(FinalTest)))
        parts += verdict(test, tuning.unit)
    else:
        parts.append(UNTESTED)
    verb, rival = ("match", ["random"]) if tuning.unit == DuelJudge.unit else ("eval", [])
    parts += ["To use it:", f"  {shell_line(['plyground', verb, game, tuning.agent, *rival])}"]
    return View(data, Group(*parts))

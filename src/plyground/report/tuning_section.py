"""What a report says of tuning runs."""

from collections.abc import Mapping

from plyground.api.runs import Curve, Run
from plyground.core.errors import printable
from plyground.learn.tuning.records import FinalLine, last_line
from plyground.report import plots
from plyground.report.parts import ReportSection, ReportTable

_MOST_WEIGHTS_DRAWN = 12
_SCORES = (
    "The score of each generation's centre: its mean points, or in a game for two its share of "
    "the points against the start."
)


def tuning_section(runs: Mapping[str, Run]) -> ReportSection:
    section, rows = ReportSection("Tuning"), []
    scores, weights = dict[str, list[Curve]](), dict[str, list[Curve]]()
    for name, run in runs.items():
        line = last_line(run.log)
        cost = (line.generation, line.games, line.seconds) if line else (0, 0, 0)
        rows.append([name, run.game_name, run.title, *(f"{number:,.0f}" for number in cost)])
        tested = isinstance(line, FinalLine)
        (section.points if tested else section.warnings).append(
            f"{name}: {' '.join(run.findings())}"
        )
        if line:
            with run.reading():
                values = [
                    [printable(each["name"]), str(each["start"]), str(line.weights[each["name"]])]
                    for each in run.settings["weights"]
                ]
            headings = ["Weight", "Start", "Tuned" if tested else "Latest"]
            section.tables.append(ReportTable(f"{name}: the weights", headings, values))
        for curve in run.curves():
            (scores if curve.measure == "score" else weights).setdefault(name, []).append(curve)
    headings = ["Run", "Game", "Agent", "Generations", "Games", "Seconds"]
    section.tables.insert(0, ReportTable("Runs", headings, rows))
    section.add_plot("tuning", _SCORES, plots.learning_curves, scores)
    drawn = {name: curves[:_MOST_WEIGHTS_DRAWN] for name, curves in weights.items()}
    remark = f"Only a run's first {_MOST_WEIGHTS_DRAWN} weights are shown." * (drawn != weights)
    section.add_plot("weights", "How the weights moved.", plots.learning_curves, drawn, remark)
    return section

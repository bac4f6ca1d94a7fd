"""A report's sections: one for each kind of run."""

from collections.abc import Iterator, Mapping

from plyground.api.runs import BUDGETS, EVALUATION, MATCH, TRAINING, TUNING, Curve, Run
from plyground.core.errors import printable
from plyground.report import plots
from plyground.report.evaluation_section import evaluation_section
from plyground.report.match_section import match_section
from plyground.report.parts import ReportSection, ReportTable
from plyground.report.tuning_section import tuning_section


def sections(runs: Mapping[str, Run]) -> Iterator[ReportSection]:
    """`runs` is by name."""
    writers = {
        EVALUATION: evaluation_section,
        MATCH: match_section,
        TRAINING: _training_section,
        TUNING: tuning_section,
    }
    for kind, write in writers.items():
        if chosen := {name: run for name, run in runs.items() if run.kind == kind}:
            yield write(chosen)


def _training_section(runs: Mapping[str, Run]) -> ReportSection:
    rows, curves = [], dict[str, list[Curve]]()
    for name, run in runs.items():
        last = run.latest()
        with run.reading():
            options = (f"{key}={value}" for key, value in run.settings["options"].items())
            settings = printable(", ".join([*options, f"seed={run.settings['seed']}"]))
        budget = (f"{last.get(key, 0):,.0f}" for key in BUDGETS)
        rows.append([name, run.game_name, run.title, *budget, settings])
        curves |= {name: drawn} if (drawn := run.curves()) else {}
    headings = ["Run", "Game", "Method", *map(str.capitalize, BUDGETS), "Settings"]
    section = ReportSection("Training", tables=[ReportTable("Runs", headings, rows)])
    section.add_plot("learning", "Learning curves.", plots.learning_curves, curves)
    return section

"""Every view of a run says how its games ended, and how many are missing."""

import csv
import html
import re

import pytest
from commands import run

import plyground
from plyground.api.runs import Run
from plyground.report.canvas import PAGE
from plyground.report.sections import sections
from plyground.studies import santorini


@pytest.fixture(scope="module")
def crashing(tmp_path_factory):
    script = tmp_path_factory.mktemp("agent") / "bot.py"
    script.write_text("def play(state):\n    raise RuntimeError('boom')\n")
    return f"{script}:play:label=crashing"


def words(path):
    """Of a page or an SVG."""
    text = re.sub("<[^>]*>", " ", path.read_text("utf-8").replace("<wbr>", ""))
    return " ".join(html.unescape(text).split())


def keep_games(folder, count):
    log = folder / "log.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:count]))


@pytest.fixture(scope="module")
def sweep(tmp_path_factory, crashing):
    """The first 6 of 60 games, each forfeited."""
    folder = tmp_path_factory.mktemp("runs") / "sweep"
    plyground.match("tictactoe", "random", crashing, games=60, jobs=1, out=folder)
    keep_games(folder, 6)
    return folder


def test_the_terminal_the_page_the_plots_and_the_csv_tell_of_missing_and_forfeited_games(sweep):
    printed, report = " ".join(run("report", sweep, "--csv").stdout.split()), sweep / "report"
    for text in (printed, words(report / "report.html")):
        assert "Partial: sweep has 6 of 60 games, with 54 missing" in text
        assert "crashing forfeited 6 of its 6 games" in text
        assert "RuntimeError: boom" in text
    assert "crashing (forfeited 6 of 6) 0.0%" in words(report / "report.html")
    for plot in ("elo", "match-lengths"):
        remark = "Partial: 6 of 60 games (6 forfeited by a crash, 54 missing)"
        assert remark in words(report / f"report-{plot}.svg")
    rows = list(csv.DictReader((report / "report-matches.csv").read_text().splitlines()))
    assert [(row["ending"], row["run_missing_games"]) for row in rows] == [("crashed", "54")] * 6


def test_a_clean_sweep_is_an_arrow_that_lies_mostly_on_the_winners_side(sweep):
    low, high = Run(sweep).match().pairs[0].ci95
    assert (low < 0, high) == (True, None)
    (section,) = sections({"sweep": Run(sweep)})
    axes = section.plots[0].draw(PAGE).axes[0]
    marks = {line.get_marker(): line.get_xdata()[0] for line in axes.lines}
    assert (marks["|"], "o" in marks) == (low, False)
    assert marks[">"] > -low
    assert any(t.get_text().startswith(f"Won all 6. Elo at least {low:.0f}") for t in axes.texts)


def test_an_agent_that_has_no_game_yet_is_listed(tmp_path):
    plyground.evaluate("2048", "random", "greedy", games=4, max_moves=5, jobs=1, out=tmp_path)
    keep_games(tmp_path, 1)
    (section,) = sections({"run": Run(tmp_path)})
    (table,) = (table for table in section.tables if table.caption == "How the games ended")
    assert table.headings == ["Agent", "Games", "Missing", "Played out", "Capped"]
    assert table.rows == [["random", "1", "3", "0", "1"], ["greedy", "0", "4", "0", "0"]]


def test_a_whole_run_has_no_warning_nor_has_one_that_its_test_ended(tmp_path):
    plyground.match("tictactoe", "random", "random", games=2, out=tmp_path / "whole")
    done = plyground.match("tictactoe", "perfect", "random", sprt=True, out=tmp_path / "test")
    assert done.pairs[0].sprt.accepted
    (section,) = sections({name: Run(tmp_path / name) for name in ("whole", "test")})
    assert section.warnings == []


def test_a_study_gives_an_agent_that_crashed_no_rank(tmp_path, crashing):
    def ladder(study):
        agents = "heuristic", "random:label=network at two plies", crashing
        match = plyground.match("santorini", *agents, games=4, **study.arguments("ladder"))
        santorini.rank(study, match, 4)

    found = plyground.run_study(ladder, out=tmp_path, jobs=1)
    assert "crashing has no rank: it forfeited 8 of 8 games." in found.conclusions
    assert "From weakest to strongest: network at two plies, heuristic." in found.conclusions
    assert found.conclusions[-1].endswith("12 games: 4 played out, 8 forfeited by a crash.")
    (warning,) = found.warnings
    assert "crashing forfeited 8 of its 8 games" in warning
    assert warning in words(found.report)

import base64
import csv
import html
import re
import shutil
from pathlib import Path

import pytest
from commands import data, run
from two_player import NIM

import plyground
from plyground import FileError, write_report
from plyground.api.runs import Run
from plyground.games.g2048.rules.milestones import milestones
from plyground.report.sections import sections

FORMATS = Path(__file__).parents[1] / "formats" / "v1"
LABEL = "=<b>$\\x$"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    scores = plyground.evaluate("2048", f"greedy:label={LABEL}", "random", games=30, out=root / "e")
    match = plyground.match("tictactoe", "perfect", "random", "mcts:simulations=5", out=root / "m")
    return root, scores, match


def test_one_page_holds_every_kind_of_run(runs, tmp_path):
    root, scores, match = runs
    folders = root / "e", root / "m", FORMATS / "training-4x4", FORMATS / "evolve-2x3"
    done = data("report", *folders, "--out", tmp_path, "--csv")
    page = Path(done["report"]).read_text()
    images = [base64.b64decode(text) for text in re.findall(r'src="data:.*?,(.*?)"', page)]
    assert images == [Path(path).read_bytes() for path in done["svg"]]
    assert len(images) == page.count("src=") == 8
    for key, opening in (("plots", b"\x89PNG"), ("pdf", b"%PDF")):
        assert [Path(path).read_bytes()[:4] for path in done[key]] == [opening] * 8
    page = page.replace("<wbr>", "")
    assert "<b>" not in page
    assert str(root) not in page
    low, high = scores.results[0].ci95
    for text in (LABEL, f"{low:,.0f} to {high:,.0f}", f"{match.pairs[0].score:.1%}"):
        assert text in html.unescape(page)
    low, high = (round(end) for end in match.pairs[0].ci95)
    assert f"{low:+} to {high:+}" in page
    assert f"{-high:+} to {-low:+}" in page

    games, matches, learning = (
        list(csv.DictReader(Path(path).read_text().splitlines())) for path in done["csv"]
    )
    own = [int(row["score"]) for row in games if row["agent"] == f"'{LABEL}"]
    assert sum(own) / 30 == pytest.approx(scores.results[0].mean_score)
    assert (len(matches), matches[1]["players_1"]) == (300, "random")
    assert {row["run"] for row in learning} == {"training-4x4", "evolve-2x3"}


def test_milestones_are_those_of_a_replay(runs):
    for record in plyground.load_records(runs[0] / "e"):
        tops = [state.top_tile for state in plyground.replay(record)]
        expected = {tile: tops.index(tile) for tile in tops if tile > 4}
        assert milestones(plyground.load_game("2048").start(), record.steps.split(";")) == expected


@pytest.mark.parametrize("name", ["evaluation", "match", "forest-2x3"])
def test_a_run_that_has_just_begun_or_was_cut_off_is_reported(name, tmp_path):
    folder = shutil.copytree(FORMATS / name, tmp_path / name)
    log = (folder / "log.jsonl").read_bytes()
    for size, has_plots in ((10, False), (log.index(b"\n") + 10, True)):
        (folder / "log.jsonl").write_bytes(log[:size])
        done = write_report(folder)
        assert (done.report, bool(done.plots)) == (folder / "report" / "report.html", has_plots)
        assert (folder / "log.jsonl").stat().st_size == size


def test_it_replaces_no_foreign_file_and_names_what_is_no_run(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(FileError, match="not of a report"):
        write_report(FORMATS / "match", out=tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"
    assert run("report", tmp_path).exit_code == 2
    (tmp_path / "settings.json").write_text(
        '{"format": "plyground run", "version": 1, "kind": "match"}'
    )
    with pytest.raises(FileError, match="damaged"):
        write_report(tmp_path)


def test_a_file_beside_an_earlier_report_is_replaced_only_if_it_was_the_reports(tmp_path):
    sheet = tmp_path / "report-matches.csv"
    write_report(FORMATS / "match", out=tmp_path)
    sheet.write_text("mine")
    with pytest.raises(FileError, match="not of a report"):
        write_report(FORMATS / "match", out=tmp_path, csv=True)
    sheet.unlink()
    for wanted in (True, False, True):
        assert (
            list(write_report(FORMATS / "match", out=tmp_path, csv=wanted).csv) == [sheet] * wanted
        )


def test_a_users_game_goes_by_its_class(tmp_path):
    plyground.match(NIM, "random", "random", games=2, jobs=1, out=tmp_path / "run")
    (section,) = sections({"run": Run(tmp_path / "run")})
    assert section.tables[0].caption.startswith("run (Nim): ")

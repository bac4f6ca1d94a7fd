"""Nothing in a run's folder is deleted before its replacement exists."""

from pathlib import Path

import pytest

import plyground
from plyground import FileError, evaluate, train
from plyground.core import folder
from plyground.learn import run
from plyground.report.reports import write_page

METHOD = "memory:random_games=5"


def files_in(path):
    files = (file for file in path.rglob("*") if file.is_file() and file.name != ".lock")
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def report_in(path):
    page, sheet = path / "report.html", path / "report-matches.csv"
    write_page(page, "Old", [], [sheet])
    sheet.write_text("old")
    return page, sheet


def fail(*arguments):
    raise MemoryError


@pytest.mark.parametrize("failing", ["_restore", "save_arrays"])
def test_training_that_fails_before_its_first_model_leaves_the_old_run(
    tmp_path, monkeypatch, failing
):
    train("tictactoe", METHOD, games=9, out=tmp_path)
    before = files_in(tmp_path)
    monkeypatch.setattr(run, failing, fail)
    with pytest.raises(MemoryError):
        train("tictactoe", METHOD, games=20, seed=1, out=tmp_path, overwrite=True)
    assert files_in(tmp_path) == before


def test_training_over_an_old_run_gives_what_a_new_folder_would(tmp_path):
    train("tictactoe", METHOD, games=9, out=tmp_path / "old")
    over, new = (
        train("tictactoe", METHOD, games=20, seed=1, out=tmp_path / name, overwrite=True)
        for name in ("old", "new")
    )
    assert over.model == tmp_path / "old" / folder.MODEL
    assert over.model.read_bytes() == new.model.read_bytes()
    assert len(over.curve()) == len(new.curve())
    assert files_in(tmp_path / "old").keys() == files_in(tmp_path / "new").keys()


def test_an_evaluation_replaces_the_run_and_its_report_only_once_a_game_has_ended(tmp_path):
    evaluate("2048", "random", games=3, out=tmp_path)
    report_in(tmp_path / "report")
    mine = ["model.safetensors", "report/report-notes.txt"]
    for name in mine:
        (tmp_path / name).write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(plyground.AgentError):
        evaluate("2048", lambda state: 1 / 0, out=tmp_path, overwrite=True, watch=print)
    assert files_in(tmp_path) == before
    evaluate("2048", "random", games=2, out=tmp_path, overwrite=True)
    assert files_in(tmp_path).keys() == {*mine, "log.jsonl", "settings.json"}
    assert len(list(plyground.load_records(tmp_path))) == 2


@pytest.mark.parametrize("renames", [1, 2])
def test_a_replacement_that_was_killed_as_it_moved_in_is_whole_at_the_next_use(
    tmp_path, monkeypatch, renames
):
    def opened(settings, **how):
        flags = {"resume": False, "overwrite": False} | how
        return folder.open_run(tmp_path, {"kind": "match", **settings}, **flags)

    def replace(source, target, left=iter(range(1, renames)), real=Path.replace):  # noqa: B008
        return real(source, target) if next(left, None) else fail()

    with opened({"seed": 0}) as log:
        log.append([{"game": "old"}])
    with opened({"seed": 1}, overwrite=True) as log, monkeypatch.context() as patched:
        patched.setattr(Path, "replace", replace)
        with pytest.raises(MemoryError):
            log.append([{"game": "new"}])
    with opened({"seed": 1}, resume=True) as log:
        assert [entry for entry, _ in log.entries()] == [{"game": "new"}]


def test_resuming_a_mistyped_folder_is_refused_and_makes_nothing(tmp_path):
    evaluate("2048", "random", games=1, out=tmp_path / "compare")
    with pytest.raises(FileError, match=r"no run in .*compar to resume. Did you mean .*compare\?"):
        evaluate("2048", "random", games=1, out=tmp_path / "compar", resume=True)
    assert not (tmp_path / "compar").exists()


def test_a_newer_report_takes_the_old_ones_files_away_and_no_others(tmp_path):
    page, sheet = report_in(tmp_path)
    write_page(page, "Newer", [])
    assert list(tmp_path.iterdir()) == [page]
    sheet.write_text("mine")
    write_page(page, "Newest", [])
    assert sheet.read_text() == "mine"

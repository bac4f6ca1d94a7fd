import html
import re
import shutil
from pathlib import Path

import pytest
from commands import data, run

import plyground
from plyground import studies

FOLDER = Path(studies.__file__).parent


@pytest.mark.parametrize("name", studies.NAMES)
def test_a_copy_of_each_study_runs_on_the_public_api(name, tmp_path):
    script = shutil.copy(FOLDER / f"{name}.py", tmp_path / "mine.py")
    assert set(re.findall(r"plyground\.(\w+)", script.read_text())) <= set(plyground.__all__)
    done = data("study", script, "--quick", "--out", tmp_path / "out")
    page = html.unescape(Path(done["report"]).read_text("utf-8"))
    assert page.count("<img") == len(done["plots"]) > 0
    assert done["conclusions"]
    assert all(conclusion in page for conclusion in done["conclusions"])


@pytest.mark.parametrize(
    ("published", "interval", "verdict"),
    [
        (5, (4, 6), "Agrees"),
        (3, (4, 6), "Ours is higher"),
        (7, (4, 6), "Ours is lower"),
        ((0, None), (4, 6), "Agrees"),
        ((5, None), (4, 6), "Too few games to tell"),
        ((None, 3), (4, None), "Ours is higher"),
        (5, (None, None), "Too few games to tell"),
    ],
)
def test_verdicts_come_from_the_interval(published, interval, verdict, tmp_path):
    found = plyground.run_study(lambda s: s.compare("<It>", published, (5, interval)), out=tmp_path)
    assert found.comparisons[0].verdict == verdict
    assert found.conclusions[0].startswith("Differs") == verdict.startswith("Ours")
    assert "<It>" not in found.report.read_text("utf-8")


def test_a_folder_is_replaced_only_on_request_and_only_if_a_study_wrote_it(tmp_path):
    def tiny(study):
        plyground.evaluate("2048", "random", games=2, **study.arguments("a run"))

    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(plyground.FileError, match="holds no study"):
        plyground.run_study(tiny, out=tmp_path, overwrite=True)
    plyground.run_study(tiny, out=tmp_path / "s")
    with pytest.raises(plyground.FileError, match="--overwrite"):
        plyground.run_study(tiny, out=tmp_path / "s")
    (tmp_path / "s" / "notes.txt").write_text("mine")
    plyground.run_study(tiny, out=tmp_path / "s", overwrite=True)
    assert (tmp_path / "s" / "notes.txt").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["snak"], "Did you mean 'snake'"), (["chain", "--model", "m"], "takes no model")],
)
def test_bad_input_is_refused_before_anything_is_written(words, cause, tmp_path):
    result = run("study", *words, "--out", tmp_path / "out")
    assert (result.exit_code, cause in result.stderr, (tmp_path / "out").exists()) == (
        2,
        True,
        False,
    )


def test_learn_takes_a_game_for_one_with_a_learner_of_its_own(tmp_path):
    found = plyground.run_study("learn", game="2048:size=3x3", quick=True, out=tmp_path)
    assert any("it scored" in line for line in found.conclusions)

import pytest

import plyground


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def study_of(*names, fails=False):
    def steps(study, model=None, agents=()):
        for name in names:
            plyground.train("tictactoe", "memory:random_games=5", games=9, **study.arguments(name))
        if fails:
            raise MemoryError

    return steps


@pytest.mark.parametrize("first_format", [False, True])
def test_overwriting_removes_only_the_old_studys_own_runs(tmp_path, first_format):
    plyground.run_study(study_of("a", "b", "c"), out=tmp_path)
    if first_format:
        (tmp_path / ".plyground-study").write_text("")
    (tmp_path / "runs/10-notes").mkdir()
    for note in ("runs/10-notes/note.txt", "runs/01-a/note.txt", "runs/02-b/note.txt"):
        (tmp_path / note).write_text("mine")
    plyground.evaluate("2048", "random", games=1, out=tmp_path / "runs/11-mine")
    before = files_in(tmp_path)

    with pytest.raises(plyground.SpecError):
        plyground.run_study(study_of("a", "d", fails=True), out=tmp_path, seed=1, overwrite=True)
    assert files_in(tmp_path) == before

    plyground.run_study(study_of("a"), out=tmp_path, seed=1, overwrite=True)
    after = files_in(tmp_path)
    assert {name.split("/")[1] for name in before.keys() - after.keys()} == {"02-b", "03-c"}
    assert all(after[name] == before[name] for name in before if "note" in name or "mine" in name)
    assert after["runs/01-a/settings.json"] != before["runs/01-a/settings.json"]
    assert not (tmp_path / "runs/03-c").exists()


def test_overwriting_keeps_the_models_that_it_was_given(tmp_path):
    plyground.run_study(study_of("a", "b"), out=tmp_path)
    before = files_in(tmp_path / "runs")
    given = {
        "model": tmp_path / "runs/01-a",
        "agents": f"memory:model={tmp_path}/runs/02-b,label=b",
    }
    plyground.run_study(study_of("a"), out=tmp_path, seed=1, overwrite=True, **given)
    assert before.items() < files_in(tmp_path / "runs").items()

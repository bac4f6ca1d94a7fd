import errno

import pytest

from plyground import FileError
from plyground.core.files import replaced


def write_until_full(path):
    with replaced(path) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(FileError, match=r"Cannot write .*file: No space left"):
        write_until_full(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_write_clears_what_a_killed_writer_left(tmp_path):
    (tmp_path / "file.partial").mkdir()
    (tmp_path / "file.partial" / ".tmp123").write_text("half")
    with replaced(tmp_path / "file") as temporary:
        temporary.write_text("new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "new")]

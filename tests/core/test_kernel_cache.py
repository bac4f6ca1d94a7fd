import importlib
import pkgutil
import shutil
import sys
from collections import namedtuple
from pathlib import Path

import numba
import pytest

import plyground
from plyground.core import compiling, kernel_cache

PACKAGE = Path(plyground.__file__).parent
Pair = namedtuple("Pair", "first second")
Swapped = namedtuple("Swapped", "second first")
Swapped.__name__ = "Pair"


def first(pair):
    return pair.first


def compiled_afresh(pair=Pair(1, 2)):  # noqa: B008
    """Whether a new dispatcher, as another process would make, had to compile."""
    dispatcher = compiling.kernel(first)
    assert dispatcher(pair) == pair.first
    return bool(dispatcher.stats.cache_misses)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "kernel_folder", lambda: tmp_path / "kernels")
    return tmp_path / "kernels"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"\x7fELF", b"\0\0\0\0")[:-1] + b"!",
        lambda data: data[:500] + bytes(500) + data[1000:],
    ],
)
def test_a_damaged_kernel_is_compiled_again_and_mended(folder, damage):
    assert compiled_afresh()
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert compiled_afresh()
    assert not compiled_afresh()


def test_tuples_of_one_name_keep_apart_even_if_their_files_are_swapped(folder):
    assert compiled_afresh()
    (file,) = folder.iterdir()
    assert compiled_afresh(Swapped(1, 2))
    assert not compiled_afresh()
    shutil.copy(next(other for other in folder.iterdir() if other != file), file)
    assert compiled_afresh()


def test_a_cache_that_cannot_be_written_is_only_slower(folder, caplog):
    folder.write_text("a file is in the way")
    assert compiled_afresh()
    assert "PLYGROUND_CACHE" in caplog.text


def test_the_folder_is_named_for_kernels_anywhere_and_for_all_they_import(tmp_path):
    sources = {
        "new/place/fast.py": "from plyground.core.compiling import kernel\n"
        "from plyground.new import (\n    sizes,\n)\n",
        "new/sizes.py": "from plyground.far import WIDTH\n",
        "far/__init__.py": "WIDTH = 4\n",
        "other.py": "from plyground.core import clock, compiling\n",
        "page.py": "from plyground.new.place.fast import search\n",
    }
    for name, text in sources.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    covered = kernel_cache.kernel_sources(tmp_path)
    assert set(covered) == {"new.place.fast", "new.sizes", "far", "other"}
    assert covered["far"] == "WIDTH = 4\n"


def test_every_kernel_of_the_package_is_covered():
    for found in pkgutil.walk_packages(plyground.__path__, "plyground."):
        if "@kernel" in Path(importlib.util.find_spec(found.name).origin).read_text("utf-8"):
            importlib.import_module(found.name)
    homes = {cls.__module__ for cls, _ in compiling._marked_methods}
    for name, module in list(sys.modules.items()):
        if name.startswith("plyground."):
            values = vars(module).values()
            homes |= {
                v.__module__ for v in values if isinstance(v, numba.core.dispatcher.Dispatcher)
            }
    ours = {home.removeprefix("plyground.") for home in homes if home.startswith("plyground.")}
    assert len(ours) > 20
    assert ours <= set(kernel_cache.kernel_sources(PACKAGE))


def test_an_edit_to_what_a_kernel_reads_changes_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "_PACKAGE", tmp_path)
    (tmp_path / "fast.py").write_text("import numba\nfrom plyground.sizes import WIDTH\n")

    def folder_after(name, text):
        (tmp_path / name).write_text(text)
        return kernel_cache.kernel_folder.__wrapped__()

    before = folder_after("sizes.py", "WIDTH = 4")
    assert folder_after("page.py", "TITLE = 'no kernel reads this'") == before
    assert folder_after("sizes.py", "WIDTH = 5") != before

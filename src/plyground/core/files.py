"""Reading and writing files so that a fault loses nothing and names its cause."""

import json
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import platformdirs

from plyground.core.errors import FileError

MAX_TEXT_BYTES = 16 * 2**20
_RENAME_TRIES = 50


def cache_folder() -> Path:
    """Where compiled kernels and unpacked models are kept. It is safe to delete."""
    return Path(os.environ.get("PLYGROUND_CACHE") or platformdirs.user_cache_dir("plyground"))


@contextmanager
def reporting(action: str, path: Path | str) -> Iterator[None]:
    """Turn the system's refusal, such as a full disk, into a `FileError` that names the file."""
    try:
        yield
    except OSError as error:
        raise FileError(f"Cannot {action} {path}: {error.strerror or error}.") from error


@contextmanager
def replaced(path: Path) -> Iterator[Path]:
    """Write a file whole or not at all, through the temporary path that this yields.

    The caller keeps other writers out. The path is in a scratch folder with a fixed name, so that
    whatever a killed writer left there, under any name, goes with the next write.
    """
    scratch = path.with_name(f"{path.name}.partial")
    temporary = scratch / path.name
    with reporting("write", path):
        try:
            scratch.mkdir(exist_ok=True)
            yield temporary
            with temporary.open("ab") as file:
                os.fsync(file.fileno())
            # Some libraries write for their owner alone. The folder shows the user's own default.
            temporary.chmod(scratch.stat().st_mode & 0o666)
            _rename(temporary, path)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _rename(source: Path, target: Path) -> None:
    """Windows refuses while another process is reading the target."""
    for _ in range(_RENAME_TRIES if os.name == "nt" else 0):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.1)
    source.replace(target)


def read_limited(file: BinaryIO, name: str) -> bytes:
    data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise FileError(f"{name} is larger than the limit of {MAX_TEXT_BYTES // 2**20} MB.")
    return data


def as_text(data: bytes) -> str:
    """Text as people save it: as its byte-order mark says, or UTF-8, or else Western European."""
    from bs4.dammit import UnicodeDammit

    encodings = ["utf-8", "windows-1252", "latin-1"]
    return (data and UnicodeDammit(data, user_encodings=encodings).unicode_markup) or ""


def read_text(file: BinaryIO, name: str) -> str:
    return as_text(read_limited(file, name))


def read_text_file(path: Path) -> str:
    with reporting("read", path), path.open("rb") as file:
        return read_text(file, str(path))


def header(kind: str, version: int, fields: Mapping[str, Any]) -> str:
    """The JSON that says what a file is."""
    return json.dumps({"format": f"plyground {kind}", "version": version, **fields})


def read_header(text: str | bytes, kind: str, newest: int, path: Path | str) -> dict[str, Any]:
    """Read what `header` wrote, refusing a damaged, foreign or newer file by name."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.pop("format", None) != f"plyground {kind}":
        raise FileError(f"{path} is not a Plyground {kind} file, or is damaged.")
    version = fields.pop("version", None)
    if type(version) is not int or version < 1:
        raise FileError(f"{path} is damaged: its format version is not a whole number from 1.")
    if version > newest:
        raise FileError(
            f"{path} has format version {version}, and this release reads up to {newest}. "
            "Upgrade Plyground."
        )
    return fields

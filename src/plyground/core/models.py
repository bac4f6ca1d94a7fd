"""Files of arrays: safetensors with a JSON header and a checksum, and never pickle."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from plyground.core import folder
from plyground.core.errors import FileError, excerpt
from plyground.core.files import header, read_header, replaced, reporting
from plyground.core.snapshot import located

FORMAT_VERSIONS = {"model": 1, "checkpoint": 1, "solution": 1}
_KEY = "plyground"
Arrays = dict[str, NDArray[Any]]


class Saved(NamedTuple):
    fields: dict[str, Any]
    arrays: Arrays


def model_path(given: str | Path) -> Path:
    """The model that a user means by a file or by a run's folder."""
    path = located(given).expanduser()
    with reporting("read the model", path):
        if path.is_dir() and not (path / folder.MODEL).is_file():
            raise FileError(f"{path} holds no model: there is no {folder.MODEL} in it.")
        path = path / folder.MODEL if path.is_dir() else path
        path.open("rb").close()
    return path


def save_arrays(path: Path, kind: str, fields: Mapping[str, Any], arrays: Arrays) -> None:
    """Write a file of this `kind`, whole or not at all."""
    checked = {**fields, "checksum": _checksum(fields, arrays)}
    with replaced(path) as temporary:
        try:
            metadata = {_KEY: header(kind, FORMAT_VERSIONS[kind], checked)}
            safetensors.numpy.save_file(arrays, temporary, metadata)
        except safetensors.SafetensorError as error:
            raise FileError(f"Cannot write {path}: {error}.") from error


def load_fields(path: Path, kind: str) -> dict[str, Any]:
    """A file's header alone, which is quick to read."""
    return _load(path, kind, with_arrays=False).fields


def load_arrays(path: Path, kind: str) -> Saved:
    """Read a file of this `kind`. Raises `FileError` if it is damaged, foreign or newer."""
    fields, arrays = _load(path, kind, with_arrays=True)
    checksum = fields.pop("checksum", None)
    if checksum != _checksum(fields, arrays):
        raise FileError(f"{path} is damaged: its contents do not match its checksum.")
    return Saved(fields, arrays)


def model_identity(path: Path) -> str:
    return f"{load_fields(path, 'model').get('checksum')}"


@contextmanager
def reading_model(path: Path, method: str) -> Iterator[Saved]:
    """A model made by `method`. A field or an array that the block finds amiss is reported."""
    made_by = load_fields(path, "model").get("method")
    if made_by != method:
        raise FileError(f"{path} is not a model of {method}: its method is {excerpt(made_by)}.")
    saved = load_arrays(path, "model")
    try:
        yield saved
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FileError(f"{path} is damaged: {error}") from error


def shaped(array: NDArray[Any], dtype: type, *shape: int) -> NDArray[Any]:
    """A saved array, if it is fit for a kernel. Raises `ValueError`."""
    if array.dtype != dtype or array.shape != shape or not np.isfinite(array).all():
        raise ValueError("an array is not of the type, shape or range that its settings call for")
    return array


def _load(path: Path, kind: str, with_arrays: bool) -> Saved:
    try:
        with reporting("read", path), safetensors.safe_open(path, "numpy", backend="pread") as file:
            fields = read_header(
                (file.metadata() or {}).get(_KEY, ""), kind, FORMAT_VERSIONS[kind], path
            )
            names = file.keys() if with_arrays else []
            return Saved(fields, {name: file.get_tensor(name) for name in names})
    except (safetensors.SafetensorError, TypeError) as error:
        raise FileError(f"{path} is cut short, or is not a Plyground {kind} file.") from error


def _checksum(fields: Mapping[str, Any], arrays: Arrays) -> int:
    checksum = zlib.crc32(json.dumps(fields, sort_keys=True).encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].data, checksum)
    return checksum

"""N-tuple networks on disk: a user's own, and the one that ships in the package."""

import functools
import json
import logging
import lzma
import threading
import weakref
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from plyground.core.errors import FileError
from plyground.core.files import cache_folder, replaced, reporting
from plyground.core.models import load_fields, reading_model, save_arrays
from plyground.games.g2048.boards import Size
from plyground.values import sparse
from plyground.values.ntuple import Network, Weights
from plyground.values.tuples import TupleSet

SHIPPED = Path(__file__).parents[1] / "weights" / "2048-4x4.safetensors.xz"
_KIND = "model"
_METHOD = "td"

_loading = threading.Lock()
_in_use: weakref.WeakValueDictionary[str, Weights] = weakref.WeakValueDictionary()


def save_network(path: Path, network: Network, origin: Mapping[str, Any]) -> None:
    """`origin` names the game, the method's settings and the training budget."""
    present = sparse.present_in(network.weights)
    arrays = {"present": present, "weights": sparse.pack(present, network.weights)}
    save_arrays(path, _KIND, {**origin, "method": _METHOD, **_shape_fields(network)}, arrays)


def load_network(path: Path) -> Network:
    """Read a network, or share it if it is in use already. Raises `FileError`."""
    with _loading:
        fields = load_fields(path, _KIND)
        key = f"{path.resolve()} {fields}"
        if (weights := _in_use.get(key)) is not None:
            return Network(_tuples(fields), weights, fields["unit"])
        network = _read(path)
        _in_use[key] = network.weights
        return network


@functools.cache
def shipped_identity() -> str:
    with reporting("read", SHIPPED):
        return f"{zlib.crc32(SHIPPED.read_bytes()):08x}"


@functools.cache
def shipped_network() -> Network:
    """The 4x4 network, unpacked once into the cache and mapped, so that processes share it."""
    folder = cache_folder() / "models" / shipped_identity()
    with reporting("use the cache", folder):
        try:
            return _map(folder)
        except (OSError, ValueError, EOFError, LookupError):
            folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / ".lock"):
            try:
                return _map(folder)  # Another process may have held the lock to unpack it.
            except (OSError, ValueError, EOFError, LookupError):
                _unpack(folder)
        return _map(folder)


def _shape_fields(network: Network) -> dict[str, Any]:
    return {"size": str(network.tuples.size), "tuples": str(network.tuples), "unit": network.unit}


def _tuples(fields: Mapping[str, Any]) -> TupleSet:
    return TupleSet.parse(fields["tuples"], Size.parse(fields["size"]))


def _read(path: Path) -> Network:
    with reading_model(path, _METHOD) as (fields, arrays):
        tuples = _tuples(fields)
        weights = np.zeros(tuples.weight_count, np.int16)
        sparse.unpack(arrays["present"], arrays["weights"], weights)
        weights.flags.writeable = False  # As a mapped file is, so that kernels compile once.
        return Network(tuples, weights, fields["unit"])


def _map(folder: Path) -> Network:
    fields = json.loads((folder / "network.json").read_bytes())
    weights = np.load(folder / "weights.npy", mmap_mode="r")
    return Network(_tuples(fields), np.asarray(weights), fields["unit"])


def _unpack(folder: Path) -> None:
    logging.getLogger(__name__).info("Unpacking the network into %s. Later runs skip this.", folder)
    with replaced(folder / "weights.npy") as temporary:
        model = temporary.with_name(SHIPPED.stem)
        try:
            model.write_bytes(lzma.decompress(SHIPPED.read_bytes()))
        except lzma.LZMAError as error:
            raise FileError(f"{SHIPPED} is damaged. Install Plyground again.") from error
        network = _read(model)
        np.save(temporary, network.weights)
    with replaced(folder / "network.json") as temporary:
        temporary.write_text(json.dumps(_shape_fields(network)))

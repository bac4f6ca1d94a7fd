"""N-tuple networks on disk: a user's own, and the one that ships in the package."""

import functools
import json
import logging
import threading
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from plyground.core import shipping
from plyground.core.caching import read_or_make
from plyground.core.files import replaced
from plyground.core.models import load_fields, reading_model, save_arrays
from plyground.games.g2048.ntuple import sparse
from plyground.games.g2048.ntuple.network import Network, Weights
from plyground.games.g2048.ntuple.tuples import TupleSet
from plyground.games.g2048.rules.boards import Size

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
            return _network(fields, weights)
        network = _read(path)
        _in_use[key] = network.weights
        return network


@functools.cache
def shipped_network() -> Network:
    """The 4x4 network, unpacked once into the cache and mapped, so that processes share it."""
    return read_or_make(shipping.unpacked_place(SHIPPED), _map, _unpack)


def _shape_fields(network: Network) -> dict[str, Any]:
    shape = {"size": str(network.tuples.size), "tuples": str(network.tuples), "unit": network.unit}
    return shape | ({"ceiling": 1 << network.ceiling} if network.lowered_ceiling else {})


def _network(fields: Mapping[str, Any], weights: Weights) -> Network:
    ceiling = fields.get("ceiling")
    return Network(_tuples(fields), weights, fields["unit"], ceiling and ceiling.bit_length() - 1)


def _tuples(fields: Mapping[str, Any]) -> TupleSet:
    return TupleSet.parse(fields["tuples"], Size.parse(fields["size"]))


def _read(path: Path) -> Network:
    with reading_model(path, _METHOD) as (fields, arrays):
        tuples = _tuples(fields)
        weights = np.zeros(tuples.weight_count, np.int16)
        sparse.unpack(arrays["present"], arrays["weights"], weights)
        weights.flags.writeable = False  # As a mapped file is, so that kernels compile once.
        return _network(fields, weights)


def _map(folder: Path) -> Network:
    fields = json.loads((folder / "network.json").read_bytes())
    weights = np.load(folder / "weights.npy", mmap_mode="r")
    return _network(fields, np.asarray(weights))


def _unpack(folder: Path) -> None:
    logging.getLogger(__name__).info("Unpacking the network into %s. Later runs skip this.", folder)
    folder.mkdir(exist_ok=True)
    with replaced(folder / "weights.npy") as temporary:
        model = temporary.with_name(SHIPPED.stem)
        shipping.decompress(SHIPPED, model)
        network = _read(model)
        np.save(temporary, network.weights)
    with replaced(folder / "network.json") as temporary:
        temporary.write_text(json.dumps(_shape_fields(network)))

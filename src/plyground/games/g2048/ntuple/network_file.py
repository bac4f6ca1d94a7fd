"""N-tuple networks on disk: a user's own, and those that ship in the package."""

import dataclasses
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

SHIPPED = {
    Size.parse(size): Path(__file__).parents[1] / "weights" / f"2048-{size}.safetensors.xz"
    for size in ("3x3", "3x4", "4x4", "5x5")
}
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


def has_shipped_network(size: Size) -> bool:
    return Size(*sorted(size)) in SHIPPED


@functools.cache
def shipped_network(size: Size) -> Network:
    """It is unpacked once into the cache and mapped, so that processes share it."""
    if size not in SHIPPED:
        wide = shipped_network(Size(size.columns, size.rows))
        return dataclasses.replace(wide, tuples=wide.tuples.transposed())
    unpack = functools.partial(_unpack, SHIPPED[size])
    return read_or_make(shipping.unpacked_place(SHIPPED[size]), _map, unpack)


def shipped_networks_identity() -> str:
    return "+".join(map(shipping.shipped_identity, SHIPPED.values()))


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


def _unpack(shipped: Path, folder: Path) -> None:
    logging.getLogger(__name__).info("Unpacking the network into %s. Later runs skip this.", folder)
    folder.mkdir(exist_ok=True)
    with replaced(folder / "weights.npy") as temporary:
        model = temporary.with_name(shipped.stem)
        shipping.decompress(shipped, model)
        network = _read(model)
        np.save(temporary, network.weights)
    with replaced(folder / "network.json") as temporary:
        temporary.write_text(json.dumps(_shape_fields(network)))

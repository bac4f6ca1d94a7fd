"""Pattern networks on disk. Only the rows that were ever trained are kept."""

import functools
import logging
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.core import shipping
from plyground.core.caching import read_or_make
from plyground.core.errors import FileError, excerpt
from plyground.core.files import replaced
from plyground.core.lanes import aligned, aligned_zeros
from plyground.core.models import Arrays, load_fields, model_identity, reading_model, shaped
from plyground.search.pattern_network import BLOCK, MAX_WIDTH, PatternShape, PatternWeights

METHOD = "patterns"
_LARGEST_HEAD_WEIGHT = 50.0  # It keeps every output far short of the scores of proven wins.
_loading = threading.Lock()


def model_arrays(weights: PatternWeights, used: NDArray[np.bool_]) -> Arrays:
    """Of the rows, only those that are `used`."""
    numbers = np.flatnonzero(used).astype(np.uint32)
    rows = weights.rows.reshape(-1, weights.width)[numbers]
    return {"numbers": numbers, "rows": rows, "heads": weights.heads}


def weights_of(shape: PatternShape, arrays: Mapping[str, Any]) -> PatternWeights:
    """Raises `ValueError` or `LookupError` if the arrays are not a network of this shape."""
    count, width = arrays["rows"].shape
    if width % BLOCK or not 0 < width <= MAX_WIDTH or arrays["rows"].dtype != np.int8:
        raise ValueError("the network's width is out of range")
    heads = shaped(arrays["heads"], np.float32, shape.stages * shape.head_blocks(width) * BLOCK)
    if np.abs(heads).max() > _LARGEST_HEAD_WEIGHT:
        raise ValueError("a weight is out of range")
    rows = aligned_zeros(shape.rows * width, np.int8)
    rows.reshape(-1, width)[shaped(arrays["numbers"], np.uint32, count)] = arrays["rows"]
    return PatternWeights(rows, aligned(heads, np.float32), width)


def is_pattern_model(path: Path) -> bool:
    return bool(load_fields(path, "model").get("method") == METHOD)


def load_patterns(path: Path, family: str, shape: PatternShape) -> PatternWeights:
    """Read the network of a game, or share it if it was read lately. Raises `FileError`."""
    with _loading:
        return _read_once(path, family, shape, model_identity(path))


@functools.cache
def shipped_patterns(path: Path, family: str, shape: PatternShape) -> PatternWeights:
    """A compressed network of the package, which is unpacked once into the cache."""

    def unpack(place: Path) -> None:
        logging.getLogger(__name__).info(
            "Unpacking the network into %s. Later runs skip this.", place
        )
        with replaced(place) as temporary:
            shipping.decompress(path, temporary)

    read = functools.partial(load_patterns, family=family, shape=shape)
    return read_or_make(shipping.unpacked_place(path), read, unpack)


@functools.lru_cache(maxsize=2)
def _read_once(path: Path, family: str, shape: PatternShape, identity: str) -> PatternWeights:
    with reading_model(path, METHOD) as (fields, arrays):
        if fields["game"].partition(":")[0] != family:
            raise FileError(f"{path} is a model of {excerpt(fields['game'])}, not of {family}.")
        return weights_of(shape, arrays)

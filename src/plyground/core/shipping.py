"""Files of arrays that ship in the package, compressed with xz."""

import functools
import lzma
import zlib
from pathlib import Path

from plyground.core.errors import FileError
from plyground.core.files import cache_folder, reporting

# Most of such a file is numbers that seldom repeat, so a long search for matches gains little.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 2**12, "lc": 3, "lp": 1, "pb": 1}]


@functools.cache
def shipped_identity(path: Path) -> str:
    with reporting("read", path):
        return f"{zlib.crc32(path.read_bytes()):08x}"


def unpacked_place(path: Path) -> Path:
    """Where in the cache this very file is unpacked."""
    return cache_folder() / "models" / shipped_identity(path)


def compress(path: Path) -> None:
    path.write_bytes(lzma.compress(path.read_bytes(), filters=_FILTERS))


def decompress(path: Path, target: Path) -> None:
    try:
        target.write_bytes(lzma.decompress(path.read_bytes()))
    except lzma.LZMAError as error:
        raise FileError(f"{path} is damaged. Install Plyground again.") from error

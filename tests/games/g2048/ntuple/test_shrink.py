import lzma

import numpy as np

from plyground.games.g2048.ntuple.network_file import load_network
from plyground.games.g2048.ntuple.shrink import shrink


def test_shrinking_rounds_and_prunes(small_models, tmp_path):
    def shrunk(least):
        shrink(small_models["4x4"], tmp_path / "m.xz", step=32, least=least)
        (tmp_path / "m").write_bytes(lzma.decompress((tmp_path / "m.xz").read_bytes()))
        network = load_network(tmp_path / "m")
        return network.weights * network.unit

    trained = load_network(small_models["4x4"] / "model.safetensors")
    rounded, pruned = shrunk(0), shrunk(100)
    assert np.abs(rounded - trained.weights * trained.unit).max() <= 16.001
    assert 0 < np.count_nonzero(pruned) < np.count_nonzero(rounded)
    assert np.array_equal(pruned[pruned != 0], rounded[pruned != 0])

import json
import shutil

import numpy as np
import pytest
import safetensors.numpy

from plyground import FileError, SpecError, load_agent
from plyground.core.models import load_arrays, save_arrays
from plyground.games.g2048.ntuple import network_file


@pytest.fixture
def model(small_models, tmp_path):
    return shutil.copy(small_models["4x4"] / "model.safetensors", tmp_path / "m.safetensors")


def refused(path, cause):
    with pytest.raises(FileError, match=cause) as error:
        load_agent("2048", f"ntuple:model={path}")
    assert str(path) in str(error.value)


def test_a_missing_model(tmp_path):
    refused(tmp_path / "nothing", "No such file")
    refused(tmp_path, "holds no model")


@pytest.mark.parametrize("kept", [0, 5, 100, -1])
def test_a_truncated_model(model, kept):
    model.write_bytes(model.read_bytes()[:kept])
    refused(model, "cut short")


@pytest.mark.parametrize(("old", "new"), [(b"0123+4567", b"0123+4568"), (None, None)])
def test_a_model_with_one_changed_byte(model, old, new):
    data = model.read_bytes()
    model.write_bytes(data.replace(old, new) if old else data[:-1] + bytes([data[-1] ^ 1]))
    refused(model, "checksum")


def test_foreign_files(model, small_models):
    safetensors.numpy.save_file({"weights": np.zeros(3)}, model)
    refused(model, "not a Plyground model")
    refused(small_models["4x4"] / "checkpoint.safetensors", "not a Plyground model")


def test_a_newer_model(model):
    header = json.dumps({"format": "plyground model", "version": 2})
    safetensors.numpy.save_file({}, model, {"plyground": header})
    refused(model, "format version 2")


@pytest.mark.parametrize(
    "change",
    [
        {"tuples": "01"},
        {"tuples": 5},
        {"size": "9x9"},
        {"unit": -1},
        {"unit": "1"},
        {"method": "other"},
    ],
)
def test_a_well_formed_model_that_contradicts_itself(model, change):
    fields, arrays = load_arrays(model, "model")
    save_arrays(model, "model", fields | change, arrays)
    refused(model, "damaged|its method is 'other'")


def test_a_model_of_another_size(small_models):
    with pytest.raises(SpecError, match="plays 3x3, not 4x4"):
        load_agent("2048", f"ntuple:model={small_models['3x3']}")


def test_agents_share_one_copy_of_a_model(model):
    assert network_file.load_network(model).weights is network_file.load_network(model).weights

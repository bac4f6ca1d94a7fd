import shutil

import numpy as np
import pytest

from plyground import SpecError, evaluate, train
from plyground.games.g2048.ntuple.network_file import load_network


def test_refining_goes_on_from_a_network_and_resumes_at_a_lower_rate(small_models, tmp_path):
    method = f"refine:model={small_models['4x4']}"
    train("2048", method, out=tmp_path, games=1, jobs=1)
    before, after = (
        load_network(run / "model.safetensors") for run in (small_models["4x4"], tmp_path)
    )
    assert (
        0 < np.count_nonzero(after.weights != before.weights) < np.count_nonzero(before.weights) / 2
    )
    assert (before.ceiling, after.ceiling) == (15, 14)
    more = train("2048", f"{method},rate=0.1", out=tmp_path, games=1500, jobs=1, resume=True)
    agents = f"{more.agent},depth=1", f"ntuple:model={small_models['4x4']},depth=1"
    refined, first = evaluate("2048", *agents, games=300).results
    assert more.resumed_from == 1
    assert refined.mean_score > first.ci95[1]


def test_refining_is_for_4x4(small_models, tmp_path):
    with pytest.raises(SpecError, match="refine is for 4x4, not 3x3"):
        train("2048:size=3", "refine", out=tmp_path, games=1)
    with pytest.raises(SpecError, match="plays 3x3, not 4x4"):
        train("2048", f"refine:model={small_models['3x3']}", out=tmp_path, games=1)
    assert not list(tmp_path.iterdir())


def test_refining_in_place_is_refused_and_loses_nothing(small_models, tmp_path):
    run = shutil.copytree(small_models["4x4"], tmp_path / "run")
    for model in (run, run / "model.safetensors"):
        with pytest.raises(SpecError, match="would replace the model that it starts from"):
            train("2048", f"refine:model={model}", out=run, games=1, overwrite=True)
    assert load_network(run / "model.safetensors").weights.any()

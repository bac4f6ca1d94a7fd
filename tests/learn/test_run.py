import pytest

from plyground import catalog, load_game, train
from plyground.core import folder
from plyground.core.threads import StopFlag
from plyground.learn.run import TrainingPlan, run_training

METHODS = [
    "evolve:population=20,generations=3",
    "forest:games=50,trees=2",
    "forest:games=50,regressor=network,hidden=4,epochs=2",
]


@pytest.mark.parametrize("method", METHODS)
def test_a_run_that_was_stopped_before_its_first_round_resumes(tmp_path, method):
    game, stop, out = load_game("2048"), StopFlag(), tmp_path / "stopped"
    name, settings, agent = catalog.find_method(game, method)
    plan = TrainingPlan(game, name, settings.for_game(game), agent, out, 60, 0, 1)
    stop.set()
    with folder.open_run(out, plan.settings, resume=False, overwrite=False) as log:
        assert not run_training(plan, log, stop, print).model.exists()
    resumed = train(game, method, out=out, resume=True)
    assert resumed.model.read_bytes() == train(game, method, out=tmp_path / "a").model.read_bytes()


@pytest.mark.parametrize("method", METHODS)
def test_the_shortest_run_still_leaves_a_model_and_reports_progress(tmp_path, method):
    seen = []
    training = train("2048", method, out=tmp_path, minutes=0.001, progress=seen.append)
    assert training.model.exists()
    assert seen[-1] == training
    assert training.fraction_done == 1

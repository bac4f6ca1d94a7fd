import json
import shutil
from pathlib import Path

import pytest
import tunable_players
from commands import data, run
from tunable_players import Offers

import plyground
from plyground.api.tunables import TunableAgent
from plyground.arena.dispatch import Arena
from plyground.arena.workers import Workers
from plyground.core.threads import StopFlag
from plyground.learn.tuning.judges import Deals, DuelJudge, FinalTest, SoloJudge
from plyground.learn.tuning.verdict import UNTESTED, verdict
from plyground.learn.tuning.weights import Weight, WeightSearch

FILE = tunable_players.__file__
OFFERS = f"{FILE}:Offers"
BRIEF = {"generations": 6, "games": 20, "jobs": 1}


def log_of(folder):
    lines = map(json.loads, (folder / "log.jsonl").read_text().splitlines())
    return [line | {"seconds": 0} for line in lines]


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuning") / "run"
    flags = "--generations", 6, "--games", 20, "--jobs", 1, "--out", folder
    return folder, data("tune", OFFERS, f"{FILE}:picky", *flags)


def test_it_finds_the_best_threshold_and_gives_a_spec_that_plays_with_it(tuned):
    _, found = tuned
    assert found["agent"] == f"{FILE}:picky:least={found['weights']['least']}"
    assert 5 < found["weights"]["least"] <= 8
    assert 0 < found["ci95"][0] < found["gain"] < found["ci95"][1]
    assert (found["test_games"], found["games"]) == (200, 6 * 17 * 20 + 2 * 200)
    (result,) = plyground.evaluate(OFFERS, found["agent"], games=300, seed=5, jobs=1).results
    assert result.ci95[0] > 6.5


def test_a_resumed_run_on_other_workers_is_the_same_run(tuned, tmp_path):
    agent = f"{FILE}:picky"
    plyground.tune(OFFERS, agent, out=tmp_path, **BRIEF | {"generations": 2})
    with (tmp_path / "log.jsonl").open("a") as log:
        log.write('{"generation": 3, "ga')
    done = plyground.tune(OFFERS, agent, out=tmp_path, resume=True, **BRIEF | {"jobs": 2})
    assert (done.resumed_from, done.agent, done.gain) == (2, tuned[1]["agent"], tuned[1]["gain"])
    points = [
        [line["points"] for line in log_of(f) if "points" in line] for f in (tmp_path, tuned[0])
    ]
    assert points[0] == points[1]
    assert [row["generation"] for row in done.curve()] == [1, 2, 3, 4, 5, 6]


def test_candidates_share_their_luck_and_the_test_has_its_own(tmp_path, monkeypatch):
    dealt, evaluate = [], SoloJudge._evaluate

    def noting(judge, entrants, deals, progress=None):
        dealt.append((len(entrants), deals.seed))
        return evaluate(judge, entrants, deals, progress)

    monkeypatch.setattr(SoloJudge, "_evaluate", noting)
    plyground.tune(OFFERS, f"{FILE}:Picky", out=tmp_path, generations=3, games=2, jobs=1)
    assert [count for count, _ in dealt] == [1, 17, 17, 17, 2]
    assert len({seed for _, seed in dealt}) == 5


def test_no_opening_of_the_search_is_in_the_test():
    game, stop = plyground.load_game("tictactoe"), StopFlag()
    with Arena(Workers(1), stop) as arena:
        judge = DuelJudge(game, None, {}, arena, stop, 0, 100)
        searched = {state for seed in range(5) for state in judge._openings(Deals(200, seed))}
        held_out = set(judge._openings(Deals(200, 9, held_out=True)))
    assert len(held_out) == 200
    assert not searched & held_out


def test_an_agent_for_two_is_tuned_by_matches(tmp_path):
    agent = f"{FILE}:grabbing"
    done = plyground.tune("othello", agent, out=tmp_path, generations=3, games=4, jobs=1)
    assert done.weights["corners"] > 0
    assert (done.unit, done.test_games) == ("Elo", 40)
    assert done.ci95[0] > 0
    assert plyground.hint("othello", None, done.agent).best


def test_a_function_comes_back_as_a_function(tmp_path):
    seen = []
    done = plyground.tune(
        Offers, tunable_players.picky, out=tmp_path, progress=seen.append, **BRIEF
    )
    assert done.agent.keywords == done.weights
    assert [each.generations for each in seen[:6]] == [1, 2, 3, 4, 5, 6]
    assert list(done.to_pandas()) == ["generation", "games", "seconds", "score", "weight_least"]


def test_a_built_in_option_stays_in_its_range_and_the_others_stay(tmp_path):
    flags = "--option", "R = 0.2 .. 0.4", "--generations", 2, "--games", 1, "--max-moves", 60
    found = data("tune", "2048", "snake:depth=1,label=mine", *flags, "--out", tmp_path)
    assert found["agent"].startswith("snake:depth=1,r=")
    assert 0.2 <= found["weights"]["r"] <= 0.4


def test_minutes_end_a_run(tmp_path):
    done = plyground.tune(OFFERS, f"{FILE}:picky", out=tmp_path, minutes=0.005, jobs=1)
    assert done.generations >= 1
    assert done.test_games >= 10


def test_candidates_that_fail_lose_and_the_run_goes_on(tmp_path):
    flags = "--generations", 3, "--games", 5, "--jobs", 1, "--out", tmp_path
    result = run("tune", OFFERS, f"{FILE}:fussy", *flags)
    assert result.exit_code == 0
    assert result.stderr.count("negative") == 1
    assert "Left alone, unless named by --option: depth." in result.stderr
    assert any(None in line.get("scores", ()) for line in log_of(tmp_path))


def test_a_keyword_that_takes_no_fraction_stays_whole(tmp_path):
    done = plyground.tune(OFFERS, f"{FILE}:counting", out=tmp_path, **BRIEF | {"generations": 1})
    assert type(done.weights["least"]) is int


def test_the_start_is_kept_if_the_winner_scores_less(tmp_path, monkeypatch):
    monkeypatch.setattr(WeightSearch, "winner", {"least": 0.0})
    done = plyground.tune(OFFERS, f"{FILE}:Picky:least=7", out=tmp_path, generations=1, jobs=1)
    assert done.gain < 0
    assert done.agent == f"{FILE}:Picky:least=7"


def test_a_mended_agent_resumes_and_other_weights_do_not(tmp_path):
    mine, folder = Path(shutil.copy(FILE, tmp_path / "mine.py")), tmp_path / "run"
    words = "tune", OFFERS, f"{mine}:picky", "--games", 2, "--jobs", 1, "--out", folder
    run(*words, "--generations", 1)
    mine.write_text(mine.read_text().replace(">= least", "> least"))
    assert "changed since the run began" in run(*words, "--generations", 2, "--resume").stderr
    mine.write_text(mine.read_text().replace("picky(state, least=1)", "picky(state, least=2)"))
    assert "changed settings: 'weights'" in run(*words, "--resume").stderr


@pytest.mark.parametrize(
    ("agent", "flags", "message"),
    [
        ("plain", [], "has no number to tune"),
        ("broken", [], "always"),
        ("picky", ["--option", "lest"], "least"),
        ("picky", ["--option", "least=2..5"], "starts at 1, outside 2..5"),
        ("picky", ["--option", "least=5..0"], "must rise"),
        ("picky", ["--option", "least=nan..3"], "must rise"),
        ("picky", ["--option", "least=3"], "Write NAME, or NAME=LOW..HIGH"),
        ("picky", ["--option", "least,least"], "named twice"),
        ("picky", ["--minutes", "0"], "minutes must be"),
        ("picky", ["--resume"], "There is no run in"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_folder(tmp_path, agent, flags, message):
    result = run("tune", OFFERS, f"{FILE}:{agent}", "--jobs", 1, "--out", tmp_path / "run", *flags)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not (tmp_path / "run").exists()


def test_a_spec_keeps_the_keywords_that_are_not_tuned():
    tunable = TunableAgent(plyground.load_game(OFFERS), f"{FILE}:fussy:name='a, b',least=3")
    assert tunable.weights(()) == [Weight("least", 3)]
    assert tunable.agent({"least": 1e-05}) == f"{FILE}:fussy:name='a, b',least=1e-05"


def test_weights_cross_zero_and_grow_by_orders_of_size():
    search = WeightSearch([Weight("a", 1.0), Weight("b", 1.0), Weight("n", 2, 1, 9, True)], 0)
    for _ in range(60):
        tried = list(map(search.values, points := search.ask()))
        assert all(1 <= values["n"] <= 9 for values in tried)
        misses = [abs(v["a"] / 300 - 1) + abs(v["b"] + 2) + abs(v["n"] - 7) for v in tried]
        search.tell(points, [-miss for miss in misses])
    assert search.winner == pytest.approx({"a": 300, "b": -2, "n": 7}, rel=0.02)


@pytest.mark.parametrize(
    ("test", "conclusion"),
    [
        (FinalTest(2, (1, 3), 7, 5, 9), "is better"),
        (FinalTest(2, (-1, 5), 7, 5, 9), "may be luck"),
        (FinalTest(2, (None, None), 7, 5, 1), "Too few games differed"),
        (FinalTest(-2, (-5, 1), 5, 7, 9), "nothing better"),
    ],
)
def test_only_an_interval_above_zero_is_called_better(test, conclusion):
    assert conclusion in verdict(test, "points")[-1]


def test_the_report_has_the_test_and_the_curves(tuned, tmp_path):
    folder, found = tuned
    report = plyground.write_report(folder, out=tmp_path, csv=True)
    assert [plot.name for plot in report.plots] == ["report-tuning.png", "report-weights.png"]
    assert found["agent"] in report.notes[0]
    assert "The tuned agent is better." in report.report.read_text()
    rows = report.csv[0].read_text().splitlines()
    assert (rows[0], len(rows)) == ("run,generation,games,seconds,score,weight_least", 7)


def test_a_run_that_went_on_after_its_test_is_untested(tuned, tmp_path):
    folder = shutil.copytree(tuned[0], tmp_path / "run")

    def stop(tuning):
        raise plyground.Interrupted(None)

    more = BRIEF | {"generations": 9}
    done = plyground.tune(OFFERS, f"{FILE}:picky", out=folder, resume=True, progress=stop, **more)
    assert (done.generations, done.test_games, done.gain) == (7, 0, None)
    assert plyground.write_report(folder).warnings == [f"run: {UNTESTED}"]


@pytest.mark.parametrize("damage", [{"points": [[0.0]]}, {"generation": 7}, {"scores": "none"}])
def test_a_damaged_log_is_refused_and_left_alone(tuned, tmp_path, damage):
    folder = shutil.copytree(tuned[0], tmp_path / "run")
    first, *rest = log_of(folder)
    text = "".join(f"{json.dumps(line)}\n" for line in (first | damage, *rest))
    (folder / "log.jsonl").write_text(text)
    with pytest.raises(plyground.FileError, match="damaged"):
        plyground.tune(OFFERS, f"{FILE}:picky", out=folder, resume=True, **BRIEF)
    assert (folder / "log.jsonl").read_text() == text

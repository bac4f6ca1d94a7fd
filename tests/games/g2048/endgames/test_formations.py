import functools
import itertools

import naive
import numpy as np
import pytest

from plyground import Interrupted, load_game
from plyground.core.threads import StopFlag
from plyground.games.g2048.endgames import formation_cache
from plyground.games.g2048.endgames.formation_solver import solve_formation
from plyground.games.g2048.endgames.formations import CERTAIN, Formation, Pose, entry_of, walled

SMALL = Formation(11, 16)
# The third row may slide to the right, and either side's column down.
SLIDING = Formation(
    11,
    16,
    (
        Pose((*range(8), 9, 10, 11), goal=15),
        Pose((0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10), goal=14),
        Pose((4, 1, 2, 3, 8, 5, 6, 7, 9, 10, 11), goal=15),
    ),
)


def naive_chances(formation, four):
    """From a pose and its free cells to the chance, by plain recursion on real tiles."""
    walls = [2**20 >> number for number in range(formation.held)]

    @functools.cache
    def chance(pose, free):
        held, rest = dict(zip(pose.cells, walls, strict=True)), iter(free)
        after = np.reshape([held.get(cell) or next(rest) for cell in range(16)], (4, 4)).tolist()
        return sum(share * best(board) for board, share in naive.spawns(after, four))

    def best(board):
        chances = [0]
        for (after, _), pose in itertools.product(naive.slides(board).values(), formation.poses):
            cells = list(itertools.chain(*after))
            if [cells[cell] for cell in pose.cells] == walls:
                free = tuple(tile for tile in cells if tile not in walls)
                made = formation.tile in free
                chances.append(cells[pose.goal] == formation.tile if made else chance(pose, free))
        return max(chances)

    return chance


@pytest.mark.parametrize(
    ("formation", "four"), [(SLIDING, 0.1), (Formation(10, 16), 0.5), (Formation(9, 8), 0)], ids=str
)
def test_the_solver_agrees_with_plain_recursion(formation, four):
    chances = solve_formation(formation, load_game(f"2048:four={four}"), StopFlag(), jobs=3)
    expected, checked = naive_chances(formation, four), set()
    ranks = range(formation.tile.bit_length() - 1)
    patterns = itertools.product(ranks, repeat=16 - formation.held)
    for free, (number, pose) in itertools.product(patterns, enumerate(formation.poses)):
        pattern = np.uint64(sum(rank << 4 * cell for cell, rank in enumerate(free)))
        after = np.uint64(walled(formation.numbering, number, pattern))
        entry = entry_of(formation.numbering, after)
        if entry < len(chances):
            tiles = tuple(rank and 1 << rank for rank in free)
            assert chances[entry] == pytest.approx(CERTAIN * expected(pose, tiles), abs=0.52), tiles
            checked.add(entry)
    assert len(checked) == len(chances)
    assert len(set(chances)) > 20


def test_more_poses_raise_chances_and_lower_none():
    still, sliding = (solve_formation(f, load_game("2048"), StopFlag()) for f in (SMALL, SLIDING))
    gains = sliding[:: len(SLIDING.poses)].astype(int) - still
    assert gains.min() >= 0
    assert gains.max() > CERTAIN / 10


@pytest.fixture
def from_cache(tmp_path, monkeypatch):
    def table(game="2048", stop=None):
        formation_cache._read.cache_clear()
        return formation_cache.whole_table(SMALL, load_game(game), stop or StopFlag()).chances

    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    return table


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data[:-1] + bytes([data[-1] ^ 1]), lambda _: b""],
)
def test_a_table_is_built_once_and_again_if_it_is_damaged(from_cache, tmp_path, caplog, damage):
    caplog.set_level("INFO")
    first = from_cache()
    assert np.array_equal(from_cache(), first)
    assert caplog.text.count("Building the endgame table") == 1
    (path,) = tmp_path.glob("endgames/*.safetensors")
    path.write_bytes(damage(path.read_bytes()))
    assert np.array_equal(from_cache(), first)
    assert caplog.text.count("Building the endgame table") == 2


def test_an_interrupted_table_is_not_kept(from_cache, tmp_path):
    stop = StopFlag()
    stop.set()
    with pytest.raises(Interrupted):
        from_cache(stop=stop)
    assert not list(tmp_path.glob("endgames/*.safetensors"))
    assert from_cache().any()


def test_a_table_for_other_odds_is_never_taken(from_cache, tmp_path):
    usual, other = from_cache(), from_cache("2048:four=0.5")
    assert not np.array_equal(usual, other)
    first, second = sorted(tmp_path.glob("endgames/*.safetensors"))
    second.replace(first)
    assert np.array_equal(from_cache(), usual)

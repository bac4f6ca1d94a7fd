import functools
import itertools

import naive
import numpy as np
import pytest

from plyground import Interrupted, load_game
from plyground.core.threads import StopFlag
from plyground.search import formation_cache
from plyground.search.formation_solver import solve_formation
from plyground.values.formations import CERTAIN, Formation, entry_of

SMALL = Formation(11, 16)


def naive_chances(formation, four):
    """From the free cells of an afterstate to its chance, by plain recursion on real tiles."""
    walls = [2**20 >> cell for cell in range(formation.held)]

    @functools.cache
    def chance(free):
        after = np.reshape([*walls, *free], (4, 4)).tolist()
        return sum(share * best(board) for board, share in naive.spawns(after, four))

    def best(board):
        chances = [0]
        for after, _ in naive.slides(board).values():
            cells = list(itertools.chain(*after))
            free = tuple(cells[formation.held :])
            if cells[: formation.held] == walls and formation.tile not in free:
                chances.append(chance(free))
            elif cells[: formation.held] == walls:
                chances.append(free[0] == formation.tile)
        return max(chances)

    return chance


@pytest.mark.parametrize(
    ("formation", "four"), [(SMALL, 0.1), (Formation(10, 16), 0.5), (Formation(9, 8), 0)], ids=str
)
def test_the_solver_agrees_with_plain_recursion(formation, four):
    chances = solve_formation(formation, load_game(f"2048:four={four}"), StopFlag(), jobs=3)
    expected, checked = naive_chances(formation, four), set()
    ranks = range(formation.tile.bit_length() - 1)
    for free in itertools.product(ranks, repeat=16 - formation.held):
        after = sum(rank << 4 * cell for cell, rank in enumerate(free, formation.held))
        entry = entry_of(formation.numbering, np.uint64(after))
        if entry < len(chances):
            tiles = tuple(rank and 1 << rank for rank in free)
            assert chances[entry] == pytest.approx(CERTAIN * expected(tiles), abs=0.52), tiles
            checked.add(entry)
    assert len(checked) == len(chances)
    assert len(set(chances)) > 20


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

import naive
import numpy as np

from plyground import load_game
from plyground.core.threads import StopFlag
from plyground.games.g2048.endgames.formation_solver import solve_formation
from plyground.games.g2048.endgames.formations import Formation, entry_of
from plyground.games.g2048.endgames.prune_tables import most_visited

FORMATION = Formation(9, 16)
WALLS = [2**15 >> cell for cell in range(FORMATION.held)]


def entry(rows):
    ranks = [max(int(tile).bit_length() - 1, 0) for tile in np.ravel(rows)]
    board = sum(rank << 4 * cell for cell, rank in enumerate(ranks))
    return entry_of(FORMATION.numbering, np.uint64(board))


def test_pruning_keeps_the_best_moves_that_follow_a_start():
    game, start = load_game("2048"), np.reshape([*WALLS, 2, 4, 0, 2, 4, 0, 0], (4, 4)).tolist()
    whole = FORMATION.table(solve_formation(FORMATION, game, StopFlag()))
    visits = np.zeros(len(whole.chances), np.float32)
    visits[entry(start)] = 1
    (pruned,) = most_visited(game, [whole], (visits,), 100)
    assert 100 <= len(pruned.kept) < 110
    assert np.array_equal(pruned.chances, whole.chances[pruned.kept])
    known = dict(zip(pruned.kept.tolist(), pruned.chances.tolist(), strict=True))
    for board, _ in naive.spawns(start, 0.1):
        afters = [after for after, _ in naive.slides(board).values()]
        entries = [entry(after) for after in afters if list(np.ravel(after)[:9]) == WALLS]
        best = max(whole.chances[entries], default=0)
        assert max((known.get(each, 0) for each in entries), default=0) == best

"""Tile downgrading (Guei, Chen and Wu): show a network a familiar board in place of a huge one.

Halving every tile above a missing value keeps the order of the tiles and which are equal, so the
same moves are legal and the same tiles merge.

    32768 16384 8192 512   ->   16384 8192 4096 512      (4096 was missing)
"""

from plyground.core.compiling import inlined, kernel
from plyground.games.g2048.rules.kernel_rules import Board, Rules, ranks_present, top_rank


@inlined
def downgraded(rules: Rules, board: Board, ceiling: int, slot: int) -> Board:
    """The board with no rank at or above `ceiling`, as far as missing values allow."""
    return downgrade(rules, board, ceiling, slot) if rules.reaches(board, ceiling) else board


@kernel
def downgrade(rules: Rules, board: Board, ceiling: int, slot: int) -> Board:
    """Close the highest gaps first, which leaves the small tiles true for longest."""
    present, top = ranks_present(rules, board), top_rank(rules, board)
    for missing in range(top - 1, 0, -1):
        if top >= ceiling and not present >> missing & 1:
            top -= 1
            for cell in range(rules.cells):
                rank = rules.rank_at(board, cell)
                board = rules.with_rank(board, cell, rank - (rank > missing), slot)
    return board

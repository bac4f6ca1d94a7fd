"""Making the endgame tables small enough to ship: keep the entries that good play meets most.

python -m plyground.games.g2048.endgames.prune_tables OUT.xz --entries 7000000 --games 1000

Games show where play enters each table. From there the visits that each entry expects are worked
out layer by layer. A few of them stray to moves that are not the best, since a player that
has missed an entry needs a way back, and the search may take any move that the table lacks.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

from plyground.core import shipping
from plyground.core.compiling import inlined, kernel
from plyground.core.files import replaced
from plyground.core.kernel_random import draw
from plyground.core.threads import StopFlag
from plyground.games.g2048.best.risk_expectimax import Care, WarySearch, wary_search
from plyground.games.g2048.endgames import pruned_tables
from plyground.games.g2048.endgames.advisers import (
    FORMATIONS,
    NO_TABLE,
    Endgames,
    endgames,
    with_stand_ins,
)
from plyground.games.g2048.endgames.formation_cache import whole_tables
from plyground.games.g2048.endgames.formations import (
    CERTAIN,
    UNKNOWN,
    EndgameTable,
    entry_of,
    locate,
    outcome,
    walled,
)
from plyground.games.g2048.ntuple.network_file import shipped_network
from plyground.games.g2048.rules.bitboard import CEILING_RANK, turned
from plyground.games.g2048.rules.game import Game2048
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, Board, Rules, spawn
from plyground.games.g2048.search.downgrading import downgraded

Visits = NDArray[np.float32]
_FEWEST_VISITS = 1e-5  # Less than this is not followed.
_STRAYING = 0.02  # The share of visits that goes to each other move that has a chance.


def prune(
    out: Path,
    entries: Annotated[int, typer.Option(help="Keep this many, in all.")],
    games: Annotated[int, typer.Option(help="Games by the shipped network, to find the starts.")],
) -> None:
    """Write the most visited entries of the whole tables, compressed."""
    game = Game2048(four=pruned_tables.FOUR)
    tables = whole_tables(game, StopFlag())
    kept = most_visited(game, tables, _starts(game, tables, games), entries)
    with replaced(out) as temporary:
        pruned_tables.save_pruned(temporary, kept, {"game": str(game), "games": games})
        shipping.compress(temporary)
    for formation, table in zip(FORMATIONS, kept, strict=True):
        typer.echo(f"Kept {len(table.kept):,} of {formation.stored_entries:,} in {formation}.")
    typer.echo(f"They take {out.stat().st_size:,} bytes.")


def most_visited(
    game: Game2048, tables: list[EndgameTable], visits: tuple[Visits, ...], entries: int
) -> list[EndgameTable]:
    """`visits` has how often play starts at each entry of each table, and is overwritten."""
    for table, counts in zip(tables, visits, strict=True):
        _spread(game.bitboard_rules(), table, counts)
    seen = np.sort(np.concatenate([counts[counts > 0] for counts in visits]))
    kept = [np.flatnonzero(counts >= seen[-entries:][0]).astype(np.uint32) for counts in visits]
    return [
        table._replace(chances=table.chances[places], kept=places)
        for table, places in zip(tables, kept, strict=True)
    ]


def _starts(game: Game2048, tables: list[EndgameTable], games: int) -> tuple[Visits, ...]:
    visits = tuple(np.zeros(len(table.chances), np.float32) for table in tables)
    network, adviser, stream = shipped_network(), endgames(tables), np.ones(1, np.uint64)
    greedy = wary_search(network.value(), adviser, Care(1, 1.0), network.ceiling, StopFlag())
    for _ in range(games):
        _count_starts(game.bitboard_rules(), greedy, adviser, stream, visits)
    return visits


@kernel
def _count_starts(
    rules: Rules,
    player: WarySearch,
    adviser: Endgames,
    stream: NDArray[np.uint64],
    visits: tuple[Visits, ...],
) -> None:
    after, before = spawn(rules, np.uint64(0), draw(stream, 0), 0)[0], NO_TABLE
    while True:
        board = spawn(rules, after, draw(stream, 0), 0)[0]
        direction = player.choose(rules, board, stream, 0)
        if direction < 0:
            return
        after, number = rules.slide(board, direction, 0)[0], adviser.asked[0]
        if number not in (before, NO_TABLE) and adviser.chances[direction] < CERTAIN:
            numbering, symmetry = adviser.tables[number].numbering, adviser.asked[1]
            shown = with_stand_ins(numbering, board, symmetry, adviser.asked[2])
            image = turned(rules.slide(shown, direction, 0)[0], symmetry)
            visits[number][entry_of(numbering, image)] += 1
        after, before = downgraded(rules, after, CEILING_RANK, 0), number


@kernel
def _spread(rules: Rules, table: EndgameTable, visits: Visits) -> None:
    numbering, entry = table.numbering, 0
    low, high = numbering.low, numbering.high
    for layer in range(len(low.starts)):
        for low_half in low.patterns[: low.starts[layer] + low.counts[layer]]:
            high_layer = layer - locate(numbering, np.uint64(low_half))[0]
            for high_half in high.patterns[high.starts[high_layer] :][: high.counts[high_layer]]:
                pattern = np.uint64(high_half) << np.uint64(numbering.low_bits) | low_half
                for pose in range(len(numbering.poses)):
                    if entry < len(visits) and visits[entry] >= _FEWEST_VISITS:
                        after = walled(numbering, pose, pattern)
                        _add_tiles(rules, table, visits, after, visits[entry])
                    entry += 1


@inlined
def _add_tiles(
    rules: Rules, table: EndgameTable, visits: Visits, after: Board, count: float
) -> None:
    empty = rules.empty_count(after)
    for place in range(empty):
        for rank in range(1, 3):
            board = rules.with_rank(after, rules.nth_empty(after, place), rank, 0)
            share = (rules.four if rank == 2 else 1 - rules.four) / empty
            _move_on(rules, table, visits, board, count * share)


@inlined
def _move_on(rules: Rules, table: EndgameTable, visits: Visits, board: Board, count: float) -> None:
    """Of moves that are as good, the most visited is played, so that fewer entries are needed."""
    best, chosen = (0, np.float32(0)), UNKNOWN
    for straying in (False, True):
        for direction in range(DIRECTIONS):
            after = rules.slide(board, direction, 0)[0]
            settled = outcome(table.numbering, board, after)
            if settled == CERTAIN:
                return
            entry = entry_of(table.numbering, after) if settled == UNKNOWN else len(visits)
            if entry >= len(visits):
                continue
            merit = int(np.int64(table.chances[entry])), visits[entry]
            if not straying and merit > best:
                best, chosen = merit, entry
            elif straying and merit[0]:
                visits[entry] += count * (1 if entry == chosen else _STRAYING)


if __name__ == "__main__":
    typer.run(prune)

"""The turns and mirrorings of a board that leave a game the same, as orders of its numbers.

A learner that knows them learns each position's images for free. A game may name them. Otherwise
each is tried: a game's image must be playable step by step, with the same movers and results.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.core.errors import GameError, excerpt
from plyground.rules.game import game_title
from plyground.rules.inputs.layout import InputLayout
from plyground.rules.inputs.patterns import LEAST_SIDE
from plyground.rules.plain_board import OBSERVATION
from plyground.rules.sequential import SequentialGame, SequentialState

Order = tuple[int, ...]
Way = Callable[[NDArray[Any]], NDArray[Any]]  # It moves the first two axes.
WAYS: dict[str, Way] = {
    "mirror": lambda grid: grid[:, ::-1],
    "flip": lambda grid: grid[::-1],
    "half turn": lambda grid: grid[::-1, ::-1],
    "quarter turn": np.rot90,
    "diagonal": lambda grid: grid.swapaxes(0, 1),
    "other diagonal": lambda grid: grid[::-1, ::-1].swapaxes(0, 1),
}
_TRIED_STEPS, _LEAST_GAMES = 150, 3
# An image may end as its game did by luck, so more are tried while few boards were looked at.
_MOST_GAMES, _CHEAP_BOARDS = 12, 10_000


def find_symmetries(
    game: SequentialGame, layout: InputLayout, lines: Sequence[Sequence[SequentialState]]
) -> NDArray[np.int64]:
    """`lines` are whole games. Raises `GameError` if the game names a symmetry that cannot be."""
    group, named = {tuple(range(layout.size))}, game.declaration.board_symmetries
    if named is not None:
        for name in _checked(game, named):
            if (order := next(_orders(layout, WAYS[name]), None)) is None:
                raise GameError(f"{game_title(game)} has no board that allows '{name}'.")
            group = _closed(group | {order})
    elif not (game.has_chance and layout.parts[0].name == OBSERVATION):  # It is of turns alone.
        for order in (order for way in WAYS.values() for order in _orders(layout, way)):
            if order not in group and _holds(layout, np.array(order), lines):
                group = _closed(group | {order})
    return np.array(sorted(group))


def _checked(game: SequentialGame, named: object) -> list[str]:
    given = named.split(",") if isinstance(named, str) else named
    listed = given if isinstance(given, list | tuple | set | frozenset) else [given]
    names = [
        " ".join(str(name).lower().replace("_", " ").replace("-", " ").split()) for name in listed
    ]
    if not WAYS.keys() >= set(names):
        raise GameError(
            f"{game_title(game)}.symmetries is {excerpt(named)}. Name some of: {', '.join(WAYS)}."
        )
    return names


def _orders(layout: InputLayout, way: Way) -> Iterator[Order]:
    """What a way may do to the numbers, the likeliest first.

    Planes may come before or after the rows and columns, and a row of numbers, such as the height
    of each column, may turn with the board or stay.
    """
    seen = {tuple(range(layout.size))}
    for planes_first, rows_turn in itertools.product((None, True, False), (True, False)):
        places, moved, sides = np.arange(layout.size), [], set()
        for part in layout.parts:
            own, places = places[: part.size].reshape(part.shape), places[part.size :]
            side = math.isqrt(part.size)
            grid = (
                own.reshape(side, side) if own.shape == (side**2,) and side >= LEAST_SIDE else own
            )
            if grid.ndim > 1 and grid.size:
                first = grid.shape[0] < grid.shape[-1] if planes_first is None else planes_first
                axes = (-2, -1) if first else (0, 1)
                board = np.moveaxis(grid, axes, (0, 1))
                if way(board).shape == board.shape:
                    own = np.moveaxis(way(board), (0, 1), axes).reshape(grid.shape)
                    sides.add(board.shape[:2])
            moved.append(own)
        if rows_turn:
            moved = [_along(way, own, sides) if own.ndim == 1 else own for own in moved]
        if (order := tuple(np.concatenate(moved, axis=None).tolist())) not in seen:
            seen.add(order)
            yield order


def _along(way: Way, row: NDArray[Any], boards: set[tuple[int, ...]]) -> NDArray[Any]:
    """A row with a number for each column or each row of a board, or that is the board itself."""
    if any(len(row) == columns for _, columns in boards) or (not boards and len(row) > 2):
        return way(row[None]).ravel()
    return way(row[:, None]).ravel() if any(len(row) == rows for rows, _ in boards) else row


def _closed(orders: set[Order]) -> set[Order]:
    while more := {tuple(a[i] for i in b) for a in orders for b in orders} - orders:
        orders = orders | more
    return orders


def _holds(
    layout: InputLayout, order: NDArray[np.int64], lines: Sequence[Sequence[SequentialState]]
) -> bool:
    def facts(board: Any, places: Any) -> tuple[Any, ...]:
        numbers, _ = np.zeros(layout.size, np.float32), next(looks)
        layout.fill(board.parts(), numbers)
        standing = (board.result(),) if board.is_over() else (board.mover(), board.move_count())
        return numbers[places].tobytes(), board.points(), *standing

    # What wins may be all that tells a game from its image, as in Hex.
    steps, looks, ended = 0, itertools.count(), [line for line in lines if line[-1].over]
    if not (ended or lines[0][0].game.is_solo):
        return False
    for played, line in enumerate(ended or lines):
        enough = _MOST_GAMES if next(looks) < _CHEAP_BOARDS else _LEAST_GAMES
        if steps >= _TRIED_STEPS and played >= enough:
            break
        options: Iterator[Any] = iter([line[0].plain_board()])
        for state in line:
            wanted = facts(state.plain_board(), order)
            twin = next((each for each in options if facts(each, slice(None)) == wanted), None)
            if twin is None:
                return False
            options, steps = _children(twin), steps + 1
    return True


def _children(board: Any) -> Iterator[Any]:
    if board.awaits_chance():
        return map(board.resolved, range(len(board.chances())))
    return map(board.after, range(board.move_count()))

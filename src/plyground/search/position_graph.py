"""Every position that can follow a root, numbered, and the steps between them.

Positions are told apart by a digest of 63 bits. Among 4 million, the chance that two share one is
about 1 in a million.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.errors import GameError, Interrupted, SpecError
from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.search import expansion
from plyground.search.runner import Runner

UNKNOWN = -1
_STEPS_A_POSITION = 15
_MOST_STEPS = 50_000_000  # About 2 GB.
_MOST_ROUNDS = 100_000  # An endless line of play takes a round for each of its positions.
_SLOT = np.dtype([("digest", np.int64), ("number", np.int32), ("summary", np.int32)])


class TooLargeError(SpecError):
    pass


class PositionGraph(NamedTuple):
    """By position: who moves, what it is worth if play stops there, and where its steps lie.

    By step: the position that it leads to and, for an outcome of chance, its probability.
    """

    movers: NDArray[np.int8]
    worths: NDArray[np.float64]
    firsts: NDArray[np.int64]
    counts: NDArray[np.int32]
    children: NDArray[np.int32]
    chances: NDArray[np.float64]


class PositionIndex:
    """Numbers positions in the order in which they are met. For one thread."""

    def __init__(self, game: SequentialGame, stop: StopFlag) -> None:
        self._game, self._stop, self._runner = game, stop, Runner(game)
        self._expansion = self._runner.module(expansion)
        self._out = expansion.new_expansion(self._runner.new_store(expansion.CAPACITY))
        self._slots, self.count = _new_slots(4 * expansion.CAPACITY), 0

    def number_of(self, state: SequentialState) -> int:
        """`UNKNOWN` for a position that was not listed."""
        with self._runner.board_of(state) as board:
            self._expansion.note_root(self._out, board)
        return int(self._slots[_find(self._slots, self._out.digests[0])]["number"])

    def list_from(
        self, root: SequentialState, most: int, report: Callable[[int], None]
    ) -> PositionGraph:
        """The root is number 0. Raises `TooLargeError` past `most` positions."""
        out, parts, steps = self._out, [], 0
        most_steps = min(most * _STEPS_A_POSITION, _MOST_STEPS)
        with self._runner.board_of(root) as board:
            self._expansion.note_root(out, board)
        # The newest boards go first, so that few wait: a board is far larger than its number.
        waiting = [self._number_children(1)[1]]
        while waiting:
            numbers, boards = waiting.pop()
            with self._runner.board_of(root) as board:
                done, used = self._expansion.expand(
                    out, board, boards, self._game.is_solo, self._stop.array
                )
            if self._stop:
                raise Interrupted(None)
            children, new = self._number_children(used)
            waiting += [each for each in ((numbers[done:], boards[done:]), new) if len(each[0])]
            by_parent = [each[:done].copy() for each in (out.movers, out.worths, out.counts)]
            parts.append((numbers[:done], *by_parent, children, out.chances[:used].copy()))
            steps += used
            if self.count > most or steps > most_steps or len(parts) > _MOST_ROUNDS:
                raise TooLargeError(
                    f"This game is too large to solve: the limit is {most:,} positions, with "
                    f"{most_steps:,} steps between them and {_MOST_ROUNDS:,} in one "
                    "line. Try a later position, or ask mcts for a hint."
                )
            report(self.count)
        numbers, movers, worths, counts, children, chances = map(
            np.concatenate, zip(*parts, strict=True)
        )
        order, firsts = np.argsort(numbers), np.cumsum(counts, dtype=np.int64) - counts
        return PositionGraph(
            movers[order], worths[order], firsts[order], counts[order], children, chances
        )

    def _number_children(self, used: int) -> tuple[NDArray[np.int32], tuple[Any, Any]]:
        """Each child's number, and then the numbers and the boards of those that are new."""
        out, before = self._out, self.count
        if 2 * (before + used) > len(self._slots):
            self._slots, old = _new_slots(2 * len(self._slots)), self._slots
            _move_slots(old, self._slots)
        numbers, is_new = np.empty(used, np.int32), np.zeros(used, np.bool_)
        self.count = _number(self._slots, before, out.digests, out.summaries, numbers, is_new)
        if self.count == UNKNOWN:
            raise GameError(
                f"A position of {self._game.declaration.title} came twice with different moves or "
                "winners. Keep all that matters in the position's own fields."
            )
        return numbers, (numbers[is_new], out.store[:used][is_new])


def _new_slots(size: int) -> NDArray[Any]:
    return np.full(size, np.array((0, UNKNOWN, 0), _SLOT))


@kernel
def _find(slots: NDArray[Any], digest: int) -> int:
    """The slot that holds a digest, or the empty one in which it belongs."""
    place = digest & len(slots) - 1
    while slots[place]["number"] != UNKNOWN and slots[place]["digest"] != digest:
        place = (place + 1) & len(slots) - 1
    return place


@kernel
def _move_slots(old: NDArray[Any], new: NDArray[Any]) -> None:
    for place in range(len(old)):
        if old[place]["number"] != UNKNOWN:
            new[_find(new, old[place]["digest"])] = old[place]


@kernel
def _number(
    slots: NDArray[Any],
    count: int,
    digests: NDArray[np.int64],
    summaries: NDArray[np.int32],
    numbers: NDArray[np.int32],
    is_new: NDArray[np.bool_],
) -> int:
    """Returns the new count of positions, or `UNKNOWN` if one contradicts itself."""
    for place in range(len(numbers)):
        slot = slots[_find(slots, digests[place])]
        if slot["number"] == UNKNOWN:
            slot["digest"], slot["summary"] = digests[place], summaries[place]
            slot["number"], is_new[place] = count, True
            count += 1
        elif slot["summary"] != summaries[place]:
            return UNKNOWN
        numbers[place] = slot["number"]
    return count

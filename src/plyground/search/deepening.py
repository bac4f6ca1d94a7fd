"""Iterative deepening: alpha-beta a ply deeper each time, until a limit or a proof."""

import functools
import math
from contextlib import nullcontext
from types import ModuleType
from typing import Any, ClassVar, NamedTuple

import numpy as np

from plyground.core.clock import Timer
from plyground.core.plain import ScratchRows, plain
from plyground.core.threads import StopFlag
from plyground.rules.board import MAX_LEGAL_MOVES, survey
from plyground.rules.sequential import SequentialState
from plyground.search import alphabeta, selective
from plyground.search.alphabeta import ABORTED, AGE, GAME, GUESSES, NODE_LIMIT, NODES, PROVEN, WIN

EVERY_MOVE = math.inf
_NO_LIMIT = 2**62
_TABLE_BITS, _SMALL_TABLE_BITS = 20, 16
_SMALL_DEPTH = 3


class Limits(NamedTuple):
    depth: int = alphabeta.MAX_DEPTH
    seconds: float | None = None
    nodes: int | None = None


class Scored(NamedTuple):
    move: str
    score: float
    line: tuple[str, ...]


class SearchOutcome(NamedTuple):
    """The moves, best first. If `exact`, a deeper search would not change the first one's score."""

    moves: list[Scored]
    depth: int
    nodes: int
    exact: bool


class Deepening:
    """A search and its table, for one thread. Unless `compiled`, it runs as plain Python."""

    _kernels: ClassVar[ModuleType] = alphabeta

    def __init__(
        self,
        value: Any,
        limits: Limits,
        stop: StopFlag,
        compiled: bool,
        most_moves: int = MAX_LEGAL_MOVES,
    ) -> None:
        self._value, self._limits, self._compiled = value, limits, compiled
        plainly = functools.partial(_search_plainly, self._kernels)
        self._root: Any = self._kernels.search_root if compiled else plainly
        self._timeout = Timer()
        bits = _SMALL_TABLE_BITS if limits.depth <= _SMALL_DEPTH else _TABLE_BITS
        self._search = alphabeta.new_search(bits, stop.array, self._timeout.array, most_moves)

    def forget(self) -> None:
        self._search.counts[GAME] += 1

    def prepare(self, state: SequentialState) -> None:
        """Compile, so that no clock counts that."""
        if self._compiled:
            with state.kernel_board() as board:
                self._root(self._search, self._value, board, 0, 1, 0.0)

    def run(self, state: SequentialState, window: float = 0.0) -> SearchOutcome:
        """An unfinished state's best move, and all that are less than `window` behind it."""
        with state.kernel_board() if self._compiled else nullcontext(state.plain_board()) as board:
            return self._deepen(state, board, window)

    def _deepen(self, state: SequentialState, board: Any, window: float) -> SearchOutcome:
        search, counts, count = self._search, self._search.counts, len(state.legal_moves)
        if self._compiled:
            survey(board, search.moves[0])
        else:
            board.fill_moves(search.moves[0])
        moves, scores = search.moves[0, :count], search.ranks[0, :count]
        counts[AGE] += 1
        counts[NODES], counts[NODE_LIMIT] = 0, self._limits.nodes or _NO_LIMIT
        with self._timeout.running(self._limits.seconds):
            for depth in range(1, self._limits.depth + 1):  # The first is never cut short.
                counts[ABORTED] = counts[GUESSES] = 0
                done = self._root(search, self._value, board, count, depth, float(window))
                # The last best move went first, so whatever has beaten it since is better.
                if done == count or (done and not window):
                    order = np.argsort(-scores[:done], kind="stable")
                    near = np.count_nonzero(scores[:done] > scores[order[0]] - window)
                    kept = order[: max(near, 1)]
                    found = moves[kept], scores[kept], search.lines[kept], depth
                    moves[:done] = moves[order]
                exact = done == count and self._settled(found[1], depth)
                if done < count or exact:
                    break
        scored = [
            Scored(*self._spelled(state, move, line.tolist() if window else [], score))
            for move, score, line in zip(
                found[0].tolist(), found[1].tolist(), found[2], strict=True
            )
        ]
        return SearchOutcome(scored, found[3], int(counts[NODES]), exact)

    def _settled(self, scores: Any, depth: int) -> bool:
        """No guess was made, or each score is an end within the depth, so that none is sooner."""
        if not self._search.counts[GUESSES]:
            return True
        return bool(np.all(np.abs(scores) >= WIN - depth))

    def _spelled(
        self, state: SequentialState, move: int, line: list[int], score: float
    ) -> tuple[str, float, tuple[str, ...]]:
        names: list[str] = []
        coded = self._compiled and state.game.has_move_codes
        for code in [move, *line]:
            if code == alphabeta.NO_MOVE:
                break
            state = state.play(names[-1]) if names and not coded else state
            names.append(state.game.move_name(code) if coded else state.legal_moves[code])
        return names[0], score + 0.0, tuple(names)


class SelectiveDeepening(Deepening):
    """The selective search in place of plain alpha-beta."""

    _kernels: ClassVar[ModuleType] = selective

    def forget(self) -> None:
        super().forget()
        self._value.killers[:] = alphabeta.NO_MOVE


def _search_plainly(kernels: ModuleType, search: Any, *terms: Any) -> int:
    rows = {"moves": ScratchRows(search.moves), "ranks": ScratchRows(search.ranks)}
    quicker = search._replace(counts=memoryview(search.counts), **rows)
    return int(plain(kernels).search_root(quicker, *terms))


def plies_to_end(score: float) -> int | None:
    """How far off the win or loss is that a score proves, if it proves one."""
    return round(WIN - abs(score)) if abs(score) >= PROVEN else None

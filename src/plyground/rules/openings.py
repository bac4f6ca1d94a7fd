"""The random moves with which a game of a match, or of self-play, begins."""

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from plyground.core.seeding import Stream, text_digest
from plyground.rules.game import State, settle

_State = TypeVar("_State", bound=State)
Line = tuple[str, ...]
_MOVES_TRIED_FOR_LUCK = 100


class Opening(NamedTuple, Generic[_State]):
    """Where an opening ends, its moves and chance outcomes, and how many of those are moves."""

    state: _State
    steps: list[str]
    moves: int


def play_opening(state: _State, seed: int, length: int) -> Opening[_State]:
    """Random moves, and any chance around them. They stop short of one that ends the game."""
    stream, steps, moves = Stream(seed), list[str](), 0
    state = settle(state, stream, steps)
    while moves < length and state.legal_moves:
        turn = [state.legal_moves[stream.below(len(state.legal_moves))]]
        if (after := settle(state.play(turn[0]), stream, turn)).over:
            break
        state, moves = after, moves + 1
        steps += turn
    return Opening(state, steps, moves)


def follow_line(state: _State, line: Line) -> Opening[_State]:
    for move in line:
        state = state.play(move)
    return Opening(state, list(line), len(line))


def luck_recurs(start: State) -> bool:
    """Whether chance follows a move in a sample game, as with dice, and does not only deal."""
    if not start.game.has_chance:
        return False
    dealt, played = (play_opening(start, 0, length) for length in (0, _MOVES_TRIED_FOR_LUCK))
    return len(played.steps) - played.moves > len(dealt.steps)


class OpeningBook:
    """Random lines for the pairs of a match in a game without chance, each to a new position.

    Pair k begins at `starts[k % len(starts)]`. A start's lines have the first of `lengths` until
    none is left, and then the next. They are drawn as they are asked for.
    """

    def __init__(self, starts: Sequence[State], lengths: range, seed: int) -> None:
        self._stream, self._reached = Stream(seed), set[int]()
        self._sources = [self._new_lines(start, lengths) for start in starts]
        self._lines: list[list[Line]] = [[] for _ in starts]
        self._asked = self._last_found = 0

    def line(self, pair: int) -> Line | None:
        """None once the pair's start has no new line."""
        starts = len(self._lines)
        # In the order of the pairs, so that the lines are the same whichever is asked for first.
        while self._asked <= min(pair, self._last_found + starts):
            start = self._asked % starts
            if (line := next(self._sources[start], None)) is not None:
                self._lines[start].append(line)
                self._last_found = self._asked
            self._asked += 1
        turn, start = divmod(pair, starts)
        return self._lines[start][turn] if turn < len(self._lines[start]) else None

    def line_or_repeat(self, pair: int) -> Line | None:
        """Once they run out, the start's lines come round again."""
        line = self.line(pair)
        turn, start = divmod(pair, len(self._lines))
        lines = self._lines[start]
        return lines[turn % len(lines)] if line is None and lines else line

    def _new_lines(self, start: State, lengths: range) -> Iterator[Line]:
        for length in lengths:
            spent, found = set[tuple[int, int]](), False
            while (line := self._walk(start, length, spent)) is not None:
                found = True
                yield line
            if not found:  # Then no longer line leads anywhere new either.
                return

    def _walk(self, start: State, length: int, spent: set[tuple[int, int]]) -> Line | None:
        """A random walk that backs out of the `spent` depths and positions, and adds to them.

        It avoids moves that end the game, and stops short where there is no other.
        """
        path, line = [_Fork(start)], list[str]()
        while path:
            fork = path[-1]
            if len(line) < length and fork.untried:
                move = fork.untried.pop(self._stream.below(len(fork.untried)))
                if not (after := fork.state.play(move)).over:
                    fork.goes_on = True
                    if (len(path), (following := _Fork(after)).position) not in spent:
                        path.append(following)
                        line.append(move)
                continue
            spent.add((len(line), fork.position))
            if not fork.goes_on and fork.position not in self._reached:
                self._reached.add(fork.position)
                return tuple(line)
            del path[-1], line[-1:]
        return None


class _Fork:
    def __init__(self, state: State) -> None:
        self.state, self.position = state, text_digest(str(state))
        self.untried, self.goes_on = list(state.legal_moves), False

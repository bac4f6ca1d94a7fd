"""The compiled copy of a marked game: made once, compared with the class, and lent as boards."""

import itertools
import logging
import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.core.compiler_lock import global_compiler_lock

from plyground.core.compiling import kernel
from plyground.core.errors import GameError, PositionError, excerpt
from plyground.rules.board import MAX_OUTCOMES
from plyground.rules.compiled import board as places
from plyground.rules.compiled.board import FIELDS, CompiledBoard, described
from plyground.rules.compiled.cache_keys import cache_key
from plyground.rules.compiled.layouts import MisfitError
from plyground.rules.compiled.memory import BYTES, ROOM_BYTES, Workspace, borrowed_workspace
from plyground.rules.compiled.refusal import CompileError
from plyground.rules.compiled.rules import CompiledRules
from plyground.rules.user.board import UserBoard
from plyground.rules.user.sampling import random_boards

_SAMPLED_STEPS, _SAMPLED_GAMES = 1500, 100
_MOST_WORDS = 2**11
DIFFERENCES = (
    "Compiled integers have 64 bits, even where NumPy's have fewer. A set keeps its items in the "
    "order of their coming. Each field must keep the type and size that it has in random games."
)
_copies: dict[tuple[type, str], tuple[Hashable, "CompiledCopy"]] = {}


def compiled_copy(first: UserBoard) -> "CompiledCopy":
    """Raises `CompileError`, or `GameError` for a fault of the rules themselves."""
    with global_compiler_lock:
        game, key = (first.game.kind, first.text()), cache_key(first.game.kind)
        if game not in _copies or _copies[game][0] != key:
            logging.getLogger(__name__).info(f"Compiling {first.game.title}.")
            _copies[game] = key, CompiledCopy(first)
        return _copies[game][1]


class CompiledCopy:
    """Any number of threads may use it. `examples` are the positions of some random games."""

    def __init__(self, first: UserBoard) -> None:
        self.examples = list(random_boards(first, _SAMPLED_STEPS, _SAMPLED_GAMES))
        self.rules, self._game = CompiledRules(self.examples), first.game
        # What tells why a compiled value failed, by the number that it leaves as the faulty step.
        self.value_faults: dict[int, Callable[[UserBoard], Exception]] = {}
        self.words = self.rules.layout.words
        self._step_words = self.rules.move_layout.words, self.rules.outcome_layout.words
        if self.words > _MOST_WORDS or max(self._step_words) > _MOST_WORDS // 16:
            raise self.rules.place_of("").refusal(
                f"The limit is {_MOST_WORDS * BYTES:,} bytes for a position and a sixteenth of "
                "that for a move. An item of a tuple takes 8. Use arrays of np.int8."
            )
        self._compare()

    @contextmanager
    def board_of(self, plain: UserBoard) -> Iterator[CompiledBoard]:
        """Trust a result only once this is left, which raises any fault of the compiled code."""
        with borrowed_workspace() as workspace:
            board = self._start(workspace, plain)
            try:
                yield board
            except Exception:  # A search may have stumbled over the boards that follow a fault.
                self._raise_any_fault(workspace)
                raise
            self._raise_any_fault(workspace)

    def plain_board(self, workspace: Workspace, row: int) -> UserBoard:
        words = workspace.at(row)[FIELDS : FIELDS + self.words].tolist()
        return UserBoard(self._game, self.rules.layout.unpack(iter(words)))

    def _start(self, workspace: Workspace, plain: UserBoard) -> CompiledBoard:
        try:
            fields = self.rules.layout.pack(plain.position)
        except MisfitError as error:
            raise PositionError(
                f"The compiled {self._game.title} cannot hold {error}, since the games from its "
                "first position have no field of that type and size. Start the game from a "
                "position like this one, or remove @plyground.compiled."
            ) from None
        words, work, root = workspace.words, workspace.address, places.ROOT
        longest = FIELDS + 2 * self.words + MAX_OUTCOMES * (max(self._step_words) + 1)
        words[:root] = 0
        words[: places.FAULT] = (
            workspace.heap,
            *self.rules.code.addresses,
            self.words,
            *self._step_words,
            work + ROOM_BYTES - longest * BYTES,
        )
        words[places.NOWHERE + places.MOVER] = 1
        words[root + FIELDS : root + FIELDS + self.words] = fields
        board = CompiledBoard(work, described(work, work + root * BYTES))
        self._raise_any_fault(workspace)
        return board

    def _raise_any_fault(self, workspace: Workspace) -> None:
        """Python takes the same step, and so tells what went wrong and on which line."""
        fault, row, step = workspace.words[places.FAULT : places.ANSWER].tolist()
        if fault == places.NO_FAULT:
            return
        plain, member = self.plain_board(workspace, row), ""
        if fault == places.IN_VALUE:
            raise self.value_faults[step](plain)
        if fault == places.TOO_DEEP:
            raise GameError(
                f"A line of play in {self._game.title} is too long for the "
                f"{ROOM_BYTES >> 20} MB that a compiled search has for one."
            )
        plain.audit()
        if fault == places.IN_STEP:
            member = "resolve" if plain.awaits_chance() else "play"
            if step < len(plain.steps()):
                plain.checked_step(step).audit()
        elif fault == places.IN_NUMBERS:
            if self.rules.observation_refusal:
                raise self.rules.observation_refusal
            plain.observation(2 if plain.mover() < 0 else 1)
            member = "observation"
        raise self._disagreement(member, "fails", plain)

    def _disagreement(self, member: str, what: str, plain: UserBoard) -> CompileError:
        where = excerpt(plain.text(), 200)
        reason = f"Unlike Python, the compiled copy {what} in {where}. {DIFFERENCES}"
        return self.rules.place_of(member).refusal(reason)

    def _compare(self) -> None:
        """Each example must say the same in both copies, and so must one step from it."""
        with borrowed_workspace() as workspace:
            for number, plain in enumerate(self.examples):
                board = self._start(workspace, plain)
                self._compare_answers(workspace.at(board.row), plain)
                if plain.is_over():
                    continue
                step = number * 7919 % len(plain.steps())
                child = workspace.at(_child_row(board, step))[FIELDS : FIELDS + self.words].tolist()
                self._raise_any_fault(workspace)
                if child != _packed(self.rules.layout, [plain.after(step).position]):
                    member = "resolve" if plain.awaits_chance() else "play"
                    what = f"gives another position after {plain.step_names()[step]}"
                    raise self._disagreement(member, what, plain)

    def _compare_answers(self, row: Any, plain: UserBoard) -> None:
        awaits, count = plain.awaits_chance(), len(plain.steps())
        layout = self.rules.outcome_layout if awaits else self.rules.move_layout
        listed = row[FIELDS + self.words :][: count * (layout.words + awaits)]
        steps = listed.reshape(count, layout.words + awaits)
        chances = steps[:, -1].view(np.float64) if awaits else []
        agreements = {
            "winner": row[places.RESULT] == plain.result(),
            "awaits_chance": bool(row[places.OUTCOMES]) == awaits,
            "outcomes" if awaits else "legal_moves": (
                row[places.MOVES] + row[places.OUTCOMES] == count
                and steps[:, : layout.words].ravel().tolist() == _packed(layout, plain.steps())
                and (not awaits or np.abs(chances - np.array(plain.chances())).max() < 1e-6)
            ),
            "to_move": row[places.MOVER] == plain.mover(),
            "score": math.isclose(
                row.view(np.float64)[places.POINTS], plain.points(), rel_tol=1e-6
            ),
        }
        for member, agrees in agreements.items():
            if not agrees:
                raise self._disagreement(member, f"has another `{member}`", plain)


def _packed(layout: Any, values: Any) -> list[int] | None:
    try:
        return list(itertools.chain.from_iterable(map(layout.pack, values)))
    except MisfitError:
        return None


@kernel
def _child_row(board: CompiledBoard, step: int) -> int:
    return board.after(step).row

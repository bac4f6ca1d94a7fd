"""A marked class as machine code that fills the rows of `CompiledBoard`."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from plyground.rules.board import MAX_LEGAL_MOVES, MAX_OUTCOMES
from plyground.rules.compiled import kinds
from plyground.rules.compiled.board import END, FIELDS, MOVER, MOVES, OUTCOMES, POINTS, RESULT
from plyground.rules.compiled.callees import (
    ALL,
    Callee,
    Routine,
    callee,
    constant,
    routine,
    unchanged,
)
from plyground.rules.compiled.constants import TOO_LARGE
from plyground.rules.compiled.containers import TABLE_METHODS
from plyground.rules.compiled.explaining import refusal
from plyground.rules.compiled.flattening import flatten
from plyground.rules.compiled.kinds import Position, Type, described, types
from plyground.rules.compiled.layouts import Layout, kind_of, layout_of
from plyground.rules.compiled.linking import ARGUMENTS, MachineCode
from plyground.rules.compiled.members import ABSENT, answer, attribute, method
from plyground.rules.compiled.memory import BYTES, put, word_at
from plyground.rules.compiled.operations import equal, holds, iterable, present, truth
from plyground.rules.compiled.refusal import CompileError, Place, UnsupportedError
from plyground.rules.compiled.scopes import Scope
from plyground.rules.user.board import UserBoard
from plyground.rules.user.text import fields_of

_FIELDS_AT, _FLOAT_BYTES = FIELDS * BYTES, 4


class CompiledRules:
    """`examples` show the types and sizes of the fields. Raises `CompileError`.

    `code` has the functions for `DESCRIBE`, `ADVANCE` and `NUMBERS`. If the class's own
    `observation` does not compile, only a learner meets `observation_refusal`.
    """

    def __init__(self, examples: Sequence[UserBoard]) -> None:
        self._members = examples[0].game.members
        self.kind = Position(self._members.kind, {})
        self.scope = self.kind.scope = Scope(self.kind.cls, self.kind)
        self.observation_refusal: CompileError | None = None
        positions = [board.position for board in examples]
        for name in fields_of(positions[0]):
            self.kind.fields[name] = self._blaming(name, partial(_field_kind, name, positions))
        self.layout = layout_of(self.kind, positions)
        self._moves = self._asking("legal_moves", _not_for_sets)
        self._outcomes = self._asking("outcomes", _pairs, ((0, 1.0),))
        self.move_layout = self._step_layout(examples, False)
        self.outcome_layout = self._step_layout(examples, True)
        describe = self._describer()
        entries = [self._restorer(describe), self._advancer(describe), self._numberer()]
        self.code = self._blaming("", lambda: MachineCode([*map(Routine, entries)]))

    def place_of(self, member: str) -> Place:
        """Of a method or a field, or else of the class."""
        written = self.scope.member(member)
        written = getattr(written, "fget", written)
        if inspect.isfunction(written):
            return self.scope.place(written).first_with("def ")
        place = self.scope.place(self.kind.cls)
        return place.first_with(rf"^\s+(self\.)?{member}\s*[:=]") if member else place

    def _blaming(self, member: str, work: Callable[[], Any]) -> Any:
        try:
            return work()
        except UnsupportedError as error:
            raise refusal(error, self.place_of(member)) from None

    def _asking(self, member: str, read: Any, otherwise: object = ABSENT) -> Any:
        """A function of a position: the member, as `read` leaves it."""
        of_chance = member in ("awaits_chance", "outcomes")
        wanted = {"score": self._members.is_solo, "to_move": not self._members.is_solo}
        wanted["winner"] = self._members.has_winner
        if wanted.get(member, self._members.has_chance or not of_chance):
            asked = self._blaming(member, lambda: answer(member).native(self.kind))
        else:
            asked = constant(otherwise)
        after = self._blaming(member, lambda: read.native(asked.result))
        whole = after._replace(lower=lambda c, b, v: after.lower(c, b, [asked.lower(c, b, v)]))
        return Callee(lambda position: whole)

    def _step_layout(self, examples: Sequence[UserBoard], of_chance: bool) -> Layout:
        def work() -> Layout:
            listed = (self._outcomes if of_chance else self._moves).native(self.kind).result
            kind = listed.iterator_type.yield_type
            if of_chance and not (kinds.is_short_tuple(kind) and len(kind) == 2):
                raise UnsupportedError("Give a list of pairs: an outcome and its probability.")
            boards = [board for board in examples if board.awaits_chance() == of_chance]
            steps = [step for board in boards for step in board.steps()]
            return layout_of(kinds.widened(kind[0] if of_chance else kind), steps)

        layout: Layout = self._blaming("outcomes" if of_chance else "legal_moves", work)
        return layout

    def _describer(self) -> Any:
        """`describe(position, row)` writes all of a row but its fields, as `UserBoard` reads it."""
        winner = self._asking("winner", _player, None)
        to_move = self._asking("to_move", _player, 1)
        awaits = self._asking("awaits_chance", truth, False)
        score = self._asking("score", _number, 0)
        moves_of, outcomes_of, players = self._moves, self._outcomes, self._members.players
        store_move, store_outcome = self.move_layout.storer(), self.outcome_layout.storer()
        steps_at, move_bytes = (
            _FIELDS_AT + self.layout.words * BYTES,
            self.move_layout.words * BYTES,
        )
        outcome_words = self.outcome_layout.words

        def describe(position: Any, row: int) -> None:
            won, mover, points = winner(position), to_move(position), score(position)
            moves, outcomes, end = 0, 0, row + steps_at
            if won == 0 and awaits(position):
                for outcome, chance in outcomes_of(position):
                    if chance != 0:
                        holds(chance > 0 and outcomes < MAX_OUTCOMES)
                        store_outcome(outcome, end)
                        put(end, outcome_words, float(chance))
                        outcomes, end = outcomes + 1, end + (outcome_words + 1) * BYTES
                holds(outcomes > 0)
            elif won == 0:
                for move in moves_of(position):
                    holds(mover > 0 and moves < MAX_LEGAL_MOVES)
                    store_move(move, end)
                    moves, end = moves + 1, end + move_bytes
            holds(0 <= won <= players and points - points == 0)
            put(row, MOVER, -1 if mover == 2 else 1)
            put(row, RESULT, -1 if won == 2 else won)
            put(row, MOVES, moves)
            put(row, OUTCOMES, outcomes)
            put(row, POINTS, points)
            put(row, END, end)

        return routine(describe)

    def _restorer(self, describe: Any) -> Any:
        load = self.layout.loader()
        return lambda row, _, __: describe(load(row + _FIELDS_AT), row)

    def _advancer(self, describe: Any) -> Any:
        load, store = self.layout.loader(), self.layout.storer()
        load_move, load_outcome = self.move_layout.loader(), self.outcome_layout.loader()
        play = self._stepping("play", self.move_layout)
        resolve = (
            self._stepping("resolve", self.outcome_layout) if self._members.has_chance else None
        )
        resolve = resolve or routine(lambda position, outcome: position)
        words, mutable = self.layout.words, self._members.mutable
        move_words, outcome_words = self.move_layout.words, self.outcome_layout.words + 1

        @routine
        def require_unchanged(position: Any, row: int, spare: int) -> None:
            if mutable:
                store(position, spare)
                differences = 0
                for place in range(words):
                    differences |= word_at(spare, place) ^ word_at(row, FIELDS + place)
                holds(differences == 0)

        def advance(row: int, step: int, child: int) -> None:
            position, steps = load(row + _FIELDS_AT), row + _FIELDS_AT + words * BYTES
            if word_at(row, OUTCOMES):
                after = resolve(position, load_outcome(steps + step * outcome_words * BYTES))
            else:
                after = play(position, load_move(steps + step * move_words * BYTES))
            require_unchanged(position, row, child)
            store(after, child + _FIELDS_AT)
            describe(present(after), child)
            require_unchanged(after, child, word_at(child, END))

        return advance

    def _stepping(self, member: str, step: Layout) -> Any:
        after = self._blaming(member, lambda: method(member).native(self.kind, step.kind)).result
        if kinds.without_none(after) != self.kind:
            raise self.place_of(member).refusal(f"It gives {described(after)}. Return a position.")
        return method(member)

    def _numberer(self) -> Any:
        load, own = self.layout.loader(), method("observation")
        readers = [_field_reader(attribute(name)) for name in self.kind.fields]
        if callable(self.scope.member("observation")):
            readers = [own if self._members.observes_a_player else _field_reader(own)]
        write = routine(lambda position, player, out, bounds: None)
        for place, read in enumerate(readers):
            write = _part_writer(read, place, write)

        def check(read: Any) -> None:
            flatten.native(read.native(self.kind, types.int64).result, *ARGUMENTS[:2])

        try:
            for read in readers:
                self._blaming("observation", partial(check, read))
        except CompileError as error:
            self.observation_refusal = error
            return lambda row, out, bounds: holds(False)
        return lambda row, out, bounds: write(
            load(row + _FIELDS_AT), 1 if word_at(row, MOVER) > 0 else 2, out, bounds
        )


def _field_reader(read: Any) -> Any:
    return routine(lambda position, player: read(position))


def _part_writer(read: Any, place: int, earlier: Any) -> Any:
    """A part whose length varies is cut or padded, so that the later ones stay in their places."""

    def write(position: Any, player: int, out: int, bounds: int) -> None:
        earlier(position, player, out, bounds)
        start, end = word_at(bounds, place), word_at(bounds, place + 1)
        count = flatten(read(position, player), out + _FLOAT_BYTES * start, end - start)
        for spare in range(start + count, end):
            flatten(0, out + _FLOAT_BYTES * spare, 1)

    return routine(write)


def _field_kind(name: str, positions: Sequence[Any]) -> Type:
    if not all(hasattr(position, name) for position in positions):
        raise UnsupportedError("Some positions lack this field. Set it in every one.")
    values = [getattr(position, name) for position in positions]
    layout = layout_of(kind_of(values), values)
    for value in values:
        try:
            layout.pack(value)
        except ValueError as error:
            raise UnsupportedError(f"It holds {error}. {TOO_LARGE}") from None
    return layout.kind


@callee()
def _player(player: Type) -> Any:
    """1 or 2, 0 for None, and -1 for anything else."""
    if isinstance(player, types.Optional):
        return lambda player: 0 if player is None else _player(present(player))
    if player == types.none or player == types.boolean or not kinds.is_number(player):
        return constant(0 if player == types.none else -1)
    return lambda player: 1 if equal(player, 1) else 2 if equal(player, 2) else -1


@callee(present=ALL)
def _number(score: Type) -> Any:
    if not kinds.is_number(score):
        raise UnsupportedError(f"It gives {described(score)}. Give a number.")
    return unchanged(score).giving(types.float64)


@callee(present=ALL)
def _not_for_sets(steps: Type) -> Any:
    listed = iterable.native(steps)
    if isinstance(steps, kinds.Distinct) or not isinstance(listed.result, types.IterableType):
        raise UnsupportedError(f"It gives {described(steps)}. Give a list, such as sorted(...).")
    return listed


@callee(present=ALL)
def _pairs(outcomes: Type) -> Any:
    return (TABLE_METHODS["items"] if kinds.is_table(outcomes) else _not_for_sets).native(outcomes)

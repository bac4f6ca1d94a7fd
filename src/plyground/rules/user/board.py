"""A user's object as a `ChanceBoard`. Nothing else calls the user's rules.

Every answer is checked as it is read, and a fault raises `GameError`. A search passes through here
at each position, so the checks that cost as much as a move are made only now and then.
"""

import hashlib
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from plyground.core.errors import GameError, describe_exception, excerpt, some_of
from plyground.rules.board import MAX_LEGAL_MOVES, MAX_OUTCOMES
from plyground.rules.game import RESIGN, STEP_SEPARATOR
from plyground.rules.plain_board import OBSERVATION, PythonBoard
from plyground.rules.user.imprints import differ
from plyground.rules.user.members import MEANINGS
from plyground.rules.user.text import fields_of, move_text, object_text

if TYPE_CHECKING:
    from plyground.rules.user.game import UserGame
    from plyground.rules.user.state import UserState

# Steps between audits, by how many there have been. Primes keep in step with no number of moves.
_EARLY_GAP, _EARLY_AUDITS, _LATER_GAP = 61, 400, 307
_ROUNDING = 1e-6  # How far from 1 the probabilities may add up. Enough for float32.
_FAULTS = (Exception, SystemExit)
_ABOUT_LUCK = (
    "The rules may use no randomness of their own. For dice or cards, "
    "give the class awaits_chance, outcomes() and resolve(outcome)."
)


class UserBoard(PythonBoard):
    """A move or an outcome is its place in the user's list. A step is either."""

    # Most boards are asked one or two things, so each answer is a default here until it is known.
    _winner: int | None = None
    _awaits = False
    _outcomes: tuple[list[Any], list[float]] | None = None
    _text: str | None = None

    def __init__(self, game: "UserGame", position: Any) -> None:
        self.game = game
        self.position = position
        self._moves: Sequence[Any] | None = None
        self._imprint: bytes | None = None
        self._mover = 0

    @property
    def state(self) -> "UserState":
        return self.game.state_on(self)

    def text(self) -> str:
        if self._text is None:
            self._text = object_text(self.position)
        return self._text

    def digest(self) -> int:
        if (imprints := self.game.members.imprints).tell_apart:
            held = self._imprint = self._imprint or imprints.of(self.position)
        else:
            held = self.text().encode(errors="surrogatepass")
        return int.from_bytes(hashlib.blake2b(held, digest_size=8).digest(), "little") >> 1

    def mover(self) -> int:
        if not self._mover:
            self._mover = -1 if self.player() == 2 else 1
        return self._mover

    def player(self) -> int | None:
        """Whose turn the position says that it is. With no move to make, it need not say."""
        if self.game.members.is_solo:
            return 1
        try:  # As `_ask`, which would cost a search more than the answer does.
            player = self.position.to_move
            player = player() if callable(player) else player
        except _FAULTS as error:
            raise self._raised("to_move", error) from error
        if type(player) is int and 0 < player < 3:
            return player
        return self._as_player("to_move", player) if self.move_count() else _player_in(player)

    def winner(self) -> int | None:
        self.move_count()
        return self._winner

    def result(self) -> int:
        winner = self.winner()
        return 0 if winner is None else 1 if winner == 1 else -1

    def score(self) -> float:
        """The points so far, in a game for one: an int if they are whole."""
        score = self._ask("score")
        if type(score) is int:
            return score
        if not isinstance(score, float | np.integer | np.floating) or not math.isfinite(score):
            raise self.fault("score", f"is {excerpt(score)}, not a number")
        return int(score) if score == int(score) else float(score)

    def points(self) -> float:
        return float(self.score()) if self.game.members.is_solo else 0.0

    def is_over(self) -> bool:
        moves = self._moves
        return not (self._survey() if moves is None else moves) and not self._awaits

    def awaits_chance(self) -> bool:
        self.move_count()
        return self._awaits

    def move_count(self) -> int:
        moves = self._moves
        return len(self._survey() if moves is None else moves)

    def chances(self) -> list[float]:
        """The probability of each outcome. Those that cannot happen are left out."""
        return self._luck()[1]

    def after(self, move: int) -> "UserBoard":
        game = self.game
        game.steps_to_audit -= 1
        if game.steps_to_audit > 0:
            return self._step(move, game.members.mutable)
        game.audits += 1
        game.steps_to_audit = _EARLY_GAP if game.audits < _EARLY_AUDITS else _LATER_GAP
        self.audit()
        return self.checked_step(move)

    resolved = after

    def step_names(self) -> tuple[str, ...]:
        """The text of each move, or of each outcome if chance is awaited."""
        steps = self.steps()
        member, step = ("outcomes", "an outcome") if self._awaits else ("legal_moves", "a move")
        try:
            names = tuple(map(move_text, steps))
            # An outcome may come twice, as a total of two dice does.
            different = len(set(map(repr, steps))) if self._awaits else len(steps)
        except _FAULTS as error:
            raise self._raised(member, error) from error
        if len(set(names)) < different:
            raise self.fault(member, f"repeats {step} ({some_of(names)})")
        joined = "".join(names)
        if "" in names or RESIGN in names or STEP_SEPARATOR in joined or " at 0x" in joined:
            raise self.fault(
                member,
                f"has {step} that is empty, is '{RESIGN}', or holds a semicolon or an address",
            )
        return names

    def checked_step(self, place: int) -> "UserBoard":
        """The next board, once the step is seen to leave this one alone and to repeat itself."""
        after, again = self._step(place, True), self._step(place, False)
        if after._imprinted() != again._imprinted() and after.text() != again.text():
            call = self._call(self.steps()[place])
            raise self.fault(call, "gave two different positions", _ABOUT_LUCK)
        return after

    def audit(self) -> None:
        """Ask the position everything again. It must answer the same, and stay as it is."""
        facts, before = self._facts(), self.text()
        twin = UserBoard(self.game, self.position)
        answers = twin._facts()
        if twin.text() != before:
            raise GameError(
                f"The position {self._quoted()} was changed to {twin._quoted()}. No method may "
                "change a position, or a list or an array that it shares with another."
            )
        if changed := [member for member in facts if facts[member] != answers.get(member)]:
            raise self.fault(changed[0], "gave two different answers", _ABOUT_LUCK)

    def diagram(self) -> str:
        if not self.game.members.draws:
            return self.text()
        try:
            return str(self.position)
        except _FAULTS as error:
            raise self._raised("__str__", error) from error

    def observation(self, player: int) -> object:
        """What the class shows a learner, or else its fields."""
        own = getattr(self.position, "observation", None)
        if not callable(own):
            return list(fields_of(self.position).values())
        try:
            return own(player) if self.game.members.observes_a_player else own()
        except _FAULTS as error:
            raise self._raised("observation", error) from error

    def parts(self) -> Mapping[str, object]:
        if callable(getattr(self.position, "observation", None)):
            return {OBSERVATION: self.observation(1 if self.mover() > 0 else 2)}
        return fields_of(self.position)

    def fault(self, member: str, what: str, advice: str = "") -> GameError:
        message = f"{self.game.kind.__name__}.{member} {what}, in {self._quoted()}. {advice}"
        return GameError(message.rstrip())

    def _survey(self) -> Sequence[Any]:
        """A game that has a winner is over, whatever else it says."""
        position, members, member = self.position, self.game.members, "winner"
        try:
            winner = position.winner if members.has_winner else None
            if winner is not None and callable(winner):
                winner = winner()
            if winner is None and members.has_chance:
                member = "awaits_chance"
                awaits = position.awaits_chance
                self._awaits = bool(awaits() if callable(awaits) else awaits)
            moves: Any = ()
            if winner is None and not self._awaits:
                member = "legal_moves"
                moves = position.legal_moves
                moves = moves() if callable(moves) else moves
                if type(moves) is not list and type(moves) is not tuple:
                    moves = _listed(moves)
        except _FAULTS as error:
            raise self._raised(member, error) from error
        if winner is not None:
            self._winner = self._as_player("winner", winner)
        if len(moves) > MAX_LEGAL_MOVES:
            raise self.fault(member, f"has more than the limit of {MAX_LEGAL_MOVES} moves")
        self._moves = tuple(moves)
        try:
            suspect = len(set(moves)) < len(moves)
        except TypeError:  # Lists and arrays are left to the audits.
            suspect = False
        if suspect:
            self.step_names()
        return self._moves

    def _luck(self) -> tuple[list[Any], list[float]]:
        if self._outcomes is None:
            given = self._ask("outcomes")
            try:
                pairs = _listed(given.items() if isinstance(given, Mapping) else given)
            except _FAULTS as error:
                raise self._raised("outcomes", error) from error
            self._outcomes = self._checked_luck(pairs)
        return self._outcomes

    def _checked_luck(self, pairs: list[Any]) -> tuple[list[Any], list[float]]:
        if len(pairs) > MAX_OUTCOMES:
            raise self.fault("outcomes", f"has more than the limit of {MAX_OUTCOMES} outcomes")
        try:
            outcomes = [outcome for outcome, chance in pairs if chance]
            chances = [float(chance + 0) for _, chance in pairs if chance]
        except (TypeError, ValueError, OverflowError):
            raise self._misfit("outcomes", pairs) from None
        if chances and min(chances) < 0:
            raise self.fault("outcomes", f"has the probability {min(chances):g}, which is below 0")
        if not abs(sum(chances) - 1) <= _ROUNDING:
            raise self.fault(
                "outcomes", f"has probabilities that add up to {sum(chances):.7g}, not 1"
            )
        return outcomes, chances

    def steps(self) -> Sequence[Any]:
        moves = self._survey() if self._moves is None else self._moves
        return self._luck()[0] if self._awaits else moves

    def _step(self, place: int, guarded: bool) -> "UserBoard":
        step, position, game = (self._moves or self.steps())[place], self.position, self.game
        before, imprint = None, game.members.imprints.of
        if guarded:
            before = self._imprint = self._imprint or imprint(position)
        try:
            after = position.resolve(step) if self._awaits else position.play(step)
        except _FAULTS as error:
            raise self._raised(self._call(step), error) from error
        if before and (now := imprint(position)) != before and differ(now, before):
            raise GameError(
                f"{game.kind.__name__}.{self._call(step)} changed the position that it was called "
                f"on, to {excerpt(object_text(position), 200)}. Leave it as it is, and return a "
                "new one, with a copy of each list or array that differs."
            )
        if not isinstance(after, game.kind):
            raise self.fault(self._call(step), f"returned {excerpt(after)}, not a new position")
        return UserBoard(game, after)

    def _imprinted(self) -> bytes:
        if self._imprint is None:
            self._imprint = self.game.members.imprints.of(self.position)
        return self._imprint

    def _facts(self) -> dict[str, object]:
        self.text()
        luck = self.chances() if self.awaits_chance() else None
        return {
            "winner": self._winner,
            "awaits_chance": self._awaits,
            "outcomes" if self._awaits else "legal_moves": (self.step_names(), luck),
            "to_move": self.mover(),
            "score": self.points(),
        }

    def _ask(self, member: str) -> Any:
        """A member may be a field, a property or a method."""
        try:
            answer = getattr(self.position, member)
            return answer() if callable(answer) else answer
        except _FAULTS as error:
            raise self._raised(member, error) from error

    def _as_player(self, member: str, answer: object) -> int:
        player = _player_in(answer)
        if player is None or player > self.game.players:
            if member == "winner" and self.game.members.is_solo:
                raise self.fault(member, f"is {excerpt(answer)}, not 1 or None")
            raise self._misfit(member, answer)
        return player

    def _call(self, step: object) -> str:
        return f"{'resolve' if self._awaits else 'play'}({move_text(step)})"

    def _quoted(self) -> str:
        return excerpt(self.text(), 200)

    def _misfit(self, member: str, answer: object) -> GameError:
        return self.fault(member, f"is {excerpt(answer)}, not {MEANINGS[member]}")

    def _raised(self, member: str, error: BaseException) -> GameError:
        return self.fault(member, f"raised {describe_exception(error)}")


def _player_in(answer: Any) -> int | None:
    number = isinstance(answer, int | float | np.number) and not isinstance(answer, bool)
    return int(answer) if number and answer in (1, 2) else None


def _listed(given: Any) -> list[Any]:
    """At most one more than the larger limit. The order of a set changes between processes."""
    ordered = sorted(given, key=str) if isinstance(given, set | frozenset) else given
    return list(itertools.islice(ordered, MAX_OUTCOMES + 1))

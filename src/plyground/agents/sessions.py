"""This program as an engine: it reads another program's commands in lines, and an agent answers."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Generic, Protocol, TypeVar

from plyground.agents.agent import MoveValue
from plyground.core.threads import StopFlag
from plyground.rules.sequential import SequentialGame, SequentialState
from plyground.rules.units import Unit

_State = TypeVar("_State", bound=SequentialState)


class Thinker(Protocol):
    """The agent behind a session. Its faults raise `AgentError`."""

    @property
    def label(self) -> str: ...

    @property
    def unit(self) -> Unit | None: ...

    @property
    def stop(self) -> StopFlag: ...

    def new_game(self) -> None: ...

    def limit_depth(self, depth: int) -> None:
        """Unless the agent has no depth, or its user has set how hard it tries."""

    def choice(self, state: SequentialState) -> MoveValue | None:
        """Its move or `RESIGN`. None if it was stopped before it had any."""

    def values(self, state: SequentialState) -> Sequence[MoveValue]:
        """Every legal move, best first. Empty if it was stopped."""


class Session(ABC, Generic[_State]):
    """One protocol's side of a conversation. A game's declaration names those that it speaks."""

    # The first word of every conversation, in a protocol that has one.
    OPENER: ClassVar[str | None] = None

    def __init__(self, game: SequentialGame, thinker: Thinker, say: Callable[[str], None]) -> None:
        self._game, self._thinker, self._say = game, thinker, say
        self._state: _State = game.start()
        self.ended = False

    def greet(self) -> None:
        """Say what comes before any command."""

    @abstractmethod
    def hear(self, line: str) -> None: ...

    def interrupts(self, word: str) -> bool:
        """Whether a command that begins with this word stops the agent's thinking."""
        return False

    def is_aside(self, word: str) -> bool:
        """Whether such a command is answered at once, in another thread, while the agent thinks."""
        return False


def first_word(line: str) -> str:
    return [*line.split(maxsplit=1), ""][0]


def converse(session: Session[_State], lines: Iterable[str], stop: StopFlag) -> None:
    """Have the session hear each line in order, until it ends or the lines do."""
    waiting = queue.Queue[str | BaseException | None]()

    def listen() -> None:
        try:
            for line in lines:
                if session.is_aside(word := first_word(line)):
                    session.hear(line)
                    continue
                if session.interrupts(word):
                    stop.set()
                    waiting.join()
                    stop.clear()
                waiting.put(line)
            waiting.put(None)
        except BaseException as error:
            waiting.put(error)

    session.greet()
    threading.Thread(target=listen, daemon=True).start()
    while not session.ended and (line := waiting.get()) is not None:
        if isinstance(line, BaseException):
            raise line
        session.hear(line)
        waiting.task_done()
